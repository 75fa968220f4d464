// Finds the git repository that holds a workspace, without starting git.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathInside } from "../core/inside.ts";
import { LIMITS } from "../core/limits.ts";

/** The nearest folder at or above `root` that has a .git (else `root` itself), and the way from there to `root`. */
export function findRepository(root: string): { top: string; folder: string } {
  const realRoot = realpathSync.native(root);
  for (let top = realRoot; ; top = dirname(top)) {
    if (existsSync(join(top, ".git"))) return { top, folder: pathInside(top, realRoot) ?? "" };
    if (dirname(top) === top) return { top: realRoot, folder: "" };
  }
}

export interface GitFolders {
  /** Holds HEAD and the index. */
  own: string;
  /** Holds the objects, refs, hooks and configuration. It differs from `own` only in a linked worktree. */
  common: string;
}

/** Where `top`/.git leads. In a worktree or a submodule it is a file that says "gitdir: PATH". */
export function gitFoldersOf(top: string): GitFolders {
  const named = /^gitdir: *(.+)/.exec(smallText(join(top, ".git")))?.[1];
  const own = resolve(top, named?.trimEnd() ?? ".git");
  return { own, common: resolve(own, smallText(join(own, "commondir")).trim()) };
}

/** The text of a settings file, or "" if there is none to read. */
export function smallText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LIMITS.maxBytes ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}
