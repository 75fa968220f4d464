// Tells which files are ignored: by asking git, or else from the .gitignore files.

import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { groupBy } from "../core/collections.ts";
import { codeOf, ToolError, throwIfAborted } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { folderOf, isInside, joinPath, nameOf } from "../core/paths.ts";
import type { Git } from "./git.ts";

/** For each folder, by its real path from the root, the names in it that git ignores. They are in Unicode's NFC form. */
export type GitIgnored = Map<string, Set<string>>;

/**
 * What git ignores below `folder`, a real path from the root. Undefined if there is no repository or no git, or if all
 * of the folder is ignored. git opens files by name, so its answer only ever filters what our own walk finds.
 */
export async function ignoredByGit(
  realRoot: string,
  folder: string,
  { root, signal }: { root: string; signal?: AbortSignal },
): Promise<GitIgnored | "broken" | undefined> {
  const { withGit, succeeded } = await import("./git.ts");
  const timeoutMs = LIMITS.searchTimeoutMs;
  const list = async (git: Git) => {
    const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", ...git.within([])];
    // Some versions of git fail if all the paths lie inside one ignored folder. A second path at the top prevents that.
    const { records, run } = await git.list(git.folder === "" ? args : [...args, ".git"]);
    throwIfAborted(signal);
    if (run.ending === "timeout") throw new ToolError("TIMEOUT", `git took over ${timeoutMs} ms to list its files`);
    if (!succeeded(run)) return "broken";
    const paths = records.map((record) => record.replace(/\/$/, ""));
    if (paths.some((path) => isInside(path, git.folder))) return undefined;
    const fromRoot = paths.map((path) => joinPath(folder, git.fromRoot(path)).normalize());
    return new Map([...groupBy(fromRoot, folderOf)].map(([key, inside]) => [key, new Set(inside.map(nameOf))]));
  };
  try {
    return await withGit(join(realRoot, folder), { timeoutMs, signal, workspaceRoot: root }, list);
  } catch (error) {
    if (codeOf(error) === "TIMEOUT") throw error;
    return "broken";
  }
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
    const layer = { prefixLength, rules: create().add(text), prefilter: prefilterOf(text) };
    return new IgnoreRules([layer, ...this.#layers]);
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
