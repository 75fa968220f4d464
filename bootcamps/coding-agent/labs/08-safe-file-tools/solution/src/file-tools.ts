import * as fs from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { FILE_TOO_LARGE, NOT_A_FILE, refusal } from "./refusals.ts";
import { resolveWorkspacePath } from "./workspace-path.ts";

export interface ReadOptions {
  maxBytes?: number;
}

export interface FileContent {
  path: string;
  content: string;
  bytes: number;
}

export interface Entry {
  path: string;
  type: "file" | "directory";
}

const DEFAULT_MAX_BYTES = 1024 * 1024;

export async function readFile(root: string, path: string, options: ReadOptions = {}): Promise<FileContent> {
  const { maxBytes = DEFAULT_MAX_BYTES } = options;
  const target = await resolveWorkspacePath(root, path);

  // Ask before reading: a FIFO would block for ever, and a huge file would fill the memory.
  // 先查看再读取：FIFO 会一直阻塞，超大的文件会占满内存。
  const stats = await fs.stat(target);
  if (!stats.isFile()) throw refusal(path, NOT_A_FILE);
  if (stats.size > maxBytes) throw refusal(path, FILE_TOO_LARGE);
  const data = await fs.readFile(target);

  return { path: workspaceName(root, target), content: new TextDecoder().decode(data), bytes: data.length };
}

export function readWorkspaceFile(root: string, path: string, maxBytes?: number): Promise<FileContent> {
  return readFile(root, path, { maxBytes });
}

/**
 * Lists everything under `path`. Links are left out, so the walk cannot leave the workspace or go in circles.
 * 列出 `path` 之下的全部内容。链接一律跳过，所以遍历既不会走出工作区，也不会绕圈。
 */
export async function listFiles(root: string, path = "."): Promise<{ entries: Entry[] }> {
  const entries: Entry[] = [];
  async function walk(folder: string): Promise<void> {
    for (const child of await fs.readdir(folder, { withFileTypes: true })) {
      if (!child.isFile() && !child.isDirectory()) continue;
      const target = join(folder, child.name);
      entries.push({ path: workspaceName(root, target), type: child.isFile() ? "file" : "directory" });
      if (child.isDirectory()) await walk(target);
    }
  }
  await walk(await resolveWorkspacePath(root, path));
  return { entries: entries.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/**
 * Results name a file relative to the root, with / on every platform.
 * 结果里的路径相对于根目录，在所有平台上都用 / 分隔。
 */
function workspaceName(root: string, target: string): string {
  return relative(root, target).replaceAll(sep, "/");
}
