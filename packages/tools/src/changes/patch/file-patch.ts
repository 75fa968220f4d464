// What every patch format is parsed into: one entry for each file, with its hunks.

import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { Lines, replaceEvery } from "../text/find.ts";

/** Neighbouring lines with the same sign. */
export interface Run {
  sign: " " | "-" | "+";
  /** Each line with its line end, unless the patch says that it has none. */
  text: string;
}

export interface Hunk {
  runs: Run[];
  /** The line, from 0, at which the patch says that it starts: in the old file, and in the new. */
  line?: number;
  newLine?: number;
  /** From `*** Begin Patch`: it comes after the hunk before it, and after each of these lines in turn. */
  anchors?: string[];
  /** From `*** End of File`. */
  endsFile?: boolean;
}

export interface FilePatch {
  action: "create" | "delete" | "modify" | "rename" | "copy";
  path: string;
  /** The same as `path`, but for a rename or a copy. */
  from: string;
  executable?: boolean;
  hunks: Hunk[];
  /** A deletion that does not list the file's lines. */
  isUnlisted?: boolean;
  /** The text of a new file, where the format gives it whole. */
  content?: string;
  /** "@@ -0,0" under a name that is not /dev/null: it creates the file if there is none. */
  mayCreate?: boolean;
}

/** Only the last name of an absolute path is quoted, so that no host path reaches the model. */
export function quoteHeader(text: string): string {
  return quote(text.slice(0, LIMITS.pathBytes).replace(/(^|[\s"])(?:[a-z]:)?[/\\].*[/\\]/i, "$1…/"));
}

export function badPatch(problem: string): ToolError {
  return new ToolError("BAD_PATCH", `The patch ${problem}`);
}

export const CR_ALONE = "has lines that end in CR alone; save it with LF or CRLF";

/** A line that lost its sign would end its hunk early, and the rest would be dropped unnoticed. */
export function unsigned(at: number): ToolError {
  return badPatch(`has a line in a hunk that starts with none of " ", "+" and "-", at line ${at + 1}`);
}

/** The lines of a patch, with what both parsers ask about them. */
export class PatchLines extends Lines {
  constructor(patch: string) {
    super(patch.endsWith("\n") ? patch : `${patch}\n`);
  }

  /** The lines from `start` up to `end`, each with its LF. */
  slice(start: number, end: number): string {
    return this.text.slice(this.startOf(start), this.startOf(end));
  }

  /** The first line from `at` on that passes the test, or `length` if none does. */
  find(at: number, test: (at: number) => boolean): number {
    while (at < this.length && !test(at)) at++;
    return at;
  }

  /** Editors strip the space from an empty context line. */
  isBlank(at: number): boolean {
    const line = this.get(at);
    return line === "" || line === "\r";
  }

  /** Moves `end` back over blank lines, but not past `start`. */
  withoutBlankEnd(start: number, end: number): number {
    while (end > start && this.isBlank(end - 1)) end--;
    return end;
  }

  /** Groups the lines from `start` up to `end`. A line that starts with "\" takes the line end off the one before. */
  readRuns(start: number, end: number): Run[] {
    const runs: Run[] = [];
    const signAt = (at: number) => (this.isBlank(at) ? " " : this.get(at)[0]);
    for (let at = start, next = at + 1; at < end; at = next++) {
      const [sign, last] = [signAt(at), runs.at(-1)];
      if (sign === "\\") {
        if (last?.text.endsWith("\n")) last.text = last.text.slice(0, -1);
        continue;
      }
      while (next < end && signAt(next) === sign) next++;
      // One string for the whole run: an object for each line would take a hundred times the patch's size.
      const text = replaceEvery(`\n${this.slice(at, next)}`, `\n${sign}`, "\n").slice(1);
      runs.push({ sign: sign as Run["sign"], text });
    }
    return runs;
  }
}

/** The runs that a hunk expects in the old file, or leaves in the new one. */
export function runsOf(runs: readonly Run[], side: "old" | "new"): Run[] {
  return runs.filter(({ sign }) => sign !== (side === "old" ? "+" : "-"));
}

/** Whether every line of these hunks has this sign. */
export function hasOnly(sign: Run["sign"], hunks: readonly Hunk[]): boolean {
  return hunks.every(({ runs }) => runs.every((run) => run.sign === sign));
}

/** A marker of the `*** Begin Patch` format, which may be indented. */
const NAMED_FILE = /^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): )([^\r\n]+)/gm;
/** A removed line can start with "---" too, so the whole header must be there. */
const UNIFIED_HEADER = /^--- ([^\t\r\n]+)((?:[\t\r][^\n]*)?\n)\+\+\+ ([^\t\r\n]+)(?=(?:[\t\r][^\n]*)?\n@@)/gm;

/** Takes the workspace root off the absolute paths in a patch's headers, as the executor does for any other path. */
export function withRelativeHeaders(patch: string, toRelative: (path: string) => string): string {
  const side = (prefix: string, path: string) => (toRelative(path) === path ? path : prefix + toRelative(path));
  return patch
    .replace(NAMED_FILE, (_, start: string, path: string) => start + toRelative(path))
    .replace(
      UNIFIED_HEADER,
      (_, from: string, rest: string, to: string) => `--- ${side("a/", from)}${rest}+++ ${side("b/", to)}`,
    );
}
