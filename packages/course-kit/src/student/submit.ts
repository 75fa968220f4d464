// `lab submit`: packs a student's code and written answers into the zip that `lab grade` reads.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { MIB, makeZip, readZip } from "../lab/archive.ts";
import { contentHash } from "../lab/edition.ts";
import { CourseError, LITTER, listFiles, toJson, writeText } from "../lab/files.ts";
import { ANSWERS_PATH, findLabs, type Lab, listLabs, loadLab, sourceDir } from "../lab/lab.ts";
import { isStarted, shippedStarter } from "../lab/shipped.ts";
import { readStudentCode } from "../lab/student-code.ts";
import type { Context } from "../ui/ui.ts";
import { describeProgress } from "./list.ts";
import { readProgress } from "./progress.ts";

const MANIFEST = "submission.json";
const MAX_LAB_BYTES = 5 * MIB;

export async function submit(context: Context, lessons: string[], out: string | undefined): Promise<void> {
  const { ui, root, courseDir } = context;
  const file =
    out === undefined ? join(root, "submission.zip") : ui.typedPath(/\.zip$/i.test(out) ? out : `${out}.zip`);
  const labs = chooseLabs(courseDir, lessons);
  const progress = readProgress(context);
  const manifest = {
    version: 1,
    course: basename(courseDir),
    created: new Date().toISOString(),
    labs: labs.map(({ name }) => name),
  };
  const zip = await makeZip([[MANIFEST, toJson(manifest)], ...labs.flatMap(filesOf)]);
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
      isAnswered(lab) ? "✓" : ui.t("not answered", "未作答"),
    ]),
  ]);
  ui.say("These are your last checks; no test was run now.", "以上是最近一次检查的结果，这次没有运行测试。", "dim");
  ui.say(`\nHand in ${ui.shownPath(file)}`, `\n请提交 ${ui.shownPath(file)}`, "green");
}

function chooseLabs(courseDir: string, lessons: string[]): Lab[] {
  if (lessons.length > 0) return findLabs(courseDir, lessons).map((name) => loadLab(courseDir, name));
  const labs = listLabs(courseDir).map((name) => loadLab(courseDir, name));
  const started = labs.filter((lab) => isStarted(lab) || isAnswered(lab));
  if (started.length > 0) return started;
  throw new CourseError({
    en: "There is nothing to hand in: no starter has been changed. Is your work saved, in starter/src?",
    zh: "没有可提交的内容：所有起始代码都没有改动。你的代码保存了吗？是写在 starter/src 里的吗？",
  });
}

function isAnswered(lab: Lab): boolean {
  const file = join(lab.dir, ANSWERS_PATH);
  return (
    existsSync(file) && contentHash(readFileSync(file)) !== contentHash(Buffer.from(shippedStarter(lab).questions))
  );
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
  const isLitter = (path: string) => LITTER.test(posix.basename(path)) || posix.basename(path) === "node_modules";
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
