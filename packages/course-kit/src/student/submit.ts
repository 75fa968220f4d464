// `lab submit`: packs a student's code, written answers and capstone into the zip that `lab grade` reads.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, posix, relative, sep } from "node:path";
import { isAnswered } from "../lab/answers.ts";
import { MIB, makeZip, readZip } from "../lab/archive.ts";
import { CAPSTONE, loadCapstone, readCapstoneWork } from "../lab/capstone.ts";
import { contentHash, isEdition, readEdition } from "../lab/edition.ts";
import { diskNode } from "../lab/file-tree.ts";
import { CourseError, LITTER, listFiles, toJson, writeText } from "../lab/files.ts";
import { tryGit } from "../lab/git.ts";
import { ANSWERS_PATH, findLabs, type Lab, listLabs, loadLab, sourceDir } from "../lab/lab.ts";
import { isStarted, shippedStarter } from "../lab/shipped.ts";
import { readStudentCode } from "../lab/student-code.ts";
import type { Context } from "../ui/ui.ts";
import { describeProgress } from "./list.ts";
import { readProgress } from "./progress.ts";
import { NEW_VERSION, remindOfConflicts } from "./update/conflicts.ts";

const MANIFEST = "submission.json";
const MAX_LAB_BYTES = 5 * MIB;

export async function submit(context: Context, lessons: string[], out: string | undefined): Promise<void> {
  const { ui, root, courseDir } = context;
  const file =
    out === undefined ? join(root, "submission.zip") : ui.typedPath(/\.zip$/i.test(out) ? out : `${out}.zip`);
  const named = lessons.flatMap((each) => each.split(/[\s,，、]+/));
  const capstone = await chooseCapstone(context, named);
  const labs = chooseLabs(courseDir, named, capstone !== undefined);
  const progress = readProgress(context);
  const manifest = {
    version: 1,
    course: basename(courseDir),
    created: new Date().toISOString(),
    labs: labs.map(({ name }) => name),
  };
  const zip = await makeZip([[MANIFEST, toJson(manifest)], ...labs.flatMap(filesOf), ...(capstone?.files ?? [])]);
  if (existsSync(file) && !(await isSubmission(file))) {
    throw new CourseError({
      en: `${file} exists and is not a submission, so it is left as it is. Choose another name with --out.`,
      zh: `${file} 已经存在，而且不是提交包，未作改动。请用 --out 换一个文件名。`,
    });
  }
  writeText(file, zip);

  ui.table([
    [ui.t("Lesson", "课程"), ui.t("Lab", "实验"), ui.t("Homework", "作业"), "ANSWERS.md"],
    ...labs.map((lab) => [
      lab.name,
      isStarted(lab) ? describeProgress(ui, progress, lab, "lab") : ui.t("not started", "未开始"),
      describeProgress(ui, progress, lab, "homework"),
      hasAnswers(lab) ? "✓" : ui.t("not answered", "未作答"),
    ]),
    ...(capstone ? [[CAPSTONE, ui.t(`files: ${capstone.files.length}`, `${capstone.files.length} 个文件`)]] : []),
  ]);
  ui.say("These are your last checks; no test was run now.", "以上是最近一次检查的结果，这次没有运行测试。", "dim");
  if (capstone?.leftOut) {
    ui.say(
      `The capstone takes UTF-8 text files of up to 1 MiB. Left out: ${capstone.leftOut}`,
      `结课项目只收 1 MiB 以内的 UTF-8 文本文件。没有打包：${capstone.leftOut}`,
      "yellow",
    );
  }
  remindOfConflicts(context);
  ui.say(`\nHand in ${ui.shownPath(file)}`, `\n请提交 ${ui.shownPath(file)}`, "green");
}

