// Finds the column of a learning system's export that takes a lesson's marks, and what that column is out of.
import { lessonNumber } from "../../lab/lab.ts";
import type { Assignment } from "../class/assignment.ts";
import { isAboutStudent, type Row, refusalOf, type Table } from "../input/roster.ts";

export interface Column {
  index: number;
  heading: string;
  system?: "canvas" | "moodle";
  /** Undefined if the export does not say. */
  outOf(row: Row): number | undefined;
  decimalComma: boolean;
}

/** Canvas's `(4455)`, Blackboard's `[Total Pts: 10 Score] |123` and Brightspace's `Points Grade <Numeric …>`. */
const DECORATION = /\s*(\(\d+\)|\[.*\]\s*\|\d+|(Points Grade)?\s*<.*>)$/;
const POINTS_IN_HEADING = /(?:Total Pts:|MaxPoints:|满分[:：]?)\s*(?:up to )?([\d.,]*\d)/i;
const MOODLE_GRADE = /^(grade|成绩|成績|评分|分数)$/i;
const NOT_FOR_MARKS = /^(maximum grade|grade can be changed|last modified.*|status|section|end-of-line indicator)$/i;

export function findColumn(file: string, table: Table, assignments: Assignment[], typed?: string): Column {
  const refusal = refusalOf(file);
  const headings = table.heading.cells;
  const has = (prefix: string) =>
    table.rows.some(({ entry }) => entry?.accounts?.some((each) => each.startsWith(prefix)));
  const system = has("canvas:") ? "canvas" : has("moodle:") ? "moodle" : undefined;
  const possible = table.rows.find(({ cells }) => cells.some((cell) => /^points possible$/i.test(cell)))?.cells;
  const usable = [...headings.keys()].filter((index) => {
    const heading = headings[index] ?? "";
    return (
      heading && !isAboutStudent(heading) && !NOT_FOR_MARKS.test(heading) && !/read only/i.test(possible?.[index] ?? "")
    );
  });
  const where = (test: (heading: string) => boolean) => usable.filter((index) => test(headings[index] ?? ""));
  const plain = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const attempts =
    typed === undefined
      ? [
          where((heading) => system === "moodle" && MOODLE_GRADE.test(heading)),
          where((heading) => assignments.every((each) => isNamedFor(plain(heading.replace(DECORATION, "")), each))),
        ]
      : [
          where((heading) => plain(heading) === plain(typed)),
          where((heading) => plain(heading.replace(DECORATION, "")) === plain(typed)),
        ];
  const found = attempts.find((each) => each.length > 0) ?? [];
  const [index] = found;
  if (index === undefined || found.length > 1) {
    const choices = (found.length > 1 ? found : usable).map((each) => `\n  ${headings[each]}`).join("");
    const [en, zh] = typed === undefined ? ["this lesson", "这一课"] : [`"${typed}"`, `“${typed}”`];
    throw refusal(
      `${found.length > 1 ? "several columns fit" : "no column for marks fits"} ${en}. ${choices ? `Name one with --column:${choices}` : "Add a column for it, or export the gradebook again once the assignment exists."}`,
      `${found.length > 1 ? "有好几列符合" : "没有一列符合"}${zh}。${choices ? `请用 --column 指定其中一列：${choices}` : "请先加上一列，或建好这次作业后重新导出成绩册。"}`,
    );
  }

  const heading = headings[index] as string;
  // Moodle's worksheet has the maximum, or a scale of words, in the column after the grade.
  const maximum = ({ cells }: Row) =>
    possible?.[index] || POINTS_IN_HEADING.exec(heading)?.[1] || (system === "moodle" ? cells[index + 1] : undefined);
  const outOf = (row: Row) => {
    const text = maximum(row);
    const value = Number(text?.replace(/[.,](?=\d{3}\b)/g, "").replace(",", "."));
    if (!text || Number.isFinite(value)) return text ? value : undefined;
    throw refusal(
      `"${heading}" is marked out of "${text}", which is not a number. Set the assignment to points, and export it again.`,
      `“${heading}”的满分是“${text}”，不是数字。请把这次作业改为按分数评分，再重新导出。`,
    );
  };
  const decimalComma = table.rows.some((row) => /,\d\d?$/.test(maximum(row) ?? ""));
  return { index, heading, system, outOf, decimalComma };
}

/** "Lab 8", "实验08" and "Safe file reads" name lesson 08. "Quiz 8" does not. */
function isNamedFor(heading: string, { name, title, label }: Assignment): boolean {
  const number = Number(lessonNumber(name));
  const numbered = /(?:\blabs?|\blessons?|实验|^)[-_ #]*(\d+)(?:-(\d+))?|第 ?(\d+) ?课/.exec(heading);
  const [from, to] = [numbered?.[1] ?? numbered?.[3], numbered?.[2]].map(Number) as [number, number];
  const words = [title.en, title.zh, ...(Number.isNaN(number) ? [label.en, label.zh] : [])];
  return (
    from === number || (from < number && number <= to) || words.some((each) => heading.includes(each.toLowerCase()))
  );
}
