// Parses a unified or git diff.
//
//   patch    = (other text | entry)+
//   entry    = "diff --git a/x b/y", extended*, [names, hunk+]  |  names, hunk+
//   extended = "rename from" | "rename to" | "copy from" | "copy to" | "old mode" | "new mode"
//            | "new file mode" | "deleted file mode" | "index" | "similarity index"
//   names    = "--- " (path | "/dev/null"), "+++ " (path | "/dev/null")
//   hunk     = "@@" [" -line,count +line,count @@"], ((" " | "-" | "+") line | "\ No newline at end of file")+
//
// What is forgiven, because it has one meaning:
// - Other text, such as a mail or a Markdown fence, unless it looks like part of an entry, which would then be lost.
// - A byte-order mark, and a whole patch saved with CRLF.
// - Wrong counts, and no numbers at all. Models cannot count lines, so the hunk's own lines say where it ends.
// - An empty line in a hunk, which is an empty context line.
// - Any prefixes in place of a/ and b/, or none; "x.orig" as the old name of x.
// - A new file under its own name, with "@@ -0,0".

import { parsePatch as parseHeaders } from "diff";
import { toLineFeeds } from "../text/find.ts";
import { badPatch, type FilePatch, type Hunk, isBlank, Lines, quoteHeader, readRuns } from "./file-patch.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
/** Header lines that ask for a change. Outside a git header they would be ignored, so there they are an error. */
const STRAY =
  /^(?:(?:old|new|new file|deleted file) mode \d{6}$|\*\*\* \w+ File: |Submodule \S+ [\da-f]+\.\.|(?:Files|Symbolic links) .* differ$|File .* is an? .* while file |diff --(?:cc|combined) )/;
