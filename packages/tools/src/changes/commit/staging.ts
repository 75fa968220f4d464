// A commit's operations on the disk. Each new file is first "staged" under a temporary name, and then a rename makes it
// visible. None of them follows a link.

import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { quote, systemCode, ToolError } from "../../core/errors.ts";
import { caseless, nameOf } from "../../core/paths.ts";
import { closing, syncFolder } from "../../system/files.ts";
import { type Entry, type FileState, scratchPathOf, staleContent } from "../plan/entry.ts";
import { type WriteTarget, withPlanned, withReached } from "../plan/targets.ts";
import { addressOf, copyTree, type FileWriter, narrowMode, setOwner, succeeds } from "./file-writer.ts";

/** Tells this file or folder from any other. A rename keeps it. A folder's time is left out, as each new file changes it. */
export function identityOf(file: fs.Stats | FileState): string {
  const isFolder = "type" in file ? file.type === "folder" : file.isDirectory();
  return isFolder ? `folder ${file.ino}` : `${file.ino} ${file.size} ${file.mtimeMs}`;
}

export function statAt(root: string, realPath: string): fs.Stats | undefined {
  return withPlanned(root, realPath, (target) => target?.handle?.stats);
}

export function identityAt(root: string, realPath: string): string | undefined {
  const stats = statAt(root, realPath);
  return stats && identityOf(stats);
}

/** Makes the new state under a temporary name. Gives true if a command's folder had to be copied from another disk. */
export async function stageNew(root: string, file: Entry, temporary: string, writer: FileWriter): Promise<boolean> {
  const state = file.after as FileState;
  const scratch = scratchPathOf(state);
  const folderToCopy = withReached(root, temporary, ({ address }) => {
    if (state.type === "link") return makeLink(state.bytes as Buffer, address);
    if (scratch && moveScratch(scratch, state, address)) return undefined;
    if (state.type === "folder") return scratch ?? makeFolder(address, state);
    // A moved file gets a second name, so that it stays the same file.
    if (file.from !== undefined && linkUnchanged(root, state, address, false)) return undefined;
    return writer.create(address, state, file.path);
  });
  if (!folderToCopy) return false;
  // `cp` takes a while, so the folder that it copies into is held open for that long.
  using folder = closing(withReached(root, temporary, (target) => fs.openSync(target.folder.address, "r")));
  if (await copyTree(folderToCopy, `${addressOf(folder.descriptor)}/${nameOf(temporary)}`)) return true;
  throw new ToolError("IO_ERROR", `${quote(file.path)} could not be copied into the workspace; the disk may be full`);
}

/** Gives the old file a second name, so that a rollback needs no room on the disk. */
export function stageOld(root: string, { realPath, before }: Entry, temporary: string): void {
  withReached(root, realPath, ({ address, handle }) =>
    withReached(root, temporary, (copy) => {
      if (!handle || succeeds(() => fs.linkSync(address, copy.address))) return;
      // No hard links here (FAT, some shares).
      fs.copyFileSync(handle.address, copy.address, fs.constants.COPYFILE_EXCL);
      succeeds(() => fs.utimesSync(copy.address, new Date(), (before?.mtimeMs ?? 0) / 1000));
    }),
  );
}

/** Gives a workspace file a second name, if it is still `state` and the file system allows it. */
export function linkUnchanged(root: string, state: FileState, address: string, mustBeOnlyName: boolean): boolean {
  if (!state.source || !("realPath" in state.source)) return false;
  return withReached(root, state.source.realPath, (source) => {
    const stats = source.handle?.stats;
    if (!stats || stats.mtimeMs !== state.mtimeMs || (stats.mode & 0o7777) !== state.mode) return false;
    if (mustBeOnlyName && stats.nlink > 1) return false;
    if (!succeeds(() => fs.linkSync(source.address, address))) return false;
    if (fs.lstatSync(address).ino === stats.ino) return true;
    fs.unlinkSync(address);
    return false;
  });
}

export function removeTemporary(root: string, realPath: string): void {
  withPlanned(root, realPath, (target) => target?.handle && fs.rmSync(target.address, { recursive: true }));
}

export function syncFolderAt(root: string, realPath: string): void {
  withPlanned(root, realPath, (target) => target?.handle?.stats.isDirectory() && syncFolder(target.handle.address));
}

/** Without Developer Mode, Windows allows only junctions, which hold the full path of a folder. */
function makeLink(target: Buffer, address: string): void {
  const text = String(target);
  const isOnDrive = process.platform === "win32" && /^[a-z]:\\/i.test(text);
  if (isOnDrive && !fs.statSync(text, { throwIfNoEntry: false })?.isFile()) fs.symlinkSync(text, address, "junction");
  else fs.symlinkSync(target, address);
}

/** The owner may write to the folder until its files are in it. Its real mode is set last. */
function makeFolder(address: string, state: FileState): void {
  fs.mkdirSync(address, state.mode === undefined ? 0o777 : 0o700);
  // Windows has no modes, and cannot always open a folder.
  if (state.mode === undefined || process.platform === "win32") return;
  using folder = closing(fs.openSync(address, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW));
  const hasGroup = setOwner(folder.descriptor, state) !== "neither";
  fs.fchmodSync(folder.descriptor, (hasGroup ? state.mode : narrowMode(state.mode)) | 0o700);
}

/** False if it lies on another disk, or must take its attributes from the file that it replaces. */
function moveScratch(hostPath: string, { attributesFrom, type, mode }: FileState, address: string): boolean {
  if (attributesFrom) return false;
  if (type === "file" && mode !== undefined) fs.chmodSync(hostPath, mode);
  return succeeds(() => fs.renameSync(hostPath, address));
}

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
      if (tries === RETRY_DELAYS_MS.length) {
        const subject = /^".*"/s.exec(error.reason)?.[0] ?? "A file";
        const hint = "Close the program that has it open, then try again.";
        throw new ToolError(error.code, `${subject} is in use by another program, or locked`, { hint });
      }
      await setTimeout(RETRY_DELAYS_MS[tries]);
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
function claims({ folder, walk }: WriteTarget, create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    // After a rename, some drivers go on finding the old spelling of a name for a moment. So the list decides.
    const isWanted = (name: string) => caseless(name) === caseless(walk.missing[0] as string);
    if (systemCode(error) === "EEXIST" && fs.readdirSync(folder.address).some(isWanted)) throw error;
    return false;
  }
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
