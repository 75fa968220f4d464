// Finds a program on the PATH, never in a folder that the workspace controls.

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { realPathOf } from "./files.ts";

const ENDINGS = process.platform === "win32" ? [".com", ".exe", ".cmd", ".bat", ""] : [""];

/**
 * The real paths of the folders in a PATH, without those where the workspace could supply a program: relative ones,
 * and those inside `root`, such as the node_modules/.bin that a package manager adds.
 */
export function trustedFolders(searchPath: string | undefined, root?: string): string[] {
  const folders = (searchPath ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const real = folders.flatMap((folder) => (belongsTo(root, folder) ? [] : (realPathOf(folder) ?? [])));
  return [...new Set(real)];
}

/** Looks a bare name up in `folders`, passing over any link that leads into `root`. */
export function findProgram(name: string, folders: readonly string[], root?: string): string | undefined {
  const candidates = folders.flatMap((folder) => ENDINGS.map((ending) => join(folder, name + ending)));
  return candidates.find((path) => isProgram(path) && !belongsTo(root, path));
}

/** A program that is named by its path, absolute or from `root`. */
export function programAt(path: string, root: string): string | undefined {
  return ENDINGS.map((ending) => resolve(root, path + ending)).find(isProgram);
}

function belongsTo(root: string | undefined, path: string): boolean {
  if (root === undefined) return false;
  const spellings = (of: string) => [of, realPathOf(of) ?? of];
  return spellings(root).some((top) => spellings(path).some((spelling) => pathInside(top, spelling) !== undefined));
}

function isProgram(path: string): boolean {
  const isExecutable = () => accessSync(path, constants.X_OK) === undefined;
  return unlessFailing(() => statSync(path, { throwIfNoEntry: false })?.isFile() && isExecutable()) === true;
}
