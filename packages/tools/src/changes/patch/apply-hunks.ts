// Applies the hunks of one file, keeping its line ends and its byte-order mark.

import type { Replacement } from "../../core/cut.ts";
import { LIMITS } from "../../core/limits.ts";
import { LineIndex, toLineFeeds } from "../text/line-index.ts";
import { BOM, type EditableText } from "../text/text-file.ts";
import { badPatch, type Hunk, type Run } from "./file-patch.ts";
import { HunkPlacer, sideOf } from "./place-hunk.ts";

/** The bytes of a file after its hunks. Context lines are never rewritten. */
export function applyHunks(file: EditableText, given: readonly Hunk[], subject: string): Buffer {
  const { hunks, keepBom } = takeOutBom(given, file.hasBom);
  const index = new LineIndex(file.text);
  const placer = new HunkPlacer(index);
  const placed = hunks.map((hunk, number) => {
    const { start, end } = placer.place(hunk, `Hunk ${number + 1} for ${subject}`);
    // A hunk costs as much to place as an edit, so the same limit applies.
    if (placer.searches > LIMITS.edits)
      throw badPatch(`has over ${LIMITS.edits} hunks for ${subject} with wrong line numbers, or none`);
    if (end <= index.plain.length) return { start, runs: hunk.runs };
    if (start < end) return { start, runs: withoutFinalNewline(hunk.runs) };
    // The hunk adds lines after a last line that has no line end.
    const text = `\n${sideOf(hunk.runs, "new").replace(/\r?\n$/, "")}`;
    return { start: index.plain.length, runs: [{ sign: "+" as const, text }] };
  });
  placed.sort((a, b) => a.start - b.start);
  const replacements = placed.flatMap(({ start, runs }) => replacementsOf(runs, start, index));
  if (replacements.some(({ start }, at) => start < (replacements[at - 1]?.end ?? 0))) {
    throw badPatch(`has hunks for ${subject} that overlap`);
  }
  return file.replace(replacements, keepBom);
}

/** git shows a byte-order mark as part of the first line. A patch that does so also decides whether it stays. */
function takeOutBom(hunks: readonly Hunk[], hasBom: boolean): { hunks: readonly Hunk[]; keepBom: boolean } {
  const [first, ...rest] = hunks;
  if (!first || (first.line ?? 0) > 0) return { hunks, keepBom: hasBom };
  const [oldFirst, newFirst] = ["+", "-"].map((other) => first.runs.find(({ sign }) => sign !== other));
  const isMarked = (run: Run | undefined) => Boolean(run?.text.startsWith(BOM));
  const runs = first.runs.map((run) =>
    (run === oldFirst || run === newFirst) && isMarked(run) ? { ...run, text: run.text.slice(1) } : run,
  );
  return { hunks: [{ ...first, runs }, ...rest], keepBom: isMarked(newFirst) || (hasBom && !isMarked(oldFirst)) };
}

/** The hunk as git would have written it for a file that has no final newline, before or after. */
function withoutFinalNewline(runs: Run[]): Run[] {
  const at = runs.findLastIndex(({ sign }) => sign === " ");
  const context = runs[at]?.text ?? "";
  const lastLine = context.slice(0, -1).lastIndexOf("\n") + 1;
  const unfinished = (side: "old" | "new") =>
    (context.slice(lastLine) + sideOf(runs.slice(at + 1), side)).replace(/\r?\n$/, "");
  return [
    ...runs.slice(0, Math.max(0, at)),
    { sign: " ", text: context.slice(0, lastLine) },
    { sign: "-", text: unfinished("old") },
    { sign: "+", text: unfinished("new") },
  ];
}

/** One replacement for each stretch of changed lines. */
function replacementsOf(runs: Run[], hunkStart: number, index: LineIndex): Replacement[] {
  const old = sideOf(runs, "old");
  // If the old lines have the file's exact line ends, the new lines keep theirs. So a patch can convert CRLF to LF.
  // If the hunk has no old line to compare, a CR in it shows that its line ends are deliberate.
  const knowsLineEnds = old.includes("\n")
    ? index.realSlice(hunkStart, hunkStart + toLineFeeds(old).length) === old
    : sideOf(runs, "new").includes("\r\n");
  const stretches: Replacement[] = [];
  let at = hunkStart;
  for (const [number, { sign, text }] of runs.entries()) {
    if (sign !== " " && (runs[number - 1]?.sign ?? " ") === " ") stretches.push({ start: at, end: at, text: "" });
    const stretch = sign === " " ? undefined : stretches.at(-1);
    if (sign !== "+") at += toLineFeeds(text).length;
    if (stretch) stretch.end = at;
    if (stretch && sign === "+") stretch.text += text;
  }
  return stretches.map(({ start, end, text }) =>
    knowsLineEnds
      ? { start: index.realOffset(start), end: index.realOffset(end), text }
      : index.replacement(start, end, text, Math.max(0, end - 1)),
  );
}
