// Small operations on the host's own files, by path. A path from a model never comes here.

import {
  closeSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

/** For `using`: an open file, which is closed when the block is left. */
export function closing(descriptor: number): Disposable & { descriptor: number } {
  return { descriptor, [Symbol.dispose]: () => closeSync(descriptor) };
}

/** Puts a folder's list of names on the disk, so that a new or renamed file survives a power cut. */
export function syncFolder(address: string): void {
  try {
    using folder = closing(openSync(address, "r"));
    fsyncSync(folder.descriptor);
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

/** The bytes of a settings file, following links. Undefined if there is no regular file of at most 1 MiB to read. */
export function smallBytes(file: string): Buffer | undefined {
  const stats = unlessFailing(() => statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= LIMITS.maxBytes ? unlessFailing(() => readFileSync(file)) : undefined;
}

export function smallText(file: string): string {
  return smallBytes(file)?.toString() ?? "";
}

/** None if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  return unlessFailing(() => readdirSync(folder)) ?? [];
}

/** Nearest first. */
export function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...foldersAbove(dirname(folder))];
}

/** For `using`: a new folder among the system's temporary files, which is removed when the block is left. */
export function scratchFolder(prefix: string): Disposable & { path: string } {
  const path = mkdtempSync(join(tmpdir(), prefix));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }) };
}

/** A path in the folder where git and pip keep a user's settings. */
export function inConfigHome(path: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), path);
}

/**
 * On Windows, `rmSync` does nothing, or crashes, when the path is not ASCII. Locks and half-made changes would then stay
 * behind. The fault came with Node 23, and was fixed in 24.13.1 and 25.4.0: https://github.com/nodejs/node/pull/61108
 */
export function cannotDelete(version: string = process.versions.node, platform: string = process.platform): boolean {
  if (platform !== "win32") return false;
  const [major, minor = 0, patch = 0] = version.split(".").map(Number);
  if (major === 24) return minor < 13 || (minor === 13 && patch < 1);
  return major === 23 || (major === 25 && minor < 4);
}
