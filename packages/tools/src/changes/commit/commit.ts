// Writes a plan to the disk, all of it or nothing.

import { pacer } from "../../core/async.ts";
import { listPaths } from "../../core/cut.ts";
import { quote, ToolError, toToolError } from "../../core/errors.ts";
import { folderOf, isInside } from "../../core/paths.ts";
import type { Access } from "../../workspace/workspace.ts";
import type { Journal } from "../journal/journal.ts";
import { type Entry, isChange, isFolder, type Plan, staleContent } from "../plan/entry.ts";
import { isStillAt } from "../plan/targets.ts";
import { occupantsOf } from "./caches.ts";
import { FileWriter } from "./file-writer.ts";
import { followMoves, identifyFolders } from "./moved-folders.ts";
import { refuseOpenFiles } from "./open-files.ts";
import { discard, finish, rollBack } from "./recovery.ts";
import {
  changeFolderMode,
  identityAt,
  identityOf,
  renameAway,
  renameOver,
  renameToFreeName,
  retryWhileInUse,
  stageNew,
  stageOld,
  statAt,
  syncFolderAt,
  type Temporaries,
  temporariesOf,
} from "./staging.ts";
import { enterPhase, type Intent, type PlannedStep, phaseOf, stepsOf, writeIntent } from "./steps.ts";

/** A folder that is to go may have been made writable by an earlier step, so its mode is not compared. */
const ANY_FOLDER = { type: "folder", size: 0 } as const;

export interface Committed {
  /** Null if nothing had to change. */
  changeId: string | null;
  /** The files whose group, ACL or attributes could not be kept. */
  narrowed: string[];
}

/**
 * Under the lock: keep the old files in the journal, stage every new file, and only then rename.
 * So a full disk is met before any file has changed.
 */
export async function commit(access: Access, journal: Journal, plan: Plan, session: string): Promise<Committed> {
  const { root, signal } = access;
  const files = plan.files.filter(isChange);
  if (files.length === 0) return { changeId: null, narrowed: [] };
  const steps = stepsOf(files);
  const intent: Intent = { v: 3, id: journal.newId(), session, steps: steps.map(({ step }) => step) };
  const writer = new FileWriter(root);
  const touched = new Set<Entry>();
  try {
    identifyFolders(root, intent.steps);
    writeIntent(journal, "staging", intent);
    await journal.keep(intent.id, files, signal);
    await stage(access, intent.id, steps, files, writer);
    const isUndo = plan.undone.length > 0 || undefined;
    journal.write({ id: intent.id, time: new Date().toISOString(), session, isUndo, files }, "pending");
    refuseOpenFiles(files);
    writeIntent(journal, "renaming", intent);
    // From here on a cancellation is not heeded: finishing is as quick as going back.
    const pace = pacer(undefined);
    for (const [index, planned] of steps.entries()) {
      await apply(root, planned, temporariesOf(intent.id, index, planned.step), touched);
      await pace();
    }
    const folders = steps.flatMap(({ step }) => [step.realPath, step.from ?? step.realPath].map(folderOf));
    for (const folder of new Set(folders)) syncFolderAt(root, folder);
    enterPhase(journal, "renaming", "cleaning");
  } catch (error) {
    writer.close();
    throw await takeBack(root, journal, intent, { files, touched }, toToolError(error, "The undo journal"));
  }
  await finish(root, journal, intent);
  return { changeId: intent.id, narrowed: writer.narrowed };
}

/** The first file that is no longer as the plan found it. */
export async function findStale({ root, signal }: Access, plan: Plan): Promise<Entry | undefined> {
  const known = new Map(plan.files.map((file) => [file.realPath, file]));
  const pace = pacer(signal);
  for (const file of plan.files) {
    const { realPath, before, after } = file;
    // Nothing can have appeared inside a folder that still does not exist.
    if (known.get(folderOf(realPath))?.before === null) continue;
    if (!isStillAt(root, realPath, before)) return file;
    const goes = isFolder(before) && !isFolder(after);
    if (goes && occupantsOf(root, realPath).some((path) => !known.has(path))) return file;
    await pace();
  }
  return undefined;
}

