// A change through the executor: plan it under the policy, preview it, and commit what was approved.

import { ToolError, toToolError } from "../core/errors.ts";
import type { Prepared, Preview } from "../tool.ts";
import { accessOf, type BuiltInContext } from "../tool-parts.ts";
import { INTERRUPTED, listPaths, summarise } from "./change-text.ts";
import { Changes } from "./changes.ts";
import type { Draft } from "./draft.ts";
import { staleContent } from "./errors.ts";
import { PolicyGuard } from "./guard.ts";
import type { Plan } from "./plan.ts";
import type { ChangeResult } from "./results.ts";
import { SeenFiles } from "./seen-files.ts";
import { SessionChanges } from "./session-changes.ts";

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
