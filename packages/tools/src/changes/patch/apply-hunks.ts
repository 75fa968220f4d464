// Applies the hunks of one file, keeping its line ends and its byte-order mark. It never guesses among several places,
// and never applies a hunk twice.

import type { Replacement } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { ambiguous, noMatch } from "../text/edits.ts";
import { findPlaces, LineIndex, placesOf, toLineFeeds } from "../text/find.ts";
import { BOM, type EditableText } from "../text/text-file.ts";
import { badPatch, type Hunk, quoteHeader, type Run, runsOf } from "./file-patch.ts";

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
    if (end <= index.text.length) return { start, runs: hunk.runs };
    if (start < end) return { start, runs: withoutFinalNewline(hunk.runs) };
    // The hunk adds lines after a last line that has no line end.
    const text = `\n${sideOf(hunk.runs, "new").replace(/\r?\n$/, "")}`;
    return { start: index.text.length, runs: [{ sign: "+" as const, text }] };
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
  const [oldFirst, newFirst] = [runsOf(first.runs, "old")[0], runsOf(first.runs, "new")[0]];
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

function sideOf(runs: readonly Run[], side: "old" | "new"): string {
  return runs.map(({ sign, text }) => (sign === (side === "old" ? "+" : "-") ? "" : text)).join("");
}

const isUnfinished = (text: string) => text !== "" && !text.endsWith("\n");

/** Offsets are those of the index's text. */
class HunkPlacer {
  readonly #index: LineIndex;
  /**
   * The text between two line feeds, so that a search finds only whole lines. Models leave out "No newline at end of
   * file", so a hunk may also use a last line feed that the file lacks.
   */
  readonly #lines: string;
  /** Where the hunk before ended. */
  #cursor = 0;
  /** How many hunks cost a search of the whole file. */
  searches = 0;

  constructor(index: LineIndex) {
    this.#index = index;
    this.#lines = `\n${index.text}${isUnfinished(index.text) ? "\n" : ""}`;
  }

  place(hunk: Hunk, what: string): { start: number; end: number } {
    const [old, next] = [toLineFeeds(sideOf(hunk.runs, "old")), toLineFeeds(sideOf(hunk.runs, "new"))];
    const start = old === "" ? this.#placeInsertion(hunk, what) : this.#search(hunk, old, next, what);
    const end = start + old.length;
    // A hunk that only adds lines at one end of its context still fits once it is applied. git accepts such a hunk
    // only at that end of the file. Elsewhere we accept it too, unless the new lines are there already.
    const [hasLeading, hasTrailing] = [hunk.runs[0]?.sign === " ", hunk.runs.at(-1)?.sign === " "];
    const grows = next.length > old.length && !isUnfinished(old);
    if (grows && !hasTrailing && this.#fits(next, start)) throw alreadyApplied(what);
    if (grows && !hasLeading && (hasTrailing || hunk.line === undefined) && this.#fits(next, end - next.length))
      throw alreadyApplied(what);
    this.#cursor = end;
    return { start, end };
  }

  #fits(text: string, start: number | undefined): boolean {
    if (start === undefined || this.#lines[start] !== "\n" || !this.#lines.startsWith(text, start + 1)) return false;
    return !isUnfinished(text) || start + text.length === this.#index.text.length;
  }

  #placeInsertion({ line, anchors, endsFile, runs }: Hunk, what: string): number {
    const { text } = this.#index;
    const isAppended = line === undefined && (text === "" || endsFile || anchors?.length === 0);
    const start = isAppended ? this.#lines.length - 1 : this.#index.startOf(line ?? -1);
    if (start !== undefined && (start === text.length || !isUnfinished(sideOf(runs, "new")))) return start;
    throw new ToolError("NO_MATCH", `${what} has no context, and names no line at which it fits`, {
      hint: "Add the lines around it as context.",
    });
  }

  #search(hunk: Hunk, old: string, next: string, what: string): number {
    const index = this.#index;
    const atEnd = (isUnfinished(old) ? index.text.length : this.#lines.length - 1) - old.length;
    const mustEndFile = hunk.endsFile || isUnfinished(old) || isUnfinished(next);
    const stated = index.startOf(hunk.line ?? -1);
    const choose = (places: number[]) => ambiguous(what, index, places, "Add context lines on both sides.");
    if (stated !== undefined && this.#fits(old, stated) && (!mustEndFile || stated === atEnd)) {
      // To git, context before a change and none after it means the end of the file.
      const pointsToEnd = hunk.runs[0]?.sign === " " && hunk.runs.at(-1)?.sign !== " " && stated > 0;
      if (pointsToEnd && stated !== atEnd && this.#fits(old, atEnd) && !this.#fits(next, stated))
        throw choose([stated, atEnd]);
      return stated;
    }
    // If the new lines are already at the stated place, the hunk was applied. A match elsewhere would be the wrong one.
    if (next !== "" && !old.includes(next) && this.#fits(next, index.startOf(hunk.newLine ?? -1)))
      throw alreadyApplied(what);

    this.searches++;
    const { from, isAnchored } = this.#follow(hunk.anchors, what);
    const places = mustEndFile
      ? [atEnd].filter((start) => this.#fits(old, start))
      : findPlaces(this.#lines, `\n${old}`, from);
    const [start, another] = places;
    if (start === undefined || isAnchored) {
      const [applied = Infinity] = next === "" || old.includes(next) ? [] : placesOf(this.#lines, `\n${next}`, from);
      if (applied < (start ?? Infinity) && (start !== undefined || hunk.runs.some(({ sign }) => sign === " ")))
        throw alreadyApplied(what);
    }
    if (start === undefined) throw noMatch(what, index, old);
    if (another !== undefined && !isAnchored) throw choose(places);
    return start;
  }

  /** Where the search starts. After an anchor that occurs once, the first place is the one that is meant. */
  #follow(anchors: string[] | undefined, what: string): { from: number; isAnchored: boolean } {
    let [from, isAnchored] = [anchors ? this.#cursor : 0, false];
    for (const anchor of anchors ?? []) {
      const [first, second] = this.#linesStartingWith(anchor, from);
      // Several hunks in one function may each name that function as their anchor.
      if (first === undefined && this.#linesStartingWith(anchor, 0).length > 0 && from === this.#cursor) continue;
      if (first === undefined)
        throw new ToolError("NO_MATCH", `${what} comes after ${quoteHeader(anchor)}, which was not found`);
      from = first;
      isAnchored ||= second === undefined;
    }
    return { from, isAnchored };
  }

  /** The first two lines that hold the anchor, at any indentation. Lines that hold only the anchor are preferred. */
  #linesStartingWith(anchor: string, from: number): number[] {
    const index = this.#index;
    const [whole, partial]: [number[], number[]] = [[], []];
    let last = -1;
    for (const place of placesOf(index.text, anchor, from)) {
      const number = index.lineAt(place);
      if (number === last) continue;
      last = number;
      const line = index.get(number).trim();
      if (line.startsWith(anchor) && partial.length < 2) partial.push(index.startOf(number) as number);
      if (line === anchor && whole.push(index.startOf(number) as number) === 2) break;
    }
    return whole.length > 0 ? whole : partial;
  }
}

function alreadyApplied(what: string): ToolError {
  return new ToolError("NO_MATCH", `${what} is already applied`, {
    hint: "Read the file. To make the same change once more, give context on both sides of it.",
  });
}
