// `lab publish`: writes the students' edition, as a git repository with a history of its own, or as a zip.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { makeZip, readZip } from "../lab/archive.ts";
import {
  contentHash,
  EDITION_FILE,
  type Edition,
  type EditionFiles,
  editionSchema,
  isEdition,
  readEdition,
} from "../lab/edition.ts";
import { CourseError, parseJson, removeFile, toJson, writeText } from "../lab/files.ts";
import { git, tryGit } from "../lab/git.ts";
import { ANSWERS_PATH, findLabs, type Lab, lessonNumber, listLabs, loadLab } from "../lab/lab.ts";
import { editedSource, hasEditedQuestions } from "../lab/sync.ts";
import type { Context } from "../ui/ui.ts";
import { buildEdition } from "./edition/build.ts";
import { type Release, SOURCE_FOLDERS } from "./edition/select.ts";

export interface PublishOptions {
  /** By default, all of them. */
  lessons?: string[];
  solutions?: string[];
  /** Allows `lessons` to leave out some that the earlier edition has. */
  withdraw?: boolean;
}

export async function publish(context: Context, target: string, options: PublishOptions): Promise<void> {
  const { root, ui } = context;
  const release = releaseOf(context.courseDir, options);
  if (SOURCE_FOLDERS.includes(relative(root, target).split(sep)[0] as string)) {
    throw new CourseError({
      en: `${target} lies among the course's own files. Choose a folder outside the checkout.`,
      zh: `${target} 位于课程自己的文件之中。请选一个仓库之外的文件夹。`,
    });
  }
  const isZip = /\.zip$/i.test(target);
  const earlier = isZip ? await editionInZip(target) : isEdition(target) ? readEdition(target) : undefined;
  if (earlier && !options.withdraw) checkNoneWithdrawn(context.courseDir, earlier, release);
  for (const name of release.lessons) checkStarterUnedited(loadLab(context.courseDir, name));
  const files = buildEdition(root, release);
  const hashes = Object.fromEntries([...files].map(([path, bytes]) => [path, contentHash(bytes)]));
  const edition: Edition = { version: 1, ...release, published: new Date().toISOString(), files: hashes };
  if (isZip) await writeZip(target, edition, files);
  else writeFolder(context, target, edition, files, earlier);

  const shown = ui.shownPath(target);
  const [lessons, solutions] = [release.lessons, release.solutions].map((names) => names.map(lessonNumber).join(" "));
  ui.say(`The students' edition is in ${shown}`, `学生版已写入 ${shown}`, "green");
  ui.say(`Lessons: ${lessons}\nSolutions: ${solutions || "none"}`, `课程：${lessons}\n参考答案：${solutions || "无"}`);
  if (isZip || !existsSync(join(target, ".git"))) ui.say("Hand it out as it is.", "可以直接发给学生。");
  else
    ui.say(
      "It is committed there. Push it to where students can clone it.",
      "已在该目录提交。请把它推送到学生能克隆的地方。",
    );
}

function releaseOf(courseDir: string, options: PublishOptions): Release {
  const lessons = options.lessons ? findLabs(courseDir, options.lessons) : listLabs(courseDir);
  const solutions = options.solutions ? findLabs(courseDir, options.solutions) : [];
  const stray = solutions.find((name) => !lessons.includes(name));
  if (!stray) return { course: basename(courseDir), lessons, solutions };
  throw new CourseError({
    en: `${stray} is in --solutions, but not in --lessons.`,
    zh: `${stray} 出现在 --solutions 里，却不在 --lessons 里。`,
  });
}

/** `--lessons` is the whole list, and is easily taken for the lessons to add. */
function checkNoneWithdrawn(courseDir: string, earlier: Edition, release: Release): void {
  const published = listLabs(courseDir).filter((name) => earlier.lessons.includes(name));
  const withdrawn = published
    .filter((name) => !release.lessons.includes(name))
    .map(lessonNumber)
    .join(" ");
  if (!withdrawn) return;
  const all = [...new Set([...published, ...release.lessons])].sort().map(lessonNumber).join(" ");
  throw new CourseError({
    en: `Nothing was published: that would take lessons ${withdrawn} away from students. --lessons is the whole list, so give --lessons ${all}, or add --withdraw if you mean it.`,
    zh: `没有发布：这样会从学生手里撤回第 ${withdrawn} 课。--lessons 要写完整的列表，请用 --lessons ${all}；确实要撤回，请加上 --withdraw。`,
  });
}

