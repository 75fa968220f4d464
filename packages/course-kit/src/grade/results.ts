// What marking finds out. Every table, page and file is drawn from this.
import { type Lab, testsOf } from "../lab/lab.ts";
import type { Language, Localized, ManifestTest, Pitfall } from "../lab/manifest.ts";
import { countPassed, type Status } from "../run/assess.ts";
import type { Problem } from "../run/problem.ts";
import type { Submission } from "./input/submissions.ts";
import type { SimilarGroup } from "./similarity.ts";

/** What gets a mark. Hidden tests count towards the lab's. */
export type Part = "lab" | "homework";

export interface PartTest extends ManifestTest {
  hidden: boolean;
}

export interface Mark {
  part: Part;
  status: Status;
  tests: (PartTest & { passed: boolean; problem?: Problem })[];
  /** What went wrong outside any test. */
  obstacle?: Problem;
  pitfalls: Pitfall[];
}

export interface LabResult {
  lab: Lab;
  marks: Mark[];
  /** The folder or file that was marked, from the top of the submission. */
  source?: string;
  /** Undefined if none were written. */
  answers?: string;
  /** For the marker only. */
  notes: Localized[];
}

export interface StudentResult extends Omit<Submission, "nodes"> {
  /** The name, with a number if a classmate has the same one. */
  student: string;
  /** The same as a file name that every system accepts. */
  fileName: string;
  labs: LabResult[];
}

export interface ClassResult {
  labs: Lab[];
  parts: Part[];
  students: StudentResult[];
  similar: (SimilarGroup & { lesson: string; kind: "code" | "answers" })[];
  passedOver: string[];
  /** By student, what a person typed into the earlier gradebook. */
  typed?: Map<string, Map<string, string>>;
  sandbox: boolean;
}

export const PART_NAMES: Record<Part | "code" | "answers", Localized> = {
  lab: { en: "lab", zh: "实验" },
  homework: { en: "homework", zh: "作业" },
  code: { en: "code", zh: "代码" },
  answers: { en: "written answers", zh: "书面题" },
};

export const STATUS_NAMES: Record<Status, Localized> = {
  passed: { en: "passed", zh: "通过" },
  failed: { en: "failed", zh: "未通过" },
  error: { en: "error", zh: "出错" },
  timeout: { en: "timeout", zh: "超时" },
  refused: { en: "refused", zh: "导入被拒" },
  unreadable: { en: "unreadable", zh: "无法读取" },
  missing: { en: "missing", zh: "未提交" },
  "not-started": { en: "not-started", zh: "未开始" },
};

export function testsOfPart(lab: Lab, part: Part): PartTest[] {
  const shown = testsOf(lab, part).map((test) => ({ ...test, hidden: false }));
  return part === "lab" ? [...shown, ...testsOf(lab, "hidden").map((test) => ({ ...test, hidden: true }))] : shown;
}

/** @example scoreOf(mark); // "4/5" */
export function scoreOf({ tests }: Mark): string {
  return `${countPassed(tests)}/${tests.length}`;
}

export function resultOn({ labs }: StudentResult, lab: Lab): LabResult {
  return labs.find((each) => each.lab === lab) as LabResult;
}

/** Why a mark is not a pass; empty if it is. */
export function reasonFor({ obstacle, tests }: Mark, language: Language): string {
  if (obstacle) return describe(obstacle, language);
  const failed = tests.filter(({ passed }) => !passed).map(({ id }) => id);
  return failed.length > 0 ? { en: `Fails ${failed.join(", ")}.`, zh: `未通过：${failed.join("、")}。` }[language] : "";
}

export function describe({ message, places: [place] }: Problem, language: Language): string {
  return place ? `${message[language]} (${place.file}:${place.line})` : message[language];
}

/** The reason for a mark, then all else that a marker should know, on one line. */
export function noteFor(student: StudentResult, result: LabResult, mark: Mark, language: Language): string {
  const notes = [...result.notes, ...student.notes].map((note) => note[language]);
  return [reasonFor(mark, language), ...notes].join(" ").replace(/\s+/g, " ").trim();
}

/** Of those whose code ran, how many passed each test. */
export function passRates(
  { students, parts }: ClassResult,
  lab: Lab,
): { part: Part; test: PartTest; passed: number; ran: number }[] {
  return parts.flatMap((part, index) => {
    const marks = students
      .map((student) => resultOn(student, lab).marks[index] as Mark)
      .filter(({ obstacle }) => !obstacle);
    return testsOfPart(lab, part).map((test, at) => {
      return { part, test, passed: marks.filter(({ tests }) => tests[at]?.passed).length, ran: marks.length };
    });
  });
}

/** The pitfalls that anyone fell into, the commonest first. */
export function commonPitfalls({ students }: ClassResult, lab: Lab): { pitfall: Pitfall; students: StudentResult[] }[] {
  const fellInto = (pitfall: Pitfall) =>
    students.filter((student) => resultOn(student, lab).marks.some(({ pitfalls }) => pitfalls.includes(pitfall)));
  return lab.manifest.pitfalls
    .map((pitfall) => ({ pitfall, students: fellInto(pitfall) }))
    .filter((each) => each.students.length > 0)
    .sort((a, b) => b.students.length - a.students.length);
}
