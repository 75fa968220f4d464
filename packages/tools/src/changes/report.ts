// Describes a change as a list of files and a diff. Both are worked out from its entries, and leave none out.

import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { groupBy } from "../core/collections.ts";
import { decodeText } from "../core/decode.ts";
import { quote, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { folderOf, isInside, levelsOf } from "../core/paths.ts";
import {
  type Entry,
  type FileState,
  holdsNoFile,
  isChange,
  isFolder,
  isSameContent,
  isSameState,
  movesOf,
  type Plan,
} from "./plan/entry.ts";
import type { Guard } from "./plan/guard.ts";
import { bytesOf } from "./plan/targets.ts";
import type { ChangeAction, ChangedFile, ChangeResult, ChangeSummary } from "./results.ts";
import { BOM } from "./text/text-file.ts";
import { diffEntry, hunksBetween } from "./text/unified-diff.ts";

const CONTENTS_NAMED = 50;
const IGNORED_FILES_NAMED = 10;

/** The plan as a result. Text that the caller may not read is left out. */
export function resultOf(root: string, { files, undone, left }: Plan, guard?: Guard, withDiff = true): ChangeResult {
  const mayShow = (file: Entry) => !file.isProtected && guard?.mayShow(file) !== false;
  return {
    changeId: null,
    diff: withDiff ? diffOf(root, files, mayShow) : "",
    files: changedFiles(files, mayShow),
    ...(undone.length > 0 && { undone }),
    ...(left.length > 0 && { left }),
  };
}

/** One line of a report. A move is one line, under its new name. A folder's line counts the files `inside` it. */
interface Row {
  file: Entry;
  source?: Entry;
  inside: Entry[];
}

function rowsOf(files: readonly Entry[]): Row[] {
  const moves = movesOf(files);
  const sources = new Map(files.filter(({ realPath }) => moves.has(realPath)).map((file) => [file.realPath, file]));
  const rowOf = (file: Entry): Row => ({ file, source: file.from ? sources.get(file.from) : undefined, inside: [] });
  const told = files.filter(({ realPath, after }) => after || !moves.has(realPath));
  const rows = told.filter(({ isUnlisted }) => !isUnlisted).map(rowOf);
  // For each folder, the row that counts its files: its own, or that of a folder above it.
  const holders = new Map<string, Row | undefined>([["", undefined]]);
  for (const row of rows) {
    const { realPath, before, after } = row.file;
    if (isFolder(after ?? before) && isChange(row.file)) holders.set(realPath, row);
  }
  const holderOf = (folder: string): Row | undefined => {
    if (!holders.has(folder)) holders.set(folder, holderOf(folderOf(folder)));
    return holders.get(folder);
  };
  for (const file of told) {
    if (!file.isUnlisted || !isChange(file) || holdsNoFile(file)) continue;
    const holder = holderOf(folderOf(file.realPath));
    // A move must name where the file came from, unless its folder's row does.
    if (holder && (file.from === undefined || holder.source)) holder.inside.push(file);
    else rows.push(rowOf(file));
  }
  // A folder that counts nothing needs no row if the rows of its files show that it came or went.
  const parents = new Set(rows.flatMap(({ file }) => levelsOf(folderOf(file.realPath))));
  const isImplied = ({ file, source, inside }: Row) =>
    !source && inside.length === 0 && parents.has(file.realPath) && !(file.before && file.after);
  return foldCrowds(rows.filter((row) => !isImplied(row)));
}

/** Where one top folder has too many rows to read, a single row counts them. Ignored files come last. */
function foldCrowds(rows: Row[]): Row[] {
  const groupOf = ({ file }: Row) => `${file.isIgnored === true} ${levelsOf(folderOf(file.realPath))[0] ?? ""}`;
  const groups = groupBy(rows, groupOf);
  const shown = rows.flatMap((row): Row[] => {
    const { isIgnored, realPath } = row.file;
    const group = groups.get(groupOf(row)) as Row[];
    if (group.length <= (isIgnored ? IGNORED_FILES_NAMED : LIMITS.changedFiles) || !realPath.includes("/"))
      return [row];
    if (row !== group[0]) return [];
    const holdsAll = (folder: string) => group.every(({ file }) => isInside(folder, folderOf(file.realPath)));
    const path = levelsOf(folderOf(realPath)).findLast(holdsAll) as string;
    const folder = { type: "folder", size: 0 } as const;
    const inside = group.flatMap((each) => (isFolderRow(each) ? each.inside : [each.file]));
    return [{ file: { path, realPath: path, before: folder, after: folder, isIgnored }, inside }];
  });
  return shown.sort((a, b) => Number(a.file.isIgnored ?? false) - Number(b.file.isIgnored ?? false));
}

function isFolderRow({ file }: Row): boolean {
  return isFolder(file.before) || isFolder(file.after);
}

function actionOf({ file, source, inside }: Row): ChangeAction {
  if (source) return "moved";
  if (!isChange(file)) return inside.length > 0 ? "modified" : "unchanged";
  if (!file.after) return "deleted";
  return file.before ? "modified" : "created";
}

function nameRow(row: Row): ChangeSummary["files"][number] {
  const { file, source, inside } = row;
  const created = inside.filter(({ before }) => !before).length;
  const deleted = inside.filter(({ after }) => !after).length;
  const isCrowd = inside.length > 0 && !isChange(file);
  return {
    path: file.path,
    action: actionOf(row),
    ...(source && { from: source.path }),
    ...(isCrowd && { folder: { files: inside.length, created, deleted } }),
  };
}

export function summaryOf(files: readonly Entry[]): ChangeSummary["files"] {
  return rowsOf(files).map(nameRow);
}

export function changedFiles(files: readonly Entry[], mayShow: (file: Entry) => boolean): ChangedFile[] {
  return rowsOf(files).map((row) => {
    const { file, inside } = row;
    // The hash of a short file can be guessed, so it is given only for content that the caller may read or wrote.
    const hash = file.after?.sha256 && (file.isRewritten || mayShow(file)) ? file.after.sha256 : null;
    const { folder = { files: inside.length }, ...named } = nameRow(row);
    return {
      ...named,
      bytes: inside.reduce((sum, { after }) => sum + (after?.size ?? 0), file.after?.size ?? 0),
      sha256: hash,
      ...(isFolder(file.after ?? file.before) && { folder }),
      ...(file.isHardLinked && named.action !== "unchanged" && { hardLinked: true }),
    };
  });
}

/** The change as a git diff, with a summary for each folder. A file whose text cannot be shown is still named. */
export function diffOf(root: string, files: readonly Entry[], mayShow: (file: Entry) => boolean): string {
  const moves = movesOf(files);
  let room = LIMITS.changeBytes;

  function show(old: Entry, before: FileState | null, next: Entry, after: FileState | null): string {
    const sides = [
      before && { path: old.path, mode: gitMode(before) },
      after && { path: next.path, mode: gitMode(after) },
    ] as const;
    const noted = (note: string) => `${diffEntry(...sides, "")}${note}\n`;
    if (before && after && isSameContent(before, after)) return diffEntry(...sides, "");
    // A link's target may be a path on the host.
    if (before?.type === "link" || after?.type === "link") return noted("The link's target is not shown");
    if (!mayShow(old) || !mayShow(next)) return noted("The text is not shown: the policy does not allow reading it");
    const sizes = `${before?.size ?? 0} bytes before, ${after?.size ?? 0} after`;
    if (next.isIgnored) return noted(`The text is not shown, as git ignores the file: ${sizes}`);
    const [oldText, newText] = [before, after].map((state) => textOf(state, next.encoding));
    if (typeof oldText === "string" && typeof newText === "string") {
      const isRecoded = oldText === newText && before?.sha256 && after?.sha256;
      return isRecoded ? noted("Only the encoding changes") : diffEntry(...sides, hunksBetween(oldText, newText));
    }
    const isBinary = oldText === undefined || newText === undefined;
    const binary = `Binary files ${quote(old.path)} (${before?.size ?? 0} bytes) and ${quote(next.path)} differ`;
    const note = noted(isBinary ? binary : `The text is too large to show, or is no longer kept: ${sizes}`);
    // Whoever approves must still see the text that takes an unreadable file's place.
    return newText ? note + diffEntry(null, sides[1], hunksBetween("", newText)) : note;
  }

  /** Undefined for what is not text, and null for what cannot be read. As in git, a UTF-8 BOM is part of line 1. */
  function textOf(state: FileState | null, label: string | undefined): string | null | undefined {
    if (!state) return "";
    if (!state.bytes && (!state.source || state.size > LIMITS.changedFileBytes || (room -= state.size) < 0))
      return null;
    return unlessFailing(() => {
      const bytes = bytesOf(root, state);
      return (getBOMEncoding(bytes) === "utf-8" ? BOM : "") + decodeText(bytes, "", label).text;
    });
  }

  const parts = rowsOf(files).flatMap((row) => {
    const { file, source } = row;
    if (actionOf(row) === "unchanged") return [];
    const summary = isFolderRow(row) ? [folderSummary(row)] : [];
    const before = isFolder(file.before) || moves.has(file.realPath) ? null : file.before;
    const after = isFolder(file.after) ? null : file.after;
    if (!source || !after) return isSameState(before, after) ? summary : [...summary, show(file, before, file, after)];
    // What a move replaces is lost, so it is shown as deleted.
    return [...(before ? [show(file, before, file, null)] : []), show(source, source.before, file, after)];
  });
  return parts.join("");
}

function folderSummary({ file, source, inside }: Row): string {
  const bytes = inside.reduce((sum, { before, after }) => sum + ((after ?? before)?.size ?? 0), 0);
  let verb = isFolder(file.after) ? "Create" : "Delete";
  if (source) verb = `Move ${quote(source.path)} to`;
  else if (isFolder(file.before) && isFolder(file.after))
    verb = isChange(file) ? "Change the mode of" : "Change files in";
  const names = inside.slice(0, CONTENTS_NAMED).map(({ realPath }) => `  ${quote(realPath)}\n`);
  const more = inside.length > CONTENTS_NAMED ? `  and ${inside.length - CONTENTS_NAMED} more\n` : "";
  return `${verb} the folder ${quote(file.path)}: ${inside.length} files, ${bytes} bytes\n${names.join("")}${more}`;
}

function gitMode({ type, mode, executable }: FileState): string {
  if (type === "link") return "120000";
  return (mode === undefined ? executable : mode & 0o100) ? "100755" : "100644";
}