const BACKUP_ENDING = /^(?:\.orig(?:inal)?|\.old|\.bak|\.backup|~)$/;
const STARTS_SOMETHING_ELSE = /^(?:@@|diff |Index: |```)/;
const STARTS_MAIL_TEXT = /^(?:-- ?$|(?:From|commit) [\da-f]{7})/;

/** Reads a unified or git diff. The library reads the headers; we read the hunks, as it refuses miscounted ones. */
export function parseUnified(patch: string): FilePatch[] {
  const lines = splitLines(patch);
  const sections: { header: string[]; hunks: Hunk[]; hasNames?: boolean }[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines.get(at) as string;
    const section = sections.at(-1);
    const inHeader = section?.hunks.length === 0;
    if (line.startsWith("@@")) {
      if (!section) throw badPatch(`has a hunk at line ${at + 1} before any "---" and "+++" lines`);
      const end = hunkEnd(lines, at);
      section.hunks.push(readHunk(lines, at, end));
      at = end;
      continue;
    }
    if (/^(?:GIT binary patch|Binary files .* differ)$/.test(line)) {
      const isOwnHeader = inHeader && section.header[0]?.startsWith("diff --git ");
      throw badPatch(
        `has a binary entry, which cannot be applied: ${quoteHeader(isOwnHeader ? (section.header[0] as string) : line)}`,
      );
    }
    const inGitHeader = inHeader && !section.hasNames && section.header[0]?.startsWith(GIT_LINE);
    const startsRename = /^(?:rename|copy) from /.test(line) && /^(?:rename|copy) to /.test(lines.get(at + 1) ?? "");
    const isOwn = inGitHeader && (startsRename ? !section.header.some(isRenameLine) : / mode \d+$/.test(line));
    const lacksHunkHeader = inHeader && /^[+-]/.test(line) && !startsFileHeader(lines, at) && !isSignature(lines, at);
    if (((startsRename || STRAY.test(line)) && !isOwn) || lacksHunkHeader) {
      throw badPatch(
        `has a line that belongs to no entry or hunk, at line ${at + 1}: ${quoteHeader(line.slice(0, 80))}`,
      );
    }
    if (startsFileHeader(lines, at)) {
      const names = [line, lines.get(at + 1) as string];
      if (inGitHeader && belongTo(section.header, names))
        Object.assign(section, { header: [...section.header, ...names], hasNames: true });
      else sections.push({ header: names, hunks: [], hasNames: true });
      at++;
    } else if (line.startsWith(GIT_LINE)) sections.push({ header: [line], hunks: [] });
    else if (inGitHeader) section.header.push(line);
    at++;
  }
  if (sections.length === 0) throw badPatch('names no file: it needs "--- a/path" and "+++ b/path" lines, then hunks');
  return sections.map(({ header, hunks }) => readFilePatch(header, hunks));
}

const isRenameLine = (line: string) => /^(?:rename|copy) from /.test(line);

/** The "-- " and version number that end a mail from `git format-patch`. */
function isSignature(lines: Lines, at: number): boolean {
  return /^-- ?$/.test(lines.get(at) ?? "") && /^\d/.test(lines.get(at + 1) ?? "");
}

/** Whether "---" and "+++" lines name the files of the git header before them. If not, they start another entry. */
function belongTo(header: string[], names: string[]): boolean {
  const bare = (text: string) => text.replaceAll('"', "").replace(/(^| )[ab]\//g, "$1");
  const both = bare((header[0] as string).slice(GIT_LINE.length));
  const [old = "", next = ""] = names.map((line) => bare(line.slice(4).split("\t")[0] as string));
  if ([old, next].includes(NO_FILE) && header.some((line) => isRenameLine(line) || line.startsWith("old mode ")))
    return false;
  return (old === NO_FILE || both.startsWith(`${old} `)) && (next === NO_FILE || both.endsWith(` ${next}`));
}

/** A CR after a header shows that the whole patch was saved with CRLF; anywhere else it belongs to the file. */
function splitLines(patch: string): Lines {
  if (/\r\+\+\+ /.test(patch) && !patch.includes("\n"))
    throw badPatch("has lines that end in CR alone; save it with LF or CRLF");
  const savedWithCrlf = /^(?:diff --git |\+\+\+ )[^\r\n]*(\r?)\n/m.exec(patch)?.[1] === "\r";
  const text = patch.replace(/^\uFEFF/, "");
  return new Lines(savedWithCrlf ? toLineFeeds(text) : text);
}

function startsFileHeader(lines: Lines, at: number): boolean {
  return Boolean(lines.get(at)?.startsWith("--- ") && lines.get(at + 1)?.startsWith("+++ "));
}

const isBody = (line: string | undefined) => line !== undefined && (isBlank(line) || /^[ +\\-]/.test(line));

/** Where a hunk ends: by its counts if they lead to a natural end, otherwise by the look of its lines. */
function hunkEnd(lines: Lines, header: number): number {
  const counts = HUNK_HEADER.exec(lines.get(header) as string);
  const startsNextFile = (at: number) => startsFileHeader(lines, at) && Boolean(lines.get(at + 2)?.startsWith("@@"));
  const isPast = (at: number) =>
    at >= lines.length || startsNextFile(at) || STARTS_SOMETHING_ELSE.test(lines.get(at) as string);
  const afterBlanks = (at: number) => {
    while (isBlank(lines.get(at))) at++;
    return at;
  };

  let [oldLeft, newLeft, end] = [Number(counts?.[2] ?? 1), Number(counts?.[4] ?? 1), header + 1];
  for (; isBody(lines.get(end)) && (oldLeft > 0 || newLeft > 0 || lines.get(end)?.startsWith("\\")); end++) {
    const sign = lines.get(end)?.[0];
    if (sign !== "+" && sign !== "\\") oldLeft--;
    if (sign !== "-" && sign !== "\\") newLeft--;
  }
  const next = afterBlanks(end);
  const isCounted = counts && oldLeft === 0 && newLeft === 0 && !startsNextFile(end - 2);
  if (isCounted && (!isBody(lines.get(next)) || startsNextFile(next) || isSignature(lines, next))) {
    for (let at = next; !isPast(at) && !STARTS_MAIL_TEXT.test(lines.get(at) as string); at++) {
      if (/^[+-]/.test(lines.get(at) as string)) throw unsigned(next);
    }
    return end;
  }

  for (end = header + 1; isBody(lines.get(end)) && !startsNextFile(end); ) end++;
  if (!isPast(end)) throw unsigned(end);
  while (isBlank(lines.get(end - 1))) end--;
  return end;
}

/** A line that lost its sign would end its hunk early, and the rest would be dropped unnoticed. */
function unsigned(at: number): Error {
  return badPatch(`has a line in a hunk that starts with none of " ", "+" and "-", at line ${at + 1}`);
}

function readHunk(lines: Lines, header: number, end: number): Hunk {
  const body = readRuns(lines, header + 1, end);
  if (body.every(({ sign }) => sign === " ")) throw badPatch(`has a hunk that changes nothing at line ${header + 1}`);
  for (const otherSide of ["+", "-"]) {
    const side = body.filter(({ sign }) => sign !== otherSide);
    if (side.slice(0, -1).some(({ text }) => !text.endsWith("\n"))) {
      throw badPatch(`has lines after "No newline at end of file" in the hunk at line ${header + 1}`);
    }
  }
  const [, line, , newLine] = HUNK_HEADER.exec(lines.get(header) as string) ?? [];
  if (line === undefined) return { runs: body };
  // If a side has no lines, its number is that of the line before the hunk.
  const from0 = (stated: unknown, other: string) => Number(stated) - (body.some(({ sign }) => sign !== other) ? 1 : 0);
  return { runs: body, line: from0(line, "+"), newLine: from0(newLine, "-") };
}

const NO_FILE = "/dev/null";
const GIT_LINE = "diff --git ";

/** What an entry does, from the lines before its hunks. */
function readFilePatch(header: string[], hunks: Hunk[]): FilePatch {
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
    (Date.parse(time ?? "") === 0 && hunks.every(({ runs }) => runs.every(({ sign }) => sign === otherSign)));
  if (parsed.isCreate || isMissing(oldFileName, parsed.oldHeader, "+")) return { action: "create", ...common };
  if (parsed.isDelete || isMissing(newFileName, parsed.newHeader, "-")) return { action: "delete", ...common };
  if (isRename || isCopy) return { action: isRename ? "rename" : "copy", ...common, from };
  if (hunks.length === 0 && executable === undefined) throw badPatch(`has no hunk for ${quoteHeader(path)}`);
  if (from !== path && !(from.startsWith(path) && BACKUP_ENDING.test(from.slice(path.length)))) {
    throw badPatch(
      `names both ${quoteHeader(from)} and ${quoteHeader(path)} without "rename from" and "rename to" lines`,
    );
  }
  const [only, another] = hunks;
  const mayCreate = only && !another && only.line === 0 && only.runs.every(({ sign }) => sign === "+");
  // With an "index" line git wrote the diff, and there "@@ -0,0" adds lines at the top of an existing file.
  return { action: "modify", ...common, mayCreate: mayCreate && !header.some((line) => line.startsWith("index ")) };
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
