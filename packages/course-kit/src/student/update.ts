// `lab update`: brings in a newer edition, and keeps the student's work.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { contentHash, EDITION_FILE, type Edition, isEdition, readEdition } from "../lab/edition.ts";
import { CourseError, readText, removeFile, toJson, writeText } from "../lab/files.ts";
import { tryGit } from "../lab/git.ts";
import { lessonNumber } from "../lab/lab.ts";
import { SHIPPED_FILE } from "../lab/shipped.ts";
import type { Context } from "../ui/ui.ts";
import { newBackupFolder } from "./backup.ts";
import { NEW_VERSION, remindOfConflicts, studentsFiles } from "./update/conflicts.ts";
import { planUpdate, type Step } from "./update/plan.ts";
import { readPublished } from "./update/source.ts";

/** Resolves to false if there is a conflict for the student to settle. */
export async function update(context: Context, typed: string | undefined): Promise<boolean> {
  const { root, ui } = context;
  if (!isEdition(root)) {
    throw new CourseError({
      en: "This is the course's own repository, not a students' edition. Update it with git pull.",
      zh: "这是课程的完整仓库，不是学生版。请用 git pull 更新。",
    });
  }
  const current = readEdition(root);
  const source = typed === undefined ? usualSource(context) : typedSource(context, typed);
  const published = await readPublished(source, ui.terminal.env);
  const { edition, commit } = published;
  checkSuccessor(current, edition, source);

  const steps = planUpdate(root, current, published);
  const backup = steps.length > 0 ? backUp(context, current, steps) : undefined;
  // The records of what was shipped go last, so that an interrupted update can be run again.
  const isRecord = (step: Step) => Number(step.path.endsWith(SHIPPED_FILE));
  for (const { path, action, bytes } of steps.toSorted((a, b) => isRecord(a) - isRecord(b))) {
    if (bytes) writeText(join(root, action === "conflict" ? path + NEW_VERSION : path), bytes);
    else if (action !== "keep") removeFile(root, path);
    // An open conflict must be settled against the newest version, or settling it would undo this update.
    const newest = published.files.get(path);
    if (newest && existsSync(join(root, path + NEW_VERSION))) writeText(join(root, path + NEW_VERSION), newest);
  }
  writeText(join(root, EDITION_FILE), toJson(edition));
  if (commit && typed !== undefined) writeText(sourceFile(context), source);
  if (typed === undefined) catchUpGit(context, edition);

  if (steps.length === 0) ui.say(`Already up to date with ${source}`, `已是最新，来源：${source}`);
  else showNews(context, current, edition);
  if (backup) ui.say(`Your work as it was is saved in ${backup}`, `更新前的代码已备份到 ${backup}`);
  for (const step of steps) explain(context, step);
  const conflicts = steps.flatMap(({ action, path }) => (action === "conflict" ? path : []));
  return !remindOfConflicts(context, root, conflicts) && conflicts.length === 0;
}

const sourceFile = ({ stateDir }: Context) => join(stateDir, "update-source.txt");

/** `https://host/x`, `user@host:x`; not `C:\x`. */
const isUrl = (source: string) => /^[^/\\]{2,}:/.test(source);

function typedSource({ ui }: Context, typed: string): string {
  const path = ui.typedPath(typed);
  if (existsSync(path)) return path;
  if (isUrl(typed)) return typed;
  throw new CourseError({ en: `${path} does not exist.`, zh: `${path} 不存在。` });
}

/** The repository named last time, or else a remote of the student's clone. A fork's `upstream` is the course. */
function usualSource(context: Context): string {
  if (existsSync(sourceFile(context))) return readText(sourceFile(context)).trim();
  const url = inClone(context, "remote", "get-url", "upstream") ?? inClone(context, "remote", "get-url", "origin");
  if (url) return isUrl(url) ? url : resolve(context.root, url);
  throw new CourseError({
    en: "Name the new edition, as a zip, a folder or a git URL: pnpm lab update <source>",
    zh: "请指定新的学生版，可以是 zip、文件夹或 git 地址：pnpm lab update <来源>",
  });
}

