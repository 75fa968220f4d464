// Writes a diff in git's format.

import { formatPatch, type StructuredPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { countLineFeeds, countLines } from "../../core/cut.ts";
import { commonEnds, replaceEvery } from "./find.ts";

export interface DiffSide {
  path: string;
  /** As git writes it, such as "100644". */
  mode: string;
}

const CONTEXT_LINES = 3;
// The shortest diff of a heavily changed file can take minutes to find. Past these limits we give a longer one.
const EFFORT = { maxEditLength: 2_000, timeout: 1_000 };

const MOST_LINES_COMPARED = 1_000_000;
// The library writes the header. It leaves out "---" and "+++" unless there is a hunk.
const PLACEHOLDER = { oldStart: 1, oldLines: 0, newStart: 1, newLines: 0, lines: [] };

/** One file's entry in a git diff. A side is null when the file does not exist there. */
export function diffEntry(old: DiffSide | null, next: DiffSide | null, hunks: string): string {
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
    hunks: hunks ? [PLACEHOLDER] : [],
  };
  const [header = ""] = formatPatch(patch).split(/^@@/m);
  return spellOutNonAscii(header) + hunks;
}

/** The library writes 说 as \350\257\264, which a person cannot approve. git reads either. */
function spellOutNonAscii(header: string): string {
  return header.replace(/\\\\|(?:\\[23][0-7]{2})+/g, (found) => {
    if (found === "\\\\") return found;
    const octals = found.split("\\").slice(1);
    return Buffer.from(octals.map((octal) => Number.parseInt(octal, 8))).toString();
  });
}

export function hunksBetween(oldText: string, newText: string): string {
  if (oldText === newText) return "";
  const { head, tail } = sharedLines(oldText, newText);
  const [old, next] = [oldText.slice(head, oldText.length - tail), newText.slice(head, newText.length - tail)];
  const skipped = countLineFeeds(oldText.slice(0, head));
  const [oldCount, newCount] = [countLines(old), countLines(next)];
  const range = (start: number, count: number) => `${skipped + start - (count === 0 ? 1 : 0)},${count}`;
  const format = ({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk) =>
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`;
  // The library makes an object of every line, which is slow. So skip it where it would give up anyway.
  const isWorthTrying = Math.abs(oldCount - newCount) <= EFFORT.maxEditLength && oldCount <= MOST_LINES_COMPARED;
  const shortest =
    isWorthTrying && structuredPatch("", "", old, next, undefined, undefined, { context: CONTEXT_LINES, ...EFFORT });
  if (shortest) return shortest.hunks.map(format).join("");
  return `@@ -${range(1, oldCount)} +${range(1, newCount)} @@\n${signed(old, "-")}${signed(next, "+")}`;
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

function signed(text: string, sign: string): string {
  if (text === "") return "";
  const lines = sign + replaceEvery(text, "\n", `\n${sign}`);
  return text.endsWith("\n") ? lines.slice(0, -1) : `${lines}\n\\ No newline at end of file\n`;
}
