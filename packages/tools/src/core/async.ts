// Keeps long work under control: queues, deadlines, cancellation, clean-up, and pauses that let the event loop run.

import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { setImmediate } from "node:timers/promises";
import { type Context, createContext, Script } from "node:vm";
import { abortedError, isShortage, ToolError, throwIfAborted, toToolError } from "./errors.ts";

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

/** For `using`: runs `cleanUp` when the block is left, whether by its end, a return or an error. */
export function defer(cleanUp: () => void): Disposable {
  return { [Symbol.dispose]: cleanUp };
}

/** Calls `listener` when `signal` aborts, or at once if it has. Dispose of the result to stop listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): Disposable {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return defer(() => signal?.removeEventListener("abort", listener));
}

/** Waits for `promise`, but rejects with ABORTED as soon as `signal` aborts. */
export async function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  throwIfAborted(signal);
  return new Promise((resolve, reject) => {
    const listening = onAbort(signal, () => reject(abortedError()));
    promise.then(resolve, reject).finally(listening[Symbol.dispose]);
  });
}

/**
 * Runs `work` with a signal that aborts at the deadline, or when the caller's does, which is reported as ABORTED.
 * We avoid AbortSignal.any: in Node 20 it leaks signals that have a listener, and can lose a timeout.
 */
export async function withDeadline<T>(
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
  timeoutError: () => ToolError,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  throwIfAborted(signal);
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), timeoutMs);
  using _timer = defer(() => clearTimeout(timer));
  using _listening = onAbort(signal, () => controller.abort());
  return await work(controller.signal).catch((error) => {
    throwIfAborted(signal);
    throw controller.signal.aborted ? timeoutError() : error;
  });
}

/** How long synchronous work may keep the event loop waiting. */
export const SLICE_MS = 8;
const STUCK_MS = 3_000;
const SPARE_DESCRIPTORS = 8;

/** Gives a function for a loop of synchronous work to await: it yields every few milliseconds and checks the signal. */
export function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let due = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() > due) {
      await setImmediate();
      due = performance.now() + SLICE_MS;
    }
    throwIfAborted(signal);
  };
}

let watchdog: { script: Script; context: Context } | undefined;

/**
 * Runs work that matches untrusted text or patterns (a glob, a .gitignore). Such a match can backtrack for years,
 * and only the vm module's timeout can interrupt one. An interrupted `work` does not run its `finally` blocks.
 */
export function interruptible<T>(work: () => T): T {
  // The timeout runs in a thread with its own event loop. If that gets no descriptors, Node aborts the whole process.
  checkDescriptors();
  watchdog ??= { script: new Script("work()"), context: createContext() };
  watchdog.context.work = work;
  try {
    return watchdog.script.runInContext(watchdog.context, { timeout: STUCK_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new ToolError("TIMEOUT", `One step took over ${STUCK_MS} ms: a pattern is too complex, or the disk stalled`, {
      hint: "Use fewer wildcards in the glob, or set gitignore to false.",
    });
  } finally {
    watchdog.context.work = undefined;
  }
}

/** Throws unless a few descriptors are free. */
export function checkDescriptors(): void {
  const held: number[] = [];
  try {
    while (held.length < SPARE_DESCRIPTORS) held.push(openSync(devNull, "r"));
  } catch (error) {
    if (isShortage(error)) throw toToolError(error, "The workspace");
  } finally {
    for (const descriptor of held) closeSync(descriptor);
  }
}