function inClone({ root, ui }: Context, ...args: string[]): string | undefined {
  return existsSync(join(root, ".git")) ? tryGit(args, { cwd: root, env: ui.terminal.env }) : undefined;
}

/** In a clone with no commits of its own, `git status` should go on showing just the student's work. */
function catchUpGit(context: Context, edition: Edition): void {
  const run = (...args: string[]) => inClone(context, ...args);
  if (run("fetch", "--quiet") === undefined) return;
  const isBehind = run("merge-base", "--is-ancestor", "HEAD", "@{upstream}") !== undefined;
  const isThisEdition = run("show", `@{upstream}:${EDITION_FILE}`)?.includes(`"${edition.published}"`);
  const hasNothingStaged = run("diff", "--cached", "--quiet") !== undefined;
  if (isBehind && isThisEdition && hasNothingStaged) run("reset", "--quiet", "--mixed", "@{upstream}");
}

function checkSuccessor(current: Edition, next: Edition, source: string): void {
  if (next.course !== current.course) {
    throw new CourseError({
      en: `${source} is an edition of ${next.course}, not of ${current.course}. Nothing was changed.`,
      zh: `${source} 是 ${next.course} 的学生版，不是 ${current.course} 的。未作任何改动。`,
    });
  }
  if (next.published >= current.published || toJson(next.files) === toJson(current.files)) return;
  throw new CourseError({
    en: `${source} (${next.published}) is older than your edition (${current.published}). Nothing was changed.`,
    zh: `${source}（${next.published}）比你手上的版本（${current.published}）更旧。未作任何改动。`,
  });
}

/** Copies every file that holds the student's own work, under its own path. Returns where, if there was any. */
function backUp(context: Context, current: Edition, steps: Step[]): string | undefined {
  const { root, ui } = context;
  const paths = new Set([
    ...studentsFiles(root),
    ...steps.filter(({ action }) => action === "replace").map(({ path }) => path),
  ]);
  const own = [...paths].filter((path) => contentHash(readFileSync(join(root, path))) !== current.files[path]);
  if (own.length === 0) return undefined;
  const backup = newBackupFolder(context, "update");
  for (const path of own) writeText(join(backup, path), readFileSync(join(root, path)));
  return ui.shownPath(backup);
}

function showNews({ ui }: Context, current: Edition, next: Edition): void {
  const added = (key: "lessons" | "solutions") =>
    next[key]
      .filter((name) => !current[key].includes(name))
      .map(lessonNumber)
      .join(" ");
  ui.say("The course is updated.", "课程已更新。", "green");
  if (added("lessons")) ui.say(`New lessons: ${added("lessons")}`, `新的课程：${added("lessons")}`);
  if (added("solutions")) ui.say(`New solutions: ${added("solutions")}`, `新发布的参考答案：${added("solutions")}`);
}

function explain({ root, ui }: Context, { path, action, conflicts = [] }: Step): void {
  const file = ui.shownPath(join(root, path));
  if (action === "merge") ui.say(`Merged with your work: ${file}`, `已与你的改动合并：${file}`);
  if (action === "keep")
    ui.say(`Kept, though the course no longer has it: ${file}`, `课程已不再包含，但为你保留：${file}`);
  if (action === "replace") {
    ui.say(
      `Replaced with the new version; your version is in the backup: ${file}`,
      `已换成新版本，你的版本在备份里：${file}`,
      "yellow",
    );
  }
  if (action !== "conflict") return;
  ui.say(`\n✗ Conflict: both you and the course changed ${file}`, `\n✗ 冲突：你和课程都改动了 ${file}`, "red");
  for (const { line, was, now } of conflicts.filter(({ was, now }) => was.length + now.length > 0)) {
    ui.say(`  Near your line ${line}, the course made this change:`, `  在你的第 ${line} 行附近，课程作了这处修改：`);
    for (const text of was) ui.line(`  - ${text}`, "red");
    for (const text of now) ui.line(`  + ${text}`, "green");
  }
  ui.say(
    `  Your file is as you left it, and the course's version is in ${file}.new\n  Carry the course's changes over to your file, then delete the .new file.`,
    `  你的文件保持原样，课程的新版本在 ${file}.new\n  请把课程的修改搬进你的文件，然后删除 .new 文件。`,
  );
}
