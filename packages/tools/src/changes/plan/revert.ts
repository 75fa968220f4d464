// Plans the reverse of a journal record. Several records in turn, the newest first, make one plan.

import type { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { comparePaths, isInside } from "../../core/paths.ts";
import type { JournalRecord } from "../journal/record.ts";
import type { Draft } from "./draft.ts";
import type { ChangeKind, Entry, PlannedFile } from "./entry.ts";
import { type FileState, isFolder, isSameState } from "./entry.ts";

export interface RevertOptions {
  /** Gives the error for a file that is not as the record left it; or undefined, to pass over that file. */
  onChanged(entry: Entry): Promise<ToolError | undefined>;
  /** The plan is only to be shown. So no permission is needed, and a file that has changed is taken as it is. */
  isForShow?: boolean;
}

export async function revert(draft: Draft, record: JournalRecord<FileState>, options: RevertOptions): Promise<void> {
  const movedTo = new Map(record.files.map((entry) => [entry.from, entry]));
  const entries: typeof record.files = [];
  // What each name holds now. A swap needs both, so all are noted before any is set.
  const current = new Map<string, PlannedFile>();
  for (const entry of record.files.toSorted((a, b) => comparePaths(a.realPath, b.realPath))) {
    const kind = [entry.before, entry.after].every((state) => !state || isFolder(state)) ? "folder" : "file";
    const needsPermission = !options.isForShow && !entry.isBulk && !(kind === "folder" && entry.isUnlisted);
    const file = draft.openExact(
      entry.realPath,
      kind,
      ...(needsPermission ? kindsOf(entry, movedTo.get(entry.realPath)) : []),
    );
    file.isUnlisted = file.isUnlisted !== false && entry.isUnlisted === true;
    file.isBulk = file.isBulk !== false && entry.isBulk === true;
    await draft.pace();
    if (!isAsLeft(draft, file, entry) && !options.isForShow) {
      const error = entry.isBulk ? undefined : await options.onChanged(entry);
      if (error) throw error;
      continue;
    }
    entries.push(entry);
    current.set(entry.realPath, { ...file });
  }

  for (const entry of entries) {
    const file = draft.openExact(entry.realPath, "folder");
    const target = movedTo.get(entry.realPath);
    const moved = target && current.get(target.realPath);
    if (entry.after?.type === "tree") await emptyTree(draft, file, Date.parse(record.time));
    const after = oldState(entry, target, moved, current.get(entry.realPath));
    if (after === undefined) {
      draft.warnings.push(`The old content of ${quote(entry.path)} was not kept, so it is not restored.`);
      continue;
    }
    if (after && !isIntact(draft, after, entry)) throw draft.journal.damaged(`${record.id}.files`);
    if (moved && !isFolder(after) && !options.isForShow) draft.refuseExposure(moved, file);
    // What was changed inside a moved folder is shown under the name that it gets back.
    if (moved && !moved.isUnlisted) file.isUnlisted = false;
    // A file that was only edited since it was moved is still the one that came from there.
    const from = moved ? (moved.from ?? moved.realPath) : after && entry.after && !entry.from ? file.from : undefined;
    Object.assign(file, { after, from: from === file.realPath ? undefined : from, encoding: entry.encoding });
  }
}

function isAsLeft(draft: Draft, { after: now }: PlannedFile, { after, from, before, isUnlisted }: Entry): boolean {
  // Folders come and go with their files, and one that holds other files stays in any case.
  if ([now, before, after].every((state) => !state || isFolder(state))) return isUnlisted || !now === !after;
  if (isFolder(after)) return isFolder(now);
  // The files of a moved folder go back as they are: that loses nothing.
  if (from !== undefined && !after?.sha256) return now?.type === after?.type;
  return draft.matches(now, after);
}

/** Undefined if the journal does not have the content. */
function oldState(
  { before, kept }: JournalRecord<FileState>["files"][number],
  target: Entry | undefined,
  moved: PlannedFile | undefined,
  self: PlannedFile | undefined,
): FileState | null | undefined {
  if (!before) return null;
  if (target && moved?.after && isSameState(before, target.after)) return moved.after;
  if (before.type === "file" && !kept) return undefined;
  return { attributesFrom: (moved ?? self)?.after?.attributesFrom, ...before };
}

/** Whether a copy in the journal is still what was put there. */
function isIntact(draft: Draft, state: FileState, { isBulk }: Entry): boolean {
  if (!state.sha256 || state.bytes || isBulk || !state.source || "realPath" in state.source) return true;
  try {
    return draft.matches({ ...state, sha256: undefined }, state);
  } catch {
    return false;
  }
}

/** A tree has no entries for its contents. They go, except for what has been written since. */
async function emptyTree(draft: Draft, tree: PlannedFile, timeMs: number): Promise<void> {
  await draft.openContents(tree, [], true);
  for (const file of draft.files) {
    if (file === tree || !isInside(tree.realPath, file.realPath)) continue;
    if (Math.floor(file.after?.mtimeMs ?? 0) <= timeMs) file.after = null;
  }
}

/** The tools whose work reverting a file does. */
function kindsOf({ before, after, from }: Entry, movedTo: Entry | undefined): ChangeKind[] {
  if (movedTo) return isSameState(before, movedTo.after) ? ["move"] : ["move", "edit"];
  if (from !== undefined) return before ? ["move", "write"] : ["move"];
  if (!before) return ["delete"];
  return after ? ["edit"] : ["write"];
}
