// The renames that make a change visible, and take it back. None follows a link.

import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { systemCode, ToolError } from "../../core/errors.ts";
import { caseless } from "../../core/paths.ts";
import { staleContent } from "../plan/entry.ts";
import { type WriteTarget, withPlanned, withReached } from "../plan/targets.ts";

const RETRY_DELAYS_MS = [10, 30, 60, 100, 200, 300, 400];
/** Windows refuses to rename a file that is open, and a virus scanner opens each new file for a moment. */
const IN_USE = process.platform === "win32" ? ["EBUSY", "EPERM"] : ["EBUSY", "ETXTBSY"];

/** Tries again for about a second while another program holds a file. */
export async function retryWhileInUse<T>(attempt: () => T | Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ToolError) || !IN_USE.includes(systemCode(error.cause) ?? "")) throw error;
      const delay = RETRY_DELAYS_MS[tries];
      if (delay !== undefined) await setTimeout(delay);
      else {
        const subject = /^".*"/s.exec(error.reason)?.[0] ?? "A file";
        const hint = "Close the program that has it open, then try again.";
        throw new ToolError(error.code, `${subject} is in use by another program, or locked`, { hint });
      }
    }
  }
}

/** Runs `use` on two names. An error names `shown`, never a temporary name. */
function withBoth(root: string, shown: string, other: string, use: (shown: WriteTarget, other: WriteTarget) => void) {
  withReached(root, other, (second) => withReached(root, shown, (first) => use(first, second)));
}

/** Replaces whatever file has the name. */
export function renameOver(root: string, temporary: string, realPath: string): void {
  withBoth(root, realPath, temporary, (target, source) => fs.renameSync(source.address, target.address));
}

export function renameAway(root: string, realPath: string, temporary: string): void {
  withBoth(root, realPath, temporary, (source, target) => fs.renameSync(source.address, target.address));
}

/** Fails if the name is taken. For a file the system checks that, in the same call that makes the name. */
export function renameToFreeName(root: string, from: string, realPath: string): void {
  withBoth(root, realPath, from, (target, source) => {
    if (target.handle) throw staleContent(realPath);
    const isFile = source.handle?.stats.isFile();
    if (isFile && claims(target, () => fs.linkSync(source.address, target.address)))
      return fs.unlinkSync(source.address);
    // Some disks have no hard links (FAT, some shares). There an empty file claims the name, and the rename replaces it.
    const isClaimed = isFile && claims(target, () => fs.closeSync(fs.openSync(target.address, "wx")));
    try {
      fs.renameSync(source.address, target.address);
    } catch (error) {
      if (isClaimed) fs.rmSync(target.address, { force: true });
      throw error;
    }
  });
}

/** Throws if someone else has taken the name, and gives false if the disk cannot claim it in this way. */
function claims(target: WriteTarget, create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST" && isListed(target)) throw error;
    return false;
  }
}

/** After a rename, some drivers go on finding the old spelling of a name for a moment. */
function isListed({ folder, walk }: WriteTarget): boolean {
  return fs.readdirSync(folder.address).some((name) => caseless(name) === caseless(walk.missing[0] as string));
}

/** Whether the name is free, and its folder exists. */
export function isFree(root: string, realPath: string): boolean {
  return withPlanned(root, realPath, (target) => target?.walk.missing.length === 1);
}

/** Does nothing unless the folder has the mode `from`. */
export function changeFolderMode(root: string, realPath: string, from: number, to: number): void {
  withPlanned(root, realPath, (target) => {
    const folder = target?.handle;
    if (folder?.stats.isDirectory() && (folder.stats.mode & 0o777) === (from & 0o777)) fs.chmodSync(folder.address, to);
  });
}
