// Asks the model again after a failure that may pass. Only the request is repeated, never a tool.
import { setTimeout as wait } from "node:timers/promises";
import { DeadlineError, RequestError } from "../errors.ts";

/** Time and chance, behind one interface, so that a test need not wait. */
export interface Clock {
  now(): number;
  random(): number;
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** A signal that aborts in `ms`, with a DeadlineError as its reason. */
  deadline(ms: number): AbortSignal;
}

export interface RetryOptions {
  /** The first attempt counts too. */
  maxAttempts?: number;
  /** For all attempts and waits together. */
  deadlineMs?: number;
  signal?: AbortSignal;
  /** Told before each wait. */
  onRetry?(error: Error, delayMs: number): void;
  clock?: Clock;
}

const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 30_000;

const realClock: Clock = {
  now: () => Date.now(),
  random: Math.random,
  sleep,
  deadline(ms) {
    const controller = new AbortController();
    // Without unref, a deadline that nobody waits for would keep the program running.
    setTimeout(() => controller.abort(new DeadlineError()), ms).unref();
    return controller.signal;
  },
};

export async function withRetry<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  options: RetryOptions = {},
): Promise<T> {
  const { maxAttempts = 5, deadlineMs = 600_000, signal, onRetry, clock = realClock } = options;
  const endsAt = clock.now() + deadlineMs;
  const stop = AbortSignal.any([clock.deadline(deadlineMs), ...(signal ? [signal] : [])]);
  for (let count = 1; ; count++) {
    stop.throwIfAborted();
    try {
      return await attempt(stop);
    } catch (error) {
      // An aborted request fails like a cut stream, so ask the signal and not the error.
      stop.throwIfAborted();
      if (!isRetryable(error) || count >= maxAttempts) throw error;
      const delayMs = retryDelay(count, error.retryAfter, clock);
      if (clock.now() + delayMs >= endsAt) throw error;
      onRetry?.(error, delayMs);
      await clock.sleep(delayMs, stop);
    }
  }
}

export function isRetryable(error: unknown): error is RequestError {
  if (!(error instanceof RequestError)) return false;
  const { status } = error;
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

/** The server's Retry-After, which is seconds or a date. Without one, the wait doubles with each failure. */
export function retryDelay(failures: number, retryAfter: string | null | undefined, clock = realClock): number {
  if (retryAfter && /^\d+$/.test(retryAfter)) return Number(retryAfter) * 1000;
  const date = retryAfter?.endsWith("GMT") ? Date.parse(retryAfter) : Number.NaN;
  if (!Number.isNaN(date)) return Math.max(0, date - clock.now());
  // The random part keeps a class that shares a key from coming back all at once.
  return (Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), MAX_DELAY_MS) * (1 + clock.random())) / 2;
}

/** Rejects with the signal's own reason, where Node's timer would wrap it in an AbortError. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return wait(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
