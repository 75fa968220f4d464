// Explains why text did not match: the closest lines, and any character that only looks the same.

import { cutText } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { commonEnds, PLACES_SHOWN } from "./find.ts";
import type { LineIndex } from "./line-index.ts";

const CLOSEST_LINES = 20;
const COMPARED_CHARACTERS = 200;
/** In a file of very many lines, fewer lines of the wanted text are compared. */
const COMPARISONS = 4_000_000;

export function ambiguous(what: string, index: LineIndex, places: number[], hint: string): ToolError {
  const lines = places.map((place) => index.lineAt(place) + 1);
  const more = places.length === PLACES_SHOWN ? " and maybe more" : "";
  return new ToolError("AMBIGUOUS_MATCH", `${what} fits at lines ${lines.join(", ")}${more}`, {
    hint,
    details: { lines },
  });
}

/** The file's own text goes only into the hint and the details, so it can be withheld from a caller who may not read. */
export function noMatch(what: string, index: LineIndex, wanted: string): ToolError {
  const count = Math.max(1, Math.min(CLOSEST_LINES, Math.floor(COMPARISONS / index.lineCount)));
  const wantedLines = wanted.replace(/\n$/, "").split("\n", count);
  const start = closestStart(index, wantedLines);
  const hint = "It must match the file exactly, spaces and tabs included. Read the file again and copy from it.";
  if (start === undefined) return new ToolError("NO_MATCH", `${what} was not found`, { hint });

  const lines = wantedLines.slice(0, index.lineCount - start).map((_, offset) => index.line(start + offset));
  const shorten = (line: string) => cutText(line, { lines: 1, bytes: COMPARED_CHARACTERS });
  const closest = lines.map((line, offset) => `${start + offset + 1}: ${shorten(line)}`).join("\n");
  const [difference = ""] = lines.flatMap((line, offset) =>
    lookAlike(line, wantedLines[offset] as string, start + offset + 1),
  );
  return new ToolError("NO_MATCH", `${what} was not found`, { hint: difference + hint, details: { closest } });
}

/** Text as it looks: one Unicode form, one kind of space, quote and dash, and no invisible characters. */
function asSeen(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text
    .normalize("NFKD")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s/g, " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Pd}|−/gu, "-");
}

/** The line at which the file is most like `wanted`. */
function closestStart(index: LineIndex, wanted: string[]): number | undefined {
  const squeeze = (line: string) => asSeen(line.slice(0, COMPARED_CHARACTERS)).replaceAll(" ", "").toLowerCase();
  const want = wanted.map(squeeze);
  const window = want.map((_, line) => squeeze(index.line(line)));
  let best: { start?: number; score: number } = { score: want.join("").length / 3 };
  for (let start = 0; start < index.lineCount; start++) {
    const score = want.reduce((sum, line, offset) => sum + likeness(window[offset] as string, line), 0);
    if (score > best.score) best = { start, score };
    window.shift();
    window.push(squeeze(index.line(start + want.length)));
  }
  return best.start;
}

/** How many characters of `wanted` a line shares with it. */
function likeness(line: string, wanted: string): number {
  if (line.includes(wanted)) return wanted.length;
  const { head, tail } = commonEnds(line, wanted);
  return head + tail;
}

/** A sentence that names the first differing code point, if the line only looks as if it held `wanted`. */
function lookAlike(wholeLine: string, wholeWanted: string, lineNumber: number): string[] {
  const [line, wanted] = [wholeLine.slice(0, 5 * COMPARED_CHARACTERS), wholeWanted.slice(0, 5 * COMPARED_CHARACTERS)];
  const seen = asSeen(wanted);
  if (line.includes(wanted) || !asSeen(line).includes(seen)) return [];
  let start = 0;
  while (start < line.length && !asSeen(line.slice(start)).startsWith(seen)) start++;
  const [have, want] = [[...line.slice(start)], [...wanted]];
  const at = want.findIndex((character, place) => character !== have[place]);
  const name = (characters: string[]) => {
    // A letter with the accents that follow it.
    const [unit = ""] = /^.\p{M}*/su.exec(characters.slice(at).join("")) ?? [];
    return (
      [...unit].map((one) => `U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`).join(" ") ||
      "nothing"
    );
  };
  return [`Line ${lineNumber} has ${name(have)} where the request has ${name(want)}. `];
}
