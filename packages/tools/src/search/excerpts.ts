// Picks matching lines out of a file, and shortens long ones around the match.

import { characterBoundary } from "../core/cut.ts";

/** The most that is shown of one line. */
export const LINE_CHARACTERS = 400;
/** How much of a long line is shown before its match, as UTF-8. */
const LEAD_BYTES = 120;

/**
 * Picks lines from text that arrives in chunks, in memory that no line's length affects. `wanted` gives, for each line
 * number, the byte to keep in view if the line has to be cut. A cut end is marked "…".
 */
export async function pickLines(
  chunks: AsyncIterable<string>,
  wanted: ReadonlyMap<number, number>,
): Promise<Map<number, string>> {
  const picked = new Map<number, string>();
  let line = 1;
  let excerpt: Excerpt | undefined;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const lineFeed = chunk.indexOf("\n", at);
      const focus = wanted.get(line);
      if (focus !== undefined)
        (excerpt ??= new Excerpt(focus)).add(chunk.slice(at, lineFeed === -1 ? undefined : lineFeed));
      if (lineFeed === -1) break;
      if (excerpt) picked.set(line, excerpt.text);
      if (picked.size === wanted.size) return picked;
      excerpt = undefined;
      line++;
      at = lineFeed + 1;
    }
  }
  if (excerpt) picked.set(line, excerpt.text);
  return picked;
}

class Excerpt {
  /** The line's start, and its part from just before the focus: each a little more than can be shown. */
  #start = "";
  #part = "";
  #bytesToSkip: number;
  readonly #skipsAny: boolean;

  constructor(focus: number) {
    this.#bytesToSkip = focus - LEAD_BYTES;
    this.#skipsAny = this.#bytesToSkip > 0;
  }

  add(piece: string): void {
    const topUp = (held: string, more: string) => held + more.slice(0, LINE_CHARACTERS + 2 - held.length);
    this.#start = topUp(this.#start, piece);
    let skipped = 0;
    if (this.#bytesToSkip > 0) {
      const bytes = Buffer.byteLength(piece);
      skipped = new TextEncoder().encodeInto(piece, new Uint8Array(Math.min(bytes, this.#bytesToSkip))).read;
      this.#bytesToSkip -= bytes;
    }
    this.#part = topUp(this.#part, piece.slice(skipped));
  }

  get text(): string {
    const whole = this.#start.replace(/\r$/, "");
    if (whole.length <= LINE_CHARACTERS) return whole;
    const part = this.#part.replace(/\r$/, "");
    const shown = part.slice(0, characterBoundary(part, LINE_CHARACTERS));
    return `${this.#skipsAny ? "…" : ""}${shown}${shown.length < part.length ? "…" : ""}`;
  }
}
