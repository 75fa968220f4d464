// Turns a plan into the steps of a commit, in an order that the disk accepts.

import * as fs from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { comparePaths, isInside, joinPath, levelsOf } from "../../core/paths.ts";
import { syncFolder } from "../../system/files.ts";
import type { Journal } from "../journal/journal.ts";
import { foldName, isFolder, type PlannedFile, parentOf } from "../plan/entry.ts";
import { writeWhole } from "./file-writer.ts";
import { removeTemporary } from "./staging.ts";

export interface PlannedStep {
  step: Step;
  file: PlannedFile;
}

/** `files` are those that change. */
export function stepsOf(files: readonly PlannedFile[]): PlannedStep[] {
  const sorted = files.toSorted((a, b) => comparePaths(a.realPath, b.realPath));
  const moving = sorted.filter(({ before, after }) => !(isFolder(before) && isFolder(after)));
  const byPath = new Map(moving.map((file) => [file.realPath, file]));
  const anchorOf = (path: string) => parentOf(levelsOf(path).find((level) => byPath.has(level)) ?? path);
  const removalsFirst = mustClearTheWay(moving);
  const renamed = removalsFirst ? [] : moving.filter((file) => movesWhole(file, byPath));
  const carried = new Set(renamed.flatMap(({ realPath, from }) => [realPath, from]));

  const steps = moving.flatMap((file): PlannedStep[] => {
    const { realPath, before, after, from } = file;
    const common = { realPath, anchor: anchorOf(realPath), from, hasOld: before !== null };
    if (carried.has(realPath) && after) return [{ file, step: { ...common, action: "rename" } }];
    if (levelsOf(realPath).some((level) => carried.has(level))) return [];
    const isOneRename = !before || (before.type === "file" && after && !isFolder(after));
    return [{ file, step: { ...common, action: isOneRename ? "put" : "swap" } }];
  });
  // A folder is made before its contents, and removed after them.
  const [puts, removals] = [steps.filter(({ file }) => file.after), steps.filter(({ file }) => !file.after).reverse()];
  // Removals come last if they can, so that at no moment is a moved file under neither of its names.
  return [...(removalsFirst ? [...removals, ...puts] : [...puts, ...removals]), ...modeSteps(sorted)];
}

/** Whether a folder becomes a file, or a name only changes its letter case. */
function mustClearTheWay(files: readonly PlannedFile[]): boolean {
  const removed = new Set(files.filter(({ after }) => !after).map(({ realPath }) => foldName(realPath)));
  return files.some(({ realPath, before, after }) => after && (isFolder(before) || removed.has(foldName(realPath))));
}

/** Whether a folder moves with all its contents untouched. One rename does that, and keeps all its attributes. */
function movesWhole({ realPath, from, before, after }: PlannedFile, byPath: Map<string, PlannedFile>): boolean {
  if (from === undefined || before || !isFolder(after)) return false;
  // Only the outermost folder of a move is tried.
  if (byPath.get(parentOf(realPath))?.from === parentOf(from)) return false;
  return [...byPath.values()].every((file) => {
    if (isInside(from, file.realPath)) {
      return !file.after && byPath.get(realPath + file.realPath.slice(from.length))?.after === file.before;
    }
    return !isInside(realPath, file.realPath) || file.from === from + file.realPath.slice(realPath.length);
  });
}

/** Folders get their modes last and from the inside out: a read-only one could not be filled. */
function modeSteps(sorted: readonly PlannedFile[]): PlannedStep[] {
  return sorted.toReversed().flatMap((file): PlannedStep[] => {
    const { realPath, before, after } = file;
    if (!isFolder(after) || after?.mode === undefined) return [];
    const mode = isFolder(before) ? (before?.mode as number) : after.mode | 0o700;
    return mode === after.mode
      ? []
      : [{ file, step: { realPath, anchor: "", action: "chmod", modes: [mode, after.mode] } }];
  });
}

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
