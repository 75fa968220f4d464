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
import { badPatch, type FilePatch, type Hunk, isBlank, Lines, quoteHeader, readRuns } from "./file-patch.ts";

const ENTRY = /^\*\*\* (Add|Delete|Update) File: *(.*\S)\s*$/;
const MOVE = /^\*\*\* Move to: *(.*\S)\s*$/;
const BEGIN = /^\uFEFF?[ \t]*\*\*\* Begin Patch[ \t]*\r?$/m;

/** Whether the marker comes before anything of a unified diff, which could have it as a line of context. */
export function isBeginPatch(patch: string): boolean {
  const start = patch.search(BEGIN);
  return start !== -1 && !/^\uFEFF?(?:diff --git |--- |@@)/m.test(patch.slice(0, start));
}

export function parseBeginPatch(patch: string): FilePatch[] {
  const lines = new Lines(unindentMarkers(toLineFeeds(patch)));
  const start = lines.find((line) => BEGIN.test(line));
  const end = lines.find((line) => line.trimEnd() === "*** End Patch");
  if (lines.length === 1 && patch.includes("\r"))
    throw badPatch("has lines that end in CR alone; save it with LF or CRLF");
  if (end < start) throw badPatch('has no "*** End Patch" line, so it may have been cut short');
  const outside = lines.text(0, start) + lines.text(end + 1, lines.length);
  if (/^(?:\*\*\* \w+ File:|diff --git |\+\+\+ |@@)/m.test(outside)) {
    throw badPatch('has an entry outside "*** Begin Patch" and "*** End Patch"; send all entries in one patch');
  }

  const entries: FilePatch[] = [];
  for (let at = start + 1, next = at + 1; at < end; at = next++) {
    if (isBlank(lines.get(at))) continue;
    const [, verb, path] = ENTRY.exec(lines.get(at) as string) ?? [];
    if (!path) throw badPatch(`needs "*** Add File:", "*** Delete File:" or "*** Update File:" at line ${at + 1}`);
    while (next < end && !ENTRY.test(lines.get(next) as string)) next++;
    const bodyEnd = withoutBlankEnd(lines, at + 1, next);
    const read = verb === "Add" ? readAdd : verb === "Delete" ? readDelete : readUpdate;
    entries.push({ path, from: path, hunks: [], ...read(lines, at + 1, bodyEnd, path) });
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

type Details = Partial<FilePatch> & Pick<FilePatch, "action">;

function readAdd(lines: Lines, start: number, end: number): Details {
  for (let at = start; at < end; at++) {
    if (!lines.get(at)?.startsWith("+"))
      throw badPatch(`has a line of a new file that does not start with "+", at line ${at + 1}`);
  }
  return { action: "create", content: readRuns(lines, start, end)[0]?.text ?? "" };
}

function readDelete(_: Lines, start: number, end: number): Details {
  if (start < end) throw badPatch(`has lines after "*** Delete File:", at line ${start + 1}`);
  return { action: "delete", isUnlisted: true };
}

function readUpdate(lines: Lines, start: number, end: number, path: string): Details {
  const newPath = MOVE.exec(lines.get(start) as string)?.[1];
  const hunks: Hunk[] = [];
  for (let at = newPath ? start + 1 : start; at < end; ) {
    const anchors: string[] = [];
    for (; at < end && lines.get(at)?.startsWith("@@"); at++) {
      const anchor = (lines.get(at) as string)
        .replace(/^@@(?: -\d+(?:,\d+)? \+\d+(?:,\d+)? @@.*)?/, "")
        .replace(/@@\s*$/, "")
        .trim();
      if (anchor) anchors.push(anchor);
    }
    const bodyStart = at;
    while (at < end && /^(?:[ +-]|$)/.test(lines.get(at) as string)) at++;
    const runs = readRuns(lines, bodyStart, withoutBlankEnd(lines, bodyStart, at));
    const endsFile = lines.get(at)?.trimEnd() === "*** End of File";
    if (endsFile) at++;
    else if (at < end && !lines.get(at)?.startsWith("@@")) {
      throw badPatch(`has a line in a hunk that starts with none of " ", "+" and "-", at line ${at + 1}`);
    }
    if (runs.length > 0) hunks.push({ runs, anchors, endsFile });
    else if (anchors.length > 0) throw badPatch(`has a hunk with no lines at line ${bodyStart}`);
  }
  const isMove = newPath !== undefined && newPath !== path;
  if (!isMove && hunks.every(({ runs }) => runs.every(({ sign }) => sign === " "))) {
    throw badPatch(`changes nothing in ${quoteHeader(path)}`);
  }
  return isMove ? { action: "rename", path: newPath, hunks } : { action: "modify", hunks };
}

function withoutBlankEnd(lines: Lines, start: number, end: number): number {
  while (end > start && isBlank(lines.get(end - 1))) end--;
  return end;
}
