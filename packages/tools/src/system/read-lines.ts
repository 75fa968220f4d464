// Streams the lines of a log of any size.

import { createReadStream } from "node:fs";
import { finished } from "node:stream/promises";

/** Far above any record that we write. Of a longer line only the end is kept, so memory stays bounded. */
const LINE_CHARACTERS = 16 * 1024 * 1024;

/** The lines of a file of any size, a batch at a time. */
export async function* readLines(file: string, signal: AbortSignal | undefined): AsyncGenerator<string[]> {
  let unfinished = "";
  const stream = createReadStream(file, { encoding: "utf8", signal });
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
