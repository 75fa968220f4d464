// Runs at most a few async jobs at once. The others wait, in the order they came.

import { untilAborted } from "./queue.ts";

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
