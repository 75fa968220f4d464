// Ends a commit: cleans up after it, or rolls it back. After a crash, a name is reverted only if it still holds the
// file that the change put there, since the user may have saved new work in the meantime.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { pacer } from "../../core/async.ts";
import { ToolError, toToolError, unlessFailing } from "../../core/errors.ts";
import { levelsOf } from "../../core/paths.ts";
import { type Journal, removeRecord, type Stored } from "../journal/journal.ts";
import { type Entry, isFolder } from "../plan/entry.ts";
import { inspectAt, isStillAt } from "../plan/targets.ts";
import { occupantsOf } from "./caches.ts";
import { followMoves, removeTemporaries } from "./moved-folders.ts";
import { type IsOpen, openForWriting } from "./open-files.ts";
import * as disk from "./staging.ts";
import { endIntent, enterPhase, type FullStep, fullSteps, type Intent, phaseOf, readIntent } from "./steps.ts";

/** What recovery did about an interrupted change. */
export interface Recovery {
  changeId: string;
  /** It had been made in full, so it stays. */
  wasComplete: boolean;
  reverted: string[];
  /** Files that are not as they were before the change, and that someone else may have written. */
  leftAlone: string[];
  /** The journal record that holds what the rollback replaced. */
  keptAs?: string;
}

export function isInterrupted(journal: Journal): boolean {
  return phaseOf(journal) !== undefined || journal.locate("pending") !== undefined;
}

/** Runs under the lock. It can be interrupted itself, and run again. */
export async function recover(journal: Journal): Promise<Recovery | undefined> {
  try {
    const phase = phaseOf(journal);
    const intent = readIntent(journal) ?? journal.upgradePending();
    if (!intent) return undefined;
    const recovery: Recovery = { changeId: intent.id, wasComplete: phase === "cleaning", reverted: [], leftAlone: [] };
    const pending = phase === "staging" ? undefined : journal.locate(`${intent.id}.pending`);
    // An earlier recovery may have crashed after its rollback, before it could say what it had left alone.
    const path = pending ?? journal.locate(`${intent.id}.interrupted`);
    if (phase === "cleaning") await finish(journal, intent);
    else if (!path) await discard(journal, intent, false);
    else {
      const [now, files] = await followMoves(journal.root, intent, journal.read({ id: intent.id, path }).files);
      if (pending) {
        recovery.keptAs = await keepReplaced(journal, now, files);
        recovery.reverted = (await rollBack(journal.root, now, files)).map((file) => file.path);
      }
      const differs = ({ realPath, before, after }: Entry) =>
        !isFolder(before ?? after) && !unlessFailing(() => isStillAt(journal.root, realPath, before));
      recovery.leftAlone = files.filter(differs).map(({ path }) => path);
      await discard(journal, intent, recovery.leftAlone.length > 0);
    }
    return recovery;
  } catch (error) {
    const { code, reason, hint } = toToolError(error, "The undo journal");
    throw new ToolError(code, `An interrupted change must be rolled back first, and could not be. ${reason}`, { hint });
  }
}

/** An undo may be planned before recovery has run. This gives the journal as it is, or will be, afterwards. */
export function recordsAfterRecovery(
  journal: Journal,
  recovery?: Recovery,
): { records: Stored[]; rolledBack?: string } {
  const isComplete = recovery?.wasComplete ?? phaseOf(journal) === "cleaning";
  const asMade = (stored: Stored): Stored => (stored.status === "pending" ? { ...stored, status: "change" } : stored);
  if (isComplete) return { records: journal.stored().map(asMade) };
  const records = journal.stored().filter(({ status }) => status !== "pending");
  return { records, rolledBack: recovery?.changeId ?? readIntent(journal)?.id };
}

/** Runs after the last rename. The change is made and must be reported as made, whatever fails here. */
export async function finish(journal: Journal, intent: Intent): Promise<void> {
  try {
    journal.rename(intent.id, "pending", "change");
    await removeTemporaries(journal.root, intent, true);
    endIntent(journal);
  } catch {
    // The intent file stays, so the next change tries again.
  }
}

/** Cleans up after a change that was rolled back, or never began. */
export async function discard(journal: Journal, intent: Intent, hasLeftFiles: boolean): Promise<void> {
  // The record stays if the rollback left files alone, since it holds the only copy of their old content.
  if (hasLeftFiles) journal.rename(intent.id, "pending", "interrupted");
  // Recovery takes a missing temporary file to mean that its rename happened.
  // So go back to the staging phase before deleting them.
  if (phaseOf(journal) === "renaming") enterPhase(journal, "renaming", "staging");
  const path = journal.locate(`${intent.id}.interrupted`);
  // The journal does not keep a file that only moves, nor did version 2 keep large ones. If the rollback missed such a
  // file because its folder was renamed, our temporary name may be its only one. So we leave renamed folders alone.
  const isAllKept = intent.v === 3 && intent.steps.every(({ from }) => from === undefined);
  await removeTemporaries(journal.root, intent, !path || isAllKept);
  if (!path) removeRecord(join(journal.folder, `${intent.id}.pending`));
  // A file that is back in the workspace must not stay hard-linked to the journal.
  for (const [index, { realPath, before }] of (path ? journal.read({ id: intent.id, path }).files : []).entries()) {
    if (before?.ino && disk.statAt(journal.root, realPath)?.ino === before.ino)
      rmSync(journal.keptPath(intent.id, index), { force: true });
  }
  endIntent(journal);
}

