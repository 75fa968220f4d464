// Reads what a person typed into an earlier gradebook, so that marking again keeps it.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJson } from "../../lab/files.ts";
import { lessonNumber } from "../../lab/lab.ts";
import { RosterIndex } from "../input/identify.ts";
import { readTable } from "../input/roster.ts";
import { PART_NAMES, type StudentResult } from "../results.ts";

/** One student's typed cells. A column of ours is known as `08 lab` in either language, and any other by its heading. */
export type Typed = Map<string, string>;

export interface EarlierGradebook {
  file: string;
  rows: { name: string; id?: string; aliases: string[]; typed: Typed }[];
}

const passed = z.object({ passed: z.number() });
const gradesSchema = z.object({
  suite: z.string(),
  grades: z.array(passed.extend({ student: z.string(), lesson: z.string(), homework: passed.optional() })),
});
const COMPUTED = /^(Student|姓名|Student ID|学号|Tests passed.*|测试总分.*|Total|总分|Status|状态|Notes|备注)$/;

/** `dir` is an output folder. Undefined if it holds no gradebook that can be read as one. */
export function readTypedMarks(dir: string): EarlierGradebook | undefined {
  const [file, json] = [join(dir, "gradebook.csv"), join(dir, "grades.json")];
  if (!existsSync(file) || !existsSync(json)) return undefined;
  const { suite, grades } = readJson(json, gradesSchema);
  const computed = new Map<string, number | undefined>();
  for (const { student, lesson, passed, homework } of grades) {
    computed.set(`${student}\n${lessonNumber(lesson)} ${suite}`, passed);
    if (homework) computed.set(`${student}\n${lessonNumber(lesson)} homework`, homework.passed);
  }
  const { heading, rows } = readTable(file);
  const columns = heading.cells.map((text) => (COMPUTED.test(text) ? undefined : columnKey(text)));
  return {
    file,
    rows: rows.flatMap(({ entry, cells }) => {
      if (!entry) return [];
      const name = entry.name.replace(/^'/, "");
      const typed = cells.flatMap((cell, index) => {
        const column = columns[index];
        return column && cell && cell !== String(computed.get(`${name}\n${column}`)) ? [[column, cell] as const] : [];
      });
      return { name, id: entry.id, aliases: [], typed: new Map(typed) };
    }),
  };
}

/** The newest gradebook under `parent` for one of these lessons, if it is of this class and not of another section. */
export function latestGradebook(parent: string, lessons: string[], students: string[]): EarlierGradebook | undefined {
  const covers = (dir: string) => {
    const file = join(dir, "grades.json");
    const grades = existsSync(file) ? readJson(file, gradesSchema).grades : [];
    const rows = grades.filter(({ lesson }) => lessons.includes(lesson));
    return rows.filter(({ student }) => students.includes(student)).length > rows.length / 2;
  };
  const dirs = (existsSync(parent) ? readdirSync(parent) : []).sort().map((name) => join(parent, name));
  const latest = dirs.findLast(covers);
  return latest ? readTypedMarks(latest) : undefined;
}

/** What was typed for each student. `lost` names the rows with typed cells that fit no one in the new gradebook. */
export function carryOver(
  { rows }: EarlierGradebook,
  students: StudentResult[],
): { typed: Map<string, Typed>; lost: string[] } {
  const index = new RosterIndex(students.map(({ student, id }) => ({ name: student, id, aliases: [] })));
  const typed = new Map<string, Typed>();
  const lost: string[] = [];
  for (const row of rows.filter((each) => each.typed.size > 0)) {
    const same = students.find(({ student, id }) => student === row.name && (id ?? "") === (row.id ?? ""));
    const name = same?.student ?? index.sameAs(row).students[0]?.name;
    if (name && !typed.has(name)) typed.set(name, row.typed);
    else lost.push(row.name);
  }
  return { typed, lost };
}

function columnKey(heading: string): string {
  const [, number, title] = /^(\d+) (.+?)(?: \(\d+\))?$/.exec(heading) ?? [];
  const [kind] = Object.entries(PART_NAMES).find(([, { en, zh }]) => title === en || title === zh) ?? [];
  return kind ? `${number} ${kind}` : heading;
}
