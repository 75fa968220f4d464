// `listChanges`, which lists the journal, and the tool `list_changes`, which shows one executor's work so far.

import * as z from "zod";
import { cutText, fitResult, RESULT_ROOM, withNote } from "../../core/cut.ts";
import { toToolError } from "../../core/errors.ts";
import { validate } from "../../core/validate.ts";
import type { ToolDefinition } from "../../tool.ts";
import { defineBuiltIn } from "../../tool-parts.ts";
import type { JournalOptions } from "../define.ts";
import { journalOptions, openChanges } from "../define.ts";
import type { ChangeSummary } from "../results.ts";
import { changeSummarySchema, summarise } from "../results.ts";

/**
 * The changes to this workspace that can be undone, the newest first. It never writes.
 *
 * @example
 * const [newest] = await listChanges(root);
 */
export async function listChanges(root: string, options: JournalOptions = {}): Promise<ChangeSummary[]> {
  try {
    const changes = await openChanges(root, validate(journalOptions, options, "options"));
    const { historyOf, interruptedChange } = await import("../journal/history.ts");
    const interrupted = (await changes.isInterrupted()) ? interruptedChange(changes) : [];
    const made = (await historyOf(changes)).flatMap(({ status, summary, session }) =>
      summary && status !== "pruned" ? [{ ...summary, ...(session && { session }) }] : [],
    );
    return [...interrupted, ...made];
  } catch (error) {
    throw toToolError(error, "The undo journal");
  }
}

const CHANGES_SHOWN = 100;

export const listChangesTool: ToolDefinition = defineBuiltIn({
  name: "list_changes",
  description: "List the changes made in this session, with their combined diff.",
  effect: "read",
  defaultPolicy: "allow",
  input: z.object({}),
  output: z.object({ changes: z.array(changeSummarySchema), diff: z.string() }),
  toText({ changes, diff }) {
    if (changes.length === 0) return "[No changes yet]";
    const shown =
      changes.length > CHANGES_SHOWN ? [...changes.slice(0, CHANGES_SHOWN - 1), ...changes.slice(-1)] : changes;
    const rows = shown.map(({ changeId, files }) => `${changeId} ${summarise(files)}`);
    const heading = `${changes.length} changes, the newest first:`;
    const text = [heading, ...rows, diff || "Together they change no file."].join("\n");
    const wayOn = "To see the rest, read the files.";
    const cut = cutText(text, RESULT_ROOM);
    return fitResult(cut === text ? text : withNote(cut, `The diff is cut. ${wayOn}`), wayOn);
  },
  prepare: (_, context) => ({
    preview: "List this session's changes",
    async run() {
      const { workSince } = await import("../checkpoints.ts");
      const { records, result } = await workSince(context, undefined);
      return { changes: records.flatMap(({ summary }) => summary ?? []), diff: result.diff };
    },
  }),
});
