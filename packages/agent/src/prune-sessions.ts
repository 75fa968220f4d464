// Deletes old sessions. They hold what the model read, and would otherwise pile up for ever.
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "./session.ts";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
/** The names that `Session.start` gives. Anything else in the folder is not ours to delete. */
const SESSION_NAME = /^\d{17}-[0-9a-f]{4}$/;

/** Deletes each session that is not open and has not been written to for 30 days. */
export function pruneSessions(stateDir: string): void {
  const sessions = join(stateDir, "sessions");
  const isRecent = (path: string) => Date.now() - lstatSync(path).mtimeMs < KEEP_MS;
  for (const name of readdirSync(sessions).filter((name) => SESSION_NAME.test(name))) {
    const dir = join(sessions, name);
    try {
      // Each request replaces session.json, which updates the folder's time.
      if (isRecent(dir)) continue;
      const files = readdirSync(dir);
      const owner = files.includes("lock") ? Number(readFileSync(join(dir, "lock"), "utf8")) : 0;
      if ((owner > 0 && isRunning(owner)) || files.some((file) => isRecent(join(dir, file)))) continue;
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // Another agent may be pruning too. What is left is tried again at the next start.
    }
  }
}
