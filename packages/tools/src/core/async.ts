// Queues, deadlines and cancellation for async work.

import { abortedError, type ToolError, throwIfAborted } from "./errors.ts";

/** Runs jobs in the order they came. Only `atOnce` jobs with the same key run together; other keys do not wait. */
export class Queue<Key> {
  /** For each key, the function that starts each job. The first `atOnce` of them have been called. */
  readonly #lines = new Map<Key, (() => void)[]>();
  readonly #atOnce: number;

  constructor(atOnce = 1) {
    this.#atOnce = atOnce;
  }

  /** A job that is cancelled while it waits leaves at once, with ABORTED. One that has started must watch `signal` itself. */
  async run<T>(key: Key, signal: AbortSignal | undefined, job: () => Promise<T>): Promise<T> {
    const line = this.#lines.get(key) ?? [];
    this.#lines.set(key, line);
    let start = () => {};
    const turn = new Promise<void>((resolve) => line.push((start = resolve)));
    if (line.length <= this.#atOnce) start();
    try {
      await untilAborted(turn, signal);
      return await job();
    } finally {
      line.splice(line.indexOf(start), 1);
      // Starting a job again does nothing, so it does not matter whether this one had its turn.
      line[this.#atOnce - 1]?.();
      if (line.length === 0) this.#lines.delete(key);
    }
  }
}

/** Calls `listener` when `signal` aborts, or at once if it has. Gives the function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

/** Waits for `promise`, but rejects with ABORTED as soon as `signal` aborts. */
export async function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  throwIfAborted(signal);
  return new Promise((resolve, reject) => {
    const forget = onAbort(signal, () => reject(abortedError()));
    promise.then(resolve, reject).finally(forget);
  });
}

export interface Deadline {
  timeoutMs: number;
  /** The caller's own cancellation, which is reported as ABORTED. */
  signal?: AbortSignal;
  timeoutError: () => ToolError;
}

/**
 * Runs `work` with a signal that aborts at the deadline, or when the caller's does.
 * We avoid AbortSignal.any: in Node 20 it leaks signals that have a listener, and can lose a timeout.
 */
export async function withDeadline<T>(deadline: Deadline, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { timeoutMs, signal, timeoutError } = deadline;
  throwIfAborted(signal);
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  const forget = onAbort(signal, abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    throwIfAborted(signal);
    throw controller.signal.aborted ? timeoutError() : error;
  } finally {
    clearTimeout(timer);
    forget();
  }
}
