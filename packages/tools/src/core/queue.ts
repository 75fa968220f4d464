// Runs async jobs one at a time, in the order they came.

import { abortedError, throwIfAborted } from "./errors.ts";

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
