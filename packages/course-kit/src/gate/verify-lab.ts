// The gate for one lab: runs every version of its code, then checks its lessons and its layout.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CourseError, differingFiles, readSource } from "../lab/files.ts";
import { type Lab, labFolders, loadLab, sourceDir, testsOf } from "../lab/lab.ts";
import type { Localized } from "../lab/manifest.ts";
import { derivePitfall } from "../lab/pitfall.ts";
import { deriveStarter } from "../lab/starter.ts";
import { hasStaleQuestions } from "../lab/sync.ts";
import { exercisesOf } from "../run/own-code.ts";
import type { RunResult } from "../run/report.ts";
import { type RunOptions, runVariants, type Variant } from "../run/runner.ts";
import { countOutcomes, pitfallProblems, runProblems, solutionProblems, starterProblems } from "./judge.ts";
import { lessonProblems } from "./lessons.ts";
import { type Observed, topicsOf } from "./summary.ts";

/** The observed numbers are absent when the lab could not be run at all. */
export interface Verdict extends Partial<Observed> {
  lesson: string;
  title?: Localized;
  ok: boolean;
  problems: string[];
}

export interface VerifyOptions {
  /** Judge the starter as it ships, not the one on disk. */
  published?: boolean;
}

interface Check extends Variant {
  label: string;
  judge: (run: RunResult) => string[];
}

interface Judged {
  check: Check;
  run: RunResult;
  problems: string[];
}

export async function verifyLab(courseDir: string, name: string, options: VerifyOptions = {}): Promise<Verdict> {
  try {
    const lab = loadLab(courseDir, name);
    requireSuites(lab);
    const { observed, problems } = await proveCode(lab, options);
    problems.push(...lessonProblems(lab, problems.length === 0 ? observed : undefined), ...layoutProblems(lab));
    if (!options.published) problems.push(...driftProblems(lab));
    return { lesson: name, title: lab.manifest.title, ok: problems.length === 0, ...observed, problems };
  } catch (error) {
    if (!(error instanceof CourseError)) throw error;
    return { lesson: name, ok: false, problems: [error.message] };
  }
}

/** Vitest would only say that no tests ran. */
function requireSuites(lab: Lab): void {
  for (const suite of ["lab", "homework", "hidden"] as const) {
    const path = `tests/${suite}.test.ts`;
    const [exists, isListed] = [existsSync(join(lab.dir, path)), testsOf(lab, suite).length > 0];
    if (isListed && !exists) throw new CourseError(`${path} is missing`);
    if (exists && !isListed) throw new CourseError(`${path} is never run, because lab.json has no "${suite}" list`);
  }
  const hasHiddenTests = (name: string) => existsSync(join(lab.dir, "..", name, "tests", "hidden.test.ts"));
  if (!hasHiddenTests(lab.name) && labFolders(lab.courseDir).some(hasHiddenTests)) {
    throw new CourseError(
      "tests/hidden.test.ts is missing. Once one lab of a course has hidden tests, each needs them",
    );
  }
}

async function proveCode(lab: Lab, options: VerifyOptions): Promise<{ observed: Observed; problems: string[] }> {
  const checks = checksOf(lab, options);
  const judged = await runChecks(lab, checks, { shareWorker: true });
  // One version can leave a shared worker in a state that trips the next, so a fault counts only if it shows alone.
  const doubtful = judged.filter(({ run, problems }) => problems.length > 0 && run.faults.length === 0);
  const again = await runChecks(
    lab,
    doubtful.map(({ check }) => check),
  );
  for (const [index, each] of doubtful.entries()) Object.assign(each, again[index]);

  const [starter, solution, homework] = judged.map(({ run }) => run) as [RunResult, RunResult, RunResult];
  const hidden = judged.find(({ check }) => check.suite === "hidden" && check.source === sourceDir(lab, "solution"));
  const pitfalls = judged.slice(-lab.manifest.pitfalls.length);
  const passed = solution.tests.filter(({ outcome }) => outcome === "passed").map(({ id }) => id);
  const observed: Observed = {
    starter: countOutcomes(starter),
    solution: countOutcomes(solution),
    homework: countOutcomes(homework),
    pitfalls: { caught: pitfalls.filter(({ problems }) => problems.length === 0).length, total: pitfalls.length },
    hidden: hidden && countOutcomes(hidden.run),
    observedTests: solution.tests.length,
    covers: topicsOf(lab, passed),
  };
  // The other versions are built on the solution, so its faults would only be repeated in theirs.
  const telling = judged[1]?.problems.length ? judged.slice(0, 2) : judged;
  return { observed, problems: telling.flatMap(({ problems }) => problems) };
}

