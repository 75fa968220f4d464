// Tells which files are ignored: by asking git, or else from the .gitignore files.

import ignore, { type Ignore } from "ignore";
import { isShortage, ToolError, throwIfAborted, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { caseless } from "../core/paths.ts";
import type { Git } from "./git.ts";

/** The names that git sees in one folder. A file has no value, and neither has a repository inside this one. */
export type GitFolder = Map<string, GitFolder | undefined>;

/**
 * The files below `folder` that git tracks or does not ignore. Undefined if there is no repository, git or such file.
 * git opens files by name, so its answer only ever filters what our own walk finds.
 */
export async function gitFilesIn(
  folder: string,
  { root, signal }: { root: string; signal?: AbortSignal },
): Promise<GitFolder | "broken" | undefined> {
  const { withGit, succeeded } = await import("./git.ts");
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
  let [folderPath, folder] = ["", top];
  for (const record of paths) {
    const end = record.endsWith("/") ? record.length - 1 : record.length;
    const nameStart = record.lastIndexOf("/", end - 1) + 1;
    if (nameStart !== folderPath.length || !record.startsWith(folderPath)) {
      folderPath = record.slice(0, nameStart);
      folder = folderAt(top, folderPath.slice(prefixLength));
    }
    const name = record.slice(nameStart, end);
    if (!folder.has(name)) folder.set(name, undefined);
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
export function respell(folder: GitFolder, onDisk: readonly string[]): void {
  const unknown = onDisk.filter((name) => !folder.has(name));
  if (onDisk.length - unknown.length === folder.size) return;
  const present = new Set(onDisk);
  const absent = new Map(
    [...folder].filter(([name]) => !present.has(name)).map(([name, held]) => [caseless(name), held]),
  );
  for (const name of unknown) if (absent.has(caseless(name))) folder.set(name, absent.get(caseless(name)));
}

interface Layer {
  /** The length of its folder's path, with the closing slash. */
  prefixLength: number;
  rules: Ignore;
  /** A quick first test. A path that does not match it can match no rule. */
  prefilter: RegExp;
}

// git sets core.ignoreCase by the file system; by default, the disks of these two systems ignore case.
const ignorecase = process.platform === "darwin" || process.platform === "win32";

/** The .gitignore files in force in one folder, the nearest first. Paths are from the root. */
export class IgnoreRules {
  readonly #layers: readonly Layer[];

  constructor(layers: readonly Layer[] = []) {
    this.#layers = layers;
  }

  /** These rules and the .gitignore of `folder`. */
  with(folder: string, text: string): IgnoreRules {
    const prefixLength = folder === "" ? 0 : folder.length + 1;
    return new IgnoreRules([
      { prefixLength, rules: create().add(text), prefilter: prefilterOf(text) },
      ...this.#layers,
    ]);
  }

  /** The nearest .gitignore with a rule that matches the path decides. */
  ignores(path: string, isFolder: boolean): boolean {
    for (const { prefixLength, rules, prefilter } of this.#layers) {
      if (!prefilter.test(path)) continue;
      const { ignored, unignored } = rules.test(path.slice(prefixLength) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules for the contents of a folder that is not ignored. */
  inside(folder: string): IgnoreRules {
    const layers = this.#layers.map(({ prefixLength, rules, prefilter }) => {
      // A copy, because the library remembers every path that it is asked about.
      const copy = create().add(rules);
      const path = `${folder.slice(prefixLength)}/`;
      // This file ignores the folder, but a nearer one re-included it. So it must not ignore the contents either.
      if (rules.ignores(path)) copy.add({ pattern: `!/${path.replace(/[\\*?[\]]/g, "\\$&")}` });
      return { prefixLength, rules: copy, prefilter };
    });
    return new IgnoreRules(layers);
  }
}

/** Takes from each rule some plain text that every matching path must contain, such as ".log" from "*.log". */
function prefilterOf(text: string): RegExp {
  const rules = text.split("\n").filter((line) => !/^(?:#|\r?$)/.test(line));
  const beforeBrackets = rules.map((rule) => rule.replace(/[[\\].*/s, ""));
  const runs = beforeBrackets.map((rule) => rule.match(/[\w.~-]+/g)?.at(-1) ?? "");
  return new RegExp(runs.map((run) => run.replaceAll(".", "\\.")).join("|"), "i");
}

function create(): Ignore {
  // Without `allowRelativePaths` it throws on a file named "...".
  return ignore({ ignorecase, allowRelativePaths: true });
}
