// Writes a plan to the disk, all of it or nothing.

import { pacer } from "../../core/async.ts";
import { listPaths } from "../../core/cut.ts";
import { quote, ToolError, toToolError } from "../../core/errors.ts";
import { folderOf, isInside } from "../../core/paths.ts";
import type { Access } from "../../workspace/workspace.ts";
import type { Journal } from "../journal/journal.ts";
import { prune } from "../journal/prune.ts";
import { type Entry, isChange, isFolder, type Plan, staleContent } from "../plan/entry.ts";
import { isStillAt } from "../plan/targets.ts";
import type { Changes } from "../prepare.ts";
import { occupantsOf } from "./caches.ts";
import { FileWriter } from "./file-writer.ts";
import { followMoves, identifyFolders } from "./moved-folders.ts";
import { refuseOpenFiles } from "./open-files.ts";
import { discard, finish, rollBack } from "./recovery.ts";
import * as disk from "./staging.ts";
import { enterPhase, type FullStep, fullSteps, type Intent, phaseOf, stepsOf, writeIntent } from "./steps.ts";

/** A folder that is to go may have been made writable by an earlier step, so its mode is not compared. */
const ANY_FOLDER = { type: "folder", size: 0 } as const;
const ROLLBACK_FAILED = "Rolling back failed too; the next change will try again";

/**
 * Under the lock: keep the old files in the journal, stage every new file, and only then rename.
 * So a full disk stops it before any file has changed. Gives the change's id, or null if nothing had to change.
 */
export async function commit(
  { access, journal, warnings }: Changes,
  plan: Plan,
  session: string,
): Promise<string | null> {
  const { root, signal } = access;
  const files = plan.files.filter(isChange);
  if (files.length === 0) return null;
  const intent: Intent = { v: 3, id: journal.newId(), session, steps: stepsOf(files) };
  const steps = fullSteps(intent, files);
  // The files that a rename has already replaced, made or removed.
  const touched = new Set<Entry>();
  try {
    identifyFolders(root, intent.steps);
    writeIntent(journal, "staging", intent);
    await journal.keep(intent.id, files, signal);
    const narrowed = await stage(access, steps, files);
    journal.write({ id: intent.id, session, isUndo: plan.undone.length > 0 || undefined, files }, "pending");
    refuseOpenFiles(files);
    writeIntent(journal, "renaming", intent);
    // From here on a cancellation is ignored: finishing is as quick as going back.
    const pace = pacer(undefined);
    for (const step of steps) {
      await apply(root, step, touched);
      await pace();
    }
    const folders = intent.steps.flatMap(({ realPath, from = realPath }) => [folderOf(realPath), folderOf(from)]);
    for (const folder of new Set(folders)) disk.syncFolderAt(root, folder);
    enterPhase(journal, "renaming", "cleaning");
    if (narrowed.length > 0) {
      const reason = `The group, ACL or extended attributes of ${listPaths(narrowed)} could not be kept`;
      warnings.push(`${reason}, so its group has no more access than everyone else.`);
    }
  } catch (error) {
    const failure = toToolError(error, "The undo journal");
    const note = await rollBackAtOnce(journal, intent, files, touched).catch(() => ROLLBACK_FAILED);
    throw note ? new ToolError(failure.code, `${failure.reason}. ${note}`) : failure;
  }
  await finish(journal, intent);
  // The change is made, and must be reported as made even if pruning fails.
  await prune(journal, plan.files).catch(() => {});
  return intent.id;
}

/**
 * Puts each new file on the disk under a temporary name, and notes its inode and time in its entry.
 * Gives the files whose group, ACL or attributes could not be kept.
 */
async function stage({ root, signal }: Access, steps: FullStep[], files: Entry[]): Promise<string[]> {
  using writer = new FileWriter(root);
  const pace = pacer(signal);
  const identify = (file: Entry, temporary: string) => {
    const stats = disk.statAt(root, temporary);
    if (!stats || !file.after) throw staleContent(file.path);
    // A moved file keeps the time that it had, by which undo knows that it was only moved.
    const mtimeMs = (file.from !== undefined && file.after.mtimeMs) || stats.mtimeMs;
    file.after = { ...file.after, ino: stats.ino, mtimeMs };
    return disk.identityOf(stats);
  };
  for (const { step, file, next, old } of steps) {
    try {
      if (step.action === "rename") step.stamp = disk.identityAt(root, step.from as string);
      else if (step.action !== "chmod" && file.after) {
        const wasCopied = await disk.stageNew(root, file, next, writer);
        for (const inner of wasCopied ? files.filter(({ realPath }) => isInside(file.realPath, realPath)) : []) {
          identify(inner, next + inner.realPath.slice(file.realPath.length));
        }
        step.stamp = identify(file, next);
        if (step.action === "put" && step.hasOld) disk.stageOld(root, file, old);
      }
    } catch (error) {
      // Name the user's file, not the temporary one.
      throw toToolError((error as Error).cause ?? error, quote(file.path));
    }
    await (writer.isFull ? writer.flush() : pace());
  }
  await writer.flush();
  return writer.narrowed;
}

async function apply(root: string, { step, file, next, old }: FullStep, touched: Set<Entry>): Promise<void> {
  const { realPath, action, hasOld, from, modes } = step;
  if (modes) return disk.changeFolderMode(root, realPath, ...modes);
  if (hasOld) {
    const checked = disk.identityAt(root, action === "put" ? old : realPath);
    await disk.retryWhileInUse(() => {
      // Editors do not take our lock, so look once more. A folder that is to go must be empty by now.
      const isAsPlanned = isStillAt(root, realPath, isFolder(file.before) ? ANY_FOLDER : file.before);
      if (!isAsPlanned || occupantsOf(root, realPath).length > 0) throw staleContent(file.path);
      // "put" replaces a file in one rename. Otherwise the old thing is renamed away, and the name is then free.
      if (action === "put") disk.renameOver(root, next, realPath);
      else disk.renameAway(root, realPath, old);
    });
    touched.add(file);
    // A save in place can fall between that look and the rename. It is then in the old file, which the rollback restores.
    const replaced = disk.identityAt(root, old);
    if (checked && replaced && replaced !== checked) throw staleContent(file.path);
  }
  if (file.after && !(hasOld && action === "put")) {
    await disk.retryWhileInUse(() =>
      disk.renameToFreeName(root, action === "rename" ? (from as string) : next, realPath),
    );
    // If a rollback has to leave a new folder, because someone else's file is in it, that needs no report.
    if (action === "rename" || file.after.type !== "folder") touched.add(file);
  }
}

/** Rolls back a commit that has failed. Gives a note for the error if a touched file could not be reverted. */
async function rollBackAtOnce(journal: Journal, intent: Intent, files: Entry[], touched: Set<Entry>): Promise<string> {
  let left: Entry[] = [];
  if (phaseOf(journal) === "renaming") {
    const [now, filesNow] = await followMoves(journal.root, intent, files);
    const reverted = new Set(await rollBack(journal.root, now, filesNow));
    left = files.filter((file, index) => touched.has(file) && !reverted.has(filesNow[index] as Entry));
  }
  await discard(journal, intent, left.length > 0);
  const named = listPaths(left.map(({ path }) => path));
  return left.length > 0 ? `Not taken back: ${named}. The journal keeps their old content as ${intent.id}` : "";
}
