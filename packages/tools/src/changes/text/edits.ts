// Finds where each edit's old text stands in a file, or explains why it fits nowhere or in several places.

import { characterBoundary, cutText, type Replacement } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { tooLargeToChange } from "../plan/entry.ts";
import { commonEnds, findPlaces, LineIndex, PLACES_SHOWN, placesOf, toLineFeeds } from "./find.ts";

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Finds every edit in the text as it is now, literally but for LF and CRLF. No edit sees another's result. */
export function locateEdits(text: string, edits: readonly Edit[], subject: string): Replacement[] {
  const index = new LineIndex(text);
  // For each character, the number of the edit that has claimed it, from 1. This finds overlapping edits at once.
  const claims = new Uint16Array(index.text.length);
  let [size, count] = [text.length, 0];
  const found = edits.flatMap((edit, number) => {
    const what = `The "oldText"${edits.length > 1 ? ` of edit ${number + 1}` : ""} for ${subject}`;
    const oldText = toLineFeeds(edit.oldText);
    // If the file has no line end to copy, the edit's own line ends are kept.
    const newText = index.length === 0 ? edit.newText : toLineFeeds(edit.newText);
    const places = edit.replaceAll ? everyPlace(index.text, oldText) : findPlaces(index.text, oldText);
    if (places.length === 0) throw withLineNumbers(what, index, edit) ?? noMatch(what, index, oldText);
    if (places.length > 1 && !edit.replaceAll) {
      throw ambiguous(what, index, places, 'Add neighbouring lines to make it unique, or set "replaceAll".');
    }
    count += places.length;
    if (count > LIMITS.replacements) {
      throw new ToolError("INVALID_INPUT", `The edits would replace more than ${LIMITS.replacements} places`);
    }
    size += places.length * (newText.length - oldText.length);
    if (size > 2 * LIMITS.changedFileBytes) throw tooLargeToChange(subject);

    // Text that an edit repeats only to find its place is left alone, with its own line ends and bytes.
    const { head, tail } = unchangedEnds(oldText, newText);
    const changed = newText.slice(head, newText.length - tail);
    return places.map((start) => {
      const end = start + oldText.length;
      for (let at = start; at < end; at++) {
        if (claims[at]) throw overlap(claims[at] as number, number + 1, subject);
        claims[at] = number + 1;
      }
      const lastChanged = Math.min(Math.max(start + head, end - tail - 1), end - 1);
      return { start, replacement: index.replacement(start + head, end - tail, changed, lastChanged) };
    });
  });

  return found.sort((a, b) => a.start - b.start).map(({ replacement }) => replacement);
}

function overlap(first: number, second: number, subject: string): ToolError {
  const hint = "Join them into one edit.";
  return new ToolError("INVALID_INPUT", `Edits ${first} and ${second} for ${subject} overlap`, { hint });
}

/** From left to right, without overlaps, and no more than it takes to pass the limit. */
function everyPlace(text: string, wanted: string): number[] {
  const places: number[] = [];
  for (const place of placesOf(text, wanted)) {
    const isFree = place >= (places.at(-1) ?? -Infinity) + wanted.length;
    if (isFree && places.push(place) > LIMITS.replacements) break;
  }
  return places;
}

/** As `cat -n`, `grep -n` and the read tools of various agents print them. */
const LINE_NUMBERS = [/^ *\d+(?:\t|→|: | ?\| |[:|]$)/gm, /^ *\d+[:|]/gm];
const CALL_SHOWN = 2_000;

/** The error for text that was copied from a numbered listing. We do not remove the numbers, as they could be real text. */
function withLineNumbers(what: string, index: LineIndex, edit: Edit): ToolError | undefined {
  for (const prefix of LINE_NUMBERS) {
    const oldText = edit.oldText.replace(prefix, "");
    if (oldText === edit.oldText || oldText === "" || findPlaces(index.text, toLineFeeds(oldText)).length === 0)
      continue;
    const call = JSON.stringify({ ...edit, oldText, newText: edit.newText.replace(prefix, "") });
    const hint = call.length > CALL_SHOWN ? "Send both texts without them." : `Send this edit instead: ${call}`;
    return new ToolError("NO_MATCH", `${what} has line numbers, which are not part of the file`, { hint });
  }
  return undefined;
}

function unchangedEnds(oldText: string, newText: string): { head: number; tail: number } {
  const { head, tail } = commonEnds(oldText, newText);
  const tailStart = oldText.length - tail;
  return { head: characterBoundary(oldText, head), tail: tail - (tailStart - characterBoundary(oldText, tailStart)) };
}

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
  const count = Math.max(1, Math.min(CLOSEST_LINES, Math.floor(COMPARISONS / (index.length + 1))));
  const wantedLines = wanted.replace(/\n$/, "").split("\n", count);
  const start = closestStart(index, wantedLines);
  const hint = "It must match the file exactly, spaces and tabs included. Read the file again and copy from it.";
  if (start === undefined) return new ToolError("NO_MATCH", `${what} was not found`, { hint });

  const lines = wantedLines.slice(0, index.length + 1 - start).map((_, offset) => index.get(start + offset));
  const shorten = (line: string) => cutText(line, { lines: 1, bytes: COMPARED_CHARACTERS });
  const closest = lines.map((line, offset) => `${start + offset + 1}: ${shorten(line)}`).join("\n");
  const differences = lines.map((line, offset) => lookAlike(line, wantedLines[offset] as string, start + offset + 1));
  const difference = differences.find(Boolean) ?? "";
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
  const window = want.map((_, line) => squeeze(index.get(line)));
  let best: { start?: number; score: number } = { score: want.join("").length / 3 };
  for (let start = 0; start <= index.length; start++) {
    const score = want.reduce((sum, line, offset) => sum + likeness(window[offset] as string, line), 0);
    if (score > best.score) best = { start, score };
    window.shift();
    window.push(squeeze(index.get(start + want.length)));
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
function lookAlike(wholeLine: string, wholeWanted: string, lineNumber: number): string | undefined {
  const [line, wanted] = [wholeLine.slice(0, 5 * COMPARED_CHARACTERS), wholeWanted.slice(0, 5 * COMPARED_CHARACTERS)];
  const seen = asSeen(wanted);
  if (line.includes(wanted) || !asSeen(line).includes(seen)) return undefined;
  let start = 0;
  while (start < line.length && !asSeen(line.slice(start)).startsWith(seen)) start++;
  const [have, want] = [[...line.slice(start)], [...wanted]];
  const at = want.findIndex((character, place) => character !== have[place]);
  return `Line ${lineNumber} has ${nameFirst(have.slice(at))} where the request has ${nameFirst(want.slice(at))}. `;
}

/** The code points of the first letter and of the accents that follow it, such as "U+0065 U+0301". */
function nameFirst(characters: string[]): string {
  const [letter = ""] = /^.\p{M}*/su.exec(characters.join("")) ?? [];
  const codes = [...letter].map((one) => `U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
  return codes.join(" ") || "nothing";
}
