// Cuts text to a budget, at whole lines and whole characters.

import { quote } from "./errors.ts";
import { LIMITS } from "./limits.ts";

export interface TextLimits {
  lines: number;
  /** As UTF-8. Clients measure a result in bytes or tokens, and a Chinese character takes three bytes. */
  bytes: number;
}

/** The whole text of a result. */
export const RESULT_BUDGET: Readonly<TextLimits> = { lines: LIMITS.resultLines, bytes: LIMITS.resultBytes };

/** What the warnings of one result may fill. */
export const WARNINGS_ROOM: Readonly<TextLimits> = { lines: 16, bytes: 2_500 };

/** What the closing note, which tells the model how to get the rest, may fill. */
const NOTE_ROOM: Readonly<TextLimits> = { lines: 4, bytes: 500 };

/** What a tool may fill of a result's text, so that its closing note and any warnings fit too. */
export const RESULT_ROOM: Readonly<TextLimits> = less(less(RESULT_BUDGET, WARNINGS_ROOM), NOTE_ROOM);

export function sizeOf(text: string): TextLimits {
  return { lines: countLineFeeds(text) + 1, bytes: Buffer.byteLength(text) };
}

/** What is left of `room` once `taken` is filled. */
export function less(room: TextLimits, taken: TextLimits): TextLimits {
  return { lines: room.lines - taken.lines, bytes: room.bytes - taken.bytes };
}

export function fits(text: string, { lines, bytes }: TextLimits): boolean {
  return text.length <= bytes && Buffer.byteLength(text) <= bytes && countLineFeeds(text) < lines;
}

/** The longest start of `text` within the limits: whole lines if one fits, and never half a character. */
export function cutText(text: string, { lines, bytes }: TextLimits): string {
  let lineEnd = 0;
  for (let line = 0; line < lines && lineEnd < text.length && lineEnd <= bytes; line++) {
    lineEnd = text.indexOf("\n", lineEnd) + 1 || text.length;
  }
  // A code unit takes one to three bytes, so short text needs no measuring.
  let end = characterBoundary(text, Math.min(lineEnd, bytes));
  if (end * 3 > bytes) end = new TextEncoder().encodeInto(text.slice(0, end), new Uint8Array(bytes)).read;
  const start = text.slice(0, end);
  return end === lineEnd ? start : start.slice(0, start.lastIndexOf("\n") + 1 || end);
}

/** Where the last `bytes` of `text` start, never inside a character. */
export function startOfLast(text: string, bytes: number): number {
  const end = Buffer.from(text.slice(characterBoundary(text, Math.max(text.length - bytes, 0))));
  let at = Math.max(end.length - bytes, 0);
  // In UTF-8, a byte of the form 10xxxxxx is never the first of a character.
  while (((end[at] ?? 0) & 0xc0) === 0x80) at++;
  return text.length - end.toString("utf8", at).length;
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

export function countLines(text: string): number {
  return countLineFeeds(text) + Number(text !== "" && !text.endsWith("\n"));
}

/** How many of the first `items` fit a result, each on lines of its own. Never 0, so that paging always advances. */
export function countFitting<T>(
  items: readonly T[],
  show: (item: T) => string,
  room: TextLimits = RESULT_ROOM,
): number {
  let left = room;
  const firstOver = items.findIndex((item) => {
    const { lines, bytes } = sizeOf(show(item));
    left = less(left, { lines, bytes: bytes + 1 });
    return left.lines < 0 || left.bytes < 0;
  });
  return firstOver === -1 ? items.length : Math.max(firstOver, 1);
}

/** The first `shown` items, and a count of the rest: "a, b and 3 more". */
export function listSome(items: readonly string[], shown: number, separator = ", "): string {
  const more = items.length > shown ? ` and ${items.length - shown} more` : "";
  return items.slice(0, shown).join(separator) + more;
}

/** `listSome` for untrusted paths, each in quotes. */
export function listPaths(paths: readonly string[], shown = 20): string {
  return listSome(paths.map(quote), shown);
}

/** Adds a note in brackets on a line of its own. */
export function withNote(text: string, note: string): string {
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${note}]`;
}

/** `text` if it fits `room`; otherwise its start, and a note that ends with `advice`. */
export function fitResult(text: string, advice: string, room: TextLimits = less(RESULT_BUDGET, WARNINGS_ROOM)): string {
  if (fits(text, room)) return text;
  const start = cutText(text, less(room, NOTE_ROOM));
  return withNote(start, `Cut: ${Buffer.byteLength(text) - Buffer.byteLength(start)} more bytes. ${advice}`);
}

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** `replacements` are in order, and do not overlap. */
export function withReplacements(old: string, replacements: readonly Replacement[]): string {
  const pieces = replacements.map(({ start, text }, at) => old.slice(replacements[at - 1]?.end ?? 0, start) + text);
  return pieces.join("") + old.slice(replacements.at(-1)?.end ?? 0);
}
