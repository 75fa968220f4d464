// Cuts text to a budget, at whole lines and whole characters.

import { LIMITS } from "./limits.ts";

export interface TextLimits {
  lines: number;
  /** UTF-16 code units, as `length` counts them. */
  characters: number;
  /** As UTF-8. */
  bytes?: number;
}

/** What a tool may fill of a result's text. The rest is kept for the note that says how to go on. */
export const RESULT_ROOM: Readonly<TextLimits> = {
  lines: LIMITS.resultLines - 4,
  characters: LIMITS.resultCharacters - 500,
};

/** The longest start of `text` within the limits: whole lines if one fits, and never half a character. */
export function cutText(text: string, { lines, characters, bytes = Infinity }: TextLimits): string {
  let lineEnd = 0;
  for (let line = 0; line < lines && lineEnd < text.length && lineEnd <= characters; line++) {
    lineEnd = text.indexOf("\n", lineEnd) + 1 || text.length;
  }
  let end = characterBoundary(text, Math.min(lineEnd, characters));
  if (end * 3 > bytes) end = new TextEncoder().encodeInto(text.slice(0, end), new Uint8Array(bytes)).read;
  const start = text.slice(0, end);
  return end === lineEnd ? start : start.slice(0, start.lastIndexOf("\n") + 1 || end);
}

/** `index`, or the one before if it lies inside a character. */
export function characterBoundary(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** How many of the first `items` fit a result, each shown as its own lines. At least one does. */
export function countFitting<T>(
  items: readonly T[],
  show: (item: T) => string,
  room: TextLimits = RESULT_ROOM,
): number {
  let { lines, characters } = room;
  const firstOver = items.findIndex((item) => {
    const text = show(item);
    lines -= countLineFeeds(text) + 1;
    characters -= text.length + 1;
    return lines < 0 || characters < 0;
  });
  return firstOver === -1 ? items.length : Math.max(firstOver, 1);
}

/** Adds a note in brackets on a line of its own. */
export function withNote(text: string, note: string): string {
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${note}]`;
}

/** `text` if it fits a result; otherwise its start, and a note with `wayOn`. */
export function fitResult(text: string, wayOn: string): string {
  if (text.length <= LIMITS.resultCharacters && countLineFeeds(text) < LIMITS.resultLines) return text;
  const start = cutText(text, RESULT_ROOM);
  return withNote(start, `Cut: ${text.length - start.length} more characters. ${wayOn}`);
}
