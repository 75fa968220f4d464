// The notes that close a listing or a search: what was not looked at, and the way to see it.

import { less, RESULT_ROOM, sizeOf, type TextLimits } from "../core/cut.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { LEFT_OUT_NAMED, type ListResult } from "./results.ts";

type Omissions = Pick<ListResult, "skipped" | "leftOut">;

const SKIPPED_SHOWN = 10;

/** One line for each kind of file that was left out. */
export function omissionNotes({ skipped, leftOut = {} }: Omissions, gitignore: boolean | undefined): string[] {
  const notes: string[] = [];
  if (leftOut.ignored) {
    const onlyByPath = gitignore === false || leftOut.ignored.every((path) => /(?:^|\/)node_modules\/?$/.test(path));
    const wayOn = onlyByPath ? "" : ', or set "gitignore" to false';
    notes.push(`[Left out as ignored: ${examples(leftOut.ignored)}. To see one, give it as "path"${wayOn}]`);
  }
  if (leftOut.links) notes.push(`[Links not followed: ${examples(leftOut.links)}. To see one, give it as "path"]`);
  if (skipped.length > 0) {
    const shown = skipped.slice(0, SKIPPED_SHOWN).map(({ path, code }) => `${quote(path)} (${code})`);
    const more = skipped.length > SKIPPED_SHOWN ? ` and ${skipped.length - SKIPPED_SHOWN} more` : "";
    notes.push(`[Skipped: ${shown.join(", ")}${more}]`);
  }
  return notes;
}

/** For an empty result. It is the same whatever the workspace holds, so it tells nothing about a protected file. */
export function emptyNotes(glob: string | undefined): string[] {
  const notes = [
    '[Protected files, and any that the policy does not allow, are never looked at. Only the user can change that, with "unprotect" or "paths"]',
  ];
  const mayMeanFolder = glob !== undefined && !/[*?]/.test(glob);
  return mayMeanFolder
    ? [...notes, `[A glob matches files. For those in a folder, send ${quote(`**/${glob}/**`)}]`]
    : notes;
}

/** What a page of entries or matches may fill beside its notes, and the path from which to go on. */
export function pageRoom(omissions: Omissions): TextLimits {
  const notes = sizeOf(omissionNotes(omissions, true).join("\n"));
  return less(RESULT_ROOM, { lines: notes.lines, bytes: notes.bytes + LIMITS.pathBytes });
}

function examples(paths: string[]): string {
  const isComplete = paths.length < LEFT_OUT_NAMED;
  return `${(isComplete ? paths : paths.slice(0, -1)).map(quote).join(", ")}${isComplete ? "" : " and more"}`;
}
