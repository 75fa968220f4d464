// Gives async work a time limit, beside the caller's own cancellation.

import { type ToolError, throwIfAborted } from "./errors.ts";

export interface Deadline {
  timeoutMs: number;
  /** The caller's own cancellation, which is reported as ABORTED. */
  signal?: AbortSignal;
  timeoutError: () => ToolError;
}

/**
 * Runs `work` with a signal that aborts at the deadline, or when the caller's does.
 * Node 20's AbortSignal.any will not do: it keeps every signal that has a listener, and can lose a timeout.
 */
export async function withDeadline<T>(deadline: Deadline, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { timeoutMs, signal, timeoutError } = deadline;
  throwIfAborted(signal);
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    throwIfAborted(signal);
    throw controller.signal.aborted ? timeoutError() : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
