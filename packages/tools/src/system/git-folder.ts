// Builds a private git folder that borrows a repository's data, and has none of its hooks or configuration.

import * as fs from "node:fs";
import { join } from "node:path";
import { systemCode } from "../core/errors.ts";
import type { GitFolders } from "./find-repository.ts";

/** Only read, by the commands that we run. */
const LINKED = ["refs", "reftable", "logs", "info"];
/** `git diff` rewrites the index even when told not to, so it gets a copy. */
const COPIED = /^(?:\w*HEAD|index|sharedindex\.\w+|packed-refs|shallow)$/;

/** Fills the empty `folder`, and gives the path to use as GIT_DIR. `settings` are keys and values, in order. */
export function borrowRepository(folder: string, from: GitFolders, settings: readonly Setting[]): string {
  // Under this name it is protected, should the temporary folder lie in a workspace.
  const common = join(folder, ".git");
  fs.mkdirSync(join(common, "objects", "info"), { recursive: true });
  // git reads an "alternate" object store, and puts any new object in its own.
  fs.writeFileSync(join(common, "objects", "info", "alternates"), `${quoted(join(from.common, "objects"))}\n`);
  fs.writeFileSync(join(common, "config"), settings.map(configEntry).join(""));
  borrow(from.common, common);
  if (from.own === from.common) return common;

  const own = join(common, "worktrees", "own");
  fs.mkdirSync(own, { recursive: true });
  fs.writeFileSync(join(own, "commondir"), "../..\n");
  borrow(from.own, own);
  return own;
}

function borrow(source: string, target: string): void {
  for (const name of fs.readdirSync(source)) {
    const [from, to] = [join(source, name), join(target, name)];
    try {
      if (LINKED.includes(name)) fs.symlinkSync(from, to, "junction");
      else if (COPIED.test(name)) copyWithTime(from, to);
    } catch (error) {
      // The user's own git may have removed it this instant.
      if (systemCode(error) !== "ENOENT") throw error;
    }
  }
}

/** git rereads the files that are as new as the index. With a later time it would miss an edit made in that second. */
function copyWithTime(from: string, to: string): void {
  const seconds = Math.floor(fs.statSync(from).mtimeMs / 1000);
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(to, seconds, seconds);
}

export type Setting = readonly [key: string, value: string];

/** The key "branch.v1.2.remote" is `remote` in the section `[branch "v1.2"]`. */
function configEntry([key, value]: Setting): string {
  const [section, ...middle] = key.split(".");
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quoted(middle.join("."))}` : ""}]\n${name} = ${quoted(value)}\n`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
