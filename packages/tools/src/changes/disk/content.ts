// Reads the content of a state, wherever it lies.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { opener } from "../../boundary/handles.ts";
import { staleContent } from "../errors.ts";
import { type FileState, type Fingerprint, isSameContent, isSameState, type Location } from "../file-state.ts";
import { inspectAt, withReached } from "./write-target.ts";

const CHUNK_BYTES = 256 * 1024;

/** Opens a regular file for reading. The caller closes it. */
export function openLocation(root: string, location: Location): number {
  if ("hostPath" in location) return fs.openSync(location.hostPath, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
  return withReached(root, location.realPath, ({ handle, path }) => {
    if (!handle?.stats.isFile()) throw staleContent(path, "since this change was planned");
    return fs.openSync(handle.address, opener.readFlags);
  });
}

/** The content in pieces, so that a file of any size needs little memory. Each piece is valid until the next. */
export function* chunksOf(root: string, { bytes, source, size }: FileState): Generator<Buffer> {
  if (bytes) yield bytes;
  if (bytes || !source) return;
  const descriptor = openLocation(root, source);
  try {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size + 1));
    // One byte past its size shows that it has grown, and no more is read.
    for (let left = size + 1; left > 0; ) {
      const count = fs.readSync(descriptor, chunk, 0, Math.min(left, chunk.length), null);
      if (count === 0) return;
      left -= count;
      yield chunk.subarray(0, count);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

export function bytesOf(root: string, state: FileState): Buffer {
  return state.bytes ?? Buffer.concat(Array.from(chunksOf(root, state), (chunk) => Buffer.from(chunk)));
}

/** Gives a file's state its hash, if it has none yet. */
export function addHash(root: string, state: FileState): void {
  if (state.sha256 || state.type !== "file") return;
  const hash = createHash("sha256");
  for (const chunk of chunksOf(root, state)) hash.update(chunk);
  state.sha256 = hash.digest("hex");
}

/** Whether a state is the one expected. Its content is read only if there is a hash to compare it with. */
export function matches(root: string, state: FileState | null, expected: Fingerprint | null): boolean {
  if (state && expected?.sha256) addHash(root, state);
  return isSameState(state, expected);
}

/** Size and time tell whether one file has changed, but two files can share both. Those are hashed. */
export function tellApart(root: string, a: FileState | null | undefined, b: FileState | null | undefined): void {
  if (!a || !b || a === b || !isSameContent(a, b)) return;
  for (const state of [a, b]) addHash(root, state);
}

export function standsAt(root: string, realPath: string, expected: Fingerprint | null): boolean {
  return matches(root, inspectAt(root, realPath), expected);
}

/** The state of a file outside the workspace. */
export function hostFileState(hostPath: string, isSpare: boolean): FileState {
  const { size, mtimeMs, mode } = fs.lstatSync(hostPath);
  return { type: "file", size, mtimeMs, mode: mode & 0o777, source: { hostPath, isSpare } };
}
