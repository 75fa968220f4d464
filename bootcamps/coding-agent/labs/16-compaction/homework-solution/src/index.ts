import {
  type CompactOptions,
  compact,
  type Message,
  planCompaction,
  SUMMARY_START,
  sizeOf,
} from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

const CLEARED = "[old result cleared]";

export function clearOldResults(messages: readonly Message[], keep: number): Message[] {
  let toClear = messages.filter(({ role }) => role === "tool").length - keep;
  return messages.map((message) => {
    if (message.role !== "tool" || toClear-- <= 0) return message;
    return message.content.length > CLEARED.length ? { ...message, content: CLEARED } : message;
  });
}

export async function compactKeepingRequest(messages: readonly Message[], options: CompactOptions): Promise<Message[]> {
  if (sizeOf(messages) <= options.budget) return [...messages];
  const { head, old } = planCompaction(messages, options.budget);
  const request = messages.findLast(({ role, content }) => role === "user" && !content.startsWith(SUMMARY_START));
  if (!request || !old.includes(request)) return compact(messages, options);
  // A smaller budget only shortens `recent`, so the request is still among the old messages.
  const compacted = await compact(messages, { ...options, budget: options.budget - sizeOf([request]) });
  return compacted.toSpliced(head.length + 1, 0, request);
}

export interface AskOptions<T> extends CompactOptions {
  ask(messages: Message[]): Promise<T>;
  isOverflow(error: unknown): boolean;
}

/** It always ends: the budget shrinks each time round, until `compact` says that it is too small. */
export async function askCompacting<T>(messages: readonly Message[], options: AskOptions<T>): Promise<T> {
  const sent = await compact(messages, options);
  try {
    return await options.ask(sent);
  } catch (error) {
    if (!options.isOverflow(error)) throw error;
    return askCompacting(sent, { ...options, budget: Math.floor((sizeOf(sent) * 2) / 3) });
  }
}