/** Puts each new file on the disk under a temporary name, and notes in its entry which very file that is. */
async function stage({ root, signal }: Access, id: string, steps: PlannedStep[], files: Entry[], writer: FileWriter) {
  const pace = pacer(signal);
  const identify = (file: Entry, temporary: string) => {
    const stats = statAt(root, temporary);
    if (!stats || !file.after) throw staleContent(file.path);
    // A moved file keeps the time that it had, by which undo knows that it was only moved.
    const mtimeMs = (file.from !== undefined && file.after.mtimeMs) || stats.mtimeMs;
    file.after = { ...file.after, ino: stats.ino, mtimeMs };
    return identityOf(stats);
  };
  for (const [index, { step, file }] of steps.entries()) {
    const { next, old } = temporariesOf(id, index, step);
    try {
      if (step.action === "rename") step.stamp = identityAt(root, step.from as string);
      else if (step.action !== "chmod" && file.after) {
        const wasCopied = await stageNew(root, file, next, writer);
        for (const inner of wasCopied ? files.filter(({ realPath }) => isInside(file.realPath, realPath)) : []) {
          identify(inner, next + inner.realPath.slice(file.realPath.length));
        }
        step.stamp = identify(file, next);
        if (step.action === "put" && step.hasOld) stageOld(root, file, old);
      }
    } catch (error) {
      // Name the user's file, not the temporary one.
      throw toToolError((error as Error).cause ?? error, quote(file.path));
    }
    await (writer.isFull ? writer.flush() : pace());
  }
  await writer.flush();
}

async function apply(
  root: string,
  { step, file }: PlannedStep,
  { next, old }: Temporaries,
  touched: Set<Entry>,
): Promise<void> {
  const { realPath, action, hasOld, from, modes } = step;
  if (modes) return changeFolderMode(root, realPath, ...modes);
  if (hasOld) {
    const checked = identityAt(root, action === "put" ? old : realPath);
    await retryWhileInUse(() => {
      // Editors do not take our lock, so look once more. A folder that is to go must be empty by now.
      const isAsPlanned = isStillAt(root, realPath, isFolder(file.before) ? ANY_FOLDER : file.before);
      if (!isAsPlanned || occupantsOf(root, realPath).length > 0) {
        throw staleContent(file.path);
      }
      // "put" replaces a file in one rename. Otherwise the old thing is renamed away, and the name is then free.
      if (action === "put") renameOver(root, next, realPath);
      else renameAway(root, realPath, old);
    });
    touched.add(file);
    // A save can fall between that look and the rename. It is then in the old file, which the rollback puts back.
    const replaced = identityAt(root, old);
    if (checked && replaced && replaced !== checked) throw staleContent(file.path);
  }
  if (file.after && !(hasOld && action === "put")) {
    await retryWhileInUse(() => renameToFreeName(root, action === "rename" ? (from as string) : next, realPath));
    // A new folder that has to stay, for someone else's file in it, is no loss.
    if (action === "rename" || file.after.type !== "folder") touched.add(file);
  }
}

interface Progress {
  files: Entry[];
  /** Those whose name has changed on the disk. */
  touched: ReadonlySet<Entry>;
}

/** Gives the touched files that could not be reverted. */
async function rollBackTouched(root: string, intent: Intent, { files, touched }: Progress): Promise<Entry[]> {
  const now = await followMoves(root, intent, files);
  const reverted = new Set(await rollBack(root, now.intent, now.files));
  return files.filter((file, index) => touched.has(file) && !reverted.has(now.files[index] as Entry));
}

/** Gives the error to report. */
async function takeBack(root: string, journal: Journal, intent: Intent, progress: Progress, failure: ToolError) {
  try {
    const left = phaseOf(journal) === "renaming" ? await rollBackTouched(root, intent, progress) : [];
    if (left.length > 0) journal.rename(intent.id, "pending", "interrupted");
    await discard(root, journal, intent);
    if (left.length === 0) return failure;
    const named = listPaths(left.map(({ path }) => path));
    const kept = `The journal keeps their old content as ${intent.id}`;
    return new ToolError(failure.code, `${failure.reason}. Not taken back: ${named}. ${kept}`);
  } catch {
    return new ToolError(failure.code, `${failure.reason}. Rolling back failed too; the next change will try again`);
  }
}
