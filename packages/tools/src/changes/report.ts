// Describes a plan as a list of files and a diff.

import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { decodeText } from "../core/decode.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { levelsOf } from "../core/paths.ts";
import {
  type Entry,
  type FileState,
  isChange,
  isFolder,
  isSameContent,
  isSameState,
  type Names,
  type Plan,
  type PlannedFile,
  parentOf,
} from "./plan/entry.ts";
import { bytesOf } from "./plan/targets.ts";
import type { ChangeAction, ChangedFile, ChangeSummary } from "./results.ts";
import { BOM } from "./text/text-file.ts";
import { diffEntry, hunksBetween } from "./text/unified-diff.ts";

const CONTENTS_NAMED = 50;

/** Each listed file as a person thinks of it: a move is one entry, under its new name. */
function withSources<File extends Entry>(files: readonly File[]): { file: File; source?: File }[] {
  const sources = new Set(files.map(({ from }) => from));
  const byPath = new Map<string | undefined, File>(files.map((file) => [file.realPath, file]));
  return files
    .filter(({ realPath, after, isUnlisted }) => !isUnlisted && (after || !sources.has(realPath)))
    .map((file) => ({ file, source: file.after ? byPath.get(file.from) : undefined }));
}

function actionOf(file: Entry, source: Entry | undefined): ChangeAction {
  if (source) return "moved";
  if (!isChange(file)) return "unchanged";
  if (!file.after) return "deleted";
  return file.before ? "modified" : "created";
}

export function listedFiles(files: readonly Entry[]): ChangeSummary["files"] {
  return withSources(files).map(({ file, source }) => ({
    path: file.path,
    action: actionOf(file, source),
    ...(source && { from: source.path }),
  }));
}

/** The unlisted files that change below each folder. */
function contentsByFolder({ files }: Plan): Map<string, PlannedFile[]> {
  const contents = new Map<string, PlannedFile[]>();
  for (const file of files) {
    if (!file.isUnlisted || isFolder(file.after ?? file.before) || !isChange(file)) continue;
    for (const folder of levelsOf(parentOf(file.realPath))) {
      if (!contents.has(folder)) contents.set(folder, []);
      contents.get(folder)?.push(file);
    }
  }
  return contents;
}

export function changedFiles(plan: Plan, mayShow: (file: Names) => boolean): ChangedFile[] {
  const contents = contentsByFolder(plan);
  return withSources(plan.files).map(({ file, source }) => {
    const action = actionOf(file, source);
    const inside = contents.get(file.realPath) ?? [];
    // The hash of a short file can be guessed, so it is given only for content that the caller may read or wrote.
    const mayHash = file.isRewritten || mayShow(file);
    return {
      path: file.path,
      action,
      ...(source && { from: source.path }),
      bytes: inside.reduce((sum, { after }) => sum + (after?.size ?? 0), file.after?.size ?? 0),
      sha256: (mayHash && file.after?.sha256) || null,
      ...(isFolder(file.after ?? file.before) && {
        folder: file.after?.type === "tree" ? {} : { files: inside.length },
      }),
      ...(file.isHardLinked && action !== "unchanged" && { hardLinked: true }),
    };
  });
}

/** The plan as a git diff, with a summary for each folder. Files that `mayShow` refuses are named, without their text. */
export function diffOf(root: string, plan: Plan, mayShow: (file: Names) => boolean): string {
  const movedAway = new Set(plan.files.map(({ from }) => from));
  const contents = contentsByFolder(plan);
  let room = LIMITS.changeBytes;
  const textOf = (state: FileState | null, label: string | undefined) => {
    if (state && !state.bytes) room -= state.size;
    return state && !state.bytes && (room < 0 || state.size > LIMITS.changedFileBytes)
      ? undefined
      : decode(root, state, label);
  };
  const entries = withSources(plan.files).flatMap(({ file, source }) => {
    if (file.isBulk || !(source || isChange(file))) return [];
    const summary = [file.before, file.after].some(isFolder)
      ? [folderSummary(file, source, contents.get(file.realPath) ?? [])]
      : [];
    const [old, after] = [file.before, file.after].map((state) => (isFolder(state) ? null : state)) as [
      FileState | null,
      FileState | null,
    ];
    const before = movedAway.has(file.realPath) ? null : old;
    const show = (names: Names, from: FileState | null, to: FileState | null) =>
      entry(names, from, file, to, mayShow(names) && mayShow(file) ? textOf : undefined);
    if (!source || !after) return isSameState(before, after) ? summary : [...summary, show(file, before, after)];
    // What a move replaces is lost, so it is shown as deleted.
    return [...(before ? [show(file, before, null)] : []), show(source, source.before, after)];
  });
  return entries.join("");
}

function folderSummary(folder: PlannedFile, source: Names | undefined, inside: PlannedFile[]): string {
  const bytes = inside.reduce((sum, { before, after }) => sum + ((after ?? before)?.size ?? 0), 0);
  const verb = source
    ? `Move ${quote(source.path)} to`
    : !isFolder(folder.after)
      ? "Delete"
      : isFolder(folder.before)
        ? "Change the mode of"
        : "Create";
  const names = inside.slice(0, CONTENTS_NAMED).map(({ realPath }) => `  ${quote(realPath)}\n`);
  const more = inside.length > CONTENTS_NAMED ? `  and ${inside.length - CONTENTS_NAMED} more\n` : "";
  return `${verb} the folder ${quote(folder.path)}: ${inside.length} files, ${bytes} bytes\n${names.join("")}${more}`;
}

/** Without `textOf`, the text may not be shown. */
function entry(
  old: Names,
  before: FileState | null,
  next: PlannedFile,
  after: FileState | null,
  textOf: ((state: FileState | null, label: string | undefined) => string | undefined) | undefined,
): string {
  const sides = [
    before && { path: old.path, mode: gitMode(before) },
    after && { path: next.path, mode: gitMode(after) },
  ] as const;
  const noted = (note: string) => `${diffEntry(...sides, "")}${note}\n`;
  if (before && after && isSameContent(before, after)) return diffEntry(...sides, "");
  // A link's text may be a host path.
  if (before?.type === "link" || after?.type === "link") return noted("The link's target is not shown");
  if (!textOf) return noted("The text is not shown: the policy does not allow reading it");
  const [oldText, newText] = [textOf(before, next.encoding), textOf(after, next.encoding)];
  if (oldText !== undefined && newText !== undefined) {
    const isRecoded = oldText === newText && before?.sha256 && after?.sha256;
    return isRecoded ? noted("Only the encoding changes") : diffEntry(...sides, hunksBetween(oldText, newText));
  }
  const binary = noted(`Binary files ${quote(old.path)} (${before?.size ?? 0} bytes) and ${quote(next.path)} differ`);
  // Whoever approves must still see the text that takes an unreadable file's place.
  return newText ? binary + diffEntry(null, sides[1], hunksBetween("", newText)) : binary;
}

function gitMode({ type, mode, executable }: FileState): string {
  if (type === "link") return "120000";
  return (mode === undefined ? executable : mode & 0o100) ? "100755" : "100644";
}

/** Undefined for what is not text. As in git, a UTF-8 byte-order mark is part of the first line. */
function decode(root: string, state: FileState | null, label: string | undefined): string | undefined {
  if (!state) return "";
  try {
    const bytes = bytesOf(root, state);
    return (getBOMEncoding(bytes) === "utf-8" ? BOM : "") + decodeText(bytes, "", label).text;
  } catch {
    return undefined;
  }
}
