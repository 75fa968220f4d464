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
import { unlessFailing } from "../../core/errors.ts";
import { toLineFeeds } from "../text/find.ts";
import type { FilePatch, Hunk } from "./file-patch.ts";
import { badPatch, CR_ALONE, hasOnly, PatchLines, quoteHeader, runsOf, unsigned } from "./file-patch.ts";

const NO_FILE = "/dev/null";
const GIT_LINE = "diff --git ";
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
/** A line that starts with a sign, or is blank. */
const HUNK_LINE = /^(?:[ +\\-]|\r?$)/;
/** Header lines that ask for a change. Outside a git header they would be ignored, so there they are an error. */
const STRAY =
  /^(?:(?:old|new|new file|deleted file) mode \d{6}$|\*\*\* \w+ File: |Submodule \S+ [\da-f]+\.\.|(?:Files|Symbolic links) .* differ$|File .* is an? .* while file |diff --(?:cc|combined) )/;
const BACKUP_ENDING = /^(?:\.orig(?:inal)?|\.old|\.bak|\.backup|~)$/;
const STARTS_SOMETHING_ELSE = /^(?:@@|diff |Index: |```)/;
const STARTS_MAIL_TEXT = /^(?:-- ?$|(?:From|commit) [\da-f]{7})/;

/** Reads a unified or git diff. The library reads the headers; we read the hunks, as it refuses miscounted ones. */
export function parseUnified(patch: string): FilePatch[] {
  const lines = splitLines(patch);
  const sections: { header: string[]; hunks: Hunk[] }[] = [];
  // The header of the last section, from its "diff --git" line until its names or its first hunk.
  let gitHeader: string[] | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines.get(at);
    const section = sections.at(-1);
    if (line.startsWith(GIT_LINE)) {
      gitHeader = [line];
      sections.push({ header: gitHeader, hunks: [] });
    } else if (startsFileHeader(lines, at)) {
      const names = [line, lines.get(++at)];
      if (gitHeader && belongTo(gitHeader, names)) gitHeader.push(...names);
      else sections.push({ header: names, hunks: [] });
      gitHeader = undefined;
    } else if (line.startsWith("@@")) {
      if (!section) throw badPatch(`has a hunk at line ${at + 1} before any "---" and "+++" lines`);
      const end = hunkEnd(lines, at);
      section.hunks.push(readHunk(lines, at, end));
      gitHeader = undefined;
      at = end - 1;
    } else {
      checkOtherLine(lines, at, section?.hunks.length === 0 ? section.header : [], gitHeader !== undefined);
      gitHeader?.push(line);
    }
  }
  if (sections.length === 0) throw badPatch('names no file: it needs "--- a/path" and "+++ b/path" lines, then hunks');
  return sections.map(({ header, hunks }) => readFilePatch(header, hunks));
}

/** Throws if passing over a line would lose a change. `header` is that of the entry that still awaits its hunks. */
function checkOtherLine(lines: PatchLines, at: number, header: string[], inGitHeader: boolean): void {
  const line = lines.get(at);
  if (/^(?:GIT binary patch|Binary files .* differ)$/.test(line)) {
    const entry = header[0]?.startsWith(GIT_LINE) ? header[0] : line;
    throw badPatch(`has a binary entry, which cannot be applied: ${quoteHeader(entry)}`);
  }
  const startsRename = isRenameLine(line) && /^(?:rename|copy) to /.test(lines.get(at + 1));
  const isOwn = inGitHeader && (startsRename ? !header.some(isRenameLine) : / mode \d+$/.test(line));
  const lacksHunkHeader = header.length > 0 && /^[+-]/.test(line) && !isSignature(lines, at);
  if (((startsRename || STRAY.test(line)) && !isOwn) || lacksHunkHeader) {
    throw badPatch(`has a line that belongs to no entry or hunk, at line ${at + 1}: ${quoteHeader(line.slice(0, 80))}`);
  }
}

const isRenameLine = (line: string) => /^(?:rename|copy) from /.test(line);

/** The "-- " and version number that end a mail from `git format-patch`. */
function isSignature(lines: PatchLines, at: number): boolean {
  return /^-- ?$/.test(lines.get(at)) && /^\d/.test(lines.get(at + 1));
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
function splitLines(patch: string): PatchLines {
  if (/\r\+\+\+ /.test(patch) && !patch.includes("\n")) throw badPatch(CR_ALONE);
  const savedWithCrlf = /^(?:diff --git |\+\+\+ )[^\r\n]*(\r?)\n/m.exec(patch)?.[1] === "\r";
  const text = patch.replace(/^\uFEFF/, "");
  return new PatchLines(savedWithCrlf ? toLineFeeds(text) : text);
}

function startsFileHeader(lines: PatchLines, at: number): boolean {
  return lines.get(at).startsWith("--- ") && lines.get(at + 1).startsWith("+++ ");
}

/** Where a hunk ends: by its counts if they lead to a natural end, otherwise by the look of its lines. */
function hunkEnd(lines: PatchLines, header: number): number {
  const counts = HUNK_HEADER.exec(lines.get(header));
  const isBody = (at: number) => at < lines.length && HUNK_LINE.test(lines.get(at));
  const startsNextFile = (at: number) => startsFileHeader(lines, at) && lines.get(at + 2).startsWith("@@");
  const isPast = (at: number) => at >= lines.length || startsNextFile(at) || STARTS_SOMETHING_ELSE.test(lines.get(at));

  let [oldLeft, newLeft, end] = [Number(counts?.[2] ?? 1), Number(counts?.[4] ?? 1), header + 1];
  for (; isBody(end) && (oldLeft > 0 || newLeft > 0 || lines.get(end).startsWith("\\")); end++) {
    const sign = lines.get(end)[0];
    if (sign !== "+" && sign !== "\\") oldLeft--;
    if (sign !== "-" && sign !== "\\") newLeft--;
  }
  const next = lines.find(end, (at) => !lines.isBlank(at));
  const isCounted = counts && oldLeft === 0 && newLeft === 0 && !startsNextFile(end - 2);
  if (isCounted && (!isBody(next) || startsNextFile(next) || isSignature(lines, next))) {
    for (let at = next; !isPast(at) && !STARTS_MAIL_TEXT.test(lines.get(at)); at++) {
      if (/^[+-]/.test(lines.get(at))) throw unsigned(next);
    }
    return end;
  }

  end = lines.find(header + 1, (at) => !isBody(at) || startsNextFile(at));
  if (!isPast(end)) throw unsigned(end);
  return lines.withoutBlankEnd(header + 1, end);
}

function readHunk(lines: PatchLines, header: number, end: number): Hunk {
  const runs = lines.readRuns(header + 1, end);
  if (hasOnly(" ", [{ runs }])) throw badPatch(`has a hunk that changes nothing at line ${header + 1}`);
  const [old, next] = [runsOf(runs, "old"), runsOf(runs, "new")];
  if ([...old.slice(0, -1), ...next.slice(0, -1)].some(({ text }) => !text.endsWith("\n"))) {
    throw badPatch(`has lines after "No newline at end of file" in the hunk at line ${header + 1}`);
  }
  const [, line, , newLine] = HUNK_HEADER.exec(lines.get(header)) ?? [];
  if (line === undefined) return { runs };
  // If a side has no lines, its number is that of the line before the hunk.
  const from0 = (stated: unknown, side: unknown[]) => Number(stated) - (side.length > 0 ? 1 : 0);
  return { runs, line: from0(line, old), newLine: from0(newLine, next) };
}

/** What an entry does, from the lines before its hunks. */
function readFilePatch(header: string[], hunks: Hunk[]): FilePatch {
  const entry = quoteHeader(header[0] as string);
  const parsed = unlessFailing(() => parseHeaders(`${header.join("\n")}\n`)[0]);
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
  const isMissing = (name: string, time: string | undefined, otherSign: "+" | "-") =>
    name === NO_FILE || (Date.parse(time ?? "") === 0 && hasOnly(otherSign, hunks));
  if (parsed.isCreate || isMissing(oldFileName, parsed.oldHeader, "+")) return { action: "create", ...common };
  if (parsed.isDelete || isMissing(newFileName, parsed.newHeader, "-")) return { action: "delete", ...common };
  if (isRename || isCopy) return { action: isRename ? "rename" : "copy", ...common, from };
  if (hunks.length === 0 && executable === undefined) throw badPatch(`has no hunk for ${quoteHeader(path)}`);
  if (from !== path && !(from.startsWith(path) && BACKUP_ENDING.test(from.slice(path.length)))) {
    throw badPatch(
      `names both ${quoteHeader(from)} and ${quoteHeader(path)} without "rename from" and "rename to" lines`,
    );
  }
  const mayCreate = hunks.length === 1 && hunks[0]?.line === 0 && hasOnly("+", hunks);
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
