// `lab return`: fills one column of the learning system's own export, and zips the feedback as that system takes it.
import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { makeZip } from "../../lab/archive.ts";
import { CourseError } from "../../lab/files.ts";
import type { Context } from "../../ui/ui.ts";
import { findAssignments, listAssignments } from "../class/assignment.ts";
import { ClassFolder } from "../class/folder.ts";
import {
  isStudent,
  isUnmatched,
  type LessonScores,
  listRecords,
  rounded,
  type Score,
  type Student,
  scoreLesson,
  sum,
} from "../class/scores.ts";
import { writeAtomically } from "../class/shelf.ts";
import { RosterIndex } from "../input/identify.ts";
import { labelOf } from "../input/match-roster.ts";
import { type RosterEntry, readTable, refusalOf, type Table } from "../input/roster.ts";
import { sayList } from "../output/summary.ts";
import { type Column, findColumn } from "./column.ts";
import { feedbackPage } from "./feedback.ts";
import { fillColumn } from "./fill.ts";

export interface ReturnOptions {
  lesson: string;
  /** The learning system's export, which is only read. */
  into: string;
  column?: string;
  /** A folder, or the name of the filled file. */
  out: string;
  testsOnly?: boolean;
  force?: boolean;
}

const NOTICES = {
  waiting: [
    "Left blank, because hand marks are missing or the work has changed",
    "没有填写：人工评分未完成，或作业在评分后有改动",
  ],
  unrun: ["Left blank, because the tests have not been run; grade again", "没有填写：测试还没有运行，请重新 grade"],
  doubt: ["Left blank, because unmatched work may be theirs", "没有填写：尚未指认的作业可能是他们的"],
  excused: ["Excused", "免交"],
  absent: ["Given 0, because they handed in nothing", "记 0 分：没有提交"],
  unreadable: ["Given 0 for the code, because it cannot be read", "代码记 0 分：无法读取"],
  unknown: [
    "Rows that fit no one student of the class, left as they are",
    "这些行对应不上班级里的某一位学生，未作改动",
  ],
  unlisted: ["In the class, but not in the export", "在班级里，但不在导出的表格里"],
  byHand: [
    "Feedback to hand over yourself, as they have no upload to attach it to",
    "这些学生没有可供附加反馈的提交，请另行发给他们",
  ],
} as const;

export async function returnMarks({ ui, courseDir }: Context, dir: string, options: ReturnOptions): Promise<void> {
  const folder = new ClassFolder(dir, courseDir);
  const records = listRecords(folder.students.all());
  const students = records.filter(isStudent);
  const assignments = findAssignments(courseDir, listAssignments(courseDir), [options.lesson]);
  const lessons = assignments.map((assignment) => {
    const lesson = scoreLesson(folder, assignment, students, options.testsOnly);
    if (lesson?.items.some(({ points }) => points > 0)) return lesson;
    const { name } = assignment;
    throw new CourseError({
      en: `${name} has no marks to return in ${dir}.`,
      zh: `${dir} 里没有 ${name} 可返还的成绩。`,
    });
  });
  const table = readTable(options.into);
  if (!/^[,;\t]$/.test(table.delimiter))
    throw refusalOf(options.into)(
      "its cells must be separated by commas, semicolons or tabs.",
      "单元格必须用英文逗号、分号或制表符分隔。",
    );
  const column = findColumn(options.into, table, assignments, options.column);
  const paths = outputPaths(options);

  const unmatched = records.filter(
    (each) => isUnmatched(each) && assignments.some(({ name }) => folder.work(name).read(each.key)),
  );
  const mayOwnUnmatched = ({ key }: Student) =>
    unmatched.some(({ candidates = [] }) => candidates.length === 0 || candidates.includes(key));
  const listed = new Map<keyof typeof NOTICES, string[]>();
  const note = (kind: keyof typeof NOTICES, name: string) => listed.set(kind, [...(listed.get(kind) ?? []), name]);
  const values = new Map<number, string>();
  const pages = { zipped: new Map<string, string>(), loose: new Map<string, string>() };

  const rows = matchRows(table, students, lessons);
  for (const { row, entry, student } of rows) {
    if (!student) {
      note("unknown", labelOf(entry));
      continue;
    }
    const index = students.indexOf(student);
    const all = lessons.map(({ scores }) => scores[index] as Score);
    const scores = all.filter(({ overall }) => !overall?.excused);
    const open = scores.flatMap((score) => score.open);
    const isAbsent = scores.some(({ work }) => !work);
    if (scores.length === 0) {
      note("excused", student.label);
      if (column.system === "canvas") values.set(row.line, "EX");
    } else if (open.length > 0)
      note(open.some(({ item }) => item.kind === "tests") ? "unrun" : "waiting", student.label);
    else if (isAbsent && mayOwnUnmatched(student)) note("doubt", student.label);
    else {
      const share = sum(scores.map(({ points }) => points)) / sum(scores.map(({ outOf }) => outOf));
      // An assignment of 0 points is one that counts for nothing, or only as extra credit.
      const outOf = column.outOf(row) || sum(all.map((score) => score.outOf));
      // Moodle refuses a grade above the maximum.
      const value = String(rounded(outOf * (column.system === "moodle" ? Math.min(share, 1) : share)));
      values.set(row.line, column.decimalComma ? value.replace(".", ",") : value);
      if (share === 0 && scores.every(({ work }) => !work)) {
        note("absent", student.label);
        continue;
      }
      if (scores.some(({ status }) => status === "unreadable")) note("unreadable", student.label);
      const name = nameInZip(column, entry, scores);
      const page = feedbackPage(lessons, index, ui.language);
      if (name) pages.zipped.set(name, page);
      else pages.loose.set(`${student.fileName}.html`, page);
      if (!name && column.system) note("byHand", student.label);
    }
  }
  for (const student of students) if (!rows.some((row) => row.student === student)) note("unlisted", student.label);

  writeAtomically(paths.marks, fillColumn(table, column.index, values));
  const zip = await makeZip(pages.zipped);
  // With --force, an empty zip takes the place of an earlier one, which must not be uploaded with these marks.
  if (pages.zipped.size > 0 || existsSync(paths.zip)) writeAtomically(paths.zip, zip);
  for (const [name, page] of pages.loose) writeAtomically(join(paths.pages, name), page);

  const [marks, zipped, loose] = [paths.marks, paths.zip, paths.pages].map((path) => ui.shownPath(path));
  ui.say(
    `Filled "${column.heading}" in ${values.size} of ${rows.length} rows: ${marks}`,
    `已填写“${column.heading}”的 ${values.size}/${rows.length} 行：${marks}`,
    "green",
  );
  if (!rows.some(({ row }) => column.outOf(row))) {
    const points = rounded(sum(lessons.flatMap(({ items }) => items.map((item) => item.points))));
    ui.say(
      `The export gives no points for that column, so the marks are out of ${points}.`,
      `表格里没有写这一列的满分，所以按满分 ${points} 填写。`,
      "yellow",
    );
  }
  if (pages.zipped.size > 0)
    ui.say(
      `Feedback to upload (${pages.zipped.size}): ${zipped}`,
      `可上传的反馈（${pages.zipped.size} 份）：${zipped}`,
      "green",
    );
  if (pages.loose.size > 0)
    ui.say(`Feedback pages (${pages.loose.size}): ${loose}`, `反馈页面（${pages.loose.size} 份）：${loose}`, "green");
  for (const [kind, [en, zh]] of Object.entries(NOTICES))
    sayList(ui, en, zh, listed.get(kind as keyof typeof NOTICES) ?? []);
  if (listed.has("waiting")) {
    const items = new Set(
      lessons.flatMap(({ scores }) => scores.flatMap(({ open }) => open.map(({ item }) => ui.pick(item.title)))),
    );
    ui.say(
      `Still to mark: ${[...items].join(", ")}. Mark them at the desk, give them 0 points there, or add --tests-only.`,
      `还没评完：${[...items].join("、")}。可以在评分台评完、在那里把它们的分值设为 0，或加上 --tests-only。`,
    );
  }
}

