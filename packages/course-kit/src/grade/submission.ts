import { lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CourseError, readSource } from "../lab/files.ts";
import { type Lab, listLabs, sourceDir } from "../lab/lab.ts";
import { deriveStarter } from "../lab/starter.ts";
import { fingerprint, fingerprintOf } from "../lab/student-code.ts";
import type { Status } from "../run/assess.ts";
import { type Problem, problem } from "../run/problem.ts";
import { ARCHIVE, type Candidate, type Contents, findSources, isLitter } from "./find-sources.ts";

/** Where a student's code for one lab is, or why there is none to run. */
export type Located = { dir: string; route: string } | { status: Status; obstacle: Problem };

/** One name a student. A link or an archive is listed too, so that its owner gets a row and is not forgotten. */
export function listStudents(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CourseError({ en: `${folder} is not a folder.`, zh: `${folder} 不是文件夹。` });
  }
  const students = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !isLitter(entry.name) && (!entry.isFile() || ARCHIVE.test(entry.name)))
    .map(({ name }) => name);
  if (students.length > 0) return students.sort(new Intl.Collator("zh", { numeric: true }).compare);
  throw new CourseError({
    en: `${folder} holds no submissions. It should have one subfolder for each student.`,
    zh: `${folder} 里没有提交。每位学生应当各有一个子文件夹。`,
  });
}

/** Finds a student's code for each of `labs`. With one lab, code that names no lab is taken to be for it. */
export function locate(submission: string, labs: Lab[]): Map<Lab, Located> {
  try {
    const contents = open(submission, listLabs((labs[0] as Lab).courseDir));
    const found = (lab: Lab) => candidatesFor(lab, contents.candidates, labs.length === 1);
    return new Map(labs.map((lab) => [lab, unlessUntouched(lab, choose(submission, contents, found(lab)))]));
  } catch (error) {
    return new Map(labs.map((lab) => [lab, { status: "unreadable", obstacle: toProblem(error) }]));
  }
}

export function toProblem(error: unknown): Problem {
  const text = error instanceof Error ? error.message : String(error);
  return { message: error instanceof CourseError ? error.text : { en: text, zh: text }, places: [] };
}

function open(submission: string, labNames: string[]): Contents {
  const stats = lstatSync(submission, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return findSources(submission, labNames);
  if (stats) {
    throw new CourseError({
      en: "This is an archive or a link, not a folder. Unpack or copy it.",
      zh: "这是压缩包或链接，不是文件夹。请先解压或复制。",
    });
  }
  throw new CourseError({
    en: "The folder cannot be opened by its name, which may not be UTF-8. Rename it.",
    zh: "无法按名字打开这个文件夹，它的名字可能不是 UTF-8 编码。请重命名。",
  });
}

function candidatesFor(lab: Lab, candidates: Candidate[], isOnlyLab: boolean): Candidate[] {
  const named = candidates.filter((candidate) => candidate.lab === lab.name);
  const unnamed = candidates.filter((candidate) => candidate.lab === undefined);
  if (named.length > 0 || unnamed.length === 0) return named;
  const shipped = [...readSource(sourceDir(lab, "solution")).keys()].filter((path) => !path.includes("/"));
  const alike = unnamed.filter(({ files }) => shipped.every((name) => files.includes(name)));
  if (isOnlyLab) return alike.length > 0 ? alike : unnamed;
  // index.ts alone would fit every lab.
  return shipped.length > 1 ? alike : [];
}

function choose(submission: string, { candidates, unopened }: Contents, found: Candidate[]): Located {
  const starters = found.filter(({ route }) => route.slice(-2).join("/") === "starter/src");
  const routes = (starters.length > 0 ? starters : found).map(({ route }) => route.join("/") || ".");
  const [route] = routes;
  if (route && routes.length === 1) return { dir: join(submission, route), route };
  if (route) {
    const some = routes.slice(0, 3).join(", ");
    const obstacle = problem(
      `${routes.length} folders could be this lab (${some}). Keep one; each student needs a folder of their own.`,
      `有 ${routes.length} 个文件夹都像是这个实验（${some}）。请只保留一个；每位学生要各占一个文件夹。`,
    );
    return { status: "unreadable", obstacle };
  }
  return { status: "missing", obstacle: whyMissing(candidates, unopened) };
}

/** A whole checkout holds every lab, and those never begun are not worth a run. */
function unlessUntouched(lab: Lab, located: Located): Located {
  if (!("dir" in located) || fingerprintOf(located.dir) !== fingerprint(deriveStarter(lab))) return located;
  return { status: "not-started", obstacle: problem("The starter is unchanged.", "起始代码没有改动。") };
}

function whyMissing(candidates: Candidate[], [unopened]: string[]): Problem {
  if (unopened) {
    return problem(
      `No code found. ${unopened} is an archive or a link, and was not opened.`,
      `没有找到代码。${unopened} 是压缩包或链接，没有打开。`,
    );
  }
  if (candidates.some(({ lab }) => lab === undefined)) {
    return problem(
      "No code names this lab. If some is meant for it, use --lesson.",
      "看不出哪份代码属于这个实验。可以用 --lesson 指定。",
    );
  }
  return problem("No src/index.ts found for this lab.", "没有找到这个实验的 src/index.ts。");
}
