// Keeps long synchronous work from blocking the event loop, and stops a pattern that never finishes matching.

import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { setImmediate } from "node:timers/promises";
import { type Context, createContext, Script } from "node:vm";
import { isShortage, ToolError, throwIfAborted, toToolError } from "./errors.ts";

const SLICE_MS = 8;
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

/** Calls `step` until it returns false, in paced slices, each under `interruptible`. */
export async function runInSlices(step: () => boolean, signal: AbortSignal | undefined): Promise<void> {
  const slice = () => {
    const due = performance.now() + SLICE_MS;
    while (step()) if (performance.now() > due) return true;
    return false;
  };
  while (interruptible(slice)) {
    await setImmediate();
    throwIfAborted(signal);
  }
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
