import type { Localized } from "../lab/manifest.ts";
import type { Counts } from "./judge.ts";

/** What the gate saw in the runner's report. */
export interface Observed {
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
export function summaryLines(observed: Observed): string[] {
  const { starter, solution, homework, hidden, pitfalls, observedTests, covers } = observed;
  const skipped = (counts: Counts) => (counts.skipped > 0 ? `, ${counts.skipped} skipped` : "");
  return [
    `starter: ${starter.failed} failed, ${starter.passed} passed${skipped(starter)}`,
    `solution: ${solution.passed} passed, ${solution.failed} failed${skipped(solution)}`,
    `pitfalls: ${pitfalls.caught} of ${pitfalls.total} caught`,
    `homework: ${homework.passed} passed, ${homework.failed} failed${skipped(homework)}`,
    ...(hidden ? [`hidden: ${hidden.passed} passed, ${hidden.failed} failed${skipped(hidden)}`] : []),
    `observedTests: ${observedTests}`,
    `covers: ${covers.en.join(" / ")}`,
    `覆盖: ${covers.zh.join(" / ")}`,
  ];
}
