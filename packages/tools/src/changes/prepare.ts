// The one mechanism behind every change: plan the new state of some files, show it as a diff, commit it.

import { ToolError, throwIfAborted, toToolError } from "../core/errors.ts";
import type { Prepared, Preview } from "../tool.ts";
import { accessOf, type BuiltInContext } from "../tool-parts.ts";
import type { Access } from "../workspace/workspace.ts";
import { withExisting } from "../workspace-path.ts";
import { commit, findStale } from "./commit/commit.ts";
import { type LockNames, withWorkspaceLock } from "./commit/lock.ts";
import { isInterrupted, type Recovery, recover } from "./commit/recovery.ts";
import { retryWhileInUse } from "./commit/renames.ts";
import { Journal, journalFolders, type Status, settleBirthTime } from "./journal/journal.ts";
import { prune } from "./journal/prune.ts";
import { Draft } from "./plan/draft.ts";
import type { FileState, Plan } from "./plan/entry.ts";
import { staleContent } from "./plan/entry.ts";
import { type Guard, NO_GUARD, PolicyGuard } from "./plan/guard.ts";
import { addHash } from "./plan/targets.ts";
import { changedFiles, diffOf, listedFiles } from "./report.ts";
import type { ChangeResult, ChangeSummary } from "./results.ts";
import { SeenFiles } from "./seen-files.ts";
import { SessionChanges } from "./session-changes.ts";
import { describeRecovery, INTERRUPTED, listPaths, summarise } from "./summary.ts";

/** One request's access to a workspace, its lock and its journal. */
export class Changes {
  /** What the caller must be told, whether the request succeeds or not. */
  readonly warnings: string[] = [];
  /** Set once this request has dealt with an interrupted change. */
  recovery: Recovery | undefined;
  readonly #access: Access;
  readonly #stateDir: string;
  #journal!: Journal;
  #lock!: LockNames;

  private constructor(access: Access, stateDir: string) {
    this.#access = access;
    this.#stateDir = stateDir;
  }

  static async open(access: Access, stateDir: string): Promise<Changes> {
    const changes = new Changes(access, stateDir);
    await changes.#findJournal(false);
    return changes;
  }

