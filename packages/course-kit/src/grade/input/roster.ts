// Reads a class list: a CSV as Excel, Canvas, Moodle or a registry saves it.
import { readFileSync, statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { MIB } from "../../lab/archive.ts";
import { CourseError } from "../../lab/files.ts";
import { decodeDocument } from "./encoding.ts";
import type { Person } from "./names.ts";

export interface RosterEntry extends Pick<Person, "name" | "id" | "email"> {
  /** Logins. */
  aliases: string[];
  /** The learning systems' own numbers, such as `canvas:812`. */
  accounts?: string[];
  group?: string;
}

/** A CSV file in which some columns say who each student is. */
export interface Table {
  bytes: Buffer;
  delimiter: string;
  heading: Row;
  /** Every row under the heading. One that is no student's, such as Canvas's "Points Possible", has no `entry`. */
  rows: (Row & { entry?: RosterEntry })[];
}

export interface Row {
  cells: string[];
  /** The line on which it ends. */
  line: number;
}

/** Headings without spaces, punctuation or letter case. Where a roster has several, the first one listed counts. */
const HEADINGS = {
  id: [
    "学号",
    "学号工号",
    "学生学号",
    "sisuserid",
    "studentid",
    "studentnumber",
    "studentno",
    "idnumber",
    "orgdefinedid",
    "sid",
    "userid",
    "id",
  ],
  name: ["姓名", "学生姓名", "全名", "fullname", "studentname", "name", "student", "学生"],
  first: ["firstname", "givenname", "名", "名字"],
  last: ["lastname", "surname", "familyname", "姓", "姓氏"],
  email: ["email", "emailaddress", "邮箱", "电子邮箱", "电子邮件", "电子邮件地址"],
  aliases: ["sisloginid", "loginid", "username", "login", "github", "githubusername", "用户名", "账号"],
  account: ["canvasuserid", "canvasid", "identifier", "标识符", "识别码"],
  group: ["groupname", "group", "team", "小组", "分组", "组名", "组别"],
};
/** Rows that Canvas adds to its gradebook, and totals under a list. */
const NOT_A_STUDENT = /^(points possible|manual posting|student, test|test student|total|合计|总计)$/i;
const MAX_BYTES = 4 * MIB;

/** @example readRoster("roster.csv"); // [{ name: "张伟", id: "20240123", aliases: [] }] */
export function readRoster(file: string): RosterEntry[] {
  const students = new Map<string, { entry: RosterEntry; line: number }>();
  for (const { entry, line } of readTable(file).rows) {
    if (!entry) continue;
    const key = entry.id ?? entry.email ?? [entry.name, ...entry.aliases, ...(entry.accounts ?? [])].join();
    const earlier = students.get(key);
    // A student may be listed once for each section, but two bare names could be two people.
    if (earlier && (earlier.entry.name !== entry.name || key === entry.name)) {
      throw refusalOf(file)(
        `lines ${earlier.line} and ${line} both have ${key}. Give each student a student number of their own.`,
        `第 ${earlier.line} 行和第 ${line} 行都是 ${key}。请给每位学生各写一个学号。`,
      );
    }
    students.set(key, earlier ?? { entry, line });
  }
  if (students.size === 0) throw refusalOf(file)("no student is listed.", "名单里没有学生。");
  return [...students.values()].map(({ entry }) => entry);
}

export function refusalOf(file: string): (en: string, zh: string) => CourseError {
  return (en, zh) => new CourseError({ en: `${file}: ${en}`, zh: `${file}：${zh}` });
}

export function readTable(file: string): Table {
  const refusal = refusalOf(file);
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_BYTES) {
    throw refusal("a roster is a CSV file of at most 4 MiB.", "名单应当是不超过 4 MiB 的 CSV 文件。");
  }
  const bytes = readFileSync(file);
  const text = decodeDocument(bytes);
  if (text.includes("\0")) {
    throw refusal(
      'this is not CSV text. In Excel, choose Save As, then "CSV UTF-8".',
      "这不是 CSV 文本。请在 Excel 里选择“另存为”，类型选“CSV UTF-8”。",
    );
  }
  let table: ReturnType<typeof tableIn>;
  try {
    table = tableIn(text);
  } catch (error) {
    throw refusal(`this is not valid CSV. ${(error as Error).message}`, `CSV 格式有误。${(error as Error).message}`);
  }
  const [heading, ...body] = table.rows;
  if (!heading) {
    throw refusal(
      'no row names the columns. Add one with "Name" or "Student ID", or both.',
      "没有找到表头。请加一行，写上“姓名”或“学号”，或两者都写。",
    );
  }

  const headings = heading.cells.map(headingKey);
  // Beside a student number, an "ID" that counts 1, 2, 3 only numbers the rows.
  const isRowNumber =
    !headings.includes("section") && body.every(({ cells }, at) => cells[headings.indexOf("id")] === `${at + 1}`);
  const columns = headings.map((key) => (key === "id" && isRowNumber && hasStudentNumber(headings) ? "" : key));
  const rows = body.map(({ cells, line }) => {
    const entry = entryOf(columns, cells);
    const isHeading = cells.every((cell, index) => headingKey(cell) === headings[index]);
    // A line of dashes or a code fence is no student, but a row with a number is, whatever the name.
    const isRule = cells.every((cell) => /^[-=_`~*+|: ]*$/.test(cell));
    if (!entry.name || isRule || isHeading || NOT_A_STUDENT.test(entry.name)) return { cells, line };
    if (cells.slice(heading.cells.length).some(Boolean)) {
      throw refusal(
        `line ${line} has more cells than the heading. Put a name that holds a comma in quotes.`,
        `第 ${line} 行的单元格比表头多。带逗号的姓名要加引号。`,
      );
    }
    if (/^\d([.,]\d+)?E\+\d+$/i.test(entry.id ?? "")) {
      throw refusal(
        `on line ${line}, Excel has rounded the student number to ${entry.id}. Format that column as text, paste the numbers in again, and save.`,
        `第 ${line} 行的学号被 Excel 变成了 ${entry.id}。请把这一列设为文本格式，重新粘贴学号后再保存。`,
      );
    }
    return { cells, line, entry };
  });
  return { bytes, delimiter: table.delimiter, heading, rows };
}

/** The heading row and all that follows. Excel's separator depends on the country: the right one shows the headings. */
function tableIn(text: string): { rows: Row[]; delimiter: string } {
  const lines = text.split(/\r\n|\r|\n/);
  let best = { known: 0, start: 0, delimiter: "," };
  for (const [start, line] of lines.slice(0, 30).entries()) {
    for (const delimiter of [",", ";", "\t", "，", "|"]) {
      const known = knownHeadings(line.split(delimiter));
      if (known > best.known) best = { known, start, delimiter };
    }
  }
  if (best.known === 0) return { rows: [], delimiter: "," };
  const rows: Row[] = [];
  // Blank lines stand in for the title, so that line numbers stay true.
  parse(lines.map((line, index) => (index < best.start ? "" : line)).join("\n"), {
    delimiter: best.delimiter,
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    on_record: (cells, { lines: line }) => void rows.push({ cells: cells.map(tidy), line }),
  });
  return { rows, delimiter: best.delimiter };
}

function entryOf(headings: string[], cells: string[]): RosterEntry {
  // Brightspace starts each number and login with #.
  const cell = (key: string) => cells[headings.indexOf(key)]?.replace(/^#(?=\w)/, "") ?? "";
  // In Canvas's gradebook, and beside a student number, "ID" is Canvas's own number.
  const isCanvas = hasStudentNumber(headings) || (headings.includes("student") && headings.includes("section"));
  const values = (kind: keyof typeof HEADINGS) =>
    HEADINGS[kind].flatMap((key) => (key === "id" && isCanvas ? [] : cell(key) || []));
  const [[id], [email], [first], [last]] = [values("id"), values("email"), values("first"), values("last")];
  const isChinese = /^\p{Script=Han}+$/u.test(`${first}${last}`);
  const joined = isChinese ? `${last}${first}` : [first, last].filter(Boolean).join(" ");

  const canvas = cell("canvasuserid") || cell("canvasid") || (isCanvas ? cell("id") : "");
  // Moodle's worksheet starts each row with its own number, as "Participant 812" in the site's language.
  const isIdentifier = HEADINGS.account.includes(headings[0] ?? "") || knownHeadings([headings[0] ?? ""]) === 0;
  const identifier = cell("identifier") || (isIdentifier ? (cells[0] ?? "") : "");
  const moodle = /^\p{L}[\p{L}/ ]*?(\d+)$/u.exec(identifier)?.[1];
  const accounts = [...(canvas ? [`canvas:${canvas}`] : []), ...(moodle ? [`moodle:${moodle}`] : [])];
  const aliases = [...values("aliases"), ...(moodle ? [identifier] : [])];
  const name = values("name")[0] ?? (joined || id || email || aliases[0] || canvas);
  return { name, id, email, aliases, accounts, group: values("group")[0] };
}

function hasStudentNumber(headings: string[]): boolean {
  return HEADINGS.id.some((key) => key !== "id" && headings.includes(key));
}

function knownHeadings(cells: string[]): number {
  const keys = cells.map(headingKey);
  return Object.values(HEADINGS).flatMap((names) => names.filter((name) => keys.includes(name))).length;
}

function headingKey(cell: string): string {
  return tidy(
    cell
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\(.*\)/, ""),
  ).replace(/[^\p{L}\p{N}]/gu, "");
}

/** `'007` and `="007"` are how people keep a number as text in Excel, and `7.0` is how pandas writes one. */
function tidy(cell: string): string {
  const text = cell
    .normalize()
    .replace(/[\u200b\u2060\p{Bidi_Control}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  return text.replace(/^'(?=\d)|^="(.*)"$/, "$1").replace(/^(\d+)\.0+$/, "$1");
}

/** Whether a column says who the student is. */
export function isAboutStudent(heading: string): boolean {
  return knownHeadings([heading]) > 0;
}
