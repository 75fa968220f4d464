// Says what the site shows of a source file. Work that someone has done in this checkout is never published.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { contentHash, isEdition, isStudentsFile, readEdition } from "../packages/course-kit/src/lab/edition.ts";
import { LITTER, listFiles, readText } from "../packages/course-kit/src/lab/files.ts";
import { ANSWERS_PATH, loadLab } from "../packages/course-kit/src/lab/lab.ts";
import { shippedStarter } from "../packages/course-kit/src/lab/shipped.ts";

const IN_STARTER = /^(bootcamps\/[^/]+)\/labs\/([^/]+)\/(starter\/.+)/;

/** A starter's file is given as it shipped. Undefined for any other file in which a student has worked. */
export function publishedText(root: string, path: string): string | undefined {
  const file = join(root, path);
  if (!isStudentsFile(path)) return readText(file);
  const [, course, lab, inLab] = IN_STARTER.exec(path) ?? [];
  if (course && lab && inLab) {
    const { files, questions } = shippedStarter(loadLab(join(root, course), lab));
    return inLab === ANSWERS_PATH ? questions : files.get(posix.relative("starter/src", inLab));
  }
  const isEdited = isEdition(root) && readEdition(root).files[path] !== contentHash(readFileSync(file));
  return isEdited ? undefined : readText(file);
}

/** The files to list for a folder. A package's folder stands for its src, so that its tests and builds stay out. */
export function publishedFiles(root: string, folder: string): string[] {
  const shown = existsSync(join(root, folder, "src")) ? `${folder}/src` : folder;
  const isLeftOut = (path: string) => LITTER.test(posix.basename(path)) || posix.basename(path) === "node_modules";
  const shipped = isEdition(root) ? readEdition(root).files : undefined;
  return listFiles(join(root, shown), isLeftOut)
    .map((name) => `${shown}/${name}`)
    .filter((path) => (shipped ? path in shipped : !isStudentsFile(path) || publishedText(root, path) !== undefined));
}