/** The student of each row. A name decides only if no other row may mean the same student. */
function matchRows(table: Table, students: Student[], lessons: LessonScores[]) {
  // Moodle's number for a student holds for one assignment, so it is kept with the work. A group's is no student's.
  const known = students.map((student, index) => {
    const works = lessons.flatMap(({ scores }) => scores[index]?.work ?? []);
    const accounts = works.flatMap(({ account, team }) => (account && !team ? account : []));
    return { ...student, accounts: [...(student.accounts ?? []), ...accounts], student };
  });
  const index = new RosterIndex(known);
  const rows = table.rows.flatMap((row) =>
    row.entry ? { row, entry: row.entry, match: index.sameAs(row.entry) } : [],
  );
  return rows.map(({ row, entry, match }) => {
    const [found] = match.students;
    const hasRival = rows.some((other) => other.row !== row && found && other.match.candidates.includes(found));
    return { row, entry, student: match.exact || !hasRival ? found?.student : undefined };
  });
}

/** Both systems split a name at `_` and look for numbers in it, so the student's name keeps only its letters. */
function nameInZip({ system }: Column, entry: RosterEntry, scores: Score[]): string | undefined {
  const number = entry.accounts?.find((each) => each.startsWith(`${system}:`))?.replace(/.*:/, "");
  const words = entry.name.match(/[\p{L}\p{M}]+/gu)?.slice(0, 6) ?? ["student"];
  const attachment = scores.findLast(({ work }) => work?.attachment)?.work?.attachment;
  if (!number || !/^\d+$/.test(number)) return undefined;
  if (system === "moodle") return `${words.join(" ").slice(0, 60)}_${number}_assignsubmission_file/feedback.html`;
  return attachment ? `${words.join("").toLowerCase().slice(0, 60)}_${number}_${attachment}_feedback.html` : undefined;
}

function outputPaths({ into, out, force }: ReturnOptions): { marks: string; zip: string; pages: string } {
  const stem = /^(.*)\.(csv|tsv|txt|xls)$/is.exec(out)?.[1];
  const [marks, pages] = stem ? [out, `${stem}-feedback`] : [join(out, basename(into)), join(out, "feedback")];
  if (existsSync(marks) && realpathSync.native(marks) === realpathSync.native(into)) {
    throw new CourseError({
      en: `That would write over ${into}, which is never changed. Choose another --out.`,
      zh: `这样会覆盖 ${into}，而它不会被改动。请另选一个 --out。`,
    });
  }
  const taken = [marks, pages, `${pages}.zip`].find((path) => existsSync(path));
  if (!taken || force) return { marks, pages, zip: `${pages}.zip` };
  throw new CourseError({
    en: `${taken} already exists. Choose another --out, or replace it with --force.`,
    zh: `${taken} 已经存在。请另选一个 --out，或加上 --force 覆盖。`,
  });
}
