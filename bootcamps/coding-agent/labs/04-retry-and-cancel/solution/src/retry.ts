// The retry loop, and what belongs inside it. 重试循环，以及什么该放进这个循环。
import { isRetryable, retryDelay } from "./backoff.ts";
import { type Clock, realClock } from "./clock.ts";
import type { RequestError } from "./errors.ts";

/** One try. It must stop, by throwing, when `signal` aborts. 一次尝试；`signal` 中止时，它必须抛出异常并停下。 */
export type Attempt<T> = (signal: AbortSignal) => Promise<T>;

export interface RetryOptions {
  /** The first attempt counts too. 第一次尝试也算在内。 */
  maxAttempts?: number;
  /** For all attempts and waits together. 所有尝试和等待加在一起的时限。 */
  deadlineMs?: number;
  /** The user's Ctrl-C. 用户按下的 Ctrl-C。 */
  signal?: AbortSignal;
  /** Told before each wait. 每次等待之前通知它。 */
  onRetry?: (error: RequestError, delayMs: number) => void;
  clock?: Clock;
}

/**
 * Gives the result of the first attempt that succeeds. After a failure it tells `onRetry`, waits `retryDelay`, and tries
 * again. It throws the failure itself, at once, if that is not retryable, if it was attempt number `maxAttempts`, or if
 * the wait would end at or after the deadline.
 *
 * There is one deadline, `deadlineMs` from the start. Every attempt and wait gets a signal that aborts when the deadline
 * or `signal` does. From then on nothing is started or announced, and that signal's reason is thrown, whatever the attempt
 * threw. All time comes from `clock`.
 *
 * 返回第一次成功的尝试的结果。失败后先通知 `onRetry`，等待 `retryDelay`，然后再试。遇到以下情况，立刻抛出这次失败本身：
 * 它不可重试；它已是第 `maxAttempts` 次尝试；等待结束时会到达或超过截止时间。
 *
 * 截止时间只有一个，从开始算起 `deadlineMs`。每次尝试和等待都会拿到一个信号，截止时间一到或 `signal` 中止，它就中止。
 * 此后不再开始任何事，也不再通知；不管那次尝试抛出了什么，都抛出该信号的 reason。时间一律取自 `clock`。
 */
export async function withRetry<T>(attempt: Attempt<T>, options: RetryOptions = {}): Promise<T> {
  const { maxAttempts = 5, deadlineMs = 600_000, signal, onRetry, clock = realClock } = options;
  // #region exercise
  // TODO 4: set the deadline once, then try, judge and wait in a loop.
  // TODO 4：只设一次截止时间，然后循环：尝试、判断、等待。
  const endsAt = clock.now() + deadlineMs;
  const deadline = clock.deadline(deadlineMs);
  const stop = signal ? AbortSignal.any([signal, deadline]) : deadline;
  for (let count = 1; ; count++) {
    stop.throwIfAborted();
    try {
      return await attempt(stop);
    } catch (error) {
      // An aborted request often looks like a cut connection, so ask the signal and not the error.
      stop.throwIfAborted();
      if (!isRetryable(error) || count >= maxAttempts) throw error;
      const delay = retryDelay(count, error.retryAfter, clock);
      if (clock.now() + delay >= endsAt) throw error;
      onRetry?.(error, delay);
      await clock.sleep(delay, stop);
    }
  }
  // #endregion
}

/**
 * One step of an agent: `ask` the model, through `withRetry` with `options`, and then `act` on its reply.
 * `act` runs the tools, which change things. So it runs at most once, whatever it throws, and not at all if
 * `options.signal` has aborted. In that case the signal's reason is thrown.
 *
 * Agent 的一步：按 `options` 通过 `withRetry` 用 `ask` 询问模型，再用 `act` 按回复行动，也就是运行工具。
 * `act` 有副作用，所以不管它抛出什么，最多只运行一次；如果 `options.signal` 已经中止，就不运行，并抛出信号的 reason。
 */
export async function runStep<Reply, Result>(
  ask: Attempt<Reply>,
  act: (reply: Reply) => Promise<Result>,
  options: RetryOptions = {},
): Promise<Result> {
  // #region exercise
  // TODO 5: retry only what is safe to repeat.
  // TODO 5：只重试那些重复了也无妨的事。
  const reply = await withRetry(ask, options);
  options.signal?.throwIfAborted();
  return act(reply);
  // #endregion
}
