// From events to one whole reply. 从一串事件到一条完整的回复。
import { addExtras, type CallPiece, CUT_REPLY, CUT_STREAM, parseChunk, type Usage } from "./chunk.ts";
import { readEvents } from "./events.ts";
import type { AssistantMessage, ToolCall } from "./messages.ts";

export interface Reply {
  message: AssistantMessage;
  /** The last usage that the stream reported, if any. 流里最后一次报告的用量，可能没有。 */
  usage?: Usage;
}

/**
 * Joins pieces into calls, one for each `index`, in the order in which they first appear. Pieces of different calls may
 * alternate. `arguments` are joined as text, and never parsed. An `id` or a `name` comes whole, in any piece: other pieces
 * repeat it or hold "". Each piece's extras are added to its call, with `addExtras`.
 *
 * 把片段拼成调用：每个 `index` 对应一次调用，按首次出现的顺序排列。不同调用的片段可能交替到达。
 * `arguments` 只按文本拼接，不做解析。`id` 和 `name` 总是完整地出现在某个片段里，其他片段里要么重复它，要么是 ""。
 * 每个片段的 extras 用 `addExtras` 并入它所属的调用。
 */
export function joinCalls(pieces: readonly CallPiece[]): ToolCall[] {
  // TODO 2: find each piece's call, or start one, and add the piece to it.
  // TODO 2：为每个片段找到它的调用（没有就新建），再把片段并进去。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：把字节流还原成回复");
}

/**
 * Reads a streamed reply, until the event "[DONE]" or the end of `body`. Every other event is a chunk, for `parseChunk`.
 * Each chunk's text, unless it is "", goes to `onText` at once. The message holds all the text, the chunks' extras, and
 * `tool_calls` only if there are some.
 *
 * A reply is whole only if a chunk gave a finish reason: otherwise this throws an Error with CUT_STREAM. If the reason
 * is "length" or "content_filter", it throws one with CUT_REPLY. Errors of `body` and `parseChunk` are thrown on.
 *
 * 读取一条流式回复，直到遇到事件 "[DONE]" 或 `body` 结束。其余每个事件都是一个数据块，交给 `parseChunk`。
 * 数据块里的文本只要不是 ""，就立刻交给 `onText`。返回的消息包含全部文本和各数据块的 extras；有调用时才带 `tool_calls`。
 *
 * 只有某个数据块给出了结束原因，回复才算完整，否则抛出带 CUT_STREAM 的 Error；原因是 "length" 或 "content_filter" 时，
 * 抛出带 CUT_REPLY 的 Error。`body` 和 `parseChunk` 抛出的异常照常向外抛。
 */
export async function readReply(body: AsyncIterable<Uint8Array>, onText?: (text: string) => void): Promise<Reply> {
  // TODO 3: collect the chunks of readEvents(body), then decide whether the reply is whole.
  // TODO 3：收集 readEvents(body) 给出的数据块，再判断回复是否完整。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：把字节流还原成回复");
}
