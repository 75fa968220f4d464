// Reads a student's code within limits, the same however it was saved.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { diskNode, type TreeNode } from "./file-tree.ts";
import { CourseError, LITTER, type SourceFiles, sha256 } from "./files.ts";

const MAX_ENTRIES = 500;
const MAX_BYTES = 1024 * 1024;

const CODE = /\.([cm]?[jt]s|json)$/;
/** These would change how the code is built or what an import means. */
const CONFIG = /^(node_modules|package\.json|[jt]sconfig.*\.json)$/i;

/** The code in a student's source folder, with LF line ends. It is bounded, and no link is followed. */
export function readStudentCode(dir: string): SourceFiles {
  const files = existsSync(dir) ? listCode(diskNode(realpathSync(dir), "src")) : [];
  return new Map(files.map(([path]) => [path, decodeCode(path, readFileSync(join(dir, path)))]));
}

export function isCodeFile(path: string): boolean {
  return CODE.test(path) && !path.split("/").some((name) => CONFIG.test(name));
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

/** The files of a source folder that count as code, by path. Throws if the folder is past a limit or holds a link. */
export function listCode(source: TreeNode): [string, TreeNode][] {
  const found: [string, TreeNode][] = [];
  const folders: [string, TreeNode][] = [["", source]];
  let [seen, bytes] = [0, 0];
  for (const [parent, folder] of folders) {
    for (const node of folder.children()) {
      if (++seen > MAX_ENTRIES) {
        throw new CourseError({
          en: `The source folder holds more than ${MAX_ENTRIES} files and folders.`,
          zh: `源码目录里的文件和文件夹超过了 ${MAX_ENTRIES} 个。`,
        });
      }
      if (LITTER.test(node.name) || CONFIG.test(node.name)) continue;
      const path = posix.join(parent, node.name);
      // Whatever its name, a link may stand for a folder of code.
      if (node.kind === "link") {
        throw new CourseError({
          en: `${path} is a link or a special file. Put the real file in its place.`,
          zh: `${path} 是链接或特殊文件。请换成真正的文件。`,
        });
      }
      if (node.kind === "folder") folders.push([path, node]);
      if (node.kind === "folder" || !CODE.test(node.name)) continue;
      if ((bytes += node.size) > MAX_BYTES) {
        throw new CourseError({
          en: `${path} takes the source past its limit of 1 MiB.`,
          zh: `加上 ${path} 之后，源码超过了 1 MiB 的上限。`,
        });
      }
      found.push([path, node]);
    }
  }
  return found.sort(([a], [b]) => (a < b ? -1 : 1));
}

export function decodeCode(path: string, bytes: Buffer): string {
  // UTF-16 without a BOM can be valid UTF-8, but is full of NULs.
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  throw new CourseError({
    en: `${path} is not UTF-8 text (GBK or UTF-16, perhaps). Save it again as UTF-8.`,
    zh: `${path} 不是 UTF-8 文本（可能是 GBK 或 UTF-16）。请用 UTF-8 编码重新保存。`,
  });
}
