// Writes a plan to the disk, all of it or nothing.

import { ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { pacer } from "../core/pace.ts";
import type { Workspace } from "../workspace-path.ts";
import { type Journal, newChangeId } from "./disk/journal.ts";
import { WriteTarget, withTarget } from "./disk/write-target.ts";
import type { Plan, PlannedFile } from "./draft.ts";
import { staleContent } from "./errors.ts";
import { isSameState } from "./file-state.ts";
import { type HeldFile, inSafeOrder, put, removeEmptyFolders, rollBack, temporaryName } from "./recovery.ts";

type Step = HeldFile & PlannedFile;

/**
 * Makes a plan true, whole or not at all, under the lock: journal the old bytes, stage every new file, and only then
 * rename. So a full disk is met before any file has changed. Gives the change's id, or null if nothing had to change.
 */
export async function commit(workspace: Workspace, journal: Journal, plan: Plan): Promise<string | null> {
  const id = newChangeId();
  const held: Step[] = [];
  try {
    for (const file of plan.files.filter(isChange)) {
      const target = new WriteTarget(workspace, file.path);
      const step = { ...file, target, temporary: temporaryName(id, held.length) };
      held.push(step);
      about(step, () => checkFresh(step));
    }
    if (held.length === 0) return null;
    await apply(workspace, journal, id, held);
  } finally {
    for (const { target } of held) target.close();
  }
  removeEmptyFolders(workspace.root, plan.emptiedFolders);
  return id;
}

export function isChange({ before, after }: PlannedFile): boolean {
  return !isSameState(before, after);
}

async function apply(workspace: Workspace, journal: Journal, id: string, steps: Step[]): Promise<void> {
  const madeFolders = [...new Set(steps.flatMap(({ target }) => target.missingFolders))];
  const record = { id, time: new Date().toISOString(), files: steps, madeFolders };
  const applied: Step[] = [];
  journal.begin(record);
  try {
    const pace = pacer(workspace.signal);
    for (const step of steps) {
      const { target, temporary, after, from } = step;
      const source = steps.find(({ realPath }) => realPath === from)?.target;
      if (after) about(step, () => target.stage(temporary, after, source));
      await pace();
    }
    for (const step of inSafeOrder(steps, ({ after }) => after)) {
      about(step, () => {
        // Editors do not take our lock, so look once more.
        checkFresh(step);
        put(step, step.before !== null, step.after);
      });
      applied.push(step);
    }
    for (const { target } of steps) target.sync();
    journal.finish(id);
  } catch (error) {
    const failure = toToolError(error, "The undo journal");
    try {
      for (const { target, temporary } of steps) target.remove(temporary);
      rollBack(workspace.root, journal, record, applied);
    } catch {
      throw new ToolError(failure.code, `${failure.reason}. Rolling back failed too; the next change will try again`);
    }
    throw failure;
  }
  try {
    journal.prune();
  } catch {
    // The change is made, and must be reported as made. The next one prunes again.
  }
}

function checkFresh({ target, path, realPath, before }: Step): void {
  if (target.realPath === realPath && isSameState(target.inspect(), before)) return;
  throw staleContent(path, "since this change was planned");
}

/** Whether every file is still as the plan found it. */
export function isFresh(workspace: Workspace, plan: Plan): boolean {
  return plan.files.every(({ path, realPath, before }) =>
    withTarget(workspace, path, (target) => target.realPath === realPath && isSameState(target.inspect(), before)),
  );
}

function about({ path }: Step, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw toToolError(error, quote(path));
  }
}
