// The lines of a patch. A string for each of millions of lines would take ten times the patch's size.

import { lineStarts } from "../text/line-index.ts";

export class Lines {
  readonly length: number;
  readonly #text: string;
  readonly #starts: Uint32Array;

  constructor(text: string) {
    this.#text = text.endsWith("\n") ? text : `${text}\n`;
    this.#starts = lineStarts(this.#text);
    this.length = this.#starts.length - 1;
  }

  /** Without its LF. Undefined outside the patch. */
  get(number: number): string | undefined {
    const [start, next] = [this.#starts[number], this.#starts[number + 1]];
    return start === undefined || next === undefined ? undefined : this.#text.slice(start, next - 1);
  }

  /** The lines from `start` up to `end`, each with its LF. */
  text(start: number, end: number): string {
    return this.#text.slice(this.#starts[start], this.#starts[end]);
  }

  /** The number of the first line that passes the test, or -1. */
  find(test: (line: string) => boolean): number {
    for (let number = 0; number < this.length; number++) if (test(this.get(number) as string)) return number;
    return -1;
  }
}
