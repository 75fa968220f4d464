import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { isRetryable, RequestError, retryDelay, runStep, sleep, withRetry } from "#lab";
import { atOnce, failure, fakeClock, playing, START } from "./support.ts";

/** An attempt that takes `ms` on `clock`, and then throws `error`. */
const failingAfter = (clock, ms, error) => () => {
  clock.advance(ms);
  throw error;
};

test("other-sleeps: several sleeps share one signal", async () => {
  const user = new AbortController();
  const long = [sleep(50_000, user.signal), sleep(70_000, user.signal)].map((each) => each.catch((error) => error));
  await sleep(0, user.signal);
  user.abort("stop");
  expect(await atOnce(Promise.all(long))).toEqual(["stop", "stop"]);
  expect(await atOnce(sleep(0, user.signal))).toBe("stop");
  expect(getEventListeners(user.signal, "abort")).toEqual([]);
});

test("other-judgements: every status, and other headers", () => {
  const statuses = Array.from({ length: 400 }, (_, n) => 200 + n);
  expect(statuses.filter((status) => isRetryable(failure(status)))).toEqual([408, 429, ...statuses.slice(300)]);
  expect(isRetryable(new (class extends RequestError {})("cut"))).toBe(true);

  const clock = fakeClock({ random: 0.25 });
  clock.advance(20_000);
  const date = (seconds) => new Date(START + seconds * 1000).toUTCString();
  const headers = ["007", "86400", date(20), date(19), date(3620), "+3", "0x10", "3s", undefined];
  expect(headers.map((header) => retryDelay(4, header, clock))).toEqual([
    ...[7000, 86_400_000, 0, 0, 3_600_000],
    ...[5000, 5000, 5000, 5000],
  ]);
  expect([7, 32, 64].map((failures) => retryDelay(failures, null, clock))).toEqual([18_750, 18_750, 18_750]);
});

test("other-deadlines: time that passes in attempts, in waits, and before the start", async () => {
  for (const [deadlineMs, waits] of [
    [9500, [500, 1000]],
    [9501, [500, 1000, 2000]],
  ]) {
    const clock = fakeClock();
    clock.advance(100_000);
    const [busy, told] = [failure(500), []];
    const attempt = playing(failingAfter(clock, 2000, busy));
    const options = { clock, deadlineMs, maxAttempts: 9, onRetry: (_, delay) => told.push(delay) };
    await expect(withRetry(attempt, options)).rejects.toThrow(waits.length === 2 ? "HTTP 500" : "已超过截止时间");
    expect({ waits: clock.waits, told }).toEqual({ waits, told: waits });
  }

  const clock = fakeClock();
  const byDate = failure(429, new Date(START + 60_000).toUTCString());
  const attempt = playing(failingAfter(clock, 15_000, byDate), ...Array(6).fill(failure(408)), 0);
  expect(await withRetry(attempt, { clock, maxAttempts: 8 })).toBe(0);
  expect(clock.waits).toEqual([45_000, 1000, 2000, 4000, 8000, 15_000, 15_000]);
});

test("other-stops: an abort from onRetry, and an action that fails at once", async () => {
  const [user, clock, ask, act] = [new AbortController(), fakeClock(), playing(failure(503), "yes"), playing("done")];
  const options = { clock, signal: user.signal, onRetry: () => user.abort("enough") };
  await expect(runStep(ask, act, options)).rejects.toBe("enough");
  expect([ask.count, act.count, clock.elapsed]).toEqual([1, 0, 0]);

  const [cut, given] = [new RequestError("cut"), []];
  function throwing(reply) {
    given.push(reply);
    throw cut;
  }
  await expect(runStep(playing(cut, cut, ""), throwing, { clock: fakeClock() })).rejects.toBe(cut);
  expect(given).toEqual([""]);
});
