// What stands under a name, before or after a change.

import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";

/** What stands under a name, without its bytes. A "tree" is a new folder with all that it holds, as one entry. */
export interface Fingerprint {
  type: "file" | "link" | "folder" | "tree";
  size: number;
  /** Absent for a folder, and for a file that nobody had a reason to read. */
  sha256?: string;
  /** The permission bits. Absent for a link, and for anything new whose mode the umask decides. */
  mode?: number;
  /** With the size, it stands in for a missing hash. */
  mtimeMs?: number;
  owner?: { uid: number; gid: number };
}

/** Where a file lies: in the workspace, or elsewhere on the host. A spare one may be moved away from there. */
export type Location = { realPath: string } | { hostPath: string; isSpare?: boolean };

export interface FileState extends Fingerprint {
  /** The content, if it is in memory. A link's bytes are its text, and always are. */
  bytes?: Buffer;
  /** A file that has this very content. */
  source?: Location;
  /** The file whose ACL and extended attributes it is to have. */
  attributesFrom?: Location;
  /** For a new file. */
  executable?: boolean;
}

/** `old` with other bytes, or a new file. */
export function withBytes(old: FileState | null, bytes: Buffer): FileState {
  return {
    ...old,
    type: "file",
    bytes,
    size: bytes.length,
    sha256: sha256(bytes),
    source: undefined,
    mtimeMs: undefined,
  };
}

export function isFolder(state: Fingerprint | null | undefined): boolean {
  return state?.type === "folder" || state?.type === "tree";
}

/** Null stands for nothing there. A folder's contents have states of their own. */
export function isSameState(a: Fingerprint | null, b: Fingerprint | null): boolean {
  if (!a || !b) return a === b;
  const sameMode = a.mode === undefined || b.mode === undefined || (a.mode & 0o777) === (b.mode & 0o777);
  return sameMode && isSameContent(a, b);
}

export function isSameContent(a: Fingerprint, b: Fingerprint): boolean {
  if (isFolder(a) || isFolder(b)) return isFolder(a) && isFolder(b);
  if (a.type !== b.type) return false;
  if (a.sha256 && b.sha256) return a.sha256 === b.sha256;
  // A time that is copied to another file is rounded on the way.
  return a.size === b.size && Math.abs((a.mtimeMs ?? Number.NaN) - (b.mtimeMs ?? Number.NaN)) < 0.01;
}

/** Names that a disk may take for one and the same have the same folded form. */
export function foldName(name: string): string {
  return name.normalize("NFC").toUpperCase();
}

/** The tool whose permission a step needs: `write_file`, `edit_file`, `move_file` or `delete_file`. */
export type ChangeKind = "write" | "edit" | "move" | "delete";

export interface Names {
  /** As it was asked for. */
  path: string;
  realPath: string;
}

/** One name of a change. Plans and journal records are both lists of these. */
export interface Entry<State extends Fingerprint = Fingerprint> extends Names {
  before: State | null;
  after: State | null;
  /** The real path that `after` is moved from. */
  from?: string;
  /** The label that its text was changed under, to show it again. */
  encoding?: string;
  /** Not listed in a result: a folder made or emptied along the way, or the contents of a folder that is listed. */
  isUnlisted?: boolean;
  /** Build output: never read, shown or counted. */
  isBulk?: boolean;
}

export interface PlannedFile extends Entry<FileState> {
  isHardLinked?: boolean;
  /** The caller supplied all of its new content. */
  isRewritten?: boolean;
  /** Its old content is too large for the journal. */
  isNotKept?: boolean;
}

/** A change that has been checked and not yet made. */
export interface Plan {
  files: PlannedFile[];
  warnings: string[];
}

export function isChange({ before, after }: Entry): boolean {
  return !isSameState(before, after);
}

/** The entries whose old content the journal must keep. A file that only moves still has its content. */
export function losingContent<File extends Entry>(files: readonly File[]): File[] {
  const movedTo = new Map(files.map((file) => [file.from, file.after]));
  return files.filter(
    (file) =>
      file.before?.type === "file" && isChange(file) && !isSameState(file.before, movedTo.get(file.realPath) ?? null),
  );
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function alreadyExists({ path }: { path: string }, hint: string): ToolError {
  return new ToolError("ALREADY_EXISTS", `${quote(path)} already exists`, { hint });
}

export function staleContent(path: string, since: string): ToolError {
  return new ToolError("STALE_CONTENT", `${quote(path)} has changed ${since}`, {
    hint: "Nothing was written. Read it again, then send a new request.",
  });
}

export function tooLargeToChange(subject: string): ToolError {
  return new ToolError(
    "FILE_TOO_LARGE",
    `${subject} is, or would become, larger than ${LIMITS.changedFileBytes} bytes`,
  );
}

export function tooMuchAtOnce(): ToolError {
  const limits = `${LIMITS.changedFiles} files and ${LIMITS.changeBytes} bytes`;
  return new ToolError("INVALID_INPUT", `One change can touch at most ${limits}`, { hint: "Split it." });
}
