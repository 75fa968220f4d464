// `undoChange` and the tool `undo_change`: revert a change from the journal.

import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import type { ToolDefinition } from "../tool.ts";
import { type ChangeOptions, makeChange } from "./change-function.ts";
import { defineChangeTool } from "./change-tool.ts";
import type { JournalFile } from "./disk/journal.ts";
import type { ChangeKind, Draft } from "./draft.ts";
import { dryRun } from "./fields.ts";
import { isSameState } from "./file-state.ts";
import type { ChangeResult } from "./results.ts";

const input = z.strictObject({ changeId: z.string(), dryRun });

/** An undo is a change like any other, so it is journalled and can itself be undone. */
function plan(draft: Draft, { changeId }: z.output<typeof input>): void {
  const record = draft.journal.find(changeId);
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

/**
 * Restores bytes and modes, unless a file has changed since. Null, which a dry run gives, is INVALID_INPUT.
 *
 * @example
 * const { changeId } = await deleteFile(root, "a.txt");
 * await undoChange(root, changeId);
 */
export function undoChange(root: string, changeId: string | null, options: ChangeOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { changeId }, options);
}

export const undoChangeTool: ToolDefinition = defineChangeTool({
  name: "undo_change",
  description: "Revert a change by its changeId, unless its files have changed since.",
  input,
  plan,
});
