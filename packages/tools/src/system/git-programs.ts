// Finds the files that the user's own git would run in a repository: its hooks, and what its configuration names.

import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { gitFoldersOf, smallText } from "./find-repository.ts";

const INCLUDES_FOLLOWED = 50;
/** The last part of the keys whose value is a command line, such as `hook.lint.command` and `filter.x.clean`. */
const COMMAND_KEY =
  /(?:command|cmd|program|clean|smudge|process|textconv|driver|external|fsmonitor|helper|editor|pager)$/;
const SETTING = /^[ \t]*(?:\[.*?\][ \t]*)?([\w-]+)[ \t]*=((?:"(?:\\.|[^"\\\n])*"|\\.|[^"\\#;\n])*)/gm;

/** Host paths. Sections and conditions are not looked at: naming a file too many only costs a question. */
export function gitPrograms(top: string): string[] {
  const { own, common } = gitFoldersOf(top);
  const configs = new Set([
    join(common, "config"),
    join(own, "config.worktree"),
    join(homedir(), ".gitconfig"),
    join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "config"),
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
  return [...configs, ...hookFolders, ...hookFolders.flatMap(entriesOf), ...scripts];
}

function pathFrom(folder: string, path: string): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(folder, path);
}

/** The words of a command line that are files, or that look like a path to one that could yet be made. */
function filesNamedIn(commandLine: string, top: string): string[] {
  return commandLine.split(/[\s!'";&|]+/).flatMap((word) => {
    const path = pathFrom(top, word);
    try {
      return (statSync(path, { throwIfNoEntry: false })?.isFile() ?? /\w[/.]\w|^\.\//.test(word)) ? [path] : [];
    } catch {
      return [];
    }
  });
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (name.endsWith(".sample") ? [] : join(folder, name)));
  } catch {
    return [];
  }
}
