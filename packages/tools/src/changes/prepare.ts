// Runs one change from start to end: plan it, show it, take the lock, and commit what was approved.

import { listPaths } from "../core/cut.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { withWorkspaceLock } from "../system/locks.ts";
import type { Prepared, Preview } from "../tool.ts";
import { accessOf, type BuiltInContext } from "../tool-parts.ts";
import type { Access } from "../workspace/workspace.ts";
import { commit } from "./commit/commit.ts";
import { isInterrupted, type Recovery, recover } from "./commit/recovery.ts";
import { retryWhileInUse } from "./commit/staging.ts";
import { Journal } from "./journal/journal.ts";
import { Draft, findStale } from "./plan/draft.ts";
import { type Plan, staleContent } from "./plan/entry.ts";
import { Guard, type GuardOptions } from "./plan/guard.ts";
import { addHash } from "./plan/targets.ts";
import { changedFiles, diffOf, resultOf } from "./report.ts";
import { type ChangeResult, describeRecovery, INTERRUPTED, summarise } from "./results.ts";

/** Says what a request does, by setting the new state of files in the draft. It writes nothing. */
export type Planner = (draft: Draft) => void | Promise<void>;

/** What one request works with: a workspace, its lock and its journal. */
export class Changes {
  /** What the caller must be told, whether the request succeeds or not. */
  readonly warnings: string[] = [];
  /** Set once this request has dealt with an interrupted change. */
  recovery: Recovery | undefined;
  journal: Journal;
  readonly access: Access;
  readonly #stateDir: string;

  constructor(access: Access, stateDir: string) {
    this.access = access;
    this.#stateDir = stateDir;
    this.journal = new Journal(stateDir, access);
  }

  /** Whether a crash has left a change unfinished. It waits for a change that is only under way. */
  async isInterrupted(): Promise<boolean> {
    const look = async () => isInterrupted(this.journal);
    return (await look()) && withWorkspaceLock(this.journal.lock, this.access.signal, look);
  }

  /** Checks everything, and changes nothing. */
  plan(planner: Planner, guard?: Guard): Promise<Plan> {
    return retryWhileInUse(async () => {
      const draft = new Draft(this.access, guard, this.journal, this.recovery);
      await planner(draft);
      return draft.finish();
    });
  }

  /** Runs `work` while no other change runs, after recovering from any crash. */
  underLock<T>(work: () => Promise<T>): Promise<T> {
    this.journal = new Journal(this.#stateDir, this.access, { isAboutToWrite: true });
    return withWorkspaceLock(this.journal.lock, this.access.signal, async () => {
      this.journal.adopt();
      this.recovery = await recover(this.journal);
      if (this.recovery) this.warnings.push(describeRecovery(this.recovery));
      return work();
    });
  }

  /** Call it under the lock, with a plan that was made or checked there, so that no other change is overwritten. */
  async commit(plan: Plan, session = "", guard?: Guard, withDiff = true): Promise<ChangeResult> {
    // The diff may have to read files that the commit takes away.
    const result = resultOf(this.access.root, plan, guard, withDiff);
    return { ...result, changeId: await commit(this, plan, session) };
  }

  /** A change by a plain function, which has no policy and asks nobody. */
  async run(planner: Planner, dryRun = false): Promise<ChangeResult> {
    if (!dryRun) return this.underLock(async () => this.commit(await this.plan(planner)));
    if (await this.isInterrupted()) this.warnings.push(INTERRUPTED);
    return resultOf(this.access.root, await this.plan(planner));
  }
}

export interface PreparedChange extends Prepared<ChangeResult> {
  preview: Preview;
  run(approval: { wasAsked: boolean }): Promise<ChangeResult>;
}

/** A change through the executor: it is planned under the policy, and committed only after approval. */
export async function prepareChange(
  context: BuiltInContext,
  planner: Planner,
  { dryRun, written }: Pick<GuardOptions, "dryRun" | "written"> = {},
): Promise<PreparedChange> {
  const options = { dryRun, written, findSecrets: await context.masker?.finder() };
  const guard = new Guard(context, options);
  const changes = new Changes(guard.accessUnder(), context.stateDir);
  const { root } = changes.access;
  const isInterrupted = await changes.isInterrupted();
  if (isInterrupted) context.warn(INTERRUPTED);
  // A plan that fails on a half-applied change may work after recovery.
  const mayRetry = isInterrupted && !dryRun && context.mode === "allow";
  const planned = await changes.plan(planner, guard).catch((error) => {
    // If the model may not read a file, even "no match" reveals its content. Hold the error until a person approves.
    if (guard.matchedUnread.size > 0 || mayRetry) return toToolError(error, "The change");
    throw error;
  });

  async function currentPlan(wasAsked: boolean): Promise<Plan> {
    if (!(planned instanceof ToolError)) {
      const stale = await findStale(changes.access, planned);
      if (!stale) return planned;
      // What a person approved is what is committed, so it is never planned again.
      if (wasAsked) throw staleContent(stale.path);
    }
    const again = new Guard(context, options);
    const outcome = await changes.plan(planner, again).catch((error) => toToolError(error, "The change"));
    const isPermitted = (tool: string) => guard.needs.has(tool) || context.grantOf(tool)?.mode === "allow";
    if (again.questions.size > 0 || ![...again.needs].every(isPermitted)) {
      const hint = "Send it again.";
      throw new ToolError("STALE_CONTENT", "The workspace changed while this request waited", { hint });
    }
    if (outcome instanceof ToolError) throw outcome;
    return outcome;
  }

  async function commitApproved(wasAsked: boolean): Promise<ChangeResult> {
    const plan = await currentPlan(wasAsked);
    const remember = guard.seen.follow(plan, (state) => addHash(root, state));
    const result = await changes.commit(plan, context.session.id, guard, !written);
    remember();
    if (result.changeId) context.audit({ changeId: result.changeId });
    return result;
  }

  const [question] = guard.questions.values();
  return {
    needs: [...guard.needs],
    mustAsk: question && { ...question, reason: [...guard.questions.keys()].join("; ") },
    // Only a person needs the diff beforehand, and a large one is costly.
    get preview() {
      if (planned instanceof ToolError) {
        const paths = listPaths([...guard.matchedUnread]);
        return { summary: `Tell the model why its change to ${paths} fails: ${planned.reason}` };
      }
      const lead = dryRun ? "Dry run: " : isInterrupted ? "Recover an interrupted change. Then: " : "";
      const detail = diffOf(root, planned.files, ({ isProtected }) => !isProtected || written !== undefined);
      return { summary: lead + summarise(changedFiles(planned.files, () => false)), detail };
    },
    async run({ wasAsked }) {
      if (planned instanceof ToolError && (wasAsked || !mayRetry)) throw planned;
      if (dryRun) return resultOf(root, planned as Plan, guard);
      return changes.underLock(() => commitApproved(wasAsked)).finally(() => tell(context, changes));
    },
  };
}

/** Finishes or rolls back an interrupted change, so that what runs next does not see half of it. */
export async function recoverFirst(context: BuiltInContext): Promise<void> {
  const changes = new Changes(accessOf(context, {}), context.stateDir);
  if (isInterrupted(changes.journal)) await changes.underLock(async () => tell(context, changes));
}

function tell(context: BuiltInContext, { warnings, recovery }: Changes): void {
  for (const warning of warnings) context.warn(warning);
  if (recovery) context.audit({ recovered: recovery });
}
