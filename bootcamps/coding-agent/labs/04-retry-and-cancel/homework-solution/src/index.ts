// The lab, with a spare model and an idempotency key. 在实验的基础上，增加备用模型和幂等键。
import { type Attempt, isRetryable, type RetryOptions, realClock, withRetry } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

export async function withFallback<T>(models: readonly Attempt<T>[], options: RetryOptions = {}): Promise<T> {
  const { clock = realClock, deadlineMs = 600_000 } = options;
  const endsAt = clock.now() + deadlineMs;
  let last: unknown = new Error("There is no model to ask");
  for (const model of models) {
    try {
      return await withRetry(model, { ...options, deadlineMs: endsAt - clock.now() });
    } catch (error) {
      if (!isRetryable(error)) throw error;
      last = error;
    }
  }
  throw last;
}

export function createOnce<T>(): (key: string, action: () => Promise<T>) => Promise<T> {
  // The promise is kept, not its value, so that a second caller also finds an action that is still running.
  const started = new Map<string, Promise<T>>();
  return (key, action) => {
    const running = started.get(key) ?? action();
    started.set(key, running);
    return running;
  };
}

export async function withPatience<T>(attempt: Attempt<T>, options: RetryOptions = {}): Promise<T> {
  const { maxAttempts = 5 } = options;
  let failures = 0;
  // The last failure is returned as a value, so that withRetry does not try again.
  const outcome = await withRetry<{ result: T } | { error: unknown }>(
    async (signal) => {
      try {
        return { result: await attempt(signal) };
      } catch (error) {
        if (signal.aborted || !isRetryable(error) || error.status === 429 || ++failures < maxAttempts) throw error;
        return { error };
      }
    },
    { ...options, maxAttempts: Number.POSITIVE_INFINITY },
  );
  if ("error" in outcome) throw outcome.error;
  return outcome.result;
}
