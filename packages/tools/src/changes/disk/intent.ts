// The intent file: what a commit is doing right now, so that recovery can tell our work from anyone else's.

import * as fs from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { joinPath } from "../../core/paths.ts";
import { syncFolder } from "../../system/files.ts";
import { parentOf } from "../plan.ts";
import type { Journal } from "./journal.ts";
import { removeTemporary } from "./staging.ts";
import { writeWhole } from "./write-new-file.ts";

const step = z.object({
  realPath: z.string(),
  /** The nearest folder that exists before and after. The step's temporary names lie there. */
  anchor: z.string(),
  /** The identity of that folder, by which it is found if someone renames it. The root needs none. */
  anchorStamp: z.string().optional(),
  /**
   * "put": the new thing takes the name in one rename, and a second name holds any old file.
   * "swap": the old thing is renamed away first, and then any new one takes the name.
   * "rename": a whole folder comes from `from`. "chmod": a folder's mode goes from the one to the other of `modes`.
   */
  action: z.enum(["put", "swap", "rename", "chmod"]),
  hasOld: z.boolean().optional(),
  from: z.string().optional(),
  modes: z.tuple([z.int(), z.int()]).optional(),
  /** The identity of the very file or folder that we made. Someone else's file with the same bytes has another. */
  stamp: z.string().optional(),
});
export type Step = z.output<typeof step>;

const intent = z.object({ v: z.literal(2), id: z.string(), timeMs: z.number(), steps: z.array(step) });
export type Intent = z.output<typeof intent>;

/** The file's name. "staging": only temporary files exist. "renaming": half applied. "cleaning": all is new. */
export type Phase = "staging" | "renaming" | "cleaning";
const PHASES: readonly Phase[] = ["cleaning", "renaming", "staging"];

export function phaseOf(journal: Journal): Phase | undefined {
  return PHASES.find((phase) => fs.existsSync(join(journal.folder, phase)));
}

export function writeIntent(journal: Journal, phase: Phase, value: Intent): void {
  // If the power fails while staging, the worst that is left is a temporary file.
  const mustLast = phase !== "staging";
  writeWhole(join(journal.folder, phase), [JSON.stringify(value)], mustLast);
  if (mustLast) syncFolder(journal.folder);
}

export function readIntent(journal: Journal, phase: Phase): Intent {
  const text = fs.readFileSync(join(journal.folder, phase), "utf8");
  try {
    return intent.parse(JSON.parse(text));
  } catch (error) {
    if (phase === "staging") return { v: 2, id: "", timeMs: 0, steps: [] };
    throw journal.damaged(phase, error);
  }
}

export function enterPhase(journal: Journal, from: Phase, to: Phase): void {
  fs.renameSync(join(journal.folder, from), join(journal.folder, to));
  syncFolder(journal.folder);
}

/** "staging" goes first: left alone, it would disown a change that is complete. */
export function endIntent(journal: Journal): void {
  for (const phase of PHASES.toReversed()) fs.rmSync(join(journal.folder, phase), { force: true });
}

/** Version 1 had only a record named "pending", and no proof of what it wrote. Gives the record today's name. */
export function upgradePending(journal: Journal, root: string): string | undefined {
  const path = journal.locate("pending");
  if (!path) return undefined;
  const { id, files } = journal.read({ id: "", path });
  for (const [index, { realPath }] of files.entries()) {
    removeTemporary(root, joinPath(parentOf(realPath), `.agent-tools-${id}-${index}.tmp`));
  }
  fs.renameSync(path, join(journal.folder, `${id}.pending`));
  return id;
}
