// `agent-tools undo`: lists changes, reverts some, or recovers from a crash.

import { openChanges } from "../../changes/define.ts";
import { INTERRUPTED, summarise } from "../../changes/summary.ts";
import { INTERRUPTED_ID, undoChangeTool } from "../../changes/tools/undo-change.ts";
import { ToolError } from "../../core/errors.ts";
import { escapeBlock } from "../../core/escape.ts";
import { executeOnce, type SharedFlags } from "./shared.ts";
import { terminalApprover } from "./terminal-approver.ts";

interface UndoFlags extends SharedFlags {
  dryRun?: boolean;
  andLater?: boolean;
  recover?: boolean;
}

const NOTES = {
  change: "",
  pending: "",
  pruned: "[pruned: cannot be undone] ",
  damaged: "[damaged: cannot be undone]",
  interrupted: "[interrupted] ",
  recovery: "[recovery] ",
};

/** Anything but a listing is a request like any other: policy, approval and audit apply. */
export async function undo(id: string | undefined, flags: UndoFlags): Promise<void> {
  const { dryRun, andLater, recover } = flags;
  if (recover ? id !== undefined || andLater : andLater && id === undefined) {
    throw new ToolError("INVALID_INPUT", "--and-later needs a change, and --recover takes none");
  }
  if (id === undefined && !recover) return list(flags.root ?? process.cwd());
  const request = { tool: undoChangeTool.name, input: { changeId: id ?? INTERRUPTED_ID, andLater, dryRun } };
  // Whoever types --recover has said yes, and there is no diff to show.
  const outcome = await executeOnce(
    flags,
    request,
    recover ? () => ({ approved: true, by: "--recover" }) : terminalApprover(false),
  );
  if (!outcome.ok) return;
  const text = recover ? (outcome.warnings.at(-1) ?? "No change was interrupted.") : outcome.text.trimEnd();
  process.stdout.write(`${escapeBlock(text)}\n`);
}

async function list(root: string): Promise<void> {
  const changes = await openChanges(root, {});
  if (await changes.isInterrupted()) process.stderr.write(`Warning: ${INTERRUPTED}\n`);
  const rows = (await changes.history()).map(({ changeId, time, files, status }) => {
    const what = NOTES[status] + (status === "damaged" ? "" : summarise(files));
    return `${changeId}  ${time.slice(0, 19).replace("T", " ").padEnd(19)}  ${what}`;
  });
  const help = "Revert one with: agent-tools undo CHANGE. Add --and-later to revert all later ones too.";
  const table = ["CHANGE         TIME (UTC)           WHAT", ...rows, "", help];
  process.stdout.write(`${rows.length > 0 ? table.join("\n") : "The journal holds no change to this workspace."}\n`);
}
