import { readSource } from "../lab/files.ts";
import { type Lab, sourceDir } from "../lab/lab.ts";
import type { Language, Suite } from "../lab/manifest.ts";
import { withoutRegionMarks } from "../lab/regions.ts";
import { fingerprint } from "../lab/student-code.ts";
import { type Assessment, assess, countPassed, notRun, type Status } from "../run/assess.ts";
import type { Problem } from "../run/problem.ts";
import type { RunOptions } from "../run/runner.ts";
import { type Located, toProblem } from "./submission.ts";

/** One student's mark for one lab: a row of grades.csv, and an entry of grades.json. */
export interface Grade {
  student: string;
  lesson: string;
  passed: number;
  total: number;
  status: Status;
  pitfalls: string[];
  /** Why it is not a pass, or what else a marker should know. */
  note: string;
  /** The folder that was marked, from the student's own. */
  source?: string;
  tests: { id: string; passed: boolean; failure?: string }[];
}

export interface Marking extends RunOptions {
  suite: Suite;
  language: Language;
}

/** Never rejects: whatever is wrong with a submission becomes its grade. */
export async function mark(student: string, lab: Lab, located: Located, marking: Marking): Promise<Grade> {
  const { suite, language } = marking;
  const assessment =
    "dir" in located
      ? await assess(lab, suite, located.dir, marking).catch((error) =>
          notRun(lab, suite, "unreadable", toProblem(error)),
        )
      : notRun(lab, suite, located.status, located.obstacle);
  const { status, tests, pitfalls } = assessment;
  return {
    student,
    lesson: lab.name,
    passed: countPassed(tests),
    total: tests.length,
    status,
    pitfalls: pitfalls.map(({ id }) => id),
    note: noteOn(lab, assessment, language),
    source: "route" in located ? located.route : undefined,
    tests: tests.map(({ id, passed, problem }) => ({ id, passed, failure: problem && describe(problem, language) })),
  };
}

function noteOn(lab: Lab, assessment: Assessment, language: Language): string {
  const { obstacle, tests } = assessment;
  if (obstacle) return describe(obstacle, language);
  const failed = tests.filter(({ passed }) => !passed).map(({ id }) => id);
  if (failed.length > 0) return { en: `Fails ${failed.join(", ")}`, zh: `未通过：${failed.join("、")}` }[language];
  const solution = readSource(sourceDir(lab, "solution"));
  const isCopy = [solution, withoutRegionMarks(solution)].some((each) => fingerprint(each) === assessment.fingerprint);
  return isCopy ? { en: "Identical to the solution.", zh: "与参考答案完全相同。" }[language] : "";
}

function describe({ message, places: [place] }: Problem, language: Language): string {
  return place ? `${message[language]} (${place.file}:${place.line})` : message[language];
}
