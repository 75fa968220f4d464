// One view of files, on disk or inside a zip, so that the same code reads both. No link is ever followed.
import { lstatSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { sep } from "node:path";

export interface TreeNode {
  name: string;
  /** A FIFO or a device counts as a link: neither may be opened. */
  kind: "file" | "folder" | "link";
  size: number;
  /** Set if it is on disk. Bytes, because a name there need not be UTF-8. */
  diskPath?: Buffer;
  read(): Promise<Buffer>;
  children(): TreeNode[];
}

/**
 * What is at `path` on disk. `decodeNames` turns the raw names of one folder into text.
 * @example diskNode("starter/src", "src").children().map(({ name }) => name);
 */
export function diskNode(
  path: string | Buffer,
  name: string,
  decodeNames: (names: Buffer[]) => string[] = (names) => names.map(String),
): TreeNode {
  const diskPath = Buffer.from(path);
  // lstat decides, because under OneDrive readdir calls every entry a link.
  const stats = lstatSync(diskPath);
  const kind = stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "link";
  const children = () => {
    const raw = kind === "folder" ? readdirSync(diskPath, { encoding: "buffer" }) : [];
    const names = decodeNames(raw);
    return raw.map((each, index) =>
      diskNode(Buffer.concat([diskPath, Buffer.from(sep), each]), names[index] as string, decodeNames),
    );
  };
  return { name, kind, size: stats.size, diskPath, read: () => readFile(diskPath), children };
}

/**
 * A folder that exists only in memory.
 * @example folderNode("ana", [diskNode("ana.zip", "ana.zip")]);
 */
export function folderNode(name: string, children: TreeNode[]): TreeNode {
  return { name, kind: "folder", size: 0, read: async () => Buffer.alloc(0), children: () => children };
}