/** Takes back, in reverse, each step whose result is still untouched. Gives the files that it reverted. */
export async function rollBack(root: string, intent: Intent, files: readonly Entry[]): Promise<Entry[]> {
  const reverted: Entry[] = [];
  const pace = pacer(undefined);
  for (const each of revertible(root, intent, files).reverse()) {
    if (await disk.retryWhileInUse(() => revert(root, each))) reverted.push(each.file);
    await pace();
  }
  return reverted.reverse();
}

type StepOnDisk = FullStep & { isOpen: IsOpen };

/** The steps that may be taken back. If someone has deleted or reused a moved file's old name, the new one must stay. */
function revertible(root: string, intent: Intent, files: readonly Entry[]): StepOnDisk[] {
  const isOpen = openForWriting();
  const all = fullSteps(intent, files).map((each) => ({ ...each, isOpen }));
  const byPath = new Map(all.filter(({ step }) => !step.modes).map((each) => [each.step.realPath, [each]]));
  // The files of a new folder arrived with it in one step. They are taken back one by one, so that the user's can stay.
  for (const file of files) {
    const { realPath, after, from } = file;
    const group = byPath.get(levelsOf(realPath).findLast((level) => byPath.has(level)) ?? "");
    const [top] = group ?? [];
    if (!after || from !== undefined || !top || top.step.realPath === realPath) continue;
    const step = { realPath, anchor: top.step.anchor, action: "put", stamp: disk.identityOf(after) } as const;
    group?.push({ ...top, step, file });
  }
  const ordered = all.flatMap((each) => (each.step.modes ? each : (byPath.get(each.step.realPath) ?? [])));
  return ordered.filter(({ step }) => {
    const [source] = byPath.get(step.from ?? "") ?? [];
    return !source || isFolder(source.file.before) || endsAsBefore(root, source);
  });
}

/** Whether the name still holds the file that the change put there, unchanged and not open for writing. */
function holdsOurFile(root: string, { step, file, next, isOpen }: StepOnDisk): boolean {
  const stats = disk.statAt(root, step.realPath);
  if (!stats || step.stamp !== disk.identityOf(stats) || isOpen(step.realPath, stats.ino)) return false;
  // The user may have made the same move after the crash, which keeps the inode too. We can tell: our temporary
  // file is then still waiting, although the old name is gone.
  if (step.from !== undefined && disk.statAt(root, next) && disk.identityAt(root, step.from) !== step.stamp)
    return false;
  return isFolder(file.after) || isStillAt(root, step.realPath, file.after);
}

/** Whether the name holds its old file, or will once its step is taken back. */
function endsAsBefore(root: string, each: StepOnDisk): boolean {
  const { realPath, before } = each.file;
  if (unlessFailing(() => isStillAt(root, realPath, before))) return true;
  return disk.statAt(root, each.old) !== undefined && (holdsOurFile(root, each) || !disk.statAt(root, realPath));
}

function revert(root: string, each: StepOnDisk): boolean {
  const { step, file, next, old } = each;
  const { realPath, from, modes } = step;
  if (modes) disk.changeFolderMode(root, realPath, modes[1], modes[0]);
  const hasOld = step.hasOld === true && disk.statAt(root, old) !== undefined;
  if (modes || (step.hasOld && !hasOld)) return false;
  if (!holdsOurFile(root, each)) {
    // The old file is under our temporary name, which proves that we took it away and that the user did not.
    if (step.action !== "swap" || !disk.isFree(root, realPath)) return false;
    disk.renameToFreeName(root, old, realPath);
    return true;
  }
  if (step.action === "rename") {
    if (!disk.isFree(root, from as string)) return false;
    disk.renameToFreeName(root, realPath, from as string);
    return true;
  }
  if (isFolder(file.after) && occupantsOf(root, realPath).length > 0) return false;
  if (step.action === "put" && hasOld) disk.renameOver(root, old, realPath);
  else {
    disk.removeTemporary(root, next);
    disk.renameAway(root, realPath, next);
    if (hasOld) disk.renameToFreeName(root, old, realPath);
  }
  return true;
}

/** Journals the files that the rollback is about to replace, so that it can be undone like any change. */
async function keepReplaced(journal: Journal, intent: Intent, files: readonly Entry[]) {
  const { root } = journal;
  const replaced = revertible(root, intent, files).flatMap((each): Entry[] => {
    const { realPath, before, after } = each.file;
    if (isFolder(before) || isFolder(after)) return [];
    const isApplied = after ? holdsOurFile(root, each) : disk.statAt(root, each.old) && disk.isFree(root, realPath);
    return isApplied ? [{ ...each.file, from: undefined, before: inspectAt(root, realPath), after: before }] : [];
  });
  if (replaced.length === 0) return undefined;
  const id = journal.newId();
  await journal.keep(id, replaced);
  journal.write({ id, session: intent.session, files: replaced }, "recovery");
  return id;
}
