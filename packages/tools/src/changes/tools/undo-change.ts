// `undoChange` and the tool `undo_change`: revert one change from the journal, or it and all later ones.

import * as z from "zod";
import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ToolDefinition } from "../../tool.ts";
import { type ChangeOptions, defineChangeTool, dryRun, makeChange } from "../define.ts";
import type { Journal, Stored } from "../journal/journal.ts";
import type { Draft } from "../plan/draft.ts";
import type { Entry } from "../plan/entry.ts";
import type { ChangeResult } from "../results.ts";

export interface UndoOptions extends ChangeOptions {
  /** Also revert every later change, all as one change. */
  andLater?: boolean;
}

/** The id that asks only for recovery, which comes before every commit. */
export const INTERRUPTED_ID = "interrupted";

const input = z.strictObject({
  changeId: z.string().describe('Or "last"'),
  andLater: z.boolean().optional().describe("Also revert all later changes"),
  dryRun,
});

/** An undo is a change like any other, so it is journalled and can itself be undone. */
async function plan(draft: Draft, { changeId, andLater }: z.output<typeof input>): Promise<void> {
  if (changeId === INTERRUPTED_ID) return;
  const { revert } = await import("../plan/revert.ts");
  const stored = draft.journal.stored().filter(({ status }) => status !== "pending");
  // What recovery left in the journal is reverted only when it is named.
  const ordinary = stored.filter(({ status }) => status === "change" || status === "pruned");
  const named = changeId === "last" ? ordinary[0] : stored.find(({ id }) => id === changeId);
  if (!named) throw notInJournal(changeId === "last" ? "has no change" : `has no change ${quote(changeId)}`);
  const later = ordinary.filter(({ id }) => id > named.id);
  const chosen = andLater ? [...later, named] : [named];
  const pruned = chosen.find(({ status }) => status === "pruned");
  if (pruned) throw notInJournal(`has pruned change ${pruned.id}`);

  for (const record of chosen) {
    const onChanged = async (entry: Entry) =>
      record.status === "interrupted" ? undefined : changedSince(draft.journal, entry, record, andLater ? [] : later);
    await revert(draft, draft.journal.read(record), { onChanged });
  }
}

function notInJournal(problem: string): ToolError {
  const { journalChanges, journalDays, journalBytes } = LIMITS;
  return new ToolError("NOT_FOUND", `This workspace's journal ${problem}`, {
    hint: `It keeps the last ${journalChanges} changes, for up to ${journalDays} days, within ${journalBytes} bytes.`,
  });
}

async function changedSince(journal: Journal, { path, realPath }: Entry, { id }: Stored, later: Stored[]) {
  let hint = "Something else changed it: a person, or a program such as a formatter. Edit the file instead.";
  for (const record of later.toReversed()) {
    const header = await journal.readHeader(record, undefined);
    if (!header?.files.some((file) => file.realPath === realPath)) continue;
    hint = `Change ${record.id} touched it later. Undo the later changes first, or set "andLater".`;
    break;
  }
  return new ToolError("STALE_CONTENT", `${quote(path)} has changed since change ${id}`, { hint });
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
