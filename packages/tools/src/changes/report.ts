// Describes a plan as a list of files and a diff.

import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { decodeText } from "../core/decode.ts";
import { quote } from "../core/escape.ts";
import { isChange } from "./commit.ts";
import type { JournalFile } from "./disk/journal.ts";
import type { Names, Plan, PlannedFile } from "./draft.ts";
import { type FileState, type Fingerprint, isSameState } from "./file-state.ts";
import type { ChangeAction, ChangedFile } from "./results.ts";
import { BOM } from "./text/text-file.ts";
import { diffEntry, hunksBetween } from "./text/unified-diff.ts";

/** Each file as a person thinks of it: a move is one entry, under its new name. */
export function withSources<File extends JournalFile<Fingerprint>>(
  files: readonly File[],
): { file: File; source?: File }[] {
  const sources = new Set(files.map(({ from }) => from));
  return files
    .filter(({ realPath, after }) => after || !sources.has(realPath))
    .map((file) => ({ file, source: file.after ? files.find(({ realPath }) => realPath === file.from) : undefined }));
}

export function actionOf({ before, after }: JournalFile<Fingerprint>, isMoved: boolean): ChangeAction {
  if (isMoved) return "moved";
  if (!after) return "deleted";
  return before ? "modified" : "created";
}

export function changedFiles(plan: Plan): ChangedFile[] {
  return withSources(plan.files).map(({ file, source }) => {
    const action = source || isChange(file) ? actionOf(file, source !== undefined) : "unchanged";
    return {
      path: file.path,
      action,
      ...(source && { from: source.path }),
      bytes: file.after?.bytes.length ?? 0,
      sha256: file.after?.sha256 ?? null,
      ...(file.isHardLinked && action !== "unchanged" && { hardLinked: true }),
    };
  });
}

/** The plan as a git diff. Files that `mayShow` refuses are named, without their text. */
export function diffOf(plan: Plan, mayShow: (file: Names) => boolean): string {
  const movedAway = new Set(plan.files.map(({ from }) => from));
  const entries = withSources(plan.files).flatMap(({ file, source }) => {
    const before = movedAway.has(file.realPath) ? null : file.before;
    if (!source) return isSameState(before, file.after) ? [] : [entry(file, before, file, file.after, mayShow)];
    // What a move replaces is lost, so it is shown as deleted.
    const replaced = before ? [entry(file, before, file, null, mayShow)] : [];
    return [...replaced, entry(source, source.before, file, file.after, mayShow)];
  });
  return entries.join("");
}

function entry(
  old: Names,
  before: FileState | null,
  next: PlannedFile,
  after: FileState | null,
  mayShow: (file: Names) => boolean,
): string {
  const sides = [
    before && { path: old.path, mode: gitMode(before) },
    after && { path: next.path, mode: gitMode(after) },
  ] as const;
  const noted = (note: string) => `${diffEntry(...sides, [])}${note}\n`;
  if (before?.sha256 === after?.sha256) return diffEntry(...sides, []);
  // A link's text may be a host path.
  if (before?.type === "link" || after?.type === "link") return noted("The link's target is not shown");
  if (!mayShow(old) || !mayShow(next)) return noted("The text is not shown: the policy does not allow reading it");
  const [oldText, newText] = [textOf(before, next.encoding), textOf(after, next.encoding)];
  if (oldText !== undefined && newText !== undefined) {
    return oldText === newText && before && after
      ? noted("Only the encoding changes")
      : diffEntry(...sides, hunksBetween(oldText, newText));
  }
  const binary = noted(
    `Binary files ${quote(old.path)} (${before?.bytes.length ?? 0} bytes) and ${quote(next.path)} differ`,
  );
  // Whoever approves must still see the text that takes an unreadable file's place.
  return newText ? binary + diffEntry(null, sides[1], hunksBetween("", newText)) : binary;
}

function gitMode({ type, mode, executable }: FileState): string {
  if (type === "link") return "120000";
  return (mode === undefined ? executable : mode & 0o100) ? "100755" : "100644";
}

/** Undefined for what is not text. As in git, a UTF-8 byte-order mark is part of the first line. */
function textOf(state: FileState | null, label: string | undefined): string | undefined {
  if (!state) return "";
  try {
    return (getBOMEncoding(state.bytes) === "utf-8" ? BOM : "") + decodeText(state.bytes, "", label).text;
  } catch {
    return undefined;
  }
}
