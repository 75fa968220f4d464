// Reads a repository's layout and configuration without starting git.

import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { foldersAbove, inConfigHome, namesIn, smallText } from "../system/files.ts";

/** The nearest folder at or above `root` that has a .git (else `root` itself), and the way from there to `root`. */
export function findRepository(root: string): { top: string; folder: string } {
  const realRoot = realpathSync.native(root);
  const top = [realRoot, ...foldersAbove(realRoot)].find((folder) => existsSync(join(folder, ".git"))) ?? realRoot;
  return { top, folder: pathInside(top, realRoot) ?? "" };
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

const INCLUDES_FOLLOWED = 50;
/** The last part of the keys whose value is a command line, such as `hook.lint.command` and `filter.x.clean`. */
const COMMAND_KEY =
  /(?:command|cmd|program|clean|smudge|process|textconv|driver|external|fsmonitor|helper|editor|pager)$/;
const SETTING = /^[ \t]*(?:\[.*?\][ \t]*)?([\w-]+)[ \t]*=((?:"(?:\\.|[^"\\\n])*"|\\.|[^"\\#;\n])*)/gm;

/**
 * The host paths of what the user's own git would run here: its hooks, and the programs that its configuration names.
 * Sections and conditional includes are not evaluated, since listing one file too many only costs the user a question.
 */
export function gitPrograms(top: string): string[] {
  const { own, common } = gitFoldersOf(top);
  const configs = new Set([
    join(common, "config"),
    join(own, "config.worktree"),
    join(homedir(), ".gitconfig"),
    inConfigHome("git/config"),
  ]);
  const hookFolders = [join(common, "hooks")];
  const scripts: string[] = [];
  for (const config of configs) {
    for (const [, name = "", written = ""] of smallText(config).matchAll(SETTING)) {
      const key = name.toLowerCase();
      const value = written.trim().replace(/\\(.)|"/g, "$1");
      if (key === "hookspath") hookFolders.push(pathFrom(top, value));
      else if (key === "path" && configs.size < INCLUDES_FOLLOWED) configs.add(pathFrom(dirname(config), value));
      else if (COMMAND_KEY.test(key) || value.startsWith("!")) scripts.push(...filesNamedIn(value, top));
    }
  }
  // Each hook is named too, since it is often a link to a script in the workspace.
  const hooks = hookFolders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return [...configs, ...hookFolders, ...hooks.filter((hook) => !hook.endsWith(".sample")), ...scripts];
}

function pathFrom(folder: string, path: string): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(folder, path);
}

/** The words of a command line that are files, or that look like a path to one that could yet be made. */
function filesNamedIn(commandLine: string, top: string): string[] {
  return commandLine.split(/[\s!'";&|]+/).flatMap((word) => {
    const path = pathFrom(top, word);
    const stats = unlessFailing(() => statSync(path));
    return (stats?.isFile() ?? /\w[/.]\w|^\.\//.test(word)) ? [path] : [];
  });
}
