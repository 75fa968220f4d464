// The content and mode of a file, before or after a change.

import { sha256 } from "../core/hash.ts";

/** What stands under a name, without its bytes. */
export interface Fingerprint {
  type: "file" | "link";
  sha256: string;
  /** The permission bits. Absent for a link, and for a new file, whose mode the umask decides. */
  mode?: number;
}

/** What stands, or is to stand, under a name. A link's bytes are its text. */
export interface FileState extends Fingerprint {
  bytes: Buffer;
  /** For a new file. */
  executable?: boolean;
  owner?: { uid: number; gid: number };
}

/** `old` with other bytes, or a new file. */
export function withBytes(old: FileState | null, bytes: Buffer): FileState {
  return { ...old, type: "file", bytes, sha256: sha256(bytes) };
}

/** Null stands for nothing there. Times do not count. */
export function isSameState(a: Fingerprint | null, b: Fingerprint | null): boolean {
  if (!a || !b) return a === b;
  const sameMode = a.mode === undefined || b.mode === undefined || (a.mode & 0o777) === (b.mode & 0o777);
  return a.type === b.type && a.sha256 === b.sha256 && sameMode;
}
