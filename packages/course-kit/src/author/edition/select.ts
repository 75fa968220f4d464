// Chooses the files of the checkout that students get. Nothing is taken unless a rule here names its folder.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ignore from "ignore";
import type { EditionFiles } from "../../lab/edition.ts";
import { listFiles, readText } from "../../lab/files.ts";

export interface Release {
  course: string;
  lessons: string[];
  /** The lessons whose answers are released too. */
  solutions: string[];
}

/** The folders from which an edition takes files. */
export const SOURCE_FOLDERS: string[] = ["bootcamps", "docs", "examples", "packages", "scripts", "site"];

const TOP_FILES = [".gitattributes", ".gitignore", "LICENSE", "pnpm-workspace.yaml", "tsconfig.base.json"];
const SHARED = [
  /^(docs|site)\//,
  /^examples\/(package\.json|demo\/|models\/|policies\/)/,
  /^packages\/[^/]+\/(package\.json|tsconfig\.json|[^/]+\.schema\.json|README[^/]*|src\/)/,
  /^scripts\/package\.json$/,
];
/** Marking, authoring, and the tests of anything but a lab's code. */
const FOR_STAFF =
  /^packages\/course-kit\/src\/(author\/|grade\/|cli\/autograder)|\/test\/|\/labs\/.*\/vitest\.config\.ts$/;
/** Taken only if a file that is taken imports them. */
const ON_IMPORT = /^scripts\/|^packages\/[^/]+\/test\/support\//;
/** In a lab. It goes by a part of the name, so that `solution.bak` and `tests/hidden-data.json` stay back too. */
const ANSWER = /solution|^pitfall|^[^/]*answer|(^|\/)hidden/i;
/** Written afresh for the edition, from the solution and from `answers.md`. */
const DERIVED = /^(starter\/|answers\.md$|\.)/;
const NEVER = ["node_modules", ".git", ".env*", "*~", "*.swp", "*.orig", "*.bak", ".DS_Store", "Thumbs.db"];

/** `commands` are the scripts of the edition's package.json, which name the files that they start. */
export function selectFiles(root: string, release: Release, commands: string[]): EditionFiles {
  const present = sourceFiles(root);
  const starts = commands.flatMap((command) => command.match(/\bscripts\/[^\s/]+/g) ?? []);
  const isWanted = (path: string) =>
    starts.some((start) => path === start || path.startsWith(`${start}/`)) ||
    SHARED.some((pattern) => pattern.test(path)) ||
    isOfCourse(path, release);
  const chosen = new Set([
    ...TOP_FILES.filter((path) => existsSync(join(root, path))),
    ...present.filter((path) => isWanted(path) && !FOR_STAFF.test(path)),
  ]);

  const files: EditionFiles = new Map();
  for (const path of chosen) {
    const bytes = readFileSync(join(root, path));
    files.set(path, bytes);
    for (const other of importsOf(path, bytes)) if (ON_IMPORT.test(other) && present.includes(other)) chosen.add(other);
  }
  return files;
}

function isOfCourse(path: string, { course, lessons, solutions }: Release): boolean {
  const [top, name, part, lab = "", ...rest] = path.split("/");
  if (top !== "bootcamps" || name !== course) return false;
  if (part !== "labs") return !ANSWER.test(path.slice(`${top}/${name}/`.length));
  const inLab = rest.join("/");
  return lessons.includes(lab) && !DERIVED.test(inLab) && (solutions.includes(lab) || !ANSWER.test(inLab));
}

/** What git would track, without asking git: the checkout may be a download. */
function sourceFiles(root: string): string[] {
  const rules = new Map([["", ignore().add(NEVER)]]);
  const readRules = (folder: string) => {
    const file = join(root, folder, ".gitignore");
    if (existsSync(file)) rules.set(folder, (rules.get(folder) ?? ignore()).add(readText(file)));
  };
  readRules("");
  return listFiles(root, (path) => {
    if (!SOURCE_FOLDERS.includes(path.replace(/\/.*/s, ""))) return true;
    if ([...rules].some(([folder, rule]) => path.startsWith(folder) && rule.ignores(path.slice(folder.length))))
      return true;
    if (path.endsWith("/")) readRules(path);
    return false;
  });
}

function importsOf(path: string, bytes: Buffer): string[] {
  if (!/\.[cm]?[jt]s$/.test(path)) return [];
  const targets = String(bytes).matchAll(/\b(?:from |import\(?)\s*"(\.[^"]+)"/g);
  return [...targets].map(([, target = ""]) => posix.join(posix.dirname(path), target));
}
