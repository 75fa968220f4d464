// Puts the prompt and the conversation together, for one request. 把提示词和对话组装成一次请求。
import type { Message } from "./messages.ts";

/**
 * The user's message: `text` unchanged, and then, on a later line, the moment `now` as `toISOString()` writes it.
 * What changes goes here, at the end of the conversation, so that all before it stays the same.
 *
 * 用户消息：先是原样的 `text`，再另起一行写上 `now` 这个时刻，格式同 `toISOString()`。
 * 会变的内容放在这里，也就是对话的末尾，它前面的一切才能保持不变。
 */
export function userMessage(text: string, now: Date): Message {
  // TODO 3: the text, then the time.
  // TODO 3：先写正文，再写时间。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：组装系统提示词");
}

/**
 * The messages of a request: one system message that holds exactly `prompt`, and then `history`, in order.
 * A system message in `history` is an older prompt, and is left out. Every other message keeps its role and all its
 * fields, whatever its text claims to be. `history` is not changed.
 *
 * 一次请求的消息列表：先是一条内容恰好为 `prompt` 的 system 消息，然后按顺序接上 `history`。
 * `history` 里的 system 消息是旧的提示词，要去掉。其余消息不管正文自称是什么，角色和所有字段都保持原样。不修改 `history`。
 */
export function buildMessages(prompt: string, history: readonly Message[]): Message[] {
  // TODO 4: one system message, and the rest as it was.
  // TODO 4：只有一条 system 消息，其余保持原样。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：组装系统提示词");
}
