import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { DeadlineError, isRetryable, RequestError, retryDelay, runStep, sleep, withRetry } from "#lab";
import { atOnce, failure, fakeClock, playing, START } from "./support.ts";

const ctrlC = new Error("The user pressed Ctrl-C");

test("sleep: waits, wakes on an abort, and leaves nothing behind", async () => {
  const user = new AbortController();
  // Timers fire in the order in which they fall due, however busy the machine is.
  const order = [];
  setTimeout(() => order.push("a shorter timer"), 10);
  await sleep(30, user.signal);
  expect(order, "what fired before the sleep ended").toEqual(["a shorter timer"]);
  expect(getEventListeners(user.signal, "abort"), "listeners after a full sleep").toEqual([]);
  await sleep(1);

  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const before = timers();
  const sleeping = sleep(60_000, user.signal);
  user.abort(ctrlC);
  expect(await atOnce(sleeping), "aborted while asleep").toBe(ctrlC);
  expect(await atOnce(sleep(60_000, user.signal)), "aborted beforehand").toBe(ctrlC);
  expect(await atOnce(sleep(0, user.signal)), "aborted before a wait of 0").toBe(ctrlC);
  expect(timers(), "timers after an abort").toBeLessThanOrEqual(before);
  expect(getEventListeners(user.signal, "abort"), "listeners after an abort").toEqual([]);
});

test("retryable: tells what may pass from what will not", () => {
  const retried = (statuses) => statuses.filter((status) => isRetryable(failure(status)));

  expect(retried([408, 429, 500, 501, 503, 529, 600])).toEqual([408, 429, 500, 501, 503, 529, 600]);
  expect(retried([301, 400, 401, 403, 404, 409, 413, 422, 499]), "statuses that must not be retried").toEqual([]);
  expect(isRetryable(new RequestError("connection reset"))).toBe(true);
  const lookalike = Object.assign(new Error("not a RequestError"), { status: 503 });
  for (const other of [
    new TypeError("a bug"),
    new DeadlineError(),
    lookalike,
    { status: 503 },
    "text",
    undefined,
    null,
  ]) {
    expect(isRetryable(other), String(other)).toBe(false);
  }
});

test("backoff: doubles up to a ceiling, with jitter", () => {
  const delays = (random) => [1, 2, 3, 5, 6, 33, 2000].map((n) => retryDelay(n, undefined, fakeClock({ random })));

  expect(delays(0)).toEqual([500, 1000, 2000, 8000, 15_000, 15_000, 15_000]);
  expect(delays(0.5)).toEqual([750, 1500, 3000, 12_000, 22_500, 22_500, 22_500]);
});

test("retry-after: takes the server's word, in seconds or as a date", () => {
  const clock = fakeClock({ random: 0.5 });
  const inSeconds = (seconds) => new Date(START + seconds * 1000).toUTCString();

  expect(["7", "0", "120"].map((header) => retryDelay(2, header, clock))).toEqual([7000, 0, 120_000]);
  expect([90, -5].map((seconds) => retryDelay(2, inSeconds(seconds), clock))).toEqual([90_000, 0]);
  for (const header of [
    null,
    "",
    "soon",
    "-5",
    "1.5",
    "1e3",
    "7 days",
    "never GMT",
    `${inSeconds(90)}+0100`,
    "2030-01-01T00:01:30Z",
  ]) {
    expect(retryDelay(2, header, clock), `Retry-After: ${header}`).toBe(1500);
  }
});

