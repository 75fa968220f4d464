// The output folder: where it may be, and what goes into it.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { CourseError, timestamp, toJson, writeText } from "../../lab/files.ts";
import type { Language } from "../../lab/manifest.ts";
import { gradescopeResults } from "../gradescope/results.ts";
import type { ClassResult } from "../results.ts";
import { classPage, FEEDBACK_DIR } from "./class-page.ts";
import { studentPage } from "./student-page.ts";
import { gradebookCsv, gradesCsv, gradesJson } from "./tables.ts";

const FILES = {
  "gradebook.csv": gradebookCsv,
  "class.html": classPage,
  "grades.csv": gradesCsv,
  "grades.json": gradesJson,
};
const GRADESCOPE_DIR = "gradescope";
const NAMES = [...Object.keys(FILES), FEEDBACK_DIR, GRADESCOPE_DIR];

/** Refuses an `out` that would change the submissions or, unless forced, that holds earlier marks. */
export function checkOutput(out: string, download: string, force = false): void {
  checkApart(out, download, NAMES);
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) {
    throw new CourseError({
      en: `${out} is a file. --out names a folder.`,
      zh: `${out} 是文件，而 --out 应当是文件夹。`,
    });
  }
  if (!force && NAMES.some((name) => existsSync(join(out, name)))) {
    throw new CourseError({
      en: `${out} already holds marks. Choose another folder with --out, or replace them with --force.`,
      zh: `${out} 里已经有成绩。请用 --out 另选一个文件夹，或加上 --force 覆盖。`,
    });
  }
}

/** Refuses an `out` that lies in the download, or whose entries `names` hold the download. */
export function checkApart(out: string, download: string, names: string[] = []): void {
  const [output, submissions] = [realPathOfNew(out), realPathOfNew(download)];
  if (!liesIn(submissions, output) && !names.some((name) => liesIn(join(output, name), submissions))) return;
  throw new CourseError({
    en: `Marks in ${out} would be written among the submissions, which are never changed. Choose another folder.`,
    zh: `把成绩写到 ${out} 会改动提交目录。请另选一个文件夹。`,
  });
}

/** Writes every file. Earlier ones may hold marks typed in by hand, so they move to the folder that is returned. */
export function writeOutput(out: string, result: ClassResult, language: Language): string | undefined {
  mkdirSync(out, { recursive: true });
  const earlier = NAMES.filter((name) => existsSync(join(out, name)));
  const replaced = earlier.length > 0 ? mkdtempSync(join(out, `replaced-${timestamp()}-`)) : undefined;
  for (const name of earlier) renameSync(join(out, name), join(replaced as string, name));

  for (const [name, render] of Object.entries(FILES)) writeText(join(out, name), render(result, language));
  for (const student of result.students) {
    writeText(join(out, FEEDBACK_DIR, `${student.fileName}.html`), studentPage(student, language));
    const results = gradescopeResults(student.labs, language);
    writeText(join(out, GRADESCOPE_DIR, student.fileName, "results.json"), toJson(results));
  }
  return replaced;
}

function realPathOfNew(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync.native(path);
  return join(realPathOfNew(dirname(path)), basename(path));
}

function liesIn(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
