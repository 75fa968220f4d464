// Keeps the journal small. An original, which is any version that the tools did not write, always stays for 30 days.
// Only versions that the tools wrote and nobody touched, such as the last build, are dropped sooner.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { pacer } from "../../core/async.ts";
import { unlessFailing } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { smallText } from "../../system/files.ts";
import { tryFolderLock } from "../../system/locks.ts";
import { identityOf } from "../commit/staging.ts";
import { type Entry, type FileState, isSameContent } from "../plan/entry.ts";
import { type Journal, listIfPresent, recordsIn, removeRecord } from "./journal.ts";

const DAY_MS = 86_400_000;

/** Runs after each change, under the lock. `files` are that change's entries. */
export async function prune(journal: Journal, files: readonly Entry[]): Promise<void> {
  expireDaily(journal.folder);
  // Reading all the records is slow. So this file adds up what was kept, and they are read when that reaches the limit.
  const tally = join(journal.folder, "kept-bytes");
  const bytes = files.reduce((sum, { before }) => sum + (before?.size ?? 0), Number(smallText(tally)) || 0);
  fs.writeFileSync(tally, String(bytes > LIMITS.journalBytes ? await dropToolVersions(journal) : bytes));
}

/** Drops the largest first, down to half of the limit. Gives the size of those that stay. */
async function dropToolVersions(journal: Journal): Promise<number> {
  const records = journal.stored().slice(0, LIMITS.journalChanges);
  const written = new Map<string, FileState>();
  const versions: { path: string; size: number; isNewest: boolean }[] = [];
  const pace = pacer(undefined);
  for (const stored of records.filter(({ status }) => status === "change").reverse()) {
    const { files = [], isUndo = false } = unlessFailing(() => journal.read(stored)) ?? {};
    // `mv` in a command makes a new file, but one with the size and time of the file that it removes.
    const sizeAndTime = (state: FileState | null) => `${state?.size} ${Math.round(state?.mtimeMs ?? 0)}`;
    const moved = new Set(files.map(({ before }) => sizeAndTime(before)));
    for (const [index, { before, after, from }] of files.entries()) {
      const path = journal.keptPath(stored.id, index);
      const ours = before && written.get(identityOf(before));
      if (ours && isSameContent(before, ours) && fs.existsSync(path)) {
        versions.push({ path, size: before.size, isNewest: stored === records[0] });
      }
      // A file that was moved or restored may be the user's.
      const isNew = from === undefined && !isUndo && !moved.has(sizeAndTime(after));
      if (after?.type === "file" && after.ino && isNew) written.set(identityOf(after), after);
      await pace();
    }
  }
  let total = versions.reduce((sum, { size }) => sum + size, 0);
  // The last change can always be undone in full.
  for (const { path, size } of versions.filter(({ isNewest }) => !isNewest).sort((a, b) => b.size - a.size)) {
    if (total <= LIMITS.journalBytes / 2) break;
    fs.rmSync(path);
    total -= size;
  }
  return total;
}

/** Looks at every workspace's journal, since that of a deleted workspace never sees another change. */
function expireDaily(own: string): void {
  const isOlder = (path: string, days: number) => Date.now() - fs.statSync(path).mtimeMs > days * DAY_MS;
  const marker = `${dirname(own)}-expired`;
  if (fs.existsSync(marker) && !isOlder(marker, 1)) return;
  fs.writeFileSync(marker, new Date().toISOString());
  const expire = (folder: string) => {
    const records = recordsIn(folder);
    // Recovery still needs a pending record, however old it is.
    const old = records.filter(({ path, status }) => status !== "pending" && isOlder(path, LIMITS.journalDays));
    const isUnused = folder !== own && old.length === records.length && (old.length > 0 || isOlder(folder, 1));
    if (!isUnused && old.length === 0) return;
    using lock = folder === own ? undefined : tryFolderLock(folder);
    if (!lock && folder !== own) return;
    for (const { path } of old) removeRecord(path);
    if (isUnused && recordsIn(folder).length === 0) fs.rmSync(folder, { recursive: true });
  };
  for (const name of listIfPresent(dirname(own))) unlessFailing(() => expire(join(dirname(own), name)));
}
