// Finds the place of each hunk in a file, and applies it.

import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { LineIndex, toLineFeeds } from "../text/line-index.ts";
import { ambiguous, findPlaces, noMatch } from "../text/mismatch.ts";
import { BOM, type Replacement, type TextFile } from "../text/text-file.ts";
import type { Hunk, HunkLine } from "./file-patch.ts";

/** The bytes of a file after its hunks. Context lines are never rewritten. */
export function applyHunks(file: TextFile, given: readonly Hunk[], subject: string): Buffer {
  const { hunks, keepBom } = takeOutBom(given, file.hasBom);
  const index = new LineIndex(file.text);
  let searches = 0;
  const placed = hunks.map((hunk, number) => {
    const found = place(hunk, index, `Hunk ${number + 1} for ${subject}`);
    // Each costs a search of the whole file, as an edit does.
    if (found.start !== index.startOf(hunk.line) && ++searches > LIMITS.edits) {
      throw new ToolError(
        "BAD_PATCH",
        `The patch has over ${LIMITS.edits} hunks for ${subject} with wrong line numbers`,
      );
    }
    return found;
  });
  placed.sort((a, b) => a.start - b.start);
  const replacements = placed.flatMap(({ start, hunk }) => replacementsOf(hunk, start, index));
  if (replacements.some(({ start }, at) => start < (replacements[at - 1]?.end ?? 0))) {
    throw new ToolError("BAD_PATCH", `The patch has hunks for ${subject} that overlap`);
  }
  return file.replace(replacements, keepBom);
}

/** git shows a byte-order mark as part of the first line. A patch that does so also decides whether it stays. */
function takeOutBom(hunks: readonly Hunk[], hasBom: boolean): { hunks: readonly Hunk[]; keepBom: boolean } {
  const [first, ...rest] = hunks;
  if (!first || first.line > 0) return { hunks, keepBom: hasBom };
  const [oldFirst, newFirst] = ["+", "-"].map((other) => first.lines.find(({ sign }) => sign !== other));
  const isMarked = (line: HunkLine | undefined) => Boolean(line?.text.startsWith(BOM));
  const lines = first.lines.map((line) =>
    (line === oldFirst || line === newFirst) && isMarked(line) ? { ...line, text: line.text.slice(1) } : line,
  );
  return { hunks: [{ ...first, lines }, ...rest], keepBom: isMarked(newFirst) || (hasBom && !isMarked(oldFirst)) };
}

function sideOf(lines: readonly HunkLine[], side: "old" | "new"): string {
  return lines.map(({ sign, text }) => (sign === (side === "old" ? "+" : "-") ? "" : text)).join("");
}

/** Where the patch says, if the hunk fits there; otherwise the one place where it fits. Never a choice among several. */
function place(hunk: Hunk, index: LineIndex, what: string): { start: number; hunk: Hunk } {
  const { plain } = index;
  const wanted = toLineFeeds(sideOf(hunk.lines, "old"));
  const isUnfinished = (text: string) => text !== "" && !text.endsWith("\n");
  const mustEndFile = isUnfinished(wanted) || isUnfinished(sideOf(hunk.lines, "new"));
  const fitsAt = (start: number) => {
    const atLineStart = start === 0 || plain[start - 1] === "\n";
    return atLineStart && plain.startsWith(wanted, start) && (!mustEndFile || start + wanted.length === plain.length);
  };
  // Models leave out "No newline at end of file". The file then goes on having none.
  const lastStart = plain.length + 1 - wanted.length;
  const fitsUnfinishedEnd = isUnfinished(plain) && wanted !== "" && `\n${plain}\n`.endsWith(`\n${wanted}`);

  const stated = index.startOf(hunk.line);
  if (stated !== undefined && fitsAt(stated)) return { start: stated, hunk };
  if (fitsUnfinishedEnd && stated === lastStart) return { start: lastStart, hunk: withoutFinalNewline(hunk) };
  if (wanted === "") throw new ToolError("NO_MATCH", `${what} has no context, and names a line that the file lacks`);

  const places = (mustEndFile ? [plain.length - wanted.length] : findPlaces(`\n${plain}`, `\n${wanted}`)).filter(
    fitsAt,
  );
  if (fitsUnfinishedEnd) places.push(lastStart);
  const [start, another] = places;
  if (start === undefined) throw noMatch(what, index, wanted);
  if (another !== undefined) throw ambiguous(what, index, places, "Correct its line number, or add context lines.");
  return { start, hunk: fitsUnfinishedEnd ? withoutFinalNewline(hunk) : hunk };
}

/** The hunk as git would have written it for a file that has no final newline, before or after. */
function withoutFinalNewline({ line, lines }: Hunk): Hunk {
  const lastContext = Math.max(
    0,
    lines.findLastIndex(({ sign }) => sign === " "),
  );
  const tail = lines.slice(lastContext);
  const unfinished = (side: "old" | "new") => sideOf(tail, side).replace(/\r?\n$/, "");
  const ending: HunkLine[] = [
    { sign: "-", text: unfinished("old") },
    { sign: "+", text: unfinished("new") },
  ];
  return { line, lines: [...lines.slice(0, lastContext), ...ending] };
}

/** One replacement for each run of changed lines. */
function replacementsOf({ lines }: Hunk, hunkStart: number, index: LineIndex): Replacement[] {
  const old = sideOf(lines, "old");
  // A patch that has the file's line ends right is trusted with the new ones too; that is how it converts a file.
  // With no old line to judge by, a CR shows that its author gave line ends some thought.
  const knowsLineEnds = old.includes("\n")
    ? index.realSlice(hunkStart, hunkStart + toLineFeeds(old).length) === old
    : sideOf(lines, "new").includes("\r\n");
  const runs: { start: number; end: number; text: string }[] = [];
  let at = hunkStart;
  for (const [number, { sign, text }] of lines.entries()) {
    if (sign !== " " && (lines[number - 1]?.sign ?? " ") === " ") runs.push({ start: at, end: at, text: "" });
    const run = sign === " " ? undefined : runs.at(-1);
    if (sign !== "+") at += toLineFeeds(text).length;
    if (run) run.end = at;
    if (run && sign === "+") run.text += text;
  }
  return runs.map(({ start, end, text }) => {
    const replacement = index.replacement(start, end, text, Math.max(0, end - 1));
    return knowsLineEnds ? { ...replacement, text } : replacement;
  });
}