test("attempts: tries again after a wait, up to a number of attempts", async () => {
  const errors = [failure(503), failure(429, "7"), new RequestError("connection reset")];
  const clock = fakeClock();
  const told = [];
  const onRetry = (error, delay) => told.push({ error, delay, at: clock.elapsed });

  expect(await withRetry(playing(...errors, "the reply"), { clock, onRetry })).toBe("the reply");
  expect(clock.waits).toEqual([500, 7000, 2000]);
  expect(told).toEqual([
    { error: errors[0], delay: 500, at: 0 },
    { error: errors[1], delay: 7000, at: 500 },
    { error: errors[2], delay: 2000, at: 7500 },
  ]);

  const patient = fakeClock();
  await withRetry(playing(failure(503, "120"), failure(429), "the reply"), { clock: patient });
  expect(patient.waits, "Retry-After holds for any status, in full, and for one wait").toEqual([120_000, 1000]);

  const refused = failure(401, "1");
  for (const [outcomes, maxAttempts] of [
    [errors, 3],
    [[errors[0]], 1],
    [[errors[0], refused], 5],
    [[new TypeError("a bug")], 5],
  ]) {
    const [attempt, clock, told] = [playing(...outcomes), fakeClock(), []];
    const retrying = withRetry(attempt, { clock, maxAttempts, onRetry: (error) => told.push(error) });
    await expect(retrying).rejects.toBe(outcomes.at(-1));
    expect(attempt.count, "attempts").toBe(outcomes.length);
    expect(clock.waits, "no wait after the last attempt").toHaveLength(outcomes.length - 1);
    expect(told).toEqual(outcomes.slice(0, -1));
  }
  // With no options at all. A result may be anything, even nothing.
  expect(await withRetry(playing(undefined, "a second attempt"))).toBeUndefined();
});

test("deadline: one deadline covers all attempts and waits", async () => {
  const hung = fakeClock();
  const hanging = playing((stop) => {
    hung.advance(10_000);
    stop.throwIfAborted();
    return "the attempt's signal did not abort";
  });
  await expect(withRetry(hanging, { clock: hung, deadlineMs: 10_000 })).rejects.toThrow(DeadlineError);

  for (const signal of [undefined, new AbortController().signal]) {
    const clock = fakeClock();
    const aborted = [];
    // Each attempt takes 4 s, and each wait 1 s or less. So the deadline falls within the third attempt.
    const slow = playing((stop) => {
      clock.advance(4000);
      aborted.push(stop.aborted);
      throw new RequestError("connection reset");
    });
    const error = await withRetry(slow, { clock, signal, deadlineMs: 10_000 }).catch((error) => error);
    expect(aborted, "was each attempt's signal aborted?").toEqual([false, false, true]);
    expect(error).toBeInstanceOf(DeadlineError);
  }

  // A wait that cannot end in time is not begun. The second one here would end exactly at the deadline.
  const [busy, clock, told] = [failure(429, "5"), fakeClock(), []];
  const onRetry = (_error, delay) => told.push(delay);
  await expect(withRetry(playing(busy), { clock, deadlineMs: 10_000, onRetry })).rejects.toBe(busy);
  expect({ waits: clock.waits, told }).toEqual({ waits: [5000], told: [5000] });
  expect(await withRetry(playing(busy, "in time"), { clock: fakeClock(), deadlineMs: 5001 })).toBe("in time");

  // The attempts use up time too. This one fails at 6 s, so a wait of 5 s would end too late.
  const spent = fakeClock();
  const slowAndBusy = playing(() => {
    spent.advance(6000);
    throw busy;
  });
  const thrown = await withRetry(slowAndBusy, { clock: spent, deadlineMs: 10_000 }).catch((error) => error);
  expect(spent.waits, "waits after an attempt that used up most of the time").toEqual([]);
  expect(thrown).toBe(busy);

  const [down, brief] = [failure(503), fakeClock()];
  const backingOff = withRetry(playing(down), { clock: brief, deadlineMs: 1500 });
  await expect(backingOff, "the same holds for a backoff").rejects.toBe(down);
  expect(brief.waits).toEqual([500]);

  // Past the deadline its reason is thrown, even on the last attempt or after an error that is not retryable.
  for (const [error, maxAttempts] of [
    [busy, 1],
    [new TypeError("terminated"), 5],
  ]) {
    const clock = fakeClock();
    const late = playing(() => {
      clock.advance(10_000);
      throw error;
    });
    await expect(withRetry(late, { clock, maxAttempts, deadlineMs: 10_000 })).rejects.toThrow(DeadlineError);
  }

  // The laptop's lid is closed during a wait.
  const suspended = fakeClock({ duringSleep: () => suspended.advance(60_000) });
  await expect(withRetry(playing(busy), { clock: suspended, deadlineMs: 10_000 })).rejects.toThrow(DeadlineError);
  expect(suspended.elapsed, "the wait ends with the deadline").toBe(60_000);
});

