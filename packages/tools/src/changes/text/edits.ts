// Finds where each edit's old text stands in a file.

import { characterBoundary, type Replacement } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { tooLargeToChange } from "../plan/entry.ts";
import { commonEnds, findPlaces, placesOf } from "./find.ts";
import { LineIndex, toLineFeeds } from "./line-index.ts";
import { ambiguous, noMatch } from "./mismatch.ts";

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Finds every edit in the text as it is now, literally but for LF and CRLF. No edit sees another's result. */
export function locateEdits(text: string, edits: readonly Edit[], subject: string): Replacement[] {
  const index = new LineIndex(text);
  // For each character, the number of the edit that has claimed it, from 1. This finds overlapping edits at once.
  const claims = new Uint16Array(index.plain.length);
  let [size, count] = [text.length, 0];
  const found = edits.flatMap((edit, number) => {
    const what = `The "oldText"${edits.length > 1 ? ` of edit ${number + 1}` : ""} for ${subject}`;
    const oldText = toLineFeeds(edit.oldText);
    // If the file has no line end to copy, the edit's own line ends are kept.
    const newText = index.startOf(1) === undefined ? edit.newText : toLineFeeds(edit.newText);
    const places = edit.replaceAll ? everyPlace(index.plain, oldText) : findPlaces(index.plain, oldText);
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
    if (oldText === edit.oldText || oldText === "" || findPlaces(index.plain, toLineFeeds(oldText)).length === 0)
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
