// `listChanges`, which lists the journal, and the tool `list_changes`, which shows one executor's work so far.

import * as z from "zod";
import { cutText, fitResult, RESULT_ROOM, withNote } from "../../core/cut.ts";
import { toToolError } from "../../core/errors.ts";
import { validate } from "../../core/validate.ts";
import type { ToolDefinition } from "../../tool.ts";
import { accessOf, type BuiltInContext, defineBuiltIn } from "../../tool-parts.ts";
import { type JournalOptions, journalOptions, openChanges } from "../define.ts";
import type { Plan } from "../plan/entry.ts";
import { type ChangeSummary, changeSummarySchema } from "../results.ts";
import { SessionChanges } from "../session-changes.ts";
import { INTERRUPTED, summarise } from "../summary.ts";

/**
 * The changes to this workspace that can be undone, the newest first. It never writes.
 *
 * @example
 * const [newest] = await listChanges(root);
 */
export async function listChanges(root: string, options: JournalOptions = {}): Promise<ChangeSummary[]> {
  try {
    const history = await (await openChanges(root, validate(journalOptions, options, "options"))).history();
    return history.flatMap(({ status, ...summary }) => (status === "pruned" || status === "damaged" ? [] : [summary]));
  } catch (error) {
    throw toToolError(error, "The undo journal");
  }
}

const output = z.object({ changes: z.array(changeSummarySchema), diff: z.string() });

/** The combined diff is the plan to undo them all, read backwards. So it ends at the files as they are now. */
async function listOwnChanges(context: BuiltInContext): Promise<z.output<typeof output>> {
  const [{ Changes }, { PolicyGuard }, { revert }] = await Promise.all([
    import("../prepare.ts"),
    import("../plan/guard.ts"),
    import("../plan/revert.ts"),
  ]);
  const changes = await Changes.open(accessOf(context), context.stateDir);
  if (await changes.isInterrupted()) context.warn(INTERRUPTED);
  const { ids } = context.session.get(SessionChanges);
  const history = await changes.history(ids);
  const kept = new Set(history.filter(({ status }) => status === "change").map(({ changeId }) => changeId));
  if (kept.size < ids.size)
    context.warn(`The diff leaves out ${ids.size - kept.size} changes that the journal no longer has.`);
  const undo = await changes.plan(async (draft) => {
    for (const stored of draft.journal.stored().filter(({ id }) => kept.has(id))) {
      await revert(draft, draft.journal.read(stored), { isForShow: true, onChanged: async () => undefined });
    }
  });
  const { diff } = changes.report(reversed(undo), new PolicyGuard(context));
  return { changes: history.map(({ status, ...summary }) => summary), diff };
}

/** File by file, so that the diff also shows what was done inside a folder that was moved. */
function reversed({ files }: Plan): Plan {
  const movedTo = new Map(files.map(({ from, realPath }) => [from, realPath]));
  const flipped = files.map((file) => ({
    ...file,
    before: file.after,
    after: file.before,
    from: movedTo.get(file.realPath),
    isUnlisted: file.isBulk || (file.before ?? file.after)?.type === "folder",
  }));
  return { files: flipped, warnings: [] };
}

const CHANGES_SHOWN = 100;

export const listChangesTool: ToolDefinition = defineBuiltIn({
  name: "list_changes",
  description: "List the changes made in this session, with their combined diff.",
  effect: "read",
  defaultPolicy: "allow",
  input: z.object({}),
  output,
  toText({ changes, diff }) {
    if (changes.length === 0) return "[No changes yet]";
    const shown =
      changes.length > CHANGES_SHOWN ? [...changes.slice(0, CHANGES_SHOWN - 1), ...changes.slice(-1)] : changes;
    const rows = shown.map(({ changeId, files }) => `${changeId} ${summarise(files)}`);
    const text = [
      `${changes.length} changes, the newest first:`,
      ...rows,
      diff || "Together they change no file.",
    ].join("\n");
    const wayOn = "To see the rest, read the files.";
    const cut = cutText(text, RESULT_ROOM);
    return fitResult(cut === text ? text : withNote(cut, `The diff is cut. ${wayOn}`), wayOn);
  },
  prepare: (_, context) => ({ preview: "List this session's changes", run: () => listOwnChanges(context) }),
});