async function runChecks(lab: Lab, checks: Check[], options?: RunOptions): Promise<Judged[]> {
  const runs = checks.length > 0 ? await runVariants(lab, checks, options) : [];
  return checks.map((check, index) => {
    const run = runs[index] as RunResult;
    const problems = [
      ...runProblems(run, testsOf(lab, check.suite)),
      ...(run.tests.length > 0 ? check.judge(run) : []),
    ];
    return { check, run, problems: problems.map((problem) => `${check.label}: ${problem}`) };
  });
}

/** Starter, solution and homework come first, and the pitfalls last. */
function checksOf(lab: Lab, { published }: VerifyOptions): Check[] {
  const { marker, pitfalls } = lab.manifest;
  const starter = published ? deriveStarter(lab) : sourceDir(lab, "starter");
  const solution = sourceDir(lab, "solution");
  const homework = sourceDir(lab, "homework-solution");
  const leavesWork = (run: RunResult) =>
    countOutcomes(run).failed > 0 ? [] : ["the lab's solution already passes all the homework"];
  const hidden: Check[] = [
    {
      label: "starter, on the hidden tests",
      source: starter,
      suite: "hidden",
      judge: (run) => starterProblems(run, marker),
    },
    { label: "solution, on the hidden tests", source: solution, suite: "hidden", judge: solutionProblems },
    { label: "homework solution, on the hidden tests", source: homework, suite: "hidden", judge: solutionProblems },
  ];
  return [
    { label: "starter", source: starter, suite: "lab", judge: (run) => starterProblems(run, marker) },
    { label: "solution", source: solution, suite: "lab", judge: solutionProblems },
    { label: "homework solution", source: homework, suite: "homework", judge: solutionProblems },
    { label: "homework solution, on the lab's tests", source: homework, suite: "lab", judge: solutionProblems },
    { label: "solution, on the homework", source: solution, suite: "homework", judge: leavesWork },
    ...(lab.manifest.hidden.length > 0 ? hidden : []),
    ...pitfalls.map(
      (pitfall): Check => ({
        label: `pitfall ${pitfall.id}`,
        source: derivePitfall(lab, pitfall.id),
        suite: "lab",
        judge: (run) => pitfallProblems(run, pitfall),
      }),
    ),
  ];
}

function layoutProblems(lab: Lab): string[] {
  const listed = lab.manifest.pitfalls.map(({ id }) => `${id}.diff`);
  const exercises = exercisesOf(deriveStarter(lab)).map(({ name }) => name);
  return [
    ...[...lab.manifest.tests, ...lab.manifest.homework]
      .filter(({ exercise }) => exercise && !exercises.includes(exercise))
      .map(({ id, exercise }) => `the exercise of test "${id}", ${exercise}, is not a function with a gap`),
    ...["starter/package.json", "solution/package.json"]
      .filter((path) => !existsSync(join(lab.dir, path)))
      .map((path) => `${path} is missing; run "pnpm lab sync ${lab.name}"`),
    ...(hasStaleQuestions(lab) ? [`answers.md has changed; run "pnpm lab sync ${lab.name}"`] : []),
    ...[...readSource(join(lab.dir, "pitfalls")).keys()]
      .filter((path) => !listed.includes(path))
      .map((path) => `pitfalls/${path} is not in lab.json, so nothing proves that it is caught`),
  ];
}

function driftProblems(lab: Lab): string[] {
  const files = differingFiles(deriveStarter(lab), readSource(sourceDir(lab, "starter")));
  if (files.length === 0) return [];
  const [number] = lab.name.split("-");
  return [
    [
      `starter: differs from the starter as it ships (${files.join(", ")}).`,
      "If you are solving this lab, nothing is wrong: this gate is for instructors and expects an unsolved starter.",
      "如果你正在做这个实验，这很正常：这道门禁供讲师使用，它要求 starter 保持未完成。",
      `  Check your own work:       pnpm lab check ${number}`,
      `  Judge the lab as shipped:  pnpm verify:lesson ${number} --published`,
      `  After editing a solution:  pnpm lab sync ${number}`,
    ].join("\n"),
  ];
}