  /** Whether a crash has left a change unfinished. One that is under way is waited for. Nothing is changed. */
  async isInterrupted(): Promise<boolean> {
    const look = async () => isInterrupted(this.#journal);
    return (await look()) && withWorkspaceLock(this.#lock, this.#access.signal, look);
  }

  /** Checks everything, and changes nothing. */
  plan(planner: (draft: Draft) => void | Promise<void>, guard: Guard = NO_GUARD): Promise<Plan> {
    return retryWhileInUse(async () => {
      const draft = new Draft(this.#access, guard, this.#journal);
      await planner(draft);
      const plan = draft.finish();
      guard.checkPlan(plan);
      return plan;
    });
  }

  /** The path of the first file that is no longer as the plan found it. */
  async findStale(plan: Plan): Promise<string | undefined> {
    return (await findStale(this.#access, plan))?.path;
  }

  addHash(state: FileState): void {
    addHash(this.#access.root, state);
  }

  /** The plan as a result. Text that the guard does not let the caller read is left out. */
  report(plan: Plan, guard: Guard = NO_GUARD): ChangeResult {
    const mayShow = guard.mayShow.bind(guard);
    return { changeId: null, diff: diffOf(this.#access.root, plan, mayShow), files: changedFiles(plan, mayShow) };
  }

  /** Takes the lock and recovers from any crash. Only then does it ask for the plan, so that no update is lost. */
  async commit(getPlan: () => Promise<Plan>, guard: Guard = NO_GUARD): Promise<ChangeResult> {
    await this.#findJournal(true);
    const [access, journal] = [this.#access, this.#journal];
    return withWorkspaceLock(this.#lock, access.signal, async () => {
      journal.adopt();
      this.recovery = await recover(access.root, journal);
      if (this.recovery) this.warnings.push(describeRecovery(this.recovery));
      const plan = await getPlan();
      // The diff may have to read files that the commit takes away.
      const result = this.report(plan, guard);
      const { changeId, narrowed } = await commit(access, journal, plan);
      this.warnings.push(...plan.warnings);
      if (narrowed.length > 0) {
        const reason = `The group, ACL or extended attributes of ${listPaths(narrowed)} could not be kept`;
        this.warnings.push(`${reason}, so its group has no more access than everyone else.`);
      }
      // The change is made, and must be reported as made. The next one prunes again.
      const dropped = changeId ? await prune(journal).catch(() => []) : [];
      if (dropped.length > 0) this.warnings.push(`The journal is full: ${listPaths(dropped)} can no longer be undone.`);
      return { ...result, changeId };
    });
  }

  /** A plan and its diff, with nothing changed. */
  async dryRun(planner: (draft: Draft) => void | Promise<void>): Promise<ChangeResult> {
    if (await this.isInterrupted()) this.warnings.push(INTERRUPTED);
    const plan = await this.plan(planner);
    this.warnings.push(...plan.warnings);
    return this.report(plan);
  }

  /** The journal's records, the newest first. A damaged one has no time and no files. */
  async history(only?: ReadonlySet<string>): Promise<(ChangeSummary & { status: Status | "damaged" })[]> {
    const summaries = [];
    for (const stored of this.#journal.stored()) {
      if (stored.status === "pending" || only?.has(stored.id) === false) continue;
      const record = await this.#journal.readHeader(stored, this.#access.signal);
      throwIfAborted(this.#access.signal);
      const status = record ? stored.status : ("damaged" as const);
      summaries.push({
        changeId: stored.id,
        time: record?.time ?? "",
        files: listedFiles(record?.files ?? []),
        status,
      });
    }
    return summaries;
  }

  #findJournal(isAboutToWrite: boolean): Promise<void> {
    return withExisting(this.#access, ".", "folder", ({ walk }) => {
      if (isAboutToWrite) settleBirthTime(walk);
      const { dev, ino } = walk.last.stats;
      this.#journal = new Journal(journalFolders(this.#stateDir, walk));
      this.#lock = { name: `coding-agent-tools-${dev}-${ino}`, folder: this.#journal.folder };
    });
  }
}

export interface PreparedChange extends Prepared<ChangeResult> {
  preview: Preview;
  needs: string[];
  /** Undefined if the request will be refused, but may not be told so yet. */
  plan: Plan | undefined;
  run(approval: { wasAsked: boolean }): Promise<ChangeResult>;
}

export async function prepareChange(
  context: BuiltInContext,
  planner: (draft: Draft) => void | Promise<void>,
  dryRun = false,
): Promise<PreparedChange> {
  const changes = await Changes.open(accessOf(context), context.stateDir);
  const isInterrupted = await changes.isInterrupted();
  if (isInterrupted) context.warn(INTERRUPTED);
  const options = { dryRun, findSecrets: await context.masker?.finder() };
  const guard = new PolicyGuard(context, options);
  // Whether text matched must not show before the question. And what fails on a half-applied change may work after recovery.
  const mayRetry = isInterrupted && !dryRun && context.mode === "allow";
  const planned = await changes.plan(planner, guard).catch((error) => {
    if (guard.matchedUnread.size > 0 || mayRetry) return toToolError(error, "The change");
    throw error;
  });

  async function currentPlan(wasAsked: boolean): Promise<Plan> {
    if (!(planned instanceof ToolError)) {
      const stale = await changes.findStale(planned);
      if (stale === undefined) return planned;
      // What a person approved is what is committed.
      if (wasAsked) throw staleContent(stale, "since this change was planned");
    }
    const again = new PolicyGuard(context, options);
    const outcome = await changes.plan(planner, again).catch((error) => toToolError(error, "The change"));
    const isCleared = (tool: string) => guard.needs.has(tool) || context.grantOf(tool)?.mode === "allow";
    if (again.questions.size > 0 || ![...again.needs].every(isCleared)) {
      throw new ToolError("STALE_CONTENT", "The workspace changed while this request waited", {
        hint: "Send it again.",
      });
    }
    if (outcome instanceof ToolError) throw outcome;
    return outcome;
  }

  async function commit(wasAsked: boolean): Promise<ChangeResult> {
    const session = context.session;
    const { audit } = context;
    let remember = () => {};
    try {
      const result = await changes.commit(async () => {
        const plan = await currentPlan(wasAsked);
        remember = session.get(SeenFiles).follow(plan, (state) => changes.addHash(state));
        return plan;
      }, guard);
      remember();
      if (result.changeId) {
        session.get(SessionChanges).add(result.changeId);
        audit({ changeId: result.changeId });
      }
      return result;
    } finally {
      for (const warning of changes.warnings) context.warn(warning);
      if (changes.recovery) audit({ recovered: changes.recovery });
    }
  }

  const [question] = guard.questions.values();
  return {
    plan: planned instanceof ToolError ? undefined : planned,
    needs: [...guard.needs],
    mustAsk: question && { ...question, reason: [...guard.questions.keys()].join("; ") },
    // Only a person needs the diff beforehand, and a large one is costly.
    get preview() {
      if (planned instanceof ToolError) {
        return {
          summary: `Tell the model why its change to ${listPaths([...guard.matchedUnread])} fails: ${planned.reason}`,
        };
      }
      const { diff, files } = changes.report(planned);
      const lead = dryRun ? "Dry run: " : isInterrupted ? "Recover an interrupted change. Then: " : "";
      return { summary: lead + summarise(files), detail: diff };
    },
    async run({ wasAsked }) {
      if (planned instanceof ToolError && (wasAsked || !mayRetry)) throw planned;
      if (!dryRun) return commit(wasAsked);
      for (const warning of (planned as Plan).warnings) context.warn(warning);
      return changes.report(planned as Plan, guard);
    },
  };
}
