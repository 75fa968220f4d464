// Streams the lines of a log of any size.

import { createReadStream } from "node:fs";

/** Far above any record that we write. Of a longer line only the end is kept, so memory stays bounded. */
const LINE_CHARACTERS = 16 * 1024 * 1024;

/** The lines of a file of any size, a batch at a time. */
export async function* readLines(file: string, signal: AbortSignal | undefined): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const chunk of createReadStream(file, { encoding: "utf8", signal })) {
    const lines = (chunk as string).split("\n");
    lines[0] = (unfinished.length > LINE_CHARACTERS ? "…" : unfinished) + lines[0];
    unfinished = lines.pop() as string;
    yield lines;
  }
  yield [unfinished];
}
