// Makes an interrupted conversation fit to send again. 让被打断的对话可以重新发给模型。
import { INTERRUPTED } from "./format.ts";
import type { Message, ToolCall } from "./messages.ts";

/**
 * A call is answered by a tool message with its id, among those that directly follow its assistant message: another turn
 * may use the same id. Each call that is not gets a result with the content INTERRUPTED. These go after that turn's real
 * results, in the order of the calls. Everything else stays as it is, and `messages` is not changed.
 *
 * 紧跟在一条 assistant 消息后面的那些 tool 消息里，有哪条带着某次调用的 id，这次调用才算有结果（别的轮次可能用到相同的 id）。
 * 给每个没有结果的调用补一条内容为 INTERRUPTED 的结果，按调用的顺序排在这一轮真实结果的后面。
 * 其余内容保持原样，不修改 `messages`。
 */
export function closeOpenCalls(messages: readonly Message[]): Message[] {
  // TODO 3: keep the calls that still wait, and close them when their turn is over.
  // TODO 3：记下还在等结果的调用，这一轮结束时给它们补上结果。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现会话日志与恢复");
}
