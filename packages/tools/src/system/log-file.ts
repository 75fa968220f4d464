// Appends to and reads a log of any size that several processes share.

import * as fs from "node:fs";
import { dirname } from "node:path";
import { finished } from "node:stream/promises";
import { ToolError, unlessFailing } from "../core/errors.ts";
import { closing, syncFolder } from "./files.ts";

const LINE_FEED = 0x0a;
/** How long to wait for another process to finish its line. Only the first record after a crash waits this long. */
const SETTLE_MS = 500;

/**
 * Appends a line to a private file that other processes append to as well. It is one write in append mode, which a
 * local file system does not interleave. The file is opened each time, so it may be rotated at any moment.
 */
export function appendLine(file: string, line: string, durable: boolean): void {
  const existing = unlessFailing(() => fs.openSync(file, "a+", 0o600), ["ENOENT"]);
  if (existing === undefined) fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  using log = closing(existing ?? fs.openSync(file, "a+", 0o600));
  const stats = fs.fstatSync(log.descriptor);
  const bytes = Buffer.from(`${endsTorn(log.descriptor, stats.size) ? "\n" : ""}${line}\n`);
  if (fs.writeSync(log.descriptor, bytes) < bytes.length) throw new ToolError("IO_ERROR", "The disk is full");
  if (!stats.isFile()) return;
  if (durable) fs.fdatasyncSync(log.descriptor);
  if (stats.size === 0) syncFolder(dirname(file));
}

/** Whether a crash left the last line unfinished. If another process is still writing it, the file grows while we wait. */
function endsTorn(descriptor: number, size: number): boolean {
  const last = Buffer.of(LINE_FEED);
  if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
  if (last[0] === LINE_FEED) return false;
  for (let waited = 0; waited < SETTLE_MS; waited++) {
    if (fs.fstatSync(descriptor).size !== size) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
  return true;
}

/** Far above any record that we write. Of a longer line only the end is kept, so memory stays bounded. */
const LINE_CHARACTERS = 16 * 1024 * 1024;

/** The lines of a file of any size, a batch at a time. */
export async function* readLines(file: string, signal: AbortSignal | undefined): AsyncGenerator<string[]> {
  let unfinished = "";
  const stream = fs.createReadStream(file, { encoding: "utf8", signal });
  try {
    for await (const chunk of stream) {
      const lines = (chunk as string).split("\n");
      lines[0] = (unfinished.length > LINE_CHARACTERS ? "…" : unfinished) + lines[0];
      unfinished = lines.pop() as string;
      yield lines;
    }
  } finally {
    // A caller that stops early may delete the file next, and on Windows an open file can keep its name.
    await finished(stream).catch(() => {});
  }
  yield [unfinished];
}
