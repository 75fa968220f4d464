// Creates a file with its mode and owner, and flushes it.

import { closeSync, fchmodSync, fchownSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import type { FileState } from "../file-state.ts";

const SET_ID_BITS = 0o6000;

/** Creates a file that must not exist yet, and returns when its bytes are on the disk. */
export function writeNewFile(
  address: string,
  { bytes, mode, executable, owner }: Pick<FileState, "bytes" | "mode" | "executable" | "owner">,
): void {
  // A private file's new bytes are private from the first moment. Only a new file starts at what the umask leaves.
  const descriptor = openSync(address, "wx", mode !== undefined ? 0o600 : executable ? 0o777 : 0o666);
  try {
    writeFileSync(descriptor, bytes);
    const keptOwner = owner && succeeds(() => fchownSync(descriptor, owner.uid, owner.gid));
    if (owner && !keptOwner) succeeds(() => fchownSync(descriptor, -1, owner.gid));
    if (mode !== undefined) fchmodSync(descriptor, keptOwner ? mode : mode & ~SET_ID_BITS);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Only root may give a file away. */
function succeeds(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
