// The marks as data: the gradebook for a person, and grades.csv and grades.json for programs.
import { stringify } from "csv-stringify/sync";
import { toJson } from "../../lab/files.ts";
import { lessonNumber } from "../../lab/lab.ts";
import type { Language } from "../../lab/manifest.ts";
import { countPassed } from "../../run/assess.ts";
import { escapeControls } from "../../ui/escape.ts";
import { rounded, sum } from "../class/scores.ts";
import {
  type ClassResult,
  describe,
  type LabResult,
  type Mark,
  noteFor,
  PART_NAMES,
  reasonFor,
  type StudentResult,
  testsOfPart,
} from "../results.ts";

export type Cell = string | number | undefined;

/** One row for each student. Each lab has a column in which to mark the written answers. What was typed is kept. */
export function gradebookCsv({ labs, parts, students, similar, typed }: ClassResult, language: Language): string {
  const t = (en: string, zh: string) => ({ en, zh })[language];
  const most = labs.flatMap((lab) => parts.flatMap((part) => testsOfPart(lab, part))).length;
  const ours = labs.flatMap((lab) => [...parts, "answers"].map((kind) => `${lessonNumber(lab.name)} ${kind}`));
  const typedColumns = new Set([...(typed?.values() ?? [])].flatMap((own) => [...own.keys()]));
  const added = [...typedColumns].filter((column) => !ours.includes(column));
  const hasTotal = added.length < typedColumns.size;
  const heading = [
    t("Student", "姓名"),
    t("Student ID", "学号"),
    ...labs.flatMap((lab) => [
      ...parts.map(
        (part) => `${lessonNumber(lab.name)} ${PART_NAMES[part][language]} (${testsOfPart(lab, part).length})`,
      ),
      `${lessonNumber(lab.name)} ${PART_NAMES.answers[language]}`,
    ]),
    t(`Tests passed (${most})`, `测试总分 (${most})`),
    t("Status", "状态"),
    t("Notes", "备注"),
    ...(hasTotal ? [t("Total", "总分")] : []),
    ...added,
  ];
  const rows = students.map((student) => {
    const isAlike = similar.some((group) => group.students.includes(student.student));
    const flags = [
      student.absent && t("absent", "缺交"),
      student.unlisted && t("not on the roster", "不在名单上"),
      student.late && t("late", "迟交"),
      isAlike && t("similar work", "与他人相似"),
    ];
    const labNotes = student.labs.flatMap(({ lab, marks, notes }) => {
      const reasons = marks.filter(({ obstacle }) => obstacle).map((mark) => reasonFor(mark, language));
      return [...new Set(reasons), ...notes.map((note) => note[language])].map(
        (text) => `${lessonNumber(lab.name)}: ${text}`,
      );
    });
    const own = typed?.get(student.student);
    const computed = student.labs.flatMap(({ marks }) => [...marks.map(({ tests }) => countPassed(tests)), undefined]);
    const marks = ours.map((column, index) => asTyped(own?.get(column)) ?? computed[index]);
    return [
      student.student,
      student.id,
      ...marks,
      countPassed(student.labs.flatMap(({ marks }) => marks.flatMap(({ tests }) => tests))),
      flags.filter(Boolean).join(t(", ", "，")),
      [...student.notes.map((note) => note[language]), ...(student.absent ? [] : labNotes)].join(" "),
      ...(hasTotal ? [rounded(sum(marks.filter((mark) => typeof mark === "number")))] : []),
      ...added.map((column) => asTyped(own?.get(column))),
    ];
  });
  return forExcel([heading, ...rows]);
}

/** One row for each student and lab, for the first part that was marked. The homework is in grades.json. */
export function gradesCsv(result: ClassResult, language: Language): string {
  const columns = ["student", "lesson", "passed", "total", "status", "pitfalls", "note"] as const;
  const rows = gradesOf(result, language).map((grade) => ({ ...grade, pitfalls: grade.pitfalls.join(" ") }));
  return forExcel([[...columns], ...rows.map((row) => columns.map((column) => row[column]))]);
}

/** Within a version, fields are only ever added. */
export function gradesJson(result: ClassResult, language: Language): string {
  const { parts, sandbox, similar, passedOver } = result;
  const students = result.students.map(({ student, name, id, email, systemId, absent, unlisted, late }) => {
    return { student, name, id, email, systemId, absent, unlisted, late };
  });
  return toJson({
    version: 1,
    suite: parts[0],
    sandbox,
    grades: gradesOf(result, language),
    students,
    similar,
    passedOver,
  });
}

function gradesOf({ students }: ClassResult, language: Language) {
  const fieldsOf = (student: StudentResult, result: LabResult, mark: Mark) => ({
    passed: countPassed(mark.tests),
    total: mark.tests.length,
    status: mark.status,
    pitfalls: mark.pitfalls.map(({ id }) => id),
    note: noteFor(student, result, mark, language),
    tests: mark.tests.map(({ id, passed, hidden, problem }) => {
      return { id, passed, hidden: hidden || undefined, failure: problem && describe(problem, language) };
    }),
  });
  return students.flatMap((student) =>
    student.labs.map((result) => {
      const [first, homework] = result.marks.map((mark) => fieldsOf(student, result, mark));
      const { lab, source, answers } = result;
      return {
        student: student.student,
        lesson: lab.name,
        ...(first as NonNullable<typeof first>),
        source,
        homework,
        answers,
      };
    }),
  );
}

/** A mark may be typed with a decimal comma. */
function asTyped(cell: string | undefined): Cell {
  return cell && /^-?\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(",", ".")) : cell;
}

export function forExcel(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? keptAsText(cell) : cell)));
  // Without a BOM, Excel reads the file in the system's code page and garbles Chinese.
  return stringify(cells, { bom: true, record_delimiter: "windows", escape_formulas: true, quoted_match: /;/ });
}

/** A spreadsheet would turn 007 into 7, 202400000123 into 2.024E+11 and 3-12 into a date. */
function keptAsText(cell: string): string {
  const text = escapeControls(cell.replace(/\s+/g, " ").trim());
  const survives = /^[1-9]\d{0,10}$/.test(text) || !/^\d[\d\s.,:/%e-]*$/i.test(text);
  return survives ? text : `'${text}`;
}
