// Reads the journal as a list of past changes.

import { throwIfAborted } from "../../core/errors.ts";
import { readIntent } from "../commit/steps.ts";
import type { Changes } from "../prepare.ts";
import type { ChangeSummary } from "../results.ts";
import type { Stored } from "./journal.ts";
import { timeOfId } from "./journal.ts";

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
  const { id, session } = readIntent(journal) ?? {};
  if (!id) return [];
  const time = new Date(timeOfId(id)).toISOString();
  return [{ changeId: id, time, files: [], interrupted: true, ...(session && { session }) }];
}
