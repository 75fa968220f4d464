// Opens what an instructor downloaded: folders, zips, and zips within zips. Nothing is unpacked to disk.
import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { MIB, openZip, type ZipEntry, type ZipLimits } from "../../lab/archive.ts";
import { diskNode, folderNode, type TreeNode } from "../../lab/file-tree.ts";
import { CourseError, LITTER } from "../../lab/files.ts";
import type { Localized } from "../../lab/manifest.ts";
import { encodingOfNames } from "./encoding.ts";

export const CLASS_LIMITS: ZipLimits = { entries: 500_000, bytes: 16_384 * MIB };
export const STUDENT_LIMITS: ZipLimits = { entries: 100_000, bytes: 256 * MIB };

export const ARCHIVE: RegExp = /\.(zip|rar|7z|tar|tgz|tar\.gz|gz)$/i;

export function isZip({ kind, name }: TreeNode): boolean {
  return kind === "file" && /\.zip$/i.test(name);
}

/** What a folder holds, in a fixed order, without what editors and file managers left there. */
export function contentsOf(folder: TreeNode): TreeNode[] {
  const nodes = folder.children().filter(({ name }) => !LITTER.test(name) && name !== "__MACOSX");
  return nodes.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The file or folder that the instructor named. */
export function openPath(path: string): TreeNode {
  if (!existsSync(path)) throw new CourseError({ en: `${path} does not exist.`, zh: `${path} 不存在。` });
  // unzip on Linux leaves GBK names as they are.
  return diskNode(realpathSync(path), basename(path), (names) => {
    const decoder = new TextDecoder(encodingOfNames(names, "windows-1252"));
    return names.map((name) => decoder.decode(name));
  });
}

export function messageOf(error: unknown): Localized {
  const text = error instanceof Error ? error.message : String(error);
  return error instanceof CourseError ? error.text : { en: text, zh: text };
}

/** Reads files and opens zips on one shared allowance, so that many small archives cannot add up to a huge one. */
export class BoundedReader {
  readonly #limits: ZipLimits;
  readonly #closers: (() => void)[] = [];
  #entries = 0;
  #bytes = 0;

  constructor(limits: ZipLimits) {
    this.#limits = limits;
  }

  async read(file: TreeNode, most: number = STUDENT_LIMITS.bytes): Promise<Buffer> {
    const limit = file.size > most ? most : this.#limits.bytes;
    if (file.size <= most && (this.#bytes += file.size) <= limit) return file.read();
    throw new CourseError({
      en: `${file.name} takes the submission past the limit of ${limit / MIB} MiB.`,
      zh: `加上 ${file.name} 之后，超过了 ${limit / MIB} MiB 的上限。`,
    });
  }

  /** A zip, as a folder of the same name. */
  async open(zip: TreeNode): Promise<TreeNode> {
    // A zip on disk is read in place, whatever its size.
    const path = zip.diskPath?.toString();
    const source = path && existsSync(path) ? path : await this.read(zip);
    const { entries, close } = await openZip(source, this.#limits, (names) => encodingOfNames(names, "cp437"));
    this.#closers.push(close);
    if ((this.#entries += entries.length) <= this.#limits.entries) return treeOf(zip.name, entries);
    throw new CourseError({
      en: `The archives hold more than ${this.#limits.entries} files and folders in all.`,
      zh: `各压缩包里的文件和文件夹合计超过了 ${this.#limits.entries} 个。`,
    });
  }

  close(): void {
    for (const close of this.#closers.splice(0)) close();
  }
}

/** One level at a time, so that a folder which is never entered costs nothing. */
function treeOf(name: string, entries: ZipEntry[], start = 0): TreeNode {
  const children = () => {
    const files: TreeNode[] = [];
    const folders = new Map<string, ZipEntry[]>();
    for (const entry of entries) {
      const slash = entry.path.indexOf("/", start);
      const child = entry.path.slice(start, slash < 0 ? undefined : slash);
      if (slash < 0 && entry.kind !== "folder") files.push({ ...entry, name: child, children: () => [] });
      else if (!folders.has(child)) folders.set(child, []);
      if (slash >= 0) folders.get(child)?.push(entry);
    }
    return [...files, ...[...folders].map(([child, inside]) => treeOf(child, inside, start + child.length + 1))];
  };
  return { ...folderNode(name, []), children };
}
