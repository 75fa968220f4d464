import { expect, test } from "vitest";
import * as lab from "#lab";

const run = (outcomes: Record<string, boolean>) =>
  Object.entries(outcomes).map(([id, passed]) => ({ id, passed, tampered: [], steps: 1, tokens: 1, refusals: 0 }));

test("compare: equal scores can hide a task that broke", () => {
  const before = run({ a: true, b: false, c: true, d: false, e: false, gone: true });
  const after = run({ added: true, e: true, d: false, c: true, b: true, a: false, alsoAdded: false });
  expect(lab.compareRuns(before, after)).toEqual({ fixed: ["e", "b"], broken: ["a"] });
  expect(lab.compareRuns(before, before)).toEqual({ fixed: [], broken: [] });
});

test("pass-at-k: the chance that at least one of k attempts passes", () => {
  expect(lab.passAtK(10, 3, 1)).toBeCloseTo(0.3, 9);
  expect(lab.passAtK(4, 2, 2)).toBeCloseTo(5 / 6, 9);
  expect(lab.passAtK(5, 0, 5)).toBeCloseTo(0, 9);
  expect(lab.passAtK(5, 4, 3)).toBeCloseTo(1, 9);
  expect(lab.passAtK(2000, 1, 1000)).toBeCloseTo(0.5, 9);
  expect(() => lab.passAtK(3, 1, 4)).toThrow(RangeError);
});
