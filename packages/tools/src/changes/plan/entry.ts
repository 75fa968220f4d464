// A change is a list of entries: one for each name that it touches, with what is there before and after.
// Plans, journal records and reports are all made of these.

import { quote, ToolError } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import type { LeftFile } from "../results.ts";

/** Where a file's content is: in the workspace, or elsewhere on the host. A scratch file may be moved from there. */
export type Location = { realPath: string } | { hostPath: string; isScratch?: boolean };

/** One version of a file, a link or a folder. */
export interface FileState {
  type: "file" | "link" | "folder";
  size: number;
  /** Absent for a folder, and for a file that nobody had a reason to read. */
  sha256?: string;
  /** The permission bits. Absent for a link, and for anything new whose mode the umask decides. */
  mode?: number;
  /** With the size and the inode number, this tells versions apart without reading them. */
  mtimeMs?: number;
  ino?: number;
  owner?: { uid: number; gid: number };
  /** The content, if it is in memory. A link's content is its target, and is always in memory. */
  bytes?: Buffer;
  /** A file that has this content. */
  source?: Location;
  /** The file whose ACL and extended attributes it should get. */
  attributesFrom?: Location;
  /** For a new file. */
  executable?: boolean;
}

export interface Names {
  /** As it was asked for. */
  path: string;
  realPath: string;
}

export interface Entry extends Names {
  /** Null means that the name is free. */
  before: FileState | null;
  after: FileState | null;
  /** The real path that `after` is moved from. */
  from?: string;
  /** The encoding that its text was changed in, so that a diff can decode it again. */
  encoding?: string;
  /** A report counts it under its folder, or leaves it out if it is a folder that was only made on the way. */
  isUnlisted?: boolean;
  /** git ignores it, so a report names it without its text. */
  isIgnored?: boolean;
  /** Its name is a protected one, and the change was allowed anyway. So undo may touch it too. */
  isProtected?: boolean;
  /** The old file has other names too. */
  isHardLinked?: boolean;
  /** The caller supplied all of its new content. */
  isRewritten?: boolean;
}

/** A change that has been checked and not yet made. */
export interface Plan {
  files: Entry[];
  /** For an undo: the changes that it reverts, and the files that it does not. */
  undone: string[];
  left: LeftFile[];
}

/** The tool whose permission a step needs: `write_file`, `edit_file`, `move_file` or `delete_file`. */
export type ChangeKind = "write" | "edit" | "move" | "delete";

/** `old` with other bytes, or a new file. */
export function withBytes(old: FileState | null, bytes: Buffer): FileState {
  const content = { bytes, size: bytes.length, sha256: sha256(bytes) };
  return { ...old, ...content, type: "file", source: undefined, mtimeMs: undefined, ino: undefined };
}

export function linkTo(target: Buffer): FileState {
  return { type: "link", bytes: target, size: target.length, sha256: sha256(target) };
}

export function isFolder(state: FileState | null | undefined): boolean {
  return state?.type === "folder";
}

/** Whether the name holds a folder or nothing, both before and after. */
export function holdsNoFile({ before, after }: Pick<Entry, "before" | "after">): boolean {
  return [before, after].every((state) => !state || isFolder(state));
}

/** Where a command left it. A command's new folder is moved into place whole, with all that it holds. */
export function scratchPathOf(state: FileState | null): string | undefined {
  return state?.source && "hostPath" in state.source && state.source.isScratch ? state.source.hostPath : undefined;
}

export function isChange({ before, after }: Entry): boolean {
  return !isSameState(before, after);
}

/** A folder's contents are not compared: they have entries of their own. */
export function isSameState(a: FileState | null, b: FileState | null): boolean {
  if (!a || !b) return a === b;
  const sameMode = a.mode === undefined || b.mode === undefined || (a.mode & 0o777) === (b.mode & 0o777);
  return sameMode && isSameContent(a, b);
}

export function isSameContent(a: FileState, b: FileState): boolean {
  if (a.type !== b.type || a.type === "folder") return a.type === b.type;
  if (a.sha256 && b.sha256) return a.sha256 === b.sha256;
  // A time that is copied to another file is rounded on the way.
  return a.size === b.size && Math.abs((a.mtimeMs ?? Number.NaN) - (b.mtimeMs ?? Number.NaN)) < 0.01;
}

/** For each moved file's old path, the entry of its new one. */
export function movesOf(files: readonly Entry[]): Map<string | undefined, Entry> {
  return new Map(files.filter(({ from }) => from !== undefined).map((file) => [file.from, file]));
}

export function alreadyExists({ path }: { path: string }, hint: string): ToolError {
  return new ToolError("ALREADY_EXISTS", `${quote(path)} already exists`, { hint });
}

export function staleContent(path: string, since = "since this change was planned"): ToolError {
  return new ToolError("STALE_CONTENT", `${quote(path)} has changed ${since}`, {
    hint: "Nothing was written. Read it again, then send a new request.",
  });
}

export function tooLargeToChange(subject: string): ToolError {
  const reason = `${subject} is, or would become, larger than ${LIMITS.changedFileBytes} bytes`;
  return new ToolError("FILE_TOO_LARGE", reason);
}

export function tooMuchAtOnce(): ToolError {
  const limits = `${LIMITS.changedFiles} files and ${LIMITS.changeBytes} bytes`;
  return new ToolError("INVALID_INPUT", `One change can touch at most ${limits}`, { hint: "Split it." });
}
