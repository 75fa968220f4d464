// A clock that moves only when it is told to, and attempts that play a script.
import { DeadlineError, RequestError } from "#lab";

export const START = Date.parse("2030-01-01T00:00:00Z");

export const failure = (status, retryAfter) => new RequestError(`HTTP ${status}`, { status, retryAfter });

/** `duringSleep` runs as each wait begins. A wait that is not aborted moves the clock to its end. */
export function fakeClock({ random = 0, duringSleep } = {}) {
  const deadlines = [];
  const clock = {
    elapsed: 0,
    waits: [],
    now: () => START + clock.elapsed,
    random: () => random,
    advance(ms) {
      clock.elapsed += ms;
      for (const { at, controller } of deadlines) if (at <= clock.elapsed) controller.abort(new DeadlineError());
    },
    deadline(ms) {
      const controller = new AbortController();
      deadlines.push({ at: clock.elapsed + ms, controller });
      return controller.signal;
    },
    async sleep(ms, signal) {
      if (clock.waits.push(ms) > 100) throw new Error("The loop has waited 100 times");
      await new Promise(setImmediate);
      duringSleep?.(signal);
      signal?.throwIfAborted();
      clock.advance(ms);
    },
  };
  return clock;
}

/** An attempt that takes each outcome in turn, and then keeps to the last: it throws errors, and calls functions. */
export function playing(...outcomes) {
  async function attempt(signal) {
    const outcome = outcomes[Math.min(attempt.count++, outcomes.length - 1)];
    if (attempt.count > 100) return "The loop has tried 100 times";
    if (outcome instanceof Error) throw outcome;
    return typeof outcome === "function" ? outcome(signal) : outcome;
  }
  attempt.count = 0;
  return attempt;
}

/** What `promise` resolves or rejects with, if it does so without waiting for any timer. */
export function atOnce(promise) {
  return Promise.race([
    promise.catch((error) => error),
    new Promise((resolve) => setImmediate(resolve, "still waiting")),
  ]);
}
