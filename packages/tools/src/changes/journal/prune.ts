// Keeps the journal within its limits, and leaves a note of each change that it drops.

import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { writeWhole } from "../commit/file-writer.ts";
import type { Journal, Stored } from "./journal.ts";
import { formatRecord } from "./record.ts";

const DAY_MS = 86_400_000;
const FILES_NOTED = 100;

/** Never drops the newest record. Gives the ids of those dropped for want of room, which nobody would expect. */
export async function prune(journal: Journal): Promise<string[]> {
  const stored = journal.stored();
  const [newest, ...older] = stored
    .filter(({ status }) => status !== "pruned" && status !== "pending")
    .map((record) => ({ ...record, ...journal.measure(record) }));
  const expired = older.filter(
    ({ mtimeMs }, rank) => rank + 1 >= LIMITS.journalChanges || Date.now() - mtimeMs > LIMITS.journalDays * DAY_MS,
  );
  const rest = older.filter((record) => !expired.includes(record));
  let total = rest.reduce((sum, { bytes }) => sum + bytes, newest?.bytes ?? 0);
  // The largest go first, and of those that are about as large, the oldest.
  const sizeClass = ({ bytes }: { bytes: number }) => Math.floor(Math.log2(bytes + 1) / 2);
  const crowdedOut: Stored[] = [];
  for (const record of rest.reverse().sort((a, b) => sizeClass(b) - sizeClass(a))) {
    if (total <= LIMITS.journalBytes) break;
    total -= record.bytes;
    crowdedOut.push(record);
  }
  for (const record of [...expired, ...crowdedOut]) await drop(journal, record);
  const notes = stored.filter(({ status }) => status === "pruned");
  for (const { id } of notes.slice(LIMITS.journalChanges)) journal.remove(id, "pruned");
  return crowdedOut.map(({ id }) => id);
}

async function drop(journal: Journal, stored: Stored): Promise<void> {
  const { id, status } = stored;
  const header = await journal.readHeader(stored, undefined);
  const listed = (header?.files ?? []).filter(({ isUnlisted }) => !isUnlisted).slice(0, FILES_NOTED);
  const files = listed.map((file) => ({ ...file, kept: undefined }));
  writeWhole(join(journal.folder, `${id}.pruned`), formatRecord({ id, time: header?.time ?? "", files }), false);
  journal.remove(id, status);
}
