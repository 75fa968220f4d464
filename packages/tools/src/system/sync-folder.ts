// fsync for a folder.

import { closeSync, fsyncSync, openSync } from "node:fs";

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
