// Ends a commit: cleans up after it, or rolls it back. After a crash, only what is provably ours is reverted.

import { ToolError, toToolError } from "../../core/errors.ts";
import { pacer } from "../../core/pace.ts";
import type { Journal } from "../journal/journal.ts";
import type { Entry, PlannedFile } from "../plan/entry.ts";
import { isFolder } from "../plan/entry.ts";
import { inspectAt, standsAt, withPlanned } from "../plan/targets.ts";
import { findFolders, followMoves } from "./moved-folders.ts";
import * as disk from "./renames.ts";
import { removeTemporariesIn, removeTemporary, stampAt, stampOf, type Temporaries, temporariesOf } from "./staging.ts";
import { endIntent, enterPhase, type Intent, phaseOf, readIntent, type Step, upgradePending } from "./steps.ts";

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

/** Under the lock. It can be interrupted itself, and run again. */
export async function recover(root: string, journal: Journal): Promise<Recovery | undefined> {
  try {
    const phase = phaseOf(journal);
    const oldId = phase ? undefined : upgradePending(journal, root);
    if (!phase && !oldId) return undefined;
    const intent = phase ? readIntent(journal, phase) : { v: 2 as const, id: oldId as string, timeMs: 0, steps: [] };
    const recovery: Recovery = { changeId: intent.id, wasComplete: phase === "cleaning", reverted: [], leftAlone: [] };
    const path = journal.locate(`${intent.id}.pending`);
    if (phase === "cleaning") await finish(root, journal, intent);
    else if (phase === "staging" || !path) await discard(root, journal, intent);
    else {
      const { intent: now, files } = await followMoves(root, intent, journal.read({ id: intent.id, path }).files);
      recovery.keptAs = await keepReplaced(root, journal, now, files);
      recovery.reverted = (await rollBack(root, now, files)).map((file) => file.path);
      const differing = files.filter(
        ({ realPath, before }) => !isFolder(before) && !holds(() => standsAt(root, realPath, before)),
      );
      recovery.leftAlone = differing.filter(({ after }) => after?.type !== "folder").map(({ path }) => path);
      // Their old content exists nowhere else.
      if (recovery.leftAlone.length > 0) journal.rename(intent.id, "pending", "interrupted");
      await discard(root, journal, intent);
    }
    return recovery;
  } catch (error) {
    const { code, reason, hint } = toToolError(error, "The undo journal");
    throw new ToolError(code, `An interrupted change must be rolled back first, and could not be. ${reason}`, { hint });
  }
}

/** After the last rename. The change is made and must be reported as made, whatever fails here. */
export async function finish(root: string, journal: Journal, intent: Intent): Promise<void> {
  try {
    journal.rename(intent.id, "pending", "change");
    await removeTemporaries(root, intent, true);
    endIntent(journal);
  } catch {
    // The intent file stays, so the next change tries again.
  }
}

/** Forgets a change of which nothing is in place. */
export async function discard(root: string, journal: Journal, intent: Intent): Promise<void> {
  // A missing temporary file is evidence, so say first that the evidence no longer counts.
  if (phaseOf(journal) === "renaming") enterPhase(journal, "renaming", "staging");
  const isAllBack = !journal.locate(`${intent.id}.interrupted`);
  // In a folder that the rollback did not reach, a temporary name may be a file's only one.
  await removeTemporaries(root, intent, isAllBack);
  if (isAllBack) journal.remove(intent.id, "pending");
  endIntent(journal);
}

/** Takes back, in reverse, each step whose result still stands untouched. Gives the files reverted. */
export async function rollBack(root: string, intent: Intent, files: readonly Entry[]): Promise<Entry[]> {
  const reverted: Entry[] = [];
  const pace = pacer(undefined);
  for (const traced of revertible(root, intent, files).reverse()) {
    const didRevert = await disk.retryWhileInUse(() => revert(root, traced, intent.timeMs));
    if (didRevert) reverted.push(traced.file);
    await pace();
  }
  return reverted.reverse();
}

interface Traced extends Temporaries {
  step: Step;
  file: Entry;
}