/** The edition's starter is derived from the solution, so an edit made in `starter/` would not reach students. */
function checkStarterUnedited(lab: Lab): void {
  const [source] = editedSource(lab);
  const number = lessonNumber(lab.name);
  if (source) {
    throw new CourseError({
      en: `Nothing was published: ${lab.name}/${source} has been edited, but students' starters are derived from solution/src. Make the change there. Then run pnpm lab reset ${number}, which backs up the starter and derives it again.`,
      zh: `没有发布：${lab.name}/${source} 被改动过，但学生拿到的起始代码是由 solution/src 生成的。请到那里修改，然后运行 pnpm lab reset ${number}，它会先备份再重新生成起始代码。`,
    });
  }
  if (!hasEditedQuestions(lab)) return;
  throw new CourseError({
    en: `Nothing was published: ${lab.name}/${ANSWERS_PATH} has been edited, but students' questions come from the lab's answers.md. Make the change there. Then move the edited file away, and run pnpm lab sync ${number}`,
    zh: `没有发布：${lab.name}/${ANSWERS_PATH} 被改动过，但学生拿到的题目来自这个实验的 answers.md。请到那里修改，然后把改动过的文件移走，再运行 pnpm lab sync ${number}`,
  });
}

/** Undefined if there is no such file yet. */
async function editionInZip(file: string): Promise<Edition | undefined> {
  if (!existsSync(file)) return undefined;
  const [bytes] = (await readZip(file, (path) => basename(path) === EDITION_FILE)).values();
  if (!bytes) throw notOurs(file);
  return parseJson(String(bytes), file, editionSchema);
}

async function writeZip(file: string, edition: Edition, files: EditionFiles): Promise<void> {
  const entries = [...files, [EDITION_FILE, toJson(edition)] as const];
  writeText(file, await makeZip(entries.map(([path, content]) => [`${edition.course}/${path}`, content])));
}

function writeFolder({ ui }: Context, dir: string, edition: Edition, files: EditionFiles, earlier?: Edition): void {
  const inDir = { cwd: dir, env: ui.terminal.env };
  if (earlier) checkReplaceable(dir, earlier, edition);
  else if (existsSync(dir) && readdirSync(dir).some((name) => name !== ".git" && name !== ".DS_Store"))
    throw notOurs(dir);
  // An emptied clone of the course still holds every answer in its history.
  else if (existsSync(join(dir, ".git")) && tryGit(["rev-list", "--all", "-n", "1"], inDir) !== "") throw notOurs(dir);

  const isSame = earlier && toJson(earlier.files) === toJson(edition.files);
  const removed = Object.keys(earlier?.files ?? {}).filter((path) => !files.has(path));
  for (const path of removed) removeFile(dir, path);
  for (const [path, bytes] of files) writeText(join(dir, path), bytes);
  if (!isSame) writeText(join(dir, EDITION_FILE), toJson(edition));

  if (tryGit(["--version"], inDir) === undefined) return;
  if (!existsSync(join(dir, ".git"))) git(["-c", "init.defaultBranch=main", "init", "--quiet"], inDir);
  // By name, so that nothing else that has been put in the folder is handed out.
  const input = [...files.keys(), ...removed, EDITION_FILE].map((path) => `${path}\0`).join("");
  git(["update-index", "--add", "--remove", "-z", "--stdin"], { ...inDir, input });
  if (tryGit(["diff", "--cached", "--quiet"], inDir) !== undefined) return;
  const isKnown = tryGit(["var", "GIT_COMMITTER_IDENT"], inDir) !== undefined;
  const identity = isKnown ? [] : ["-c", "user.name=Course staff", "-c", "user.email=staff@course.invalid"];
  git(
    [...identity, "commit", "--quiet", "-m", `Publish lessons ${edition.lessons.map(lessonNumber).join(" ")}`],
    inDir,
  );
}

function checkReplaceable(dir: string, earlier: Edition, edition: Edition): void {
  if (earlier.course !== edition.course) throw notOurs(dir);
  const withdrawn = earlier.solutions.find((name) => !edition.solutions.includes(name));
  if (withdrawn) {
    throw new CourseError({
      en: `The solution of ${withdrawn} was released in ${dir}, and stays in its history. Add it to --solutions, or publish to a new folder.`,
      zh: `${withdrawn} 的参考答案已在 ${dir} 发布过，会一直留在它的历史里。请把它加进 --solutions，或发布到一个新文件夹。`,
    });
  }
  // pnpm may write the lockfile again in its own layout.
  const edited = Object.keys({ ...earlier.files, ...edition.files }).find((path) => {
    if (path === "pnpm-lock.yaml" || !existsSync(join(dir, path))) return false;
    return ![earlier.files[path], edition.files[path]].includes(contentHash(readFileSync(join(dir, path))));
  });
  if (!edited) return;
  throw new CourseError({
    en: `${join(dir, edited)} has been edited, and publishing would write over it. Make the change in the course itself, and delete that file.`,
    zh: `${join(dir, edited)} 被改动过，再次发布会覆盖它。请在课程仓库里修改，然后删除这个文件。`,
  });
}

function notOurs(path: string): CourseError {
  return new CourseError({
    en: `${path} holds something other than an edition of this course, and is left as it is. Choose a new name.`,
    zh: `${path} 里已有别的内容，不是本课程的学生版，未作改动。请换一个新名字。`,
  });
}
