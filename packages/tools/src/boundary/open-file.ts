// Reads a file that the walk has reached, within a size limit.

import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { pacer } from "../core/async.ts";
import { chooseEncoding, strictDecoder } from "../core/decode.ts";
import { quote, ToolError } from "../core/errors.ts";
import { type Handle, opener } from "./handles.ts";

const CHUNK_BYTES = 64 * 1024;

/** A regular file, open for reading. Declare it with `using`, which closes it. */
export class OpenFile {
  /** As of the moment it was opened. */
  readonly identity: Pick<Stats, "ino" | "size" | "mtimeMs">;
  readonly #descriptor: number;
  readonly #path: string;

  constructor(handle: Handle, path: string) {
    if (!handle.stats.isFile()) throw notAFile(path, handle);
    this.#descriptor = openSync(handle.address, opener.readFlags);
    this.#path = path;
    const opened = fstatSync(this.#descriptor);
    this.identity = opened;
    // Without descriptors (macOS, Windows), the file may have been replaced since the walk checked it.
    // `dev` is left out: in some versions of Node on Windows, `lstat` and `fstat` disagree on it.
    if (opened.ino !== handle.stats.ino) {
      this.close();
      throw new ToolError("STALE_CONTENT", `${quote(path)} was replaced while it was being opened`);
    }
  }

  /** All its bytes, or undefined if there are more than `limit`. Reads at most one byte past the limit. */
  readAll(limit: number): Buffer | undefined {
    if (this.identity.size > limit) return undefined;
    // The extra byte shows whether the file has grown since it was measured.
    let bytes = Buffer.allocUnsafe(this.identity.size + 1);
    let filled = 0;
    for (;;) {
      const count = readSync(this.#descriptor, bytes, filled, bytes.length - filled, filled);
      if (count === 0) return bytes.subarray(0, filled);
      filled += count;
      if (filled > limit) return undefined;
      if (filled === bytes.length) bytes = Buffer.concat([bytes], Math.min(filled * 2, limit + 1));
    }
  }

  encoding(label: string | undefined): string {
    const start = Buffer.alloc(3);
    return chooseEncoding(start.subarray(0, readSync(this.#descriptor, start, 0, start.length, 0)), label);
  }

  /** Its text from the start, in chunks that split no character. */
  async *text(label: string | undefined, signal: AbortSignal | undefined, fatal = true): AsyncGenerator<string> {
    const decode = strictDecoder(this.encoding(label), quote(this.#path), fatal);
    const pace = pacer(signal);
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, this.identity.size + 1024));
    for (let position = 0, count = -1; count !== 0; position += count) {
      count = readSync(this.#descriptor, chunk, 0, chunk.length, position);
      yield decode(chunk.subarray(0, count), count > 0);
      await pace();
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  readonly [Symbol.dispose] = (): void => this.close();
}

/** All the bytes of a regular file, or undefined if there are more than `limit`. */
export function readBytes(handle: Handle, path: string, limit: number): Buffer | undefined {
  using file = new OpenFile(handle, path);
  return file.readAll(limit);
}

export function notAFile(path: string, { stats }: Handle): ToolError {
  const what = stats.isDirectory() ? "a folder, not a file" : "not a regular file";
  return new ToolError("NOT_A_FILE", `${quote(path || ".")} is ${what}`);
}
