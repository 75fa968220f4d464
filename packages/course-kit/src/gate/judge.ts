// Says what is wrong with one run of a starter, a solution or a pitfall.
import type { ManifestTest, Pitfall } from "../lab/manifest.ts";
import { type Fault, failsWith, type RunResult, type TestResult } from "../run/report.ts";

export type Counts = Record<TestResult["outcome"], number>;

export function countOutcomes(run: Pick<RunResult, "tests">): Counts {
  const count = (outcome: TestResult["outcome"]) => testsThat(outcome, run).length;
  return { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
}

const FAULTS: Record<Fault["kind"], string> = {
  load: "the tests could not be loaded or set up",
  unhandled: "unhandled error or rejection",
  timeout: "timed out",
  overflow: "too much output",
  tampered: "the test runner was tampered with",
  crash: "the test process crashed",
};

/** Why a run proves nothing, whatever passed: empty if exactly the expected tests ran to the end. */
export function runProblems(run: RunResult, expected: ManifestTest[]): string[] {
  const faults = run.faults.map(({ kind, message }) => `${FAULTS[kind]}: ${message}`);
  if (run.tests.length === 0) return faults.length > 0 ? faults : ["no tests ran"];
  const ran = run.tests.map(({ id }) => id);
  const wanted = expected.map(({ id }) => id);
  return [
    ...faults,
    ...wanted.filter((id) => !ran.includes(id)).map((id) => `test "${id}" is in lab.json but missing from the run`),
    ...ran.filter((id) => !wanted.includes(id)).map((id) => `extra test "${id}" is not in lab.json`),
    ...ran.filter((id, index) => ran.indexOf(id) !== index).map((id) => `test "${id}" ran more than once`),
    ...testsThat("skipped", run).map(({ id }) => `test "${id}" was skipped`),
  ];
}

export function starterProblems(run: RunResult, marker: string): string[] {
  return [
    ...testsThat("passed", run).map(({ id }) => `test "${id}" passes, but every starter test must fail`),
    ...testsThat("failed", run)
      .filter((test) => !failsWith(test, marker))
      .map((test) => `test "${test.id}" fails without the lab's marker: ${reason(test)}`),
  ];
}

export function solutionProblems(run: RunResult): string[] {
  return testsThat("failed", run).map((test) => `test "${test.id}" fails: ${reason(test)}`);
}

/** Empty if the run failed in just the way that the pitfall does. */
export function pitfallProblems(run: RunResult, { fails, symptom }: Pitfall): string[] {
  const failed = testsThat("failed", run);
  const survived = fails.filter((id) => !failed.some((test) => test.id === id));
  if (survived.length > 0) return survived.map((id) => `survives: test "${id}" did not fail`);
  // A pitfall with a typing mistake fails everything, and would otherwise count as caught.
  const problems = failed
    .filter(({ id }) => !fails.includes(id))
    .map((test) => `also fails "${test.id}", which its "fails" does not name: ${reason(test)}`);
  if (symptom && !failed.some((test) => failsWith(test, symptom))) {
    problems.push(`no failure shows its symptom "${symptom}": ${failed.map(reason).join("; ")}`);
  }
  return problems;
}

function testsThat(outcome: TestResult["outcome"], run: Pick<RunResult, "tests">): TestResult[] {
  return run.tests.filter((test) => test.outcome === outcome);
}

function reason(test: TestResult): string {
  return test.failures[0]?.message ?? "no message";
}
