// Reads the header of one file's entry in a diff.

import { parsePatch as parseHeaders } from "diff";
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

const NO_FILE = "/dev/null";
const GIT_LINE = "diff --git ";

/** What an entry does, from the lines before its hunks. */
export function readFilePatch(header: string[], hunks: Hunk[]): FilePatch {
  const entry = quoteHeader(header[0] as string);
  let parsed: ReturnType<typeof parseHeaders>[number] | undefined;
  try {
    [parsed] = parseHeaders(`${header.join("\n")}\n`);
  } catch {
    // Reported below.
  }
  if (!parsed?.oldFileName || !parsed.newFileName) throw badPatch(`has file names that cannot be read at ${entry}`);
  const { oldFileName, newFileName, isRename, isCopy, newMode } = parsed;
  const [from, path] = withoutPrefixes(oldFileName, newFileName, header[0] as string, Boolean(isRename || isCopy));

  const modes = [parsed.oldMode, newMode, ...header.map((line) => /^index \S+ (\d+)/.exec(line)?.[1])];
  if (modes.some((mode) => mode && !mode.startsWith("100"))) {
    throw badPatch(`has an entry for ${quoteHeader(path)} that is a link or a submodule, which cannot be applied`);
  }
  const executable = newMode === undefined ? undefined : (Number.parseInt(newMode, 8) & 0o100) !== 0;
  const common = { path, from: path, executable, hunks };
  // `diff -N` dates a missing file at the start of 1970.
  const isMissing = (name: string, time: string | undefined, otherSign: string) =>
    name === NO_FILE ||
    (Date.parse(time ?? "") === 0 && hunks.every(({ lines }) => lines.every(({ sign }) => sign === otherSign)));
  if (parsed.isCreate || isMissing(oldFileName, parsed.oldHeader, "+")) return { action: "create", ...common };
  if (parsed.isDelete || isMissing(newFileName, parsed.newHeader, "-")) return { action: "delete", ...common };
  if (isRename || isCopy) return { action: isRename ? "rename" : "copy", ...common, from };
  if (hunks.length === 0 && executable === undefined) throw badPatch(`has no hunk for ${quoteHeader(path)}`);
  if (from !== path && !from.startsWith(path)) {
    throw badPatch(
      `names both ${quoteHeader(from)} and ${quoteHeader(path)} without "rename from" and "rename to" lines`,
    );
  }
  return { action: "modify", ...common };
}

/** Drops a/ and b/, or the two top folders of `diff -ru old new`. */
function withoutPrefixes(oldName: string, newName: string, firstLine: string, namesDiffer: boolean): [string, string] {
  const rest = (name: string) => name.slice(name.indexOf("/") + 1);
  const same = (name: string): [string, string] => [name, name];
  if (firstLine.startsWith(GIT_LINE) && !namesDiffer) {
    // git names the file twice there, each time with whatever prefix it is set to use, or with none.
    const both = firstLine.slice(GIT_LINE.length);
    const name = newName === NO_FILE ? oldName : newName;
    if (both.slice(0, both.length >> 1) === both.slice((both.length >> 1) + 1)) return same(name);
    if (oldName === NO_FILE || newName === NO_FILE) return same(rest(name));
  }
  if (oldName === NO_FILE) return same(newName.replace(/^b\//, ""));
  if (newName === NO_FILE) return same(oldName.replace(/^a\//, ""));
  if (oldName.startsWith("a/") && newName.startsWith("b/")) return [rest(oldName), rest(newName)];
  const haveOwnTops = !namesDiffer && oldName !== newName && [oldName, newName].every((name) => name.indexOf("/") > 0);
  return haveOwnTops && rest(oldName) === rest(newName) ? same(rest(newName)) : [oldName, newName];
}

/** Of an absolute path only the last name is quoted: it is a host path. */
export function quoteHeader(text: string): string {
  return quote(text.slice(0, LIMITS.pathBytes).replace(/(^|[\s"])(?:[a-z]:)?[/\\].*[/\\]/i, "$1…/"));
}

export function badPatch(problem: string): ToolError {
  return new ToolError("BAD_PATCH", `The patch ${problem}`);
}
