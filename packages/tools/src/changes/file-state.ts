// What stands under a name, before or after a change.

import { sha256 } from "../core/hash.ts";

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
