import { expect, test } from "vitest";
import { createOnce, DeadlineError, withFallback, withPatience } from "#lab";
import { failure, fakeClock, playing } from "./support.ts";

test("fallback: moves to the next model only when retries are used up", async () => {
  const options = () => ({ clock: fakeClock(), maxAttempts: 2 });
  const [down, spare, unused] = [playing(failure(503)), playing(failure(429), "the reply"), playing("unused")];
  expect(await withFallback([down, spare, unused], options())).toBe("the reply");
  expect([down.count, spare.count, unused.count]).toEqual([2, 2, 0]);

  const [bad, last] = [failure(400), failure(502)];
  await expect(withFallback([playing(bad), unused], options())).rejects.toBe(bad);
  await expect(withFallback([down, playing(last)], options())).rejects.toBe(last);
  expect(unused.count).toBe(0);
});

test("shared-deadline: all the models share one deadline", async () => {
  const clock = fakeClock();
  const slow = playing(() => {
    clock.advance(6000);
    throw failure(503);
  });

  const falling = withFallback([slow, slow, slow], { clock, maxAttempts: 1, deadlineMs: 10_000 });
  await expect(falling).rejects.toThrow(DeadlineError);
  expect(slow.count).toBe(2);
});

test("once: runs an action once for each key", async () => {
  const once = createOnce();
  const push = playing("first", "second", "third");
  expect(await Promise.all([once("a", push), once("a", push), once("b", push)])).toEqual(["first", "first", "second"]);
  expect(await once("a", push)).toBe("first");
  expect(await createOnce()("a", push)).toBe("third");

  // A failed action may still have had its effect.
  const error = failure(503);
  const failing = playing(error, "ran again");
  await expect(once("c", failing)).rejects.toBe(error);
  await expect(once("c", failing)).rejects.toBe(error);
});

test("rate-limit: waits out a 429 until the deadline, and counts only the other failures", async () => {
  const [limited, down] = [failure(429), failure(503)];
  const clock = fakeClock();
  const forAMinute = playing(() => (clock.elapsed < 60_000 ? Promise.reject(limited) : "the reply"));
  expect(await withPatience(forAMinute, { clock, maxAttempts: 2 })).toBe("the reply");
  expect(clock.waits).toEqual([500, 1000, 2000, 4000, 8000, 15_000, 15_000, 15_000]);

  const mixed = playing(down, limited, limited, down, "unused");
  await expect(withPatience(mixed, { clock: fakeClock(), maxAttempts: 2 })).rejects.toBe(down);
  expect(mixed.count).toBe(4);

  const short = fakeClock();
  await expect(withPatience(playing(limited), { clock: short, deadlineMs: 40_000 })).rejects.toBe(limited);
  expect(short.elapsed).toBe(30_500);
});
