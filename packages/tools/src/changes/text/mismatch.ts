// Explains why text did not match, by showing the closest lines.

import { cutText } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import type { LineIndex } from "./line-index.ts";

const PLACES_SHOWN = 10;
const CLOSEST_LINES = 20;
const COMPARED_CHARACTERS = 200;

/** Where `wanted` starts in `text`, overlapping places too. Stops at a few: enough to report. */
export function findPlaces(text: string, wanted: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1 && places.length < PLACES_SHOWN; at = text.indexOf(wanted, at + 1)) {
    places.push(at);
  }
  return places;
}

export function ambiguous(what: string, index: LineIndex, places: number[], hint: string): ToolError {
  const lines = places.map((place) => index.lineAt(place) + 1);
  const more = places.length === PLACES_SHOWN ? " and maybe more" : "";
  return new ToolError("AMBIGUOUS_MATCH", `${what} fits at lines ${lines.join(", ")}${more}`, {
    hint,
    details: { lines },
  });
}

/** The file's own text goes only into `details.closest`, so that it can be withheld from a caller who may not read. */
export function noMatch(what: string, index: LineIndex, wanted: string): ToolError {
  const closest = closestLines(index.plain.split("\n"), wanted.replace(/\n$/, "").split("\n", CLOSEST_LINES));
  return new ToolError("NO_MATCH", `${what} was not found`, {
    hint: "It must match the file exactly, spaces and tabs included. Read the file again and copy from it.",
    details: closest === undefined ? undefined : { closest },
  });
}

/** The stretch of `lines` most like `wanted`, with line numbers. */
function closestLines(lines: string[], wanted: string[]): string | undefined {
  const squeeze = (line: string) => line.slice(0, COMPARED_CHARACTERS).replace(/\s+/g, "").toLowerCase();
  const [have, want] = [lines.map(squeeze), wanted.map(squeeze)];
  let best = { start: -1, score: want.join("").length / 3 };
  for (let start = 0; start < have.length; start++) {
    const score = want.reduce((sum, line, offset) => sum + likeness(have[start + offset] ?? "", line), 0);
    if (score > best.score) best = { start, score };
  }
  if (best.start === -1) return undefined;
  const shown = lines.slice(best.start, best.start + want.length);
  const shorten = (line: string) => cutText(line, { lines: 1, bytes: COMPARED_CHARACTERS });
  return shown.map((line, offset) => `${best.start + offset + 1}: ${shorten(line)}`).join("\n");
}

/** How many characters of `wanted` a line shares with it. */
function likeness(line: string, wanted: string): number {
  if (line.includes(wanted)) return wanted.length;
  const { head, tail } = commonEnds(line, wanted);
  return head + tail;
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
