// The file work. Nothing here is left to write. 文件操作。这个文件已经写好。
import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Files } from "./task.ts";

/** Makes an empty folder that nothing has used. 新建一个从未用过的空目录。 */
export function makeFolder(): Promise<string> {
  return fs.mkdtemp(join(tmpdir(), "eval-"));
}

export function removeFolder(root: string): Promise<void> {
  return fs.rm(root, { recursive: true, force: true, maxRetries: 3 });
}

/** Writes each file in place of whatever has its name, be it a folder or a link. 写入各文件；同名的目录或链接也会被换掉。 */
export async function putFiles(root: string, files: Files): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    const file = join(root, path);
    await fs.rm(file, { recursive: true, force: true });
    await fs.mkdir(dirname(file), { recursive: true });
    await fs.writeFile(file, text);
  }
}

/** A file's text, or undefined if there is none to read. 文件的内容；读不到时返回 undefined。 */
export function readText(root: string, path: string): Promise<string | undefined> {
  return fs.readFile(join(root, path), "utf8").catch(() => undefined);
}
