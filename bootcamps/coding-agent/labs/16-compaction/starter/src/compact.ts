// Replaces the old part of a conversation with a summary. 用一段摘要换掉对话里较早的部分。
import { emptySummary, SUMMARY_ROOM, sizeOf, summaryMessage } from "./budget.ts";
import type { Message } from "./messages.ts";
import { planCompaction } from "./plan.ts";

export interface CompactOptions {
  /** In the tokens of `sizeOf`. 单位是 `sizeOf` 算出的 token。 */
  budget: number;
  /** Asks a model, which may fail, or write far too much. 请模型写摘要；它可能失败，也可能写得太长。 */
  summarize(old: Message[]): Promise<string>;
}

/**
 * The `summaryMessage` of the longest beginning of `text` that keeps the message's size at most SUMMARY_ROOM, and splits
 * no character (code point). That is all of `text` if it fits.
 *
 * 取 `text` 最长的开头，使它的 `summaryMessage` 的大小不超过 SUMMARY_ROOM，且不切开任何字符（码点），返回这条消息。
 * 放得下时就是整个 `text`。
 */
export function fitSummary(text: string): Message {
  // TODO 3: "be brief" is a request. This is the guarantee.
  // TODO 3：“请写短一点”只是请求，这里才是保证。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现对话压缩");
}

/**
 * A conversation of at most `budget` tokens. If `messages` is within it, the result holds the same messages, and
 * `summarize` is not called. Otherwise it calls `summarize` exactly once, with the `old` of `planCompaction`, and gives
 * `head`, the `fitSummary` of the answer, and `recent`. Kept messages keep all their fields.
 *
 * An answer that is empty or only white space is `emptySummary()`. Errors of `planCompaction` and `summarize` are thrown on.
 * However it ends, `messages` is not changed.
 *
 * 返回不超过 `budget` 的对话。`messages` 没有超出时，返回同样的消息，不调用 `summarize`。否则用 `planCompaction` 给出的 `old`
 * 调用 `summarize`，只调用一次，再依次返回 `head`、经 `fitSummary` 处理的回答和 `recent`。保留下来的消息，字段一个不少。
 *
 * 回答为空或只有空白时，抛出 `emptySummary()`。`planCompaction` 和 `summarize` 抛出的异常照常向外抛。
 * 不论怎样结束，都不修改 `messages`。
 */
export async function compact(messages: readonly Message[], options: CompactOptions): Promise<Message[]> {
  const { budget, summarize } = options;
  // TODO 4: plan, ask once, and put the three parts together.
  // TODO 4：先规划，只问一次，再把三段接起来。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现对话压缩");
}
