// Decides what stays and what is summarized. No model is needed for that. 决定哪些保留、哪些写成摘要，这一步用不着模型。
import { budgetTooSmall, SUMMARY_ROOM, sizeOf } from "./budget.ts";
import type { Message } from "./messages.ts";

/** One after another, the three are the whole conversation. 三段依次接起来，就是完整的对话。 */
export interface Plan {
  head: Message[];
  old: Message[];
  recent: Message[];
}

/**
 * Groups `messages`, in order, into steps: the places between steps are the only safe ones to cut at.
 * A tool message belongs to the step before it, and every other message starts a step. The first is never a tool message.
 *
 * 按顺序把 `messages` 分成若干步：只有步与步之间才可以切开。
 * tool 消息归入它前面的那一步，其他消息各自开始新的一步。第一条消息不会是 tool 消息。
 */
export function splitSteps(messages: readonly Message[]): Message[][] {
  // TODO 1: keep each call with its results.
  // TODO 1：让每次调用和它的结果待在一起。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现对话压缩");
}

/**
 * Divides a conversation, which holds at least one user message. `messages` is not changed.
 * - `head` is everything up to and including the first user message: the system prompt, if there is one, and the task.
 * - The room is `budget` less the size of `head` and SUMMARY_ROOM. If it is below 0, this throws `budgetTooSmall()`.
 * - `recent` is the longest run of whole steps, at the very end and after `head`, whose size is at most half the room.
 *   It may be empty.
 * - `old` is what lies between them.
 *
 * 把一段对话（其中至少有一条 user 消息）分成三段。不修改 `messages`。
 * - `head`：从开头到第一条 user 消息（含），即系统提示词（如果有）和任务。
 * - 余量等于 `budget` 减去 `head` 的大小，再减去 SUMMARY_ROOM。余量小于 0 时抛出 `budgetTooSmall()`。
 * - `recent`：位于对话末尾、`head` 之后的连续若干个完整的步，在大小不超过余量一半的前提下尽量多取。可以为空。
 * - `old`：夹在两者之间的部分。
 */
export function planCompaction(messages: readonly Message[], budget: number): Plan {
  // TODO 2: pin the head, then take steps from the end while they fit.
  // TODO 2：先固定开头，再从末尾一步步往前取，直到放不下为止。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现对话压缩");
}
