import { CourseError, type SourceFiles } from "../lab/files.ts";
import { type Lab, testsOf } from "../lab/lab.ts";
import type { Pitfall, Suite } from "../lab/manifest.ts";
import { fingerprint, readStudentCode } from "../lab/student-code.ts";
import { type RunOptions, runTests } from "../run/runner.ts";
import { type Attempt, explainFailure, explainFault, likelyPitfalls } from "./explain.ts";
import { refusedImport } from "./import-rules.ts";
import { scanSource } from "./imports.ts";
import { clip, type Problem, problem } from "./problem.ts";

/** Only `passed` and `failed` mean that every test ran to its end. */
export type Status = "passed" | "failed" | "error" | "timeout" | "refused" | "unreadable" | "missing" | "not-started";

export interface TestMark {
  id: string;
  passed: boolean;
  problem?: Problem;
}

/** How one student's code fared. `lab check` and `lab grade` both show this, so they cannot disagree. */
export interface Assessment {
  status: Status;
  /** One for each test of the manifest, in its order. */
  tests: TestMark[];
  /** What went wrong outside any test. */
  obstacle?: Problem;
  pitfalls: Pitfall[];
  /** The start of what the code printed. */
  output: string;
  /** Of the code, if it could be read. */
  fingerprint?: string;
}

/** Runs a copy of the code in `dir` against the lab's own tests. */
export async function assess(lab: Lab, suite: Suite, dir: string, options: RunOptions = {}): Promise<Assessment> {
  let files: SourceFiles;
  try {
    files = readStudentCode(dir);
  } catch (error) {
    if (!(error instanceof CourseError)) throw error;
    return notRun(lab, suite, "unreadable", { message: error.text, places: [] });
  }
  const objection = inspect(lab, files);
  if (objection) return { ...notRun(lab, suite, ...objection), fingerprint: fingerprint(files) };

  const run = await runTests(lab, { source: files, suite }, options);
  const timeoutMs = options.timeoutMs ?? lab.manifest.timeoutMs;
  return { ...judge({ lab, suite, files, run, timeoutMs }), fingerprint: fingerprint(files) };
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
  const tests = testsOf(lab, suite).map(({ id }) => markTest(id, attempt));
  const status = countPassed(tests) === tests.length ? "passed" : "failed";
  return { status, tests, pitfalls: likelyPitfalls(attempt), output };
}

function markTest(id: string, attempt: Attempt): TestMark {
  const results = attempt.run.tests.filter((test) => test.id === id);
  if (results.length > 0 && results.every(({ outcome }) => outcome === "passed")) return { id, passed: true };
  const [failure] = results.flatMap(({ failures }) => failures);
  const absent = problem(
    "This test was skipped or is missing, which is not a pass. Undo your changes to the tests folder.",
    "这项测试被跳过或不存在，不能算通过。请撤销对 tests 目录的修改。",
  );
  return { id, passed: false, problem: failure ? explainFailure(failure, attempt) : absent };
}
