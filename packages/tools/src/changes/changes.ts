// The one mechanism behind every change: plan the new state of some files, show it as a diff, commit it.

import { throwIfAborted } from "../core/errors.ts";
import type { Workspace } from "../workspace-path.ts";
import type { Planner } from "./change-function.ts";
import { commit, isFresh } from "./commit.ts";
import { Draft, type Plan } from "./draft.ts";
import { type Guard, NO_GUARD } from "./guard.ts";
import { actionOf, changedFiles, diffOf, withSources } from "./report.ts";
import type { ChangeResult, ChangeSummary } from "./results.ts";
import { WorkspaceLock } from "./workspace-lock.ts";

/** One request's access to a workspace, its lock and its journal. */
export class Changes {
  readonly #workspace: Workspace;
  readonly #lock: WorkspaceLock;
  readonly #guard: Guard;

  private constructor(workspace: Workspace, lock: WorkspaceLock, guard: Guard) {
    this.#workspace = workspace;
    this.#lock = lock;
    this.#guard = guard;
  }

  static async open(workspace: Workspace, stateDir: string, guard: Guard = NO_GUARD): Promise<Changes> {
    return new Changes(workspace, await WorkspaceLock.open(workspace, stateDir), guard);
  }

  /** Checks everything, and changes nothing. */
  async plan<Input>(planner: Planner<Input>, input: Input): Promise<Plan> {
    const draft = new Draft(this.#workspace, this.#guard, this.#lock.journal);
    await planner(draft, input);
    return draft.finish();
  }

  /** `plan`, for a caller that does not hold the lock. */
  async preview<Input>(planner: Planner<Input>, input: Input): Promise<Plan> {
    await this.#lock.settle();
    return this.plan(planner, input);
  }

  isFresh(plan: Plan): boolean {
    return isFresh(this.#workspace, plan);
  }

  /** For a person, who sees all of it. */
  show(plan: Plan): Omit<ChangeResult, "changeId"> {
    return { diff: diffOf(plan, () => true), files: changedFiles(plan) };
  }

  /** For the caller, who sees only the text that it may read. */
  report(plan: Plan): ChangeResult {
    return { changeId: null, diff: diffOf(plan, this.#guard.mayShow), files: changedFiles(plan) };
  }

  /** Takes the lock, and only then asks for the plan, so that no update is lost. */
  async commit(getPlan: () => Promise<Plan>): Promise<ChangeResult> {
    const { plan, changeId } = await this.#lock.exclusively(async () => {
      const plan = await getPlan();
      return { plan, changeId: await commit(this.#workspace, this.#lock.journal, plan) };
    });
    return { ...this.report(plan), changeId };
  }

  async list(): Promise<ChangeSummary[]> {
    await this.#lock.settle();
    const records = await this.#lock.journal.list(this.#workspace.signal);
    throwIfAborted(this.#workspace.signal);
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
}
