// Small operations on the host's own files, by path. A path from a model never comes here.

import { closeSync, fsyncSync, openSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

/** Puts a folder's list of names on the disk, so that a new or renamed file survives a power cut. */
export function syncFolder(address: string): void {
  try {
    const descriptor = openSync(address, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // Windows and some file systems cannot do this. The change itself has been made.
  }
}

/** Undefined if the path leads nowhere. */
export function realPathOf(path: string): string | undefined {
  return unlessFailing(() => realpathSync.native(path));
}

/** The real path of the part that exists, followed by the part that does not yet. */
export function realPathSoFar(path: string): string {
  return realPathOf(path) ?? (dirname(path) === path ? path : join(realPathSoFar(dirname(path)), basename(path)));
}

/** A text that changes whenever the file does, or the folder's list of names. */
export function versionOf(source: string | Stats): string {
  const stats = typeof source === "string" ? unlessFailing(() => statSync(source, { throwIfNoEntry: false })) : source;
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** The text of a settings file, or "" if there is none to read. */
export function smallText(file: string): string {
  const stats = unlessFailing(() => statSync(file, { throwIfNoEntry: false }));
  return (stats?.isFile() && stats.size <= LIMITS.maxBytes && unlessFailing(() => readFileSync(file, "utf8"))) || "";
}

/** A path in the folder where git and pip keep a user's settings. */
export function inConfigHome(path: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), path);
}
