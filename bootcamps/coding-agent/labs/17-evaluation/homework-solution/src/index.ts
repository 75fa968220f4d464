import type { Result } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

export function compareRuns(
  before: readonly Result[],
  after: readonly Result[],
): { fixed: string[]; broken: string[] } {
  const earlier = new Map(before.map(({ id, passed }) => [id, passed]));
  const became = (now: boolean) => after.filter(({ id, passed }) => passed === now && earlier.get(id) === !now);
  return { fixed: became(true).map(({ id }) => id), broken: became(false).map(({ id }) => id) };
}

export function passAtK(attempts: number, passes: number, k: number): number {
  if (k > attempts) throw new RangeError(`${k} attempts cannot be drawn from ${attempts}`);
  // A product of ratios, because the factorials of a few hundred attempts are beyond a number's range.
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(attempts - passes - drawn, 0) / (attempts - drawn);
  return 1 - allFail;
}
