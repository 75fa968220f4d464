// From messages to lines, and back. 消息与日志行的相互转换。
import { damagedLine, HEADER, isMessage, MASK, MIN_SECRET_LENGTH, notASession } from "./format.ts";
import type { Message } from "./messages.ts";

/**
 * The record `{ type: "message", message }` as one line of JSON, with its "\n". Every field is kept. In every string
 * value, at any depth, each occurrence of a secret becomes MASK. Secrets shorter than MIN_SECRET_LENGTH are ignored.
 * `message` is not changed.
 *
 * 把记录 `{ type: "message", message }` 写成一行 JSON，末尾带 "\n"。所有字段都保留。任意深度的字符串值里，
 * 机密每出现一次就换成 MASK。短于 MIN_SECRET_LENGTH 的机密不处理。不修改 `message`。
 */
export function encodeMessage(message: Message, secrets: readonly string[] = []): string {
  // TODO 1: one line, with no secret in it.
  // TODO 1：只占一行，而且不含机密。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现会话日志与恢复");
}

/**
 * The messages in a log's text, in order and with all their fields. A line counts only once its "\n" is written: what
 * follows the last "\n" is a torn write, and is ignored even if it is valid JSON. So "" and a torn HEADER give no messages.
 * Throws `notASession()` if the text neither starts with HEADER nor is a beginning of it.
 * Throws `damagedLine(n)` for a whole line that is not a record of the type "message" with a message in it.
 *
 * 按顺序给出日志文本里的消息，字段一个不少。一行要写完 "\n" 才算数：最后一个 "\n" 之后的内容是写了一半的残行，
 * 即使是合法的 JSON 也要忽略。因此 "" 和写了一半的 HEADER 都没有消息。
 * 文本既不以 HEADER 开头、也不是 HEADER 的开头部分时，抛出 `notASession()`。
 * 某个完整的行不是 type 为 "message" 且装着消息的记录时，抛出 `damagedLine(n)`。
 */
export function parseLog(text: string): Message[] {
  // TODO 2: forgive a torn last line, and nothing else.
  // TODO 2：只容忍写了一半的最后一行，别的一概不行。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现会话日志与恢复");
}
