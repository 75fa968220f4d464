// Reads the journal as a history: all of it, or what some sessions have done since a moment.

import { throwIfAborted } from "../../core/errors.ts";
import { phaseOf, readIntent } from "../commit/steps.ts";
import { type Entry, movesOf, type Plan } from "../plan/entry.ts";
import type { Guard } from "../plan/guard.ts";
import { revert } from "../plan/revert.ts";
import type { Changes } from "../prepare.ts";
import type { ChangeResult, ChangeSummary } from "../results.ts";
import { type Stored, timeOfId } from "./journal.ts";

export interface PastChange extends Stored {
  /** Undefined if the record is damaged. */
  summary: ChangeSummary | undefined;
  session: string | undefined;
}

/** The records from `firstId` on, the newest first. */
export async function historyOf({ journal, access }: Changes, firstId = ""): Promise<PastChange[]> {
  const history: PastChange[] = [];
  for (const stored of journal.stored().filter(({ id, status }) => id >= firstId && status !== "pending")) {
    const header = await journal.readHeader(stored, access.signal);
    throwIfAborted(access.signal);
    const summary = header && { changeId: stored.id, time: header.time, files: header.files };
    history.push({ ...stored, summary, session: header?.session });
  }
  return history;
}

/** The change that a crash has left unfinished. Its files are not listed, since some of them may not have changed. */
export function interruptedChange({ journal }: Changes): ChangeSummary[] {
  const phase = phaseOf(journal);
  const { id, session } = phase ? readIntent(journal, phase) : { id: "", session: "" };
  if (!id) return [];
  const time = new Date(timeOfId(id)).toISOString();
  return [{ changeId: id, time, files: [], interrupted: true, ...(session && { session }) }];
}

/** The changes of one task. A damaged record, or one from before version 3, names no session and may belong to any. */
export async function changesOfTask(changes: Changes, firstId: string, sessions: string[]): Promise<PastChange[]> {
  const isOwn = ({ session }: PastChange) => session === undefined || sessions.includes(session);
  return (await historyOf(changes, firstId)).filter((change) => change.status === "change" && isOwn(change));
}

/** The combined diff is the plan to undo them all, read backwards. So it ends at the files as they are now. */
export async function combinedDiff(changes: Changes, records: Stored[], guard: Guard): Promise<ChangeResult> {
  const { files } = await changes.plan((draft) => revert(draft, records, "ignore"));
  const moves = movesOf(files);
  const flip = (file: Entry): Entry => ({
    ...file,
    before: file.after,
    after: file.before,
    from: moves.get(file.realPath)?.realPath,
    // File by file, so that the diff also shows what was done inside a folder that was moved.
    isUnlisted: file.isIgnored ? file.isUnlisted : (file.before ?? file.after)?.type === "folder",
  });
  const plan: Plan = { files: files.map(flip), undone: [], left: [] };
  const result = changes.report(plan, guard);
  return { ...result, files: result.files.filter(({ action }) => action !== "unchanged") };
}
