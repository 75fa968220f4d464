// What every patch format is parsed into: one entry for each file, with its hunks.

import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";

export interface HunkLine {
  sign: " " | "-" | "+";
  /** With its line end, unless the patch says that it has none. */
  text: string;
}

export interface Hunk {
  /** The line, from 0, at which the patch says that it starts. */
  line: number;
  lines: HunkLine[];
}

export interface FilePatch {
  action: "create" | "delete" | "modify" | "rename" | "copy";
  path: string;
  /** The same as `path`, but for a rename or a copy. */
  from: string;
  executable?: boolean;
  hunks: Hunk[];
}

/** Of an absolute path only the last name is quoted: it is a host path. */
export function quoteHeader(text: string): string {
  return quote(text.slice(0, LIMITS.pathBytes).replace(/(^|[\s"])(?:[a-z]:)?[/\\].*[/\\]/i, "$1…/"));
}

export function badPatch(problem: string): ToolError {
  return new ToolError("BAD_PATCH", `The patch ${problem}`);
}
