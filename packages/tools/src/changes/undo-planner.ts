import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import type { Journal, JournalFile } from "./disk/journal.ts";
import type { ChangeKind, Draft } from "./draft.ts";
import { isSameState } from "./file-state.ts";

/** An undo is a change like any other, so it is journalled and can itself be undone. */
export function planUndo(draft: Draft, { changeId }: { changeId: string }, journal: Journal): void {
  const record = journal.find(changeId);
  if (!record) {
    throw new ToolError("NOT_FOUND", `This workspace's journal has no change ${quote(changeId)}`, {
      hint: `It keeps the last ${LIMITS.journalChanges} changes, for up to ${LIMITS.journalDays} days.`,
    });
  }
  for (const entry of record.files) {
    const movedTo = record.files.find(({ from }) => from === entry.realPath);
    const file = draft.open(entry.path, ...kindsOf(entry, movedTo));
    if (file.realPath !== entry.realPath || !isSameState(file.before, entry.after)) {
      throw new ToolError("STALE_CONTENT", `${quote(entry.path)} has changed since change ${changeId}`, {
        hint: "Undo the later changes to it first.",
      });
    }
    if (movedTo) draft.refuseExposure(movedTo, file);
    Object.assign(file, { after: entry.before, from: movedTo?.realPath, encoding: entry.encoding });
  }
  draft.removeIfEmptied(record.madeFolders);
}

/** The tools whose work reverting a file does. */
function kindsOf({ before, after, from }: JournalFile, movedTo: JournalFile | undefined): ChangeKind[] {
  if (movedTo) return isSameState(before, movedTo.after) ? ["move"] : ["move", "edit"];
  if (from !== undefined) return before ? ["move", "write"] : ["move"];
  if (!before) return ["delete"];
  return after ? ["edit"] : ["write"];
}
