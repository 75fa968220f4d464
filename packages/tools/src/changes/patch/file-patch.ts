// What every patch format is parsed into: one entry for each file, with its hunks.

import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { lineStarts, replaceEvery } from "../text/find.ts";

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

/** Editors strip the space from an empty context line. */
export function isBlank(line: string | undefined): boolean {
  return line === "" || line === "\r";
}

/** Groups the lines from `start` up to `end`. A line that starts with "\" takes the line end off the one before. */
export function readRuns(lines: Lines, start: number, end: number): Run[] {
  const runs: Run[] = [];
  const signAt = (at: number) => (isBlank(lines.get(at)) ? " " : lines.get(at)?.[0]);
  for (let at = start, next = at + 1; at < end; at = next++) {
    const [sign, last] = [signAt(at), runs.at(-1)];
    if (sign === "\\") {
      if (last?.text.endsWith("\n")) last.text = last.text.slice(0, -1);
      continue;
    }
    while (next < end && signAt(next) === sign) next++;
    // One string for the whole run: an object for each line would take a hundred times the patch's size.
    const text = replaceEvery(`\n${lines.text(at, next)}`, `\n${sign}`, "\n").slice(1);
    runs.push({ sign: sign as Run["sign"], text });
  }
  return runs;
}

export class Lines {
  readonly length: number;
  readonly #text: string;
  readonly #starts: Uint32Array;

  constructor(text: string) {
    this.#text = text.endsWith("\n") ? text : `${text}\n`;
    this.#starts = lineStarts(this.#text);
    this.length = this.#starts.length - 1;
  }

  /** Without its LF. Undefined outside the patch. */
  get(number: number): string | undefined {
    const [start, next] = [this.#starts[number], this.#starts[number + 1]];
    return start === undefined || next === undefined ? undefined : this.#text.slice(start, next - 1);
  }

  /** The lines from `start` up to `end`, each with its LF. */
  text(start: number, end: number): string {
    return this.#text.slice(this.#starts[start], this.#starts[end]);
  }

  /** The number of the first line that passes the test, or -1. */
  find(test: (line: string) => boolean): number {
    for (let number = 0; number < this.length; number++) if (test(this.get(number) as string)) return number;
    return -1;
  }
}

/** A marker of the `*** Begin Patch` format, which may be indented. */
const NAMED_FILE = /^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): )([^\r\n]+)/gm;
/** A removed line can start with "---" too, so the whole header must be there. */
const UNIFIED_HEADER = /^--- ([^\t\r\n]+)((?:[\t\r][^\n]*)?\n)\+\+\+ ([^\t\r\n]+)(?=(?:[\t\r][^\n]*)?\n@@)/gm;

export function withRelativeHeaders(patch: string, toRelative: (path: string) => string): string {
  const side = (prefix: string, path: string) => (toRelative(path) === path ? path : prefix + toRelative(path));
  return patch
    .replace(NAMED_FILE, (_, start: string, path: string) => start + toRelative(path))
    .replace(
      UNIFIED_HEADER,
      (_, from: string, rest: string, to: string) => `--- ${side("a/", from)}${rest}+++ ${side("b/", to)}`,
    );
}
