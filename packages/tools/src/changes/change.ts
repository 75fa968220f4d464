// One change, from plan to commit.

import { throwIfAborted } from "../core/errors.ts";
import type { Workspace } from "../workspace-path.ts";
import { commit } from "./commit.ts";
import type { Journal } from "./disk/journal.ts";
import { Draft, type Guard, type Plan } from "./draft.ts";
import { planPatch } from "./patch-planner.ts";
import { planDelete, planEdit, planMove, planWrite } from "./planners.ts";
import { actionOf, type ChangeAction, type ChangeResult, changedFiles, diffOf, withSources } from "./report.ts";
import { planUndo } from "./undo-planner.ts";
import { WorkspaceLock } from "./workspace-lock.ts";

const planners = { planWrite, planEdit, planPatch, planMove, planDelete, planUndo };

export interface Planners {
  planWrite: typeof planWrite;
  planEdit: typeof planEdit;
  planPatch: typeof planPatch;
  planMove: typeof planMove;
  planDelete: typeof planDelete;
  planUndo: typeof planUndo;
}

/** Says what a request does, by calling one of the planners. */
export type Planning = (planners: Planners, draft: Draft, journal: Journal) => void;

const NO_GUARD: Guard = { check() {}, checkOverwrite() {}, isHidden: () => false, mayShow: () => true };

/** The one mechanism behind all six changes: plan a set of file changes, show it as a diff, commit it. */
export class Change {
  readonly #workspace: Workspace;
  readonly #ledger: WorkspaceLock;
  readonly #planning: Planning;
  readonly #guard: Guard;

  private constructor(workspace: Workspace, ledger: WorkspaceLock, planning: Planning, guard: Guard) {
    this.#workspace = workspace;
    this.#ledger = ledger;
    this.#planning = planning;
    this.#guard = guard;
  }

  static async open(
    workspace: Workspace,
    stateDir: string,
    planning: Planning,
    guard: Guard = NO_GUARD,
  ): Promise<Change> {
    return new Change(workspace, await WorkspaceLock.open(workspace, stateDir), planning, guard);
  }

  /** Checks everything, and changes nothing of its own. */
  async plan(): Promise<Plan> {
    await this.#ledger.settle();
    return this.#draft();
  }

  /** For a person, who sees all of it. */
  preview(plan: Plan): Omit<ChangeResult, "changeId"> {
    return { diff: diffOf(plan, () => true), files: changedFiles(plan) };
  }

  /** For the caller, who sees only the text that it may read. */
  report(plan: Plan): ChangeResult {
    return { changeId: null, diff: diffOf(plan, this.#guard.mayShow), files: changedFiles(plan) };
  }

  /** Commits the plan that a person approved; without one, plans under the lock, so that no update is lost. */
  async commit(approved?: Plan): Promise<ChangeResult> {
    const { plan, changeId } = await this.#ledger.exclusively(async () => {
      const plan = approved ?? this.#draft();
      return { plan, changeId: await commit(this.#workspace, this.#ledger.journal, plan) };
    });
    return { ...this.report(plan), changeId };
  }

  #draft(): Plan {
    const draft = new Draft(this.#workspace, this.#guard);
    this.#planning(planners, draft, this.#ledger.journal);
    return draft.finish();
  }
}

/** A change that can be undone. */
export interface ChangeSummary {
  changeId: string;
  /** ISO 8601, in UTC. */
  time: string;
  files: { path: string; action: ChangeAction; from?: string }[];
}

export async function summariseJournal(workspace: Workspace, stateDir: string): Promise<ChangeSummary[]> {
  const ledger = await WorkspaceLock.open(workspace, stateDir);
  await ledger.settle();
  const records = await ledger.journal.list(workspace.signal);
  throwIfAborted(workspace.signal);
  return records.map(({ id, time, files }) => ({
    changeId: id,
    time,
    files: withSources(files).map(({ file, source }) => ({
      path: file.path,
      action: actionOf(file, source !== undefined),
      ...(source && { from: source.path }),
    })),
  }));
}
