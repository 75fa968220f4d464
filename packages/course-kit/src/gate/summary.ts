// The counts that the gate observed, and the lines that show them.
import type { Lab } from "../lab/lab.ts";
import type { Localized } from "../lab/manifest.ts";
import type { Counts } from "./judge.ts";

/** What the gate saw in the runner's report. */
export interface Observed {
  /** The student's own code, in the students' edition. */
  yours?: Counts;
  starter: Counts;
  solution: Counts;
  /** The homework solution against the homework suite. */
  homework: Counts;
  /** The solution against the hidden tests, if the lab has any. */
  hidden?: Counts;
  pitfalls: { caught: number; total: number };
  observedTests: number;
  /** Topics of the tests that the solution passed. */
  covers: Localized<string[]>;
}

/** The gate's `label: value` lines, which lessons quote. */
export function summaryLines(observed: Partial<Observed>): string[] {
  const { yours, starter, solution, homework, hidden, pitfalls, observedTests, covers } = observed;
  const skipped = (counts: Counts) => (counts.skipped > 0 ? `, ${counts.skipped} skipped` : "");
  const passing = (label: string, counts?: Counts) =>
    counts && `${label}: ${counts.passed} passed, ${counts.failed} failed${skipped(counts)}`;
  return [
    passing("yours", yours),
    starter && `starter: ${starter.failed} failed, ${starter.passed} passed${skipped(starter)}`,
    passing("solution", solution),
    pitfalls && `pitfalls: ${pitfalls.caught} of ${pitfalls.total} caught`,
    passing("homework", homework),
    passing("hidden", hidden),
    observedTests === undefined ? undefined : `observedTests: ${observedTests}`,
    covers && `covers: ${covers.en.join(" / ")}`,
    covers && `覆盖: ${covers.zh.join(" / ")}`,
  ].filter((line) => line !== undefined);
}

/** The topics of the lab's tests that have these ids. */
export function topicsOf(lab: Lab, ids: string[]): Localized<string[]> {
  const topics = lab.manifest.tests.filter(({ id }) => ids.includes(id)).map(({ topic }) => topic);
  return { en: topics.map(({ en }) => en), zh: topics.map(({ zh }) => zh) };
}
