// Time and chance, behind one interface, so that a test can play an hour in no time.
// 把时间和随机数收进一个接口，测试就能在一瞬间演完一个小时。
import { DeadlineError } from "./errors.ts";

export interface Clock {
  /** Like Date.now(). 同 Date.now()。 */
  now(): number;
  /** Like Math.random(). 同 Math.random()。 */
  random(): number;
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** A signal that aborts in `ms`, with a DeadlineError as its reason. `ms` 毫秒后中止的信号，reason 是 DeadlineError。 */
  deadline(ms: number): AbortSignal;
}

export const realClock: Clock = {
  now: Date.now,
  random: Math.random,
  sleep,
  deadline(ms) {
    const controller = new AbortController();
    // unref: a deadline that nobody waits for must not keep the program running.
    // unref：没人在等的截止时间，不该让程序迟迟不退出。
    setTimeout(() => controller.abort(new DeadlineError()), ms).unref();
    return controller.signal;
  },
};

/**
 * Resolves after `ms` milliseconds. If `signal` aborts, or has already, it rejects at once with `signal.reason`.
 * However it ends, it leaves no timer running and no listener on the signal.
 *
 * `ms` 毫秒后完成。如果 `signal` 中止（或早已中止），立刻以 `signal.reason` 拒绝。
 * 不论怎样结束，都不留下还在计时的定时器，也不在信号上留下监听器。
 */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  // #region exercise
  // TODO 1: a timer and a listener. Whichever fires first removes the other.
  // TODO 1：一个定时器，一个监听器；谁先触发，谁就撤掉另一个。
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
  signal?.throwIfAborted();
  // #endregion
}