/** The capstone's files if it is named, or if nothing is named and its report has been begun. */
async function chooseCapstone(context: Context, named: string[]) {
  const { workDir = "", agentDir = "" } = loadCapstone(context.courseDir) ?? {};
  if (!existsSync(workDir)) return undefined;
  if (!(named.length > 0 ? named.includes(CAPSTONE) : isChanged(context, workDir))) return undefined;
  const open = (dir: string) => diskNode(realpathSync(dir), basename(dir));
  const { files, leftOut } = await readCapstoneWork(open(workDir), existsSync(agentDir) ? open(agentDir) : undefined);
  const own = [...files].filter(([path]) => !path.endsWith(NEW_VERSION));
  return {
    files: own.map(([path, text]): [string, string] => [`${CAPSTONE}/work/${path}`, text]),
    leftOut: leftOut.join(", "),
  };
}

/** An edition lists what it shipped. In a clone of the course git knows, and in a plain download it has to be named. */
function isChanged({ root, ui }: Context, dir: string): boolean {
  if (!isEdition(root)) return Boolean(tryGit(["status", "--porcelain", "."], { cwd: dir, env: ui.terminal.env }));
  const [{ files }, folder] = [readEdition(root), relative(root, dir).replaceAll(sep, "/")];
  return listFiles(dir, isLitter).some(
    (path) => files[`${folder}/${path}`] !== contentHash(readFileSync(join(dir, path))),
  );
}

function chooseLabs(courseDir: string, named: string[], hasCapstone: boolean): Lab[] {
  const lessons = named.filter((each) => !hasCapstone || each !== CAPSTONE);
  if (lessons.length > 0) return findLabs(courseDir, lessons).map((name) => loadLab(courseDir, name));
  if (named.length > 0) return [];
  const labs = listLabs(courseDir).map((name) => loadLab(courseDir, name));
  const started = labs.filter((lab) => isStarted(lab) || hasAnswers(lab));
  if (started.length > 0 || hasCapstone) return started;
  throw new CourseError({
    en: "There is nothing to hand in: no starter has been changed. Is your work saved, in starter/src?",
    zh: "没有可提交的内容：所有起始代码都没有改动。你的代码保存了吗？是写在 starter/src 里的吗？",
  });
}

function hasAnswers(lab: Lab): boolean {
  const file = join(lab.dir, ANSWERS_PATH);
  return existsSync(file) && isAnswered(new TextDecoder().decode(readFileSync(file)), shippedStarter(lab).questions);
}

function isLitter(path: string): boolean {
  const name = posix.basename(path);
  return LITTER.test(name) || name === "node_modules" || name.endsWith(NEW_VERSION);
}

function filesOf(lab: Lab): [string, Buffer][] {
  const refusal = (en: string, zh: string) =>
    new CourseError({ en: `Nothing was packed. ${lab.name}: ${en}`, zh: `没有打包。${lab.name}：${zh}` });
  const src = sourceDir(lab, "starter");
  // What marking could not read is refused now, while the student can still mend it.
  try {
    if (!readStudentCode(src).has("index.ts"))
      throw new CourseError({ en: "src/index.ts is missing.", zh: "缺少 src/index.ts。" });
  } catch (error) {
    throw error instanceof CourseError ? refusal(error.text.en, error.text.zh) : error;
  }
  const paths = [...listFiles(src, isLitter).map((path) => `starter/src/${path}`), ANSWERS_PATH];
  let bytes = 0;
  return paths
    .filter((path) => existsSync(join(lab.dir, path)))
    .map((path) => {
      if ((bytes += statSync(join(lab.dir, path)).size) > MAX_LAB_BYTES) {
        throw refusal(`${path} takes it past its limit of 5 MiB.`, `加上 ${path} 之后超过了 5 MiB 的上限。`);
      }
      return [`labs/${lab.name}/${path}`, readFileSync(join(lab.dir, path))];
    });
}

function isSubmission(file: string): Promise<boolean> {
  return readZip(file, (path) => path === MANIFEST).then(
    ({ size }) => size > 0,
    () => false,
  );
}
