// Parses the patch format that OpenAI's models send.
//
//   patch  = "*** Begin Patch", entry+, "*** End Patch"
//   entry  = "*** Add File: " path, ("+" line)*
//          | "*** Delete File: " path
//          | "*** Update File: " path, ["*** Move to: " path], hunk*
//   hunk   = ("@@" [" " anchor])*, ((" " | "-" | "+") line)+, ["*** End of File"]
//
// A hunk has no line numbers. It comes after the hunk before it, and after each anchor: a line such as `def run():`.
//
// What is forgiven, because it has one meaning:
// - Text around the patch, such as a Markdown fence or a shell's `<<'EOF'`, unless it holds another entry.
// - A byte-order mark, CRLF, and spaces around a marker.
// - An empty line in a hunk, which is an empty context line; at its end, it is dropped.
// - No "@@" before a file's first hunk. Line numbers after "@@" are ignored.
//
// A missing "*** End Patch" is not: the patch may have been cut short.

import { toLineFeeds } from "../text/find.ts";
import type { FilePatch, Hunk } from "./file-patch.ts";
import { badPatch, CR_ALONE, hasOnly, PatchLines, quoteHeader, unsigned } from "./file-patch.ts";

const ENTRY = /^\*\*\* (Add|Delete|Update) File: *(.*\S)\s*$/;
const MOVE = /^\*\*\* Move to: *(.*\S)\s*$/;
/** The "@@" before an anchor, with any line numbers, and the "@@" after it. */
const AROUND_ANCHOR = /^@@(?: -\d+(?:,\d+)? \+\d+(?:,\d+)? @@.*)?|@@\s*$/g;
const BEGIN = /^\uFEFF?[ \t]*\*\*\* Begin Patch[ \t]*\r?$/m;

/** Whether the marker comes before anything of a unified diff, which could have it as a line of context. */
export function isBeginPatch(patch: string): boolean {
  const start = patch.search(BEGIN);
  return start !== -1 && !/^\uFEFF?(?:diff --git |--- |@@)/m.test(patch.slice(0, start));
}

export function parseBeginPatch(patch: string): FilePatch[] {
  const lines = new PatchLines(unindentMarkers(toLineFeeds(patch)));
  const start = lines.find(0, (at) => BEGIN.test(lines.get(at)));
  const end = lines.find(0, (at) => lines.get(at).trimEnd() === "*** End Patch");
  if (patch.includes("\r") && !patch.includes("\n")) throw badPatch(CR_ALONE);
  if (end < start || end === lines.length) throw badPatch('has no "*** End Patch" line, so it may have been cut short');
  const outside = lines.slice(0, start) + lines.slice(end + 1, lines.length);
  if (/^(?:\*\*\* \w+ File:|diff --git |\+\+\+ |@@)/m.test(outside)) {
    throw badPatch('has an entry outside "*** Begin Patch" and "*** End Patch"; send all entries in one patch');
  }

  const entries: FilePatch[] = [];
  let marker = lines.find(start + 1, (at) => !lines.isBlank(at));
  while (marker < end) {
    const next = lines.find(marker + 1, (at) => at === end || ENTRY.test(lines.get(at)));
    entries.push(readEntry(lines, marker, lines.withoutBlankEnd(marker + 1, next)));
    marker = next;
  }
  if (entries.length === 0) throw badPatch("names no file");
  return entries;
}

/**
 * In a hunk, a line that starts with a space is context, even if it looks like a marker. So there an indented marker
 * counts only if that entry's own marker is indented too, or if it is the last "End Patch".
 */
function unindentMarkers(patch: string): string {
  const lastEnd = /^\*\*\* End Patch/m.test(patch) ? -1 : patch.lastIndexOf("*** End Patch");
  let isInPlainHunk = false;
  const marker = /^([ \t]*)\*\*\* (?:(Add|Delete|Update) File:|Move to:|End of File|End Patch)/gm;
  return patch.replace(marker, (text, indent: string, verb: string | undefined, at: number) => {
    if (indent && isInPlainHunk && at + indent.length !== lastEnd) return text;
    if (verb) isInPlainHunk = verb === "Update" && !indent;
    return text.slice(indent.length);
  });
}

function readEntry(lines: PatchLines, marker: number, end: number): FilePatch {
  const [, verb, path] = ENTRY.exec(lines.get(marker)) ?? [];
  if (!path) throw badPatch(`needs "*** Add File:", "*** Delete File:" or "*** Update File:" at line ${marker + 1}`);
  const start = marker + 1;
  if (verb === "Add") {
    const other = lines.find(start, (at) => !lines.get(at).startsWith("+"));
    if (other < end) throw badPatch(`has a line of a new file that does not start with "+", at line ${other + 1}`);
    return { action: "create", path, from: path, hunks: [], content: lines.readRuns(start, end)[0]?.text ?? "" };
  }
  if (verb === "Delete") {
    if (start < end) throw badPatch(`has lines after "*** Delete File:", at line ${start + 1}`);
    return { action: "delete", path, from: path, hunks: [], isUnlisted: true };
  }
  const newPath = MOVE.exec(lines.get(start))?.[1];
  const hunks = readHunks(lines, newPath ? start + 1 : start, end);
  if (newPath && newPath !== path) return { action: "rename", path: newPath, from: path, hunks };
  if (hasOnly(" ", hunks)) throw badPatch(`changes nothing in ${quoteHeader(path)}`);
  return { action: "modify", path, from: path, hunks };
}

function readHunks(lines: PatchLines, start: number, end: number): Hunk[] {
  const hunks: Hunk[] = [];
  for (let at = start; at < end; ) {
    const anchors: string[] = [];
    for (; lines.get(at).startsWith("@@"); at++) {
      const anchor = lines.get(at).replace(AROUND_ANCHOR, "").trim();
      if (anchor) anchors.push(anchor);
    }
    const bodyStart = at;
    while (at < end && /^(?:[ +-]|$)/.test(lines.get(at))) at++;
    const runs = lines.readRuns(bodyStart, lines.withoutBlankEnd(bodyStart, at));
    const endsFile = lines.get(at).trimEnd() === "*** End of File";
    if (endsFile) at++;
    else if (at < end && !lines.get(at).startsWith("@@")) throw unsigned(at);
    if (runs.length > 0) hunks.push({ runs, anchors, endsFile });
    else if (anchors.length > 0) throw badPatch(`has a hunk with no lines at line ${bodyStart}`);
  }
  return hunks;
}
