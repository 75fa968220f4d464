// Finds where each edit's old text stands in a file.

import { characterBoundary } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { tooLargeToChange } from "../errors.ts";
import { LineIndex, toLineFeeds } from "./line-index.ts";
import { ambiguous, commonEnds, findPlaces, noMatch } from "./mismatch.ts";
import type { Replacement } from "./text-file.ts";

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Finds every edit in the text as it is now, literally but for LF and CRLF. No edit sees another's result. */
export function locateEdits(text: string, edits: readonly Edit[], subject: string): Replacement[] {
  const index = new LineIndex(text);
  let size = text.length;
  const found = edits.flatMap((edit, number) => {
    const what = `The "oldText"${edits.length > 1 ? ` of edit ${number + 1}` : ""} for ${subject}`;
    const oldText = toLineFeeds(edit.oldText);
    // A file with no line end has none to follow, so the edit's own are kept.
    const newText = index.startOf(1) === undefined ? edit.newText : toLineFeeds(edit.newText);
    const places = edit.replaceAll ? everyPlace(index.plain, oldText) : findPlaces(index.plain, oldText);
    if (places.length === 0) throw noMatch(what, index, oldText);
    if (places.length > 1 && !edit.replaceAll) {
      throw ambiguous(what, index, places, 'Add neighbouring lines to make it unique, or set "replaceAll".');
    }
    size += places.length * (newText.length - oldText.length);
    if (size > 2 * LIMITS.changedFileBytes) throw tooLargeToChange(subject);

    // Text that an edit repeats only to find its place is left alone, with its own line ends and bytes.
    const { head, tail } = unchangedEnds(oldText, newText);
    const changed = newText.slice(head, newText.length - tail);
    return places.map((start) => {
      const end = start + oldText.length;
      const lastChanged = Math.min(Math.max(start + head, end - tail - 1), end - 1);
      return { number, start, end, replacement: index.replacement(start + head, end - tail, changed, lastChanged) };
    });
  });

  found.sort((a, b) => a.start - b.start);
  for (const [at, { number, start }] of found.entries()) {
    const previous = found[at - 1];
    if (previous && start < previous.end) {
      throw new ToolError("INVALID_INPUT", `Edits ${previous.number + 1} and ${number + 1} for ${subject} overlap`, {
        hint: "Join them into one edit.",
      });
    }
  }
  return found.map(({ replacement }) => replacement);
}

function everyPlace(text: string, wanted: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + wanted.length)) {
    if (places.push(at) > LIMITS.replacements) {
      throw new ToolError("INVALID_INPUT", `An edit would replace more than ${LIMITS.replacements} places`);
    }
  }
  return places;
}

function unchangedEnds(oldText: string, newText: string): { head: number; tail: number } {
  const { head, tail } = commonEnds(oldText, newText);
  const tailStart = oldText.length - tail;
  return { head: characterBoundary(oldText, head), tail: tail - (tailStart - characterBoundary(oldText, tailStart)) };
}
