// Asks git which files it sees below a folder: the tracked ones, and the others that it does not ignore.

import { isShortage, ToolError, throwIfAborted, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { Git } from "../system/git.ts";
import type { Workspace } from "../workspace-path.ts";

/** The names that git sees in one folder. A file has no value, and neither has a repository inside this one. */
export type GitFolder = Map<string, GitFolder | undefined>;

/**
 * Undefined if git has nothing to say: there is no repository, no git, or not one such file, as in an ignored folder.
 * git opens files by name, so its answer only ever filters what our own walk finds.
 */
export async function gitFilesIn(
  folder: string,
  { root, signal }: Workspace,
): Promise<GitFolder | "broken" | undefined> {
  const { withGit, succeeded } = await import("../system/git.ts");
  const timeoutMs = LIMITS.searchTimeoutMs;
  const list = async (git: Git) => {
    const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...git.within([])];
    const { records, run } = await git.list(args, { maxOutputBytes: LIMITS.maxBytesCeiling });
    throwIfAborted(signal);
    if (run.ending === "timeout") throw new ToolError("TIMEOUT", `git took over ${timeoutMs} ms to list its files`);
    if (!succeeded(run)) return "broken";
    return records.length > 0 ? treeOf(records, git.folder === "" ? 0 : git.folder.length + 1) : undefined;
  };
  try {
    return await withGit(folder, { timeoutMs, signal, workspaceRoot: root }, list);
  } catch (error) {
    const { code } = toToolError(error, "git");
    if (isShortage(error) || code === "ABORTED" || code === "TIMEOUT") throw error;
    return "broken";
  }
}

function treeOf(paths: string[], prefixLength: number): GitFolder {
  const top: GitFolder = new Map();
  // git sorts its paths, so most share the folder of the one before.
  let last = { path: "", folder: top };
  for (const record of paths) {
    const path = record.slice(prefixLength, record.endsWith("/") ? -1 : undefined);
    const nameStart = path.lastIndexOf("/") + 1;
    const folderPath = path.slice(0, nameStart);
    if (folderPath !== last.path) last = { path: folderPath, folder: folderAt(top, folderPath) };
    const name = path.slice(nameStart);
    if (!last.folder.has(name)) last.folder.set(name, undefined);
  }
  return top;
}

function folderAt(top: GitFolder, path: string): GitFolder {
  let folder = top;
  for (const name of path.split("/").slice(0, -1)) {
    const next: GitFolder = folder.get(name) ?? new Map();
    folder.set(name, next);
    folder = next;
  }
  return folder;
}

/** On Windows and macOS the index may say "Readme.md" for the disk's "README.md". This adds the disk's spelling. */
export function respell(folder: GitFolder, onDisk: readonly { name: string }[]): void {
  const strangers = onDisk.filter(({ name }) => !folder.has(name));
  if (onDisk.length - strangers.length === folder.size) return;
  const fold = (name: string) => name.normalize().toLowerCase();
  const present = new Set(onDisk.map(({ name }) => name));
  const absent = new Map([...folder].filter(([name]) => !present.has(name)).map(([name, held]) => [fold(name), held]));
  for (const { name } of strangers) if (absent.has(fold(name))) folder.set(name, absent.get(fold(name)));
}
