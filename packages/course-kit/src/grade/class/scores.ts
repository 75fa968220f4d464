// Adds up a class's test results and hand marks. The desk and `lab return` both read from here.
import { countPassed, type Status } from "../../run/assess.ts";
import { nameStudents } from "../output/names.ts";
import { type Assignment, type Item, itemsOf } from "./assignment.ts";
import type { ClassFolder } from "./folder.ts";
import type {
  LessonRecord,
  MarkRecord,
  OverallRecord,
  StoredMark,
  StudentRecord,
  Version,
  WorkRecord,
} from "./records.ts";
import { shortHash } from "./shelf.ts";

export interface Student extends StudentRecord {
  key: string;
  /** The name, with a number if a classmate has the same one. */
  label: string;
  fileName: string;
}

export interface ItemScore {
  item: Item;
  /**
   * `automatic`: tests, or nothing to mark. `changed`: the work changed after it was marked.
   * `waiting`: not marked yet, or the tests have not been run.
   */
  state: "automatic" | "marked" | "changed" | "waiting";
  points?: number;
  mark?: MarkRecord;
}

export interface Score {
  student: Student;
  work?: WorkRecord;
  /** One for each part whose tests were run. */
  results: StoredMark[];
  status: Status;
  items: ItemScore[];
  overall?: OverallRecord;
  late: boolean;
  /** The items with points for which a person still has to act. */
  open: ItemScore[];
  /** So far, after any adjustment and penalty. */
  points: number;
  outOf: number;
  /** `outOf` less the items that have no mark yet, which must not count as zeros in a running total. */
  outOfSoFar: number;
  penalty: number;
  /** The share of the tests that passed. Undefined if none were run. */
  passRate?: number;
}

export interface LessonScores {
  assignment: Assignment;
  settings: LessonRecord;
  items: Item[];
  /** In the order of the students given. */
  scores: Score[];
}

const collator = new Intl.Collator("zh", { numeric: true });

/** Every record in `students/` by name, with those of unmatched work and of work that was given to someone. */
export function listRecords(records: ReadonlyMap<string, StudentRecord>): Student[] {
  const all = [...records].sort(([, a], [, b]) => collator.compare(a.name, b.name));
  const real = all.filter(([, record]) => isStudent(record));
  const people = [...real, ...all.filter(([, record]) => !isStudent(record))];
  const names = [real, people.slice(real.length)].flatMap((some) => nameStudents(some.map(([, record]) => record)));
  return people.map(([key, record], index) => {
    const { student: label, fileName } = names[index] as (typeof names)[number];
    return { ...record, key, label, fileName };
  });
}

export function isStudent({ from, givenTo }: StudentRecord): boolean {
  return from !== "unmatched" && !givenTo;
}

export function isUnmatched({ from, givenTo }: StudentRecord): boolean {
  return from === "unmatched" && !givenTo;
}

/** Undefined if the lesson has not been marked. With `testsOnly`, hand marks are left out of the points. */
export function scoreLesson(
  folder: ClassFolder,
  assignment: Assignment,
  students: Student[],
  testsOnly = false,
): LessonScores | undefined {
  const { name } = assignment;
  const settings = folder.lessons.all().get(name);
  if (!settings) return undefined;
  const items = itemsOf(assignment, settings).filter(({ kind }) => !testsOnly || kind === "tests");
  const [works, overalls, byCode] = [folder.work(name).all(), folder.overall(name).all(), folder.resultsByCode(name)];
  const marks = items.map(({ id }) => folder.marks(name, id).all());
  const outOf = sum(items.map(({ points }) => points));

  const scores = students.map((student): Score => {
    const [work, overall] = [works.get(student.key), overalls.get(student.key)];
    const results = byCode.get(work?.code ?? "")?.marks ?? [];
    const status = work?.problem?.status ?? results[0]?.status ?? (work ? "passed" : "missing");
    const own = items.map((item, index) => scoreItem(item, work, results, marks[index]?.get(student.key)));
    const isPastDue = Boolean(settings.due && work?.at && work.at > settings.due);
    const late = overall?.late ?? (Boolean(work?.late) || isPastDue);
    const earned = Math.max(0, sum(own.map(({ points = 0 }) => points)) + (overall?.adjustment ?? 0));
    const penalty = late && !overall?.excused ? (earned * settings.latePenalty) / 100 : 0;
    const isOpen = ({ item, state }: ItemScore) => item.points > 0 && (state === "waiting" || state === "changed");
    const open = overall?.excused ? [] : own.filter(isOpen);
    const tests = results.flatMap((each) => each.tests);
    const passRate = tests.length > 0 ? countPassed(tests) / tests.length : undefined;
    return {
      student,
      work,
      results,
      status,
      items: own,
      overall,
      late,
      open,
      points: earned - penalty,
      outOf,
      outOfSoFar: sum(own.map(({ item, points }) => (points === undefined ? 0 : item.points))),
      penalty,
      passRate,
    };
  });
  return { assignment, settings, items, scores };
}

function scoreItem(item: Item, work: WorkRecord | undefined, results: StoredMark[], mark?: MarkRecord): ItemScore {
  if (item.kind === "tests") {
    const tests = results.find(({ part }) => part === item.part)?.tests;
    if (tests) return { item, state: "automatic", points: (item.points * countPassed(tests)) / tests.length };
    return work?.code ? { item, state: "waiting" } : { item, state: "automatic", points: 0 };
  }
  const isBlank =
    item.kind === "question" ? !work?.answers[item.number] : !work?.code || results[0]?.status === "not-started";
  if (mark?.points === undefined)
    return isBlank ? { item, state: "automatic", points: 0, mark } : { item, state: "waiting", mark };
  const points = mark.outOf > 0 ? (mark.points * item.points) / mark.outOf : 0;
  return { item, state: mark.work === subjectOf(item, work) ? "marked" : "changed", points, mark };
}

/** A hash of what an item's mark is about: one answer, or the code. Empty if there is none. */
export function subjectOf(item: Item, work: Version | undefined): string {
  if (item.kind !== "question") return work?.code ?? "";
  const answer = work?.answers[item.number];
  if (!answer) return "";
  // The term's page needs thousands of these, and an answer object stays the same while its file does.
  const known = answerHashes.get(work.answers) ?? {};
  answerHashes.set(work.answers, known);
  return (known[item.number] ??= shortHash(answer.replace(/\s+/g, " ")));
}

const answerHashes = new WeakMap<object, Record<string, string>>();

/** The weighted mean of a student's lessons, as a percentage. Excused lessons and unmarked items are left out. */
export function termTotal(lessons: LessonScores[], index: number): number | undefined {
  const counted = lessons.flatMap(({ settings: { weight }, scores }) => {
    const { points, outOfSoFar: outOf, overall } = scores[index] as Score;
    return overall?.excused || outOf === 0 ? [] : { weight, share: points / outOf };
  });
  const weights = sum(counted.map(({ weight }) => weight));
  return weights > 0 ? (100 * sum(counted.map(({ weight, share }) => weight * share))) / weights : undefined;
}

/** To two decimal places, as learning systems keep marks. */
export function rounded(points: number): number {
  return Math.round(points * 100 + 1e-9) / 100;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