test("abort: stops before an attempt, during one, and during a wait", async () => {
  const never = playing("the reply");
  await expect(withRetry(never, { clock: fakeClock(), signal: AbortSignal.abort(ctrlC) })).rejects.toBe(ctrlC);
  expect(never.count).toBe(0);

  // An aborted request may fail with any error, even one that looks worth retrying.
  for (const thrown of [new RequestError("connection reset"), new TypeError("terminated")]) {
    const [user, told] = [new AbortController(), []];
    const cut = playing((stop) => {
      user.abort(ctrlC);
      if (stop.aborted) throw thrown;
      return "the attempt's signal did not abort";
    });
    const options = { clock: fakeClock(), signal: user.signal, onRetry: (error) => told.push(error) };
    await expect(withRetry(cut, options)).rejects.toBe(ctrlC);
    expect({ attempts: cut.count, told }).toEqual({ attempts: 1, told: [] });
  }

  const onLast = new AbortController();
  const last = playing(() => {
    onLast.abort("not an Error");
    throw failure(503);
  });
  const lastTry = withRetry(last, { clock: fakeClock(), signal: onLast.signal, maxAttempts: 1 });
  await expect(lastTry, "an abort during the last attempt").rejects.toBe("not an Error");

  const user = new AbortController();
  const clock = fakeClock({ duringSleep: () => user.abort(ctrlC) });
  const busy = playing(failure(429, "60"));
  await expect(withRetry(busy, { clock, signal: user.signal })).rejects.toBe(ctrlC);
  expect(clock.elapsed, "milliseconds slept after the abort").toBe(0);
  expect(busy.count).toBe(1);
});

test("side-effects: retries the question, and never the action", async () => {
  const clock = fakeClock();
  const done = playing((reply) => `did ${reply}`);
  expect(await runStep(playing(failure(503), "the edit"), done, { clock })).toBe("did the edit");
  expect({ actions: done.count, waits: clock.waits }).toEqual({ actions: 1, waits: [500] });

  const [told, slow] = [[], fakeClock()];
  const hanging = playing(failure(503), (stop) => {
    slow.advance(1000);
    stop.throwIfAborted();
  });
  const asking = runStep(hanging, done, { clock: slow, deadlineMs: 1000, onRetry: (_, delay) => told.push(delay) });
  await expect(asking, "every option reaches withRetry, and its signal reaches ask").rejects.toThrow(DeadlineError);
  expect(told).toEqual([500]);

  // The tool has done its work, and then fails in a way that looks worth retrying.
  const late = failure(503);
  const [ask, push] = [playing("git push"), playing(late)];
  await expect(runStep(ask, push, { clock: fakeClock() })).rejects.toBe(late);
  expect(push.count, "times that the action ran").toBe(1);
  expect(ask.count).toBe(1);

  const never = playing("done");
  await expect(runStep(playing(late), never, { clock: fakeClock(), maxAttempts: 1 })).rejects.toBe(late);
  const user = new AbortController();
  const justTooLate = playing(() => user.abort(ctrlC));
  await expect(runStep(justTooLate, never, { clock: fakeClock(), signal: user.signal })).rejects.toBe(ctrlC);
  // The options are for the question too: after an abort it is not even asked.
  await expect(runStep(never, never, { clock: fakeClock(), signal: user.signal })).rejects.toBe(ctrlC);
  expect(never.count).toBe(0);
});
