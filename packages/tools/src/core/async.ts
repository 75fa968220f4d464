// Queues, deadlines and cancellation for async work.

import { abortedError, type ToolError, throwIfAborted } from "./errors.ts";

/** Jobs with the same key wait for each other. Jobs with different keys do not. */
export class Queue<Key> {
  readonly #last = new Map<Key, Promise<unknown>>();

  /** A job that is cancelled while it waits leaves at once, with ABORTED. One that has started must watch `signal` itself. */
  async run<T>(key: Key, signal: AbortSignal | undefined, job: () => Promise<T>): Promise<T> {
    const earlier = this.#last.get(key);
    const result = untilAborted(Promise.resolve(earlier), signal).then(job);
    const done = Promise.allSettled([earlier, result]).then(() => {
      if (this.#last.get(key) === done) this.#last.delete(key);
    });
    this.#last.set(key, done);
    return result;
  }
}

/** Waits for `promise`, but rejects with ABORTED as soon as `signal` aborts. */
export async function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  throwIfAborted(signal);
  let abort = () => {};
  const aborted = new Promise<never>((_, reject) => (abort = () => reject(abortedError())));
  signal?.addEventListener("abort", abort);
  try {
    return await Promise.race([promise, aborted]);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

export class Turns {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  /** A job that is cancelled while it waits leaves at once, with ABORTED. */
  async run<T>(signal: AbortSignal | undefined, job: () => Promise<T>): Promise<T> {
    let start = () => {};
    try {
      if (this.#free > 0) this.#free--;
      else await untilAborted(new Promise<void>((resolve) => this.#waiting.add((start = resolve))), signal);
      return await job();
    } finally {
      // One that is still in line never had a turn to pass on.
      if (!this.#waiting.delete(start)) this.#passOn();
    }
  }

  #passOn(): void {
    const [next] = this.#waiting;
    if (!next) this.#free++;
    else {
      this.#waiting.delete(next);
      next();
    }
  }
}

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
