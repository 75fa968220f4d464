// `lab autograder`: packs the tests, the course kit and two scripts into the zip that Gradescope runs.
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeZip } from "../../lab/archive.ts";
import { diskNode, type TreeNode } from "../../lab/file-tree.ts";
import { CourseError, readText, timestamp, toJson } from "../../lab/files.ts";
import { findLabs, lessonNumber, loadLab } from "../../lab/lab.ts";
import { SHIPPED_FILE, type ShippedRecord, shippedStarter } from "../../lab/shipped.ts";
import { productImports } from "../../run/import-rules.ts";
import type { Context } from "../../ui/ui.ts";
import { contentsOf } from "../input/open.ts";
import { hiddenFiles } from "../mark.ts";
import { type Part, testsOfPart } from "../results.ts";
import { requireSoundLab } from "../trial.ts";
import { SETTINGS_FILE, type Settings } from "./run.ts";

export interface AutograderOptions {
  lessons: string[];
  parts: Part[];
  out?: string;
  force?: boolean;
}

const HERE = dirname(fileURLToPath(import.meta.url));
/** The checkout that holds this course kit, and the lockfile that it was installed from. */
const CHECKOUT = join(HERE, "..", "..", "..", "..", "..");
const SCRIPTS = ["setup.sh", "run_autograder"];
const ROOT_FILES = ["package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "tsconfig.base.json"];
const PACKAGE_FILES = ["package.json", "tsconfig.json", "src", "test/support"];

/** @example await writeAutograder(context, { lessons: ["08"], parts: ["lab", "homework"] }); */
export async function writeAutograder({ ui, courseDir, stateDir }: Context, options: AutograderOptions): Promise<void> {
  const lessons = findLabs(courseDir, options.lessons);
  const labs = lessons.map((name) => loadLab(courseDir, name));
  const { parts, out = join(stateDir, `autograder-${lessons.map(lessonNumber).join("-")}-${timestamp()}.zip`) } =
    options;
  if (existsSync(out) && !(options.force && statSync(out).isFile())) {
    throw new CourseError({
      en: `${out} already exists. Name another file with --out, or replace a file with --force.`,
      zh: `${out} 已经存在。请用 --out 另选一个文件名；要覆盖文件，请加上 --force。`,
    });
  }
  for (const lab of labs) await requireSoundLab(lab, { parts });

  // As text, so that the scripts have LF line ends even if git checked them out with CRLF.
  const files = new Map<string, string | Buffer>(SCRIPTS.map((name) => [name, readText(join(HERE, name))]));
  const add = async (from: string, to: string, paths: string[]) => {
    for (const path of paths.filter((each) => existsSync(join(from, each)))) {
      for (const [name, file] of filesUnder(diskNode(join(from, path), path), `${to}/${path}`))
        files.set(name, await file.read());
    }
  };
  await add(CHECKOUT, "checkout", ROOT_FILES);
  for (const name of readdirSync(join(CHECKOUT, "packages"))) {
    await add(join(CHECKOUT, "packages", name), `checkout/packages/${name}`, PACKAGE_FILES);
  }
  const course = `checkout/bootcamps/${basename(courseDir)}`;
  await add(courseDir, course, ["package.json", "test-support"]);
  for (const lab of labs) {
    // No solution goes in: students' code can read whatever the container holds.
    const folder = `${course}/labs/${lab.name}`;
    await add(lab.dir, folder, ["lab.json", "tests"]);
    // The hidden tests, and the manifest that names them, wait in a folder that only root can read.
    const manifest = JSON.parse(readText(join(lab.dir, "lab.json")));
    const isUsed = parts.includes("lab") && lab.manifest.hidden.length > 0;
    for (const path of ["lab.json", ...hiddenFiles(lab)].map((each) => `${folder}/${each}`)) {
      if (isUsed) files.set(`hidden/${path}`, files.get(path) as Buffer);
      files.delete(path);
    }
    files.set(`${folder}/lab.json`, toJson({ ...manifest, hidden: undefined }));
    const { files: starter, questions } = shippedStarter(lab);
    const record: ShippedRecord = {
      version: 1,
      files: Object.fromEntries(starter),
      questions,
      productImports: productImports(lab),
    };
    files.set(`${course}/labs/${lab.name}/${SHIPPED_FILE}`, toJson(record));
  }
  const settings: Settings = { version: 1, course: basename(courseDir), lessons, parts, language: ui.language };
  files.set(`checkout/${SETTINGS_FILE}`, toJson(settings));

  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, await makeZip(files, SCRIPTS));
  const points = labs.flatMap((lab) => parts.flatMap((part) => testsOfPart(lab, part))).length;
  ui.say(
    `Wrote ${ui.shownPath(out)}. Upload it to a Gradescope programming assignment with ${points} autograder points.`,
    `已写入 ${ui.shownPath(out)}。请把它上传到 Gradescope 的编程作业，自动评分的满分设为 ${points}。`,
  );
}

function filesUnder(node: TreeNode, path: string): [string, TreeNode][] {
  if (node.kind === "file") return [[path, node]];
  return contentsOf(node).flatMap((child) =>
    child.name === "node_modules" ? [] : filesUnder(child, `${path}/${child.name}`),
  );
}
