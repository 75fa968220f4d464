// Finds literal text and lines, whatever their line ends, in time that grows only with the length of the text.

import { countLineFeeds, type Replacement } from "../../core/cut.ts";

/** Up to this length the built-in search is linear. Past it, repetitive text makes it quadratic. */
const SHORT = 200;
const FALSE_STARTS = 4;

/** Each place where `wanted` starts, from `from` on. Places may overlap. */
export function* placesOf(text: string, wanted: string, from = 0): Generator<number> {
  const head = wanted.slice(0, SHORT);
  let tries = 0;
  for (let at = text.indexOf(head, from); at !== -1; at = text.indexOf(head, at + 1)) {
    if (head !== wanted && ++tries > FALSE_STARTS) return yield* knuthMorrisPratt(text, wanted, at);
    if (text.startsWith(wanted, at)) yield at;
  }
}

function* knuthMorrisPratt(text: string, wanted: string, from: number): Generator<number> {
  // For each prefix of `wanted`, the length of the longest shorter prefix that also ends it.
  const fallback = new Int32Array(wanted.length);
  const extend = (length: number, code: number) => {
    while (length > 0 && wanted.charCodeAt(length) !== code) length = fallback[length - 1] as number;
    return wanted.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback[at] = extend(fallback[at - 1] as number, wanted.charCodeAt(at));
  for (let at = from, length = 0; at < text.length; at++) {
    length = extend(length, text.charCodeAt(at));
    if (length === wanted.length) yield at + 1 - length;
  }
}

export const PLACES_SHOWN = 10;

/** The first few places, which are enough for an error message. */
export function findPlaces(text: string, wanted: string, from = 0): number[] {
  const places: number[] = [];
  for (const place of placesOf(text, wanted, from)) if (places.push(place) === PLACES_SHOWN) break;
  return places;
}

/** How many code units two texts share at their start and, beyond those, at their end. */
export function commonEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shorter - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return { head, tail };
}

const PIECE = 64 * 1024;

/** `old` must not be able to overlap itself. */
export function replaceEvery(text: string, old: string, next: string): string {
  if (!text.includes(old)) return text;
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf(old, start + PIECE);
    if (end === -1) end = text.length;
    pieces.push(text.slice(start, end).split(old).join(next));
  }
  return pieces.join("");
}

export function toLineFeeds(text: string): string {
  return replaceEvery(text, "\r\n", "\n");
}

/** The lines of a text, numbered from 0. It keeps only where they start, since a text can have millions of them. */
export class Lines {
  readonly text: string;
  /** How many lines end in LF. */
  readonly length: number;
  readonly #starts: Uint32Array;

  constructor(text: string) {
    this.text = text;
    this.length = countLineFeeds(text);
    const starts = new Uint32Array(this.length + 1);
    for (let line = 1; line <= this.length; line++) starts[line] = text.indexOf("\n", starts[line - 1]) + 1;
    this.#starts = starts;
  }

  /** A line without its LF. Empty past the end of the text. */
  get(line: number): string {
    const start = this.#starts[line] ?? this.text.length;
    return this.text.slice(start, (this.#starts[line + 1] ?? this.text.length + 1) - 1);
  }

  /** The line that holds an offset. */
  lineAt(offset: number): number {
    let [low, high] = [0, this.length];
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
}

/** A file's text as edits and patches see it: every line ends in LF. Its own methods lead back to the real text. */
export class LineIndex extends Lines {
  /** The lines with their own line ends. For a text without CRLF, that is this same object. */
  readonly #real: Lines;

  constructor(realText: string) {
    super(toLineFeeds(realText));
    this.#real = this.text.length === realText.length ? this : new Lines(realText);
  }

  realOffset(offset: number): number {
    const line = this.lineAt(offset);
    return offset - (this.startOf(line) as number) + (this.#real.startOf(line) as number);
  }

  realSlice(start: number, end: number): string {
    return this.#real.text.slice(this.realOffset(start), this.realOffset(end));
  }

  /**
   * Replaces a stretch of the text. The new lines end as the lines they replace did; further ones as the line at
   * `model` does. In a text with no line end at all, they stay as given.
   */
  replacement(start: number, end: number, text: string, model: number): Replacement {
    if (this.#real === this) return { start, end, text: this.length === 0 ? text : toLineFeeds(text) };
    const modelLine = Math.min(this.lineAt(model), this.length - 1);
    const endLine = this.lineAt(end);
    let line = this.lineAt(start);
    const nextLineEnd = () => (this.#real.get(line < endLine ? line++ : modelLine).endsWith("\r") ? "\r\n" : "\n");
    return { start: this.realOffset(start), end: this.realOffset(end), text: text.replace(/\r?\n/g, nextLineEnd) };
  }
}
