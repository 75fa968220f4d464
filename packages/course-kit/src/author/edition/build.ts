// Puts the students' edition together in memory.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { EditionFiles } from "../../lab/edition.ts";
import { readSource, readText, toJson } from "../../lab/files.ts";
import { ANSWERS_PATH, type Lab, lessonNumber, loadLab } from "../../lab/lab.ts";
import { SHIPPED_FILE, type ShippedRecord } from "../../lab/shipped.ts";
import { deriveQuestions, deriveStarter } from "../../lab/starter.ts";
import { packageJson } from "../../lab/sync.ts";
import { productImports } from "../../run/import-rules.ts";
import { removeDeadLinks } from "./links.ts";
import { topPackage, trimPackages } from "./packages.ts";
import { type Release, selectFiles } from "./select.ts";

const TEMPLATE = fileURLToPath(new URL("../../../edition-template", import.meta.url));

/**
 * Every file of the edition but edition.json. Starters are derived afresh, so one that was solved here gives nothing away.
 * @example buildEdition(root, { course: "python", lessons: ["01-hello"], solutions: [] }).get("package.json")
 */
export function buildEdition(root: string, release: Release): EditionFiles {
  const { course, lessons, solutions } = release;
  const top = topPackage(root, course);
  const files = selectFiles(root, release, Object.values(top.scripts));
  const put = (path: string, text: string) => files.set(path, Buffer.from(text));

  put("package.json", toJson(top));
  put(
    "tsconfig.json",
    toJson({ extends: "./tsconfig.base.json", include: ["bootcamps/*/labs/*/starter/src", "bootcamps/*/my-agent"] }),
  );
  const first = lessons[0] as string;
  for (const [path, text] of readSource(TEMPLATE)) {
    const filled = text
      .replaceAll("{{course}}", course)
      .replaceAll("{{lab}}", first)
      .replaceAll("{{number}}", lessonNumber(first));
    put(path.endsWith(".yml") ? `.github/workflows/${path}` : path, filled);
  }
  for (const name of lessons) {
    const lab = loadLab(join(root, "bootcamps", course), name);
    for (const [path, text] of derivedFiles(lab, solutions.includes(name)))
      put(`bootcamps/${course}/labs/${name}/${path}`, text);
  }
  trimPackages(root, files);
  removeDeadLinks(root, files);
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function derivedFiles(lab: Lab, isReleased: boolean): [string, string][] {
  const [starter, questions] = [deriveStarter(lab), deriveQuestions(lab)];
  const record: ShippedRecord = {
    version: 1,
    files: Object.fromEntries(starter),
    questions,
    productImports: productImports(lab),
  };
  const manifest = JSON.parse(readText(join(lab.dir, "lab.json")));
  return [
    ...[...starter].map(([path, text]): [string, string] => [`starter/src/${path}`, text]),
    ["starter/package.json", packageJson(lab, "starter")],
    [ANSWERS_PATH, questions],
    [SHIPPED_FILE, toJson(record)],
    ["lab.json", toJson(isReleased ? manifest : { ...manifest, hidden: undefined })],
  ];
}
