// Finds a timer that was never cleared, without waiting for it.
import { createHook } from "node:async_hooks";

/** A deadline that no test reaches, and by which its timer is told from the test runner's own. */
export const LONG_TIMEOUT_MS = 500_000;

/** Node's timer. `_idleTimeout` is its delay, or -1 once it is cleared. */
type Timer = NodeJS.Timeout & { _idleTimeout: number };

/**
 * How many timers of about LONG_TIMEOUT_MS that `work` started would still keep a program from ending.
 *
 * @example expect(await timersLeftBy(() => run({ timeoutMs: LONG_TIMEOUT_MS }))).toBe(0);
 */
export async function timersLeftBy(work: () => Promise<unknown>): Promise<number> {
  const timers: Timer[] = [];
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type === "Timeout") timers.push(resource as Timer);
    },
  }).enable();
  try {
    await work();
  } finally {
    hook.disable();
  }
  await new Promise(setImmediate);
  const left = timers.filter((timer) => timer._idleTimeout > LONG_TIMEOUT_MS / 2 && timer.hasRef());
  for (const timer of left) clearTimeout(timer);
  return left.length;
}
