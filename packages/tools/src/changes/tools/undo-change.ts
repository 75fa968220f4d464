// `undoChange` and the tool `undo_change`: revert one change from the journal, or it and all later ones.

import * as z from "zod";
import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { parsePath } from "../../core/paths.ts";
import type { ToolDefinition } from "../../tool.ts";
import { pathField } from "../../tool-parts.ts";
import type { ChangeOptions } from "../define.ts";
import { defineChangeTool, dryRun, makeChange } from "../define.ts";
import type { Draft } from "../plan/draft.ts";
import type { ChangeResult } from "../results.ts";

export interface UndoOptions extends ChangeOptions {
  /** Also revert every later change, all as one change. */
  andLater?: boolean;
  /** Leave the files that have changed since, and revert the rest. The result names them in `left`. */
  skipChanged?: boolean;
  /** Only put back the version of this file or folder from before the change, even if it has changed since. */
  file?: string;
}

/** The id that asks only for recovery, which comes before every commit. */
export const INTERRUPTED_ID = "interrupted";

const input = z.strictObject({
  changeId: z.string().describe('Or "last"'),
  andLater: z.boolean().optional().describe("Also revert all later changes"),
  skipChanged: z.boolean().optional().describe("Leave files changed since, and revert the rest"),
  file: pathField.optional().describe("Only restore this file"),
  dryRun,
});

/** An undo is a change like any other, so it is journalled and can itself be undone. */
async function plan(draft: Draft, { changeId, andLater, skipChanged, file }: z.output<typeof input>): Promise<void> {
  if (file !== undefined && (andLater || skipChanged)) {
    throw new ToolError("INVALID_INPUT", '"file" goes with neither "andLater" nor "skipChanged"');
  }
  const { restore, revert } = await import("../plan/revert.ts");
  const { recordsAfterRecovery } = await import("../commit/recovery.ts");
  const { records, rolledBack } = recordsAfterRecovery(draft.journal, draft.recovery);
  // After a crash the last change is the interrupted one. Recovery takes it back, and undo must not go on to another.
  if (changeId === INTERRUPTED_ID || (rolledBack && file === undefined && [rolledBack, "last"].includes(changeId)))
    return;
  // What recovery left in the journal is reverted only when it is named.
  const ordinary = records.filter(({ status }) => status === "change" || status === "pruned");
  const named = changeId === "last" ? ordinary[0] : records.find(({ id }) => id === changeId);
  if (!named) throw notInJournal(changeId === "last" ? "has no change" : `has no change ${quote(changeId)}`);
  if (named.status === "pruned") throw notInJournal(`has pruned change ${named.id}`);
  if (file !== undefined) return restore(draft, named, parsePath(file, draft.root).path);
  const later = andLater ? ordinary.filter(({ id }) => id > named.id) : [];
  await revert(draft, [...later, named], skipChanged || named.status === "interrupted" ? "skip" : "refuse");
}

function notInJournal(problem: string): ToolError {
  const hint = `It keeps each change for ${LIMITS.journalDays} days.`;
  return new ToolError("NOT_FOUND", `This workspace's journal ${problem}`, { hint });
}

/**
 * Restores bytes and modes, unless a file has changed since. The id may be "last". Null, which a dry run gives, is
 * INVALID_INPUT.
 *
 * @example
 * const { changeId } = await deleteFile(root, "a.txt");
 * await writeFile(root, "b.txt", "b");
 * await undoChange(root, changeId, { andLater: true }); // both are reverted
 */
export function undoChange(root: string, changeId: string | null, options: UndoOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { changeId }, options);
}

export const undoChangeTool: ToolDefinition = defineChangeTool({
  name: "undo_change",
  description: "Revert a change, unless its files have changed since.",
  input,
  plan,
});
