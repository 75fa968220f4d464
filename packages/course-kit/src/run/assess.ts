// Judges a student's code: reads it, checks its imports, runs it and explains the result.
import { CourseError, type SourceFiles } from "../lab/files.ts";
import { type Lab, testsOf } from "../lab/lab.ts";
import type { ManifestTest, Pitfall, Suite } from "../lab/manifest.ts";
import { shippedStarter } from "../lab/shipped.ts";
import { fingerprint, readStudentCode } from "../lab/student-code.ts";
import { type Attempt, explainFailure, explainFault, likelyPitfalls } from "./explain.ts";
import { refusedImport } from "./import-rules.ts";
import { scanSource } from "./imports.ts";
import { clip, type Problem, problem } from "./problem.ts";
import type { RunResult, TestResult } from "./report.ts";
import { type RunOptions, runVariants } from "./runner.ts";
import type { TestProcess } from "./test-process.ts";

/** Only `passed` and `failed` mean that every test ran to its end. */
export type Status = "passed" | "failed" | "error" | "timeout" | "refused" | "unreadable" | "missing" | "not-started";

export interface TestMark {
  id: string;
  passed: boolean;
  /** How many of its assertions held before it failed. */
  checksPassed?: number;
  problem?: Problem;
}

/** How one student's code fared. `lab check` and `lab grade` both show this, so they cannot disagree. */
export interface Assessment {
  status: Status;
  /** One for each test of the manifest, in its order. */
  tests: TestMark[];
  /** The tests as the runner reported them, if they ran to their end. */
  observed?: TestResult[];
  /** What went wrong outside any test. */
  obstacle?: Problem;
  pitfalls: Pitfall[];
  /** The start of what the code printed. */
  output: string;
  /** Of the code, if it could be read. */
  fingerprint?: string;
}

export interface AssessOptions extends RunOptions {
  /** A process that has been started ahead, to save its start-up time. */
  warm?: TestProcess;
}

/**
 * Runs a copy of the code, given as a folder or as its files, against the lab's own tests.
 * @example const { status, tests } = await assess(lab, "lab", sourceDir(lab, "starter"));
 */
export async function assess(
  lab: Lab,
  suite: Suite,
  source: string | SourceFiles,
  options: AssessOptions = {},
): Promise<Assessment> {
  const [assessment] = await assessSuites(lab, [suite], source, options);
  return assessment as Assessment;
}

/**
 * As `assess`, for several suites at the price of one start-up. Results are in the order given.
 * @example const [shown, hidden] = await assessSuites(lab, ["lab", "hidden"], dir);
 */
export async function assessSuites(
  lab: Lab,
  suites: Suite[],
  source: string | SourceFiles,
  options: AssessOptions = {},
): Promise<Assessment[]> {
  const { warm, signal, timeoutMs = lab.manifest.timeoutMs } = options;
  let files: SourceFiles;
  try {
    files = typeof source === "string" ? readStudentCode(source) : source;
  } catch (error) {
    if (!(error instanceof CourseError)) throw error;
    return suites.map((suite) => notRun(lab, suite, "unreadable", { message: error.text, places: [] }));
  }
  const code = { fingerprint: fingerprint(files) };
  const objection = inspect(lab, files);
  if (objection) return suites.map((suite) => ({ ...notRun(lab, suite, ...objection), ...code }));

  const variants = suites.map((suite) => ({ source: files, suite }));
  const runs = await (warm?.run(variants, signal) ?? runVariants(lab, variants, { ...options, shareWorker: true }));
  const shipped = shippedStarter(lab).files;
  return suites.map((suite, index) => ({
    ...judge({ lab, suite, files, shipped, run: runs[index] as RunResult, timeoutMs }),
    ...code,
  }));
}

export function notRun(lab: Lab, suite: Suite, status: Status, obstacle: Problem): Assessment {
  const tests = testsOf(lab, suite).map(({ id }) => ({ id, passed: false }));
  return { status, tests, obstacle, pitfalls: [], output: "" };
}

export function countPassed(tests: { passed: boolean }[]): number {
  return tests.filter(({ passed }) => passed).length;
}

/** Why this code should not be run at all. */
function inspect(lab: Lab, files: SourceFiles): [Status, Problem] | undefined {
  if (!files.has("index.ts")) return ["missing", problem("src/index.ts is missing.", "缺少 src/index.ts。")];
  const { imports, syntaxErrors } = scanSource(files);
  const [error] = syntaxErrors;
  if (error) return ["error", problem(`Syntax error: ${error.message}`, `语法错误：${error.message}`, [error.place])];
  const refusal = refusedImport(lab, imports);
  return refusal && ["refused", refusal];
}

function judge(attempt: Attempt): Assessment {
  const { lab, suite, run } = attempt;
  const output = clip(run.output.trimEnd(), 2000);
  const [fault] = run.faults;
  if (fault) {
    const status = fault.kind === "timeout" ? "timeout" : "error";
    return { ...notRun(lab, suite, status, explainFault(fault, attempt)), output };
  }
  const unknown = run.tests.find(({ id }) => !testsOf(lab, suite).some((test) => test.id === id));
  if (unknown) return { ...notRun(lab, suite, "error", unknownTest(unknown.id, suite)), output };
  const tests = testsOf(lab, suite).map((test) => markTest(test, attempt));
  const status = countPassed(tests) === tests.length ? "passed" : "failed";
  return { status, tests, observed: run.tests, pitfalls: likelyPitfalls(attempt), output };
}

function unknownTest(id: string, suite: Suite): Problem {
  return problem(
    `tests/${suite}.test.ts has a test "${clip(id, 80)}" that lab.json does not list. Undo that change, or list the test.`,
    `tests/${suite}.test.ts 里的测试 "${clip(id, 80)}" 不在 lab.json 中。请撤销这处修改，或把它写进 lab.json。`,
  );
}

function markTest({ id, exercise }: ManifestTest, attempt: Attempt): TestMark {
  const results = attempt.run.tests.filter((test) => test.id === id);
  if (results.length > 0 && results.every(({ outcome }) => outcome === "passed")) return { id, passed: true };
  const [failure] = results.flatMap(({ failures }) => failures);
  const absent = problem(
    "This test was skipped or is missing, which is not a pass. Undo your changes to the tests folder.",
    "这项测试被跳过或不存在，不能算通过。请撤销对 tests 目录的修改。",
  );
  if (!failure) return { id, passed: false, problem: absent };
  return {
    id,
    passed: false,
    checksPassed: results[0]?.checksPassed,
    problem: explainFailure(failure, attempt, exercise),
  };
}