/** The steps that may be taken back. If someone has deleted or reused a moved file's old name, the new one must stay. */
function revertible(root: string, { id, steps }: Intent, files: readonly Entry[]): Traced[] {
  const entries = new Map(files.map((file) => [file.realPath, file]));
  const traced = steps.map((step, index) => ({
    step,
    file: entries.get(step.realPath) as Entry,
    ...temporariesOf(id, index, step),
  }));
  const byPath = new Map<string | undefined, Traced>(traced.map((each) => [each.step.realPath, each]));
  return traced.filter(({ step }) => {
    const source = byPath.get(step.from);
    return !source || isFolder(source.file.before) || endsAsBefore(root, source);
  });
}

/** Whether the name holds the very file that we staged, as we left it. */
function isOurs(root: string, { step, file, next }: Traced): boolean {
  if (step.stamp === undefined || stampAt(root, step.realPath) !== step.stamp) return false;
  // A moved file is the same file whoever moved it. If we did, its temporary name is gone.
  if (step.from !== undefined && stampAt(root, next) !== undefined) return false;
  return isFolder(file.after) || standsAt(root, step.realPath, file.after);
}

/** Whether the name holds its old file, or will once its step is taken back. */
function endsAsBefore(root: string, traced: Traced): boolean {
  const { realPath, before } = traced.file;
  if (holds(() => standsAt(root, realPath, before))) return true;
  return (
    stampAt(root, traced.old) !== undefined && (isOurs(root, traced) || holds(() => standsAt(root, realPath, null)))
  );
}

function revert(root: string, traced: Traced, timeMs: number): boolean {
  const { step, file, next, old } = traced;
  const { realPath, from, modes } = step;
  if (modes) disk.changeFolderMode(root, realPath, modes[1], modes[0]);
  const hasOld = stampAt(root, old) !== undefined;
  if (modes || (step.hasOld && !hasOld)) return false;
  if (!isOurs(root, traced)) {
    // The old file under our temporary name proves that it was we who took it away.
    if (step.action !== "swap" || !disk.isFree(root, realPath)) return false;
    disk.renameToFreeName(root, old, realPath);
    return true;
  }
  if (step.action === "rename") {
    if (!disk.isFree(root, from as string)) return false;
    disk.renameToFreeName(root, realPath, from as string);
    return true;
  }
  if (file.after?.type === "folder" && disk.listAt(root, realPath).length > 0) return false;
  if (file.after?.type === "tree" && disk.hasChangedSince(root, realPath, timeMs)) return false;
  if (step.action === "put" && hasOld) disk.renameOver(root, old, realPath);
  else {
    removeTemporary(root, next);
    disk.renameAway(root, realPath, next);
    if (hasOld) disk.renameToFreeName(root, old, realPath);
  }
  return true;
}

/** Journals the files that the rollback is about to replace, so that it can be undone like any change. */
async function keepReplaced(root: string, journal: Journal, intent: Intent, files: readonly Entry[]) {
  const replaced = revertible(root, intent, files).flatMap((traced): PlannedFile[] => {
    const { path, realPath, before, after, isUnlisted, isBulk } = traced.file;
    if (isFolder(before) || isFolder(after)) return [];
    const isApplied = after
      ? isOurs(root, traced)
      : stampAt(root, traced.old) !== undefined && disk.isFree(root, realPath);
    return isApplied ? [{ path, realPath, isUnlisted, isBulk, before: inspectAt(root, realPath), after: before }] : [];
  });
  if (replaced.length === 0) return undefined;
  const id = journal.newId();
  await journal.write(root, id, "recovery", replaced);
  return id;
}

async function removeTemporaries(root: string, { id, steps }: Intent, followsMoves: boolean): Promise<void> {
  const pace = pacer(undefined);
  const moved = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const stamp = await disk.retryWhileInUse(() =>
      withPlanned(root, step.anchor, (target) => {
        if (!target?.handle?.stats.isDirectory()) return undefined;
        removeTemporariesIn(target.handle, id, index, step);
        return stampOf(target.handle.stats);
      }),
    );
    if (followsMoves && step.anchorStamp && step.anchorStamp !== stamp) moved.add(step.anchorStamp);
    await pace();
  }
  await findFolders(root, moved, (stamp, folder) => {
    for (const [index, step] of steps.entries())
      if (step.anchorStamp === stamp) removeTemporariesIn(folder, id, index, step);
  });
}

/** False also if the name has become something that cannot be looked at, such as a socket. */
function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}
