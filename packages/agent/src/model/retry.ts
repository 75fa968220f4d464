// Asks the model again after a failure that may pass. Only the request is repeated, never a tool.
import { setTimeout as sleep } from "node:timers/promises";
import { ModelError } from "../errors.ts";

export interface RetryOptions {
  signal: AbortSignal;
  onRetry(error: unknown, delayMs: number): void;
}

export const MAX_ATTEMPTS = 4;
/** If the server wants a longer wait, the user had better be told, and resume later. */
const MAX_WAIT_MS = 120_000;

export async function withRetry<T>(attempt: (signal: AbortSignal) => Promise<T>, options: RetryOptions): Promise<T> {
  const { signal, onRetry } = options;
  for (let failures = 1; ; failures++) {
    try {
      return await attempt(signal);
    } catch (error) {
      // An aborted request looks like a cut stream.
      signal.throwIfAborted();
      if (!(error instanceof ModelError && error.temporary) || failures === MAX_ATTEMPTS) throw error;
      // The random part keeps a class that shares a key from coming back all at once.
      const delayMs = askedWait(error.retryAfter) ?? 2 ** failures * (250 + Math.random() * 250);
      if (delayMs > MAX_WAIT_MS) throw error;
      onRetry(error, delayMs);
      await sleep(delayMs, undefined, { signal });
    }
  }
}

/** Retry-After is a number of seconds, or a date. */
function askedWait(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
