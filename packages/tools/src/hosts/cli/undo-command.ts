// `agent-tools undo`: lists changes, reverts some, restores a file, recovers from a crash, or empties the journal.

import { openChanges } from "../../changes/define.ts";
import { historyOf } from "../../changes/journal/history.ts";
import { removeRecord } from "../../changes/journal/journal.ts";
import { INTERRUPTED, summarise } from "../../changes/results.ts";
import { INTERRUPTED_ID, undoChangeTool } from "../../changes/tools/undo-change.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { askOnTerminal, executeOnce, print, type SharedFlags, terminalApprover } from "./shared.ts";

interface UndoFlags extends SharedFlags {
  dryRun?: boolean;
  andLater?: boolean;
  skipChanged?: boolean;
  file?: string;
  recover?: boolean;
  empty?: boolean;
  yes?: boolean;
}

/** Undoing and restoring are requests like any other: policy, approval and audit apply. */
export async function undo(id: string | undefined, flags: UndoFlags): Promise<void> {
  const { dryRun, andLater, skipChanged, file, recover, empty, root = process.cwd() } = flags;
  const needsChange = andLater || skipChanged || file !== undefined;
  if (id === undefined ? needsChange : recover || empty) {
    const reason = "--and-later, --skip-changed and --file need a change, and --recover and --empty take none";
    throw new ToolError("INVALID_INPUT", reason);
  }
  if (empty) return emptyJournal(root, flags);
  if (id === undefined && !recover) return list(root);
  const input = { changeId: id ?? INTERRUPTED_ID, andLater, skipChanged, file, dryRun };
  // Whoever types --recover has said yes, and there is no diff to show.
  const approve = recover ? () => ({ approved: true, by: "--recover" }) : terminalApprover(false);
  const outcome = await executeOnce(flags, { tool: undoChangeTool.name, input }, approve);
  if (outcome.ok) print(recover ? (outcome.warnings.at(-1) ?? "No change was interrupted.") : outcome.text.trimEnd());
}

async function list(root: string): Promise<void> {
  const changes = await openChanges(root, {});
  if (await changes.isInterrupted()) process.stderr.write(`Warning: ${INTERRUPTED}\n`);
  const rows = (await historyOf(changes)).map(({ id, status, summary }) => {
    const note = status === "change" ? "" : `[${status === "pruned" ? "pruned: cannot be undone" : status}] `;
    const what = summary ? note + summarise(summary.files) : "[damaged: cannot be undone]";
    return `${id}  ${(summary?.time ?? "").slice(0, 19).replace("T", " ").padEnd(19)}  ${what}`;
  });
  if (rows.length === 0) return print("The journal holds no change to this workspace.");
  const help = [
    `The journal holds ${describe(rows.length, changes.journal.size())}. Each stays for ${LIMITS.journalDays} days.`,
    "Revert one with: agent-tools undo CHANGE. Add --and-later to revert all later ones too.",
    "Get one file back with: agent-tools undo CHANGE --file PATH. Free the room with: agent-tools undo --empty.",
  ];
  print(["CHANGE         TIME (UTC)           WHAT", ...rows, "", ...help].join("\n"));
}

/** This is no tool, so no model can ask for it. */
async function emptyJournal(root: string, { yes, dryRun }: UndoFlags): Promise<void> {
  const changes = await openChanges(root, {});
  // A change that is made while the question waits is not part of what was agreed to.
  const records = changes.journal.stored().filter(({ status }) => status !== "pending");
  const held = describe(records.length, changes.journal.size());
  if (records.length === 0 || dryRun) return print(`The journal holds ${held}. Nothing was deleted.`);
  const question = `Delete ${held} for good? Files that they replaced or deleted cannot be got back. [y/N] `;
  if (!yes && !(await askOnTerminal(question, false))) {
    throw new ToolError("APPROVAL_DENIED", "Nothing was deleted", { hint: "Answer yes in a terminal, or add --yes." });
  }
  await changes.underLock(async () => {
    for (const { id, path } of changes.journal.stored()) if (records.some((each) => each.id === id)) removeRecord(path);
  });
  print([...changes.warnings, `Deleted ${held}.`].join("\n"));
}

function describe(count: number, bytes: number): string {
  return `${count} ${count === 1 ? "change" : "changes"} (${(bytes / 2 ** 20).toFixed(1)} MiB)`;
}
