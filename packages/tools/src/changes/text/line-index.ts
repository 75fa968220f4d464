// Looks lines up by number or by offset, whatever their line ends.

import { countLineFeeds, type Replacement } from "../../core/cut.ts";
import { replaceEvery } from "./find.ts";

export function toLineFeeds(text: string): string {
  return replaceEvery(text, "\r\n", "\n");
}

/**
 * A text as edits and patches see it: every line ends in LF. Offsets are into `plain`, and `replacement` leads back
 * to the real text.
 */
export class LineIndex {
  readonly plain: string;
  readonly #text: string;
  /** Where each line starts, in `plain` and in the real text. */
  readonly #starts: Uint32Array;
  readonly #realStarts: Uint32Array;

  constructor(text: string) {
    this.#text = text;
    this.plain = toLineFeeds(text);
    this.#starts = lineStarts(this.plain);
    this.#realStarts = this.plain.length === text.length ? this.#starts : lineStarts(text);
  }

  get lineCount(): number {
    return this.#starts.length;
  }

  /** A line, from 0, without its line end. Empty past the end of the text. */
  line(number: number): string {
    const start = this.#starts[number] ?? this.plain.length;
    return this.plain.slice(start, (this.#starts[number + 1] ?? this.plain.length + 1) - 1);
  }

  /** The line, from 0, that holds an offset. */
  lineAt(offset: number): number {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Undefined past the end of the text. */
  startOf(line: number): number | undefined {
    return this.#starts[line];
  }

  realOffset(offset: number): number {
    const line = this.lineAt(offset);
    return offset - (this.#starts[line] as number) + (this.#realStarts[line] as number);
  }

  realSlice(start: number, end: number): string {
    return this.#text.slice(this.realOffset(start), this.realOffset(end));
  }

  /**
   * Replaces a stretch of `plain`. The new lines end as the lines they replace did; further ones as the line at
   * `model` does. In a text with no line end at all, they stay as given.
   */
  replacement(start: number, end: number, text: string, model: number): Replacement {
    const lastLine = Math.min(this.lineAt(model), this.#starts.length - 2);
    const endLine = this.lineAt(end);
    let line = this.lineAt(start);
    const lineEnd = () => this.#lineEnd(line < endLine ? line++ : lastLine);
    const withLineEnds = () =>
      this.#starts === this.#realStarts ? toLineFeeds(text) : text.replace(/\r?\n/g, lineEnd);
    return {
      start: this.realOffset(start),
      end: this.realOffset(end),
      text: lastLine < 0 ? text : withLineEnds(),
    };
  }

  #lineEnd(line: number): string {
    return this.#text[(this.#realStarts[line + 1] as number) - 2] === "\r" ? "\r\n" : "\n";
  }
}

export function lineStarts(text: string): Uint32Array {
  const starts = new Uint32Array(countLineFeeds(text) + 1);
  for (let line = 1; line < starts.length; line++) starts[line] = text.indexOf("\n", starts[line - 1]) + 1;
  return starts;
}
