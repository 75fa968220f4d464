import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CourseError, LITTER, type SourceFiles, sha256 } from "./files.ts";

const MAX_ENTRIES = 500;
const MAX_BYTES = 1024 * 1024;

const CODE = /\.([cm]?[jt]s|json)$/;
/** These would change how the code is built or what an import means. */
const CONFIG = /^(node_modules|package\.json|[jt]sconfig.*\.json)$/i;

/** The code in a student's source folder, with LF line ends. It is bounded, and no link is followed. */
export function readStudentCode(dir: string): SourceFiles {
  const files: SourceFiles = new Map();
  let bytes = 0;
  for (const path of codeFiles(dir)) {
    const stats = lstatSync(join(dir, path));
    if (!stats.isFile()) {
      throw new CourseError({
        en: `${path} is a link or a special file. Put the real file in its place.`,
        zh: `${path} 是链接或特殊文件。请换成真正的文件。`,
      });
    }
    if ((bytes += stats.size) > MAX_BYTES) {
      throw new CourseError({
        en: `${path} takes the source past its limit of 1 MiB.`,
        zh: `加上 ${path} 之后，源码超过了 1 MiB 的上限。`,
      });
    }
    files.set(path, decode(path, readFileSync(join(dir, path))));
  }
  return files;
}

/** Equal for equal code, however it was saved. */
export function fingerprint(files: SourceFiles): string {
  return sha256(JSON.stringify([...files.keys()].sort().map((path) => [path, files.get(path)])));
}

/** Undefined if the code cannot be read. Whoever runs it will say why. */
export function fingerprintOf(dir: string): string | undefined {
  try {
    return fingerprint(readStudentCode(dir));
  } catch {
    return undefined;
  }
}

/** Links are listed whatever their name, because one may stand for a folder of code. */
function codeFiles(dir: string): string[] {
  const found: string[] = [];
  const folders = lstatSync(dir, { throwIfNoEntry: false }) ? [""] : [];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of readdirSync(join(dir, folder), { withFileTypes: true })) {
      if (++seen > MAX_ENTRIES) {
        throw new CourseError({
          en: `The source folder holds more than ${MAX_ENTRIES} files and folders.`,
          zh: `源码目录里的文件和文件夹超过了 ${MAX_ENTRIES} 个。`,
        });
      }
      if (LITTER.test(entry.name) || CONFIG.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(posix.join(folder, entry.name));
      else if (entry.isSymbolicLink() || CODE.test(entry.name)) found.push(posix.join(folder, entry.name));
    }
  }
  return found.sort();
}

function decode(path: string, bytes: Buffer): string {
  // UTF-16 without a BOM can be valid UTF-8, but is full of NULs.
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  throw new CourseError({
    en: `${path} is not UTF-8 text (GBK or UTF-16, perhaps). Save it again as UTF-8.`,
    zh: `${path} 不是 UTF-8 文本（可能是 GBK 或 UTF-16）。请用 UTF-8 编码重新保存。`,
  });
}
