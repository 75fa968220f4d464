// Writes a diff in git's format.

import { formatPatch, type StructuredPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { countLineFeeds } from "../../core/cut.ts";
import { commonEnds } from "./mismatch.ts";

export interface DiffSide {
  path: string;
  /** As git writes it, such as "100644". */
  mode: string;
}

const CONTEXT_LINES = 3;
// The shortest diff of a heavily changed file can take minutes to find. Past these, a longer one that is as true will do.
const EFFORT = { maxEditLength: 2_000, timeout: 1_000 };

/** One file's entry in a git diff. A side is null when the file does not exist there. */
export function diffEntry(old: DiffSide | null, next: DiffSide | null, hunks: StructuredPatchHunk[]): string {
  const modeChanges = old?.mode !== next?.mode;
  const patch: StructuredPatch = {
    isGit: true,
    isCreate: !old,
    isDelete: !next,
    isRename: Boolean(old && next && old.path !== next.path),
    oldFileName: old ? `a/${old.path}` : "/dev/null",
    newFileName: next ? `b/${next.path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    oldMode: modeChanges ? old?.mode : undefined,
    newMode: modeChanges ? next?.mode : undefined,
    hunks,
  };
  const lines = formatPatch(patch).split("\n");
  const headerLength = hunks.length > 0 ? lines.findIndex((line) => line.startsWith("@@")) : lines.length;
  return [...lines.slice(0, headerLength).map(spellOutNonAscii), ...lines.slice(headerLength)].join("\n");
}

/** The library writes 说 as \350\257\264, which a person cannot approve. git reads either. */
function spellOutNonAscii(header: string): string {
  return header.replace(/\\\\|(?:\\[23][0-7]{2})+/g, (found) => {
    if (found === "\\\\") return found;
    return Buffer.from(
      found
        .split("\\")
        .slice(1)
        .map((octal) => Number.parseInt(octal, 8)),
    ).toString();
  });
}

export function hunksBetween(oldText: string, newText: string): StructuredPatchHunk[] {
  if (oldText === newText) return [];
  const { head, tail } = sharedLines(oldText, newText);
  const [old, next] = [oldText.slice(head, oldText.length - tail), newText.slice(head, newText.length - tail)];
  const shortest = structuredPatch("", "", old, next, undefined, undefined, { context: CONTEXT_LINES, ...EFFORT });
  const skipped = countLineFeeds(oldText.slice(0, head));
  return (shortest?.hunks ?? [replaceAll(old, next)]).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
  }));
}

/** How much of both ends can be left out of the comparison: whole lines, less those needed as context. */
function sharedLines(oldText: string, newText: string): { head: number; tail: number } {
  const shared = commonEnds(oldText, newText);
  let [start, end] = [shared.head + 1, oldText.length - shared.tail];
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = start < 2 ? 0 : oldText.lastIndexOf("\n", start - 2) + 1;
    end = oldText.indexOf("\n", end) + 1 || oldText.length;
  }
  return { head: start, tail: oldText.length - end };
}

function replaceAll(old: string, next: string): StructuredPatchHunk {
  const side = (text: string, sign: string) => {
    const lines = text.split("\n").map((line) => sign + line);
    const isFinished = lines.at(-1) === sign;
    if (isFinished) lines.pop();
    return { count: lines.length, lines: isFinished ? lines : [...lines, "\\ No newline at end of file"] };
  };
  const [removed, added] = [side(old, "-"), side(next, "+")];
  return {
    oldStart: 1,
    oldLines: removed.count,
    newStart: 1,
    newLines: added.count,
    lines: [...removed.lines, ...added.lines],
  };
}
