// Checkpoints: mark a point in an executor's work, show the diff since then, and go back to it.
// A checkpoint is a place in the journal and a session's name, so it can be stored and used after a restart.

import * as z from "zod";
import { LIMITS } from "../core/limits.ts";
import type { ToolDefinition } from "../tool.ts";
import { accessOf, type BuiltInContext, defineBuiltIn } from "../tool-parts.ts";
import { auditedFiles } from "./define.ts";
import type { PastChange } from "./journal/history.ts";
import { historyOf } from "./journal/history.ts";
import { firstIdAt, timeOfId } from "./journal/journal.ts";
import { isChange, movesOf } from "./plan/entry.ts";
import { Guard } from "./plan/guard.ts";
import { revert } from "./plan/revert.ts";
import { Changes, type Planner, prepareChange, recoverFirst } from "./prepare.ts";
import { resultOf } from "./report.ts";
import { type ChangeResult, changeResultSchema, INTERRUPTED } from "./results.ts";

const checkpoint = z.string().regex(/^[\da-z]{9}/, { error: "expected a checkpoint, or the id of a change" });

function open(context: BuiltInContext): Changes {
  return new Changes(accessOf(context), context.stateDir);
}

/** Without a checkpoint, this means since the executor was made. */
async function recordsSince(context: BuiltInContext, since: string | undefined): Promise<PastChange[]> {
  const [, firstId = "", session] = /^([^:]*)(?::(.*))?$/s.exec(since ?? firstIdAt(context.session.startedMs)) ?? [];
  if (since !== undefined && Date.now() - timeOfId(firstId) > LIMITS.journalDays * 86_400_000) {
    context.warn(`Changes are kept for ${LIMITS.journalDays} days, so those from before that are left out.`);
  }
  // A damaged record, or one from before version 3, names no session and may belong to any.
  const sessions = [context.session.id, session ?? context.session.id, undefined];
  const history = await historyOf(open(context), firstId);
  return history.filter((change) => change.status === "change" && sessions.includes(change.session));
}

/** The combined diff is the plan to undo them all, read backwards. So it ends at the files as they are now. */
export async function workSince(
  context: BuiltInContext,
  since: string | undefined,
): Promise<{ records: PastChange[]; result: ChangeResult }> {
  const changes = open(context);
  if (await changes.isInterrupted()) context.warn(INTERRUPTED);
  const records = await recordsSince(context, since);
  const { files } = await changes.plan((draft) => revert(draft, records, "ignore"));
  const moves = movesOf(files);
  const flipped = files.filter(isChange).map((file) => ({
    ...file,
    before: file.after,
    after: file.before,
    from: moves.get(file.realPath)?.realPath,
    // File by file, so that the diff also shows what was done inside a folder that was moved.
    isUnlisted: file.isIgnored ? file.isUnlisted : (file.before ?? file.after)?.type === "folder",
  }));
  return {
    records,
    result: resultOf(changes.access.root, { files: flipped, undone: [], left: [] }, new Guard(context)),
  };
}

/** The executor runs these for its host, so that they are logged and masked like any request. No model is offered them. */
export const CHECKPOINT_TOOLS: readonly ToolDefinition[] = [
  defineBuiltIn({
    name: "checkpoint",
    description: "Mark this point",
    effect: "read",
    input: z.object({}),
    output: z.string(),
    prepare: (_, context) => ({
      preview: "Mark this point",
      run: () => `${firstIdAt(open(context).journal.nextTime())}:${context.session.id}`,
    }),
  }),
  defineBuiltIn({
    name: "diff_since",
    description: "Show the diff since a checkpoint",
    effect: "read",
    input: z.object({ checkpoint }),
    output: changeResultSchema,
    prepare: (input, context) => ({
      preview: "Show the diff since a checkpoint",
      run: async () => (await workSince(context, input.checkpoint)).result,
    }),
  }),
  defineBuiltIn({
    name: "undo_to",
    description: "Go back to a checkpoint",
    effect: "change",
    input: z.object({ checkpoint, skipChanged: z.boolean().optional(), dryRun: z.boolean().optional() }),
    output: changeResultSchema,
    files: auditedFiles,
    async prepare({ checkpoint, skipChanged, dryRun }, context) {
      if (!dryRun) await recoverFirst(context);
      const onChanged = skipChanged ? "skip" : "refuse";
      const planner: Planner = async (draft) => revert(draft, await recordsSince(context, checkpoint), onChanged);
      return prepareChange(context, planner, { dryRun });
    },
  }),
];
