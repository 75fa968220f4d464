// `agent-tools undo`: lists changes, or reverts one.

import { summarise } from "../../changes/change-text.ts";
import { listChanges } from "../../changes/list-changes.ts";
import { undoChangeTool } from "../../changes/undo-change.ts";
import { ToolError } from "../../core/errors.ts";
import { escapeBlock } from "../../core/escape.ts";
import { executeOnce, type SharedFlags } from "./shared.ts";
import { terminalApprover } from "./terminal-approver.ts";

/** Without an id it lists the journal. With one it is a request like any other: policy, approval and audit apply. */
export async function undo(id: string | undefined, flags: SharedFlags & { dryRun?: boolean }): Promise<void> {
  const changes = id === undefined || id === "last" ? await listChanges(flags.root ?? process.cwd()) : [];
  if (id === undefined) {
    const rows = changes.map(
      ({ changeId, time, files }) => `${changeId}  ${time.slice(0, 19).replace("T", " ")}  ${summarise(files)}`,
    );
    const table = ["CHANGE         TIME (UTC)           WHAT", ...rows, "", "Revert one with: agent-tools undo CHANGE"];
    process.stdout.write(`${rows.length > 0 ? table.join("\n") : "The journal holds no change to this workspace."}\n`);
    return;
  }
  const changeId = id === "last" ? changes[0]?.changeId : id;
  if (changeId === undefined) throw new ToolError("NOT_FOUND", "The journal holds no change to this workspace");
  const outcome = await executeOnce(
    flags,
    { tool: undoChangeTool.name, input: { changeId, dryRun: flags.dryRun } },
    terminalApprover(false),
  );
  if (outcome.ok) process.stdout.write(`${escapeBlock(outcome.text.trimEnd())}\n`);
}
