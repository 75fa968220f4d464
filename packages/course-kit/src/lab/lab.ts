// Finds a course's labs, and the parts of each.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { CourseError, LITTER, readJson } from "./files.ts";
import { type Localized, type Manifest, type ManifestTest, manifestSchema, type Suite } from "./manifest.ts";

export interface Lab {
  /** Its folder's name, such as `08-safe-file-tools`. */
  name: string;
  dir: string;
  /** Holds `labs/` and the packages that labs may import. */
  courseDir: string;
  manifest: Manifest;
}

export type Side = "starter" | "solution" | "homework-solution";

export const LESSON_FILES: Localized = { en: "README.md", zh: "README.zh-CN.md" };

/** The file for written answers, relative to the lab. */
export const ANSWERS_PATH = "starter/ANSWERS.md";

export function sourceDir(lab: Lab, side: Side): string {
  return join(lab.dir, side, "src");
}

/** False in the students' edition until the solution is released. */
export function hasSolution(lab: Lab): boolean {
  return existsSync(join(sourceDir(lab, "solution"), "index.ts"));
}

/** What people type for a lab, such as `08`. */
export function lessonNumber(name: string): string {
  return name.replace(/-.*/, "");
}

/** The suite that a `--homework` flag chooses. */
export function suiteOf({ homework }: { homework?: boolean }): Suite {
  return homework ? "homework" : "lab";
}

export function testsOf(lab: Lab, suite: Suite): ManifestTest[] {
  return suite === "lab" ? lab.manifest.tests : lab.manifest[suite];
}

/** The packages that labs may import. */
export function coursePackages({ courseDir }: Pick<Lab, "courseDir">): string[] {
  const schema = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });
  return Object.keys(readJson(join(courseDir, "package.json"), schema).dependencies);
}

/** The names of a course's labs, in order. None is an error, or it would look like a finished course. */
export function listLabs(courseDir: string): string[] {
  const names = labFolders(courseDir);
  if (names.length > 0) return names;
  const dir = join(courseDir, "labs");
  throw new CourseError({
    en: `There are no labs in ${dir}. If the course lies in a synced folder, such as OneDrive, move it out.`,
    zh: `${dir} 里没有任何实验。如果课程放在 OneDrive 之类的同步文件夹里，请把它移出来。`,
  });
}

/** As `listLabs`, for a course that may have none yet. */
export function labFolders(courseDir: string): string[] {
  const dir = join(courseDir, "labs");
  // lstat decides, because under OneDrive readdir calls every entry a link.
  return (existsSync(dir) ? readdirSync(dir) : [])
    .filter((name) => /^\d+-/.test(name) && lstatSync(join(dir, name)).isDirectory() && !isLeftOver(join(dir, name)))
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
}

/** When a lab is withdrawn or renamed, a student's work or a node_modules stays behind in its starter. */
function isLeftOver(labDir: string): boolean {
  return readdirSync(labDir).every((name) => name === "starter" || name === "solution" || LITTER.test(name));
}

/** The name of the lab that `8`, `08` or `08-safe-file-tools` means. */
export function findLab(courseDir: string, lesson: string): string {
  const names = listLabs(courseDir);
  const isNumber = /^\d+$/.test(lesson);
  const [name, other] = names.filter((name) =>
    isNumber ? Number.parseInt(name, 10) === Number(lesson) : name === lesson,
  );
  if (!name) {
    throw new CourseError({
      en: `Unknown lesson ${JSON.stringify(lesson)}. Known lessons: ${names.join(", ")}`,
      zh: `没有 ${JSON.stringify(lesson)} 这一课。现有课程：${names.join("、")}`,
    });
  }
  if (other) throw new CourseError(`Both ${name} and ${other} are lesson ${lesson}. Give the folder's name.`);
  return name;
}

/**
 * The labs that a list of lessons means, in order. It may hold ranges, commas and `all`.
 * @example findLabs(courseDir, ["1-3,08", "10"])
 */
export function findLabs(courseDir: string, lessons: string[]): string[] {
  const names = listLabs(courseDir);
  const words = lessons.flatMap((each) => each.normalize("NFKC").split(/[\s,、]+/)).filter(Boolean);
  const chosen = (words.length > 0 ? words : [""]).flatMap((word) => {
    if (word === "all") return names;
    const ends = /^\d+-\d+$/.test(word) ? word.split("-") : [word];
    const places = ends.map((end) => names.indexOf(findLab(courseDir, end)));
    return names.slice(Math.min(...places), Math.max(...places) + 1);
  });
  return names.filter((name) => chosen.includes(name));
}

export function loadLab(courseDir: string, name: string): Lab {
  const dir = resolve(courseDir, "labs", name);
  return { name, dir, courseDir: resolve(courseDir), manifest: readJson(join(dir, "lab.json"), manifestSchema) };
}
