// Turns a plan into the steps of a commit, in an order that the disk accepts. The steps are saved as the "intent"
// before any is taken, so that after a crash recovery can tell our work from anyone else's.

import * as fs from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { caseless, comparePaths, folderOf, isInside, joinPath, levelsOf } from "../../core/paths.ts";
import { syncFolder } from "../../system/files.ts";
import type { Journal } from "../journal/journal.ts";
import { type Entry, isFolder, scratchPathOf } from "../plan/entry.ts";
import { writeWhole } from "./file-writer.ts";

/** `files` are those that change. */
export function stepsOf(files: readonly Entry[]): Step[] {
  // What a command wrote inside a new folder arrives with that folder, so it needs no step of its own.
  const whole = new Set(files.filter(({ after }) => isFolder(after) && scratchPathOf(after)).map((f) => f.realPath));
  const byName = (a: Entry, b: Entry) => comparePaths(a.realPath, b.realPath);
  const sorted = files.filter(({ realPath }) => !whole.has(folderOf(realPath))).sort(byName);
  const moving = sorted.filter(({ before, after }) => !(isFolder(before) && isFolder(after)));
  const byPath = new Map(moving.map((file) => [file.realPath, file]));
  const anchorOf = (path: string) => folderOf(levelsOf(path).find((level) => byPath.has(level)) ?? path);
  const removalsFirst = mustClearTheWay(moving);
  const renamed = removalsFirst ? [] : moving.filter((file) => movesWhole(file, byPath));
  const carried = new Set(renamed.flatMap(({ realPath, from }) => [realPath, from]));
  const isCarried = ({ realPath }: Entry) => levelsOf(realPath).some((level) => carried.has(level));

  const stepOf = (file: Entry): Step | [] => {
    const { realPath, before, after, from } = file;
    const common = { realPath, anchor: anchorOf(realPath), from, hasOld: before !== null };
    if (carried.has(realPath) && after) return { ...common, action: "rename" };
    if (isCarried(file)) return [];
    const isOneRename = !before || (before.type === "file" && after && !isFolder(after));
    return { ...common, action: isOneRename ? "put" : "swap" };
  };
  // A folder is made before its contents, and removed after them.
  const puts = moving.filter(({ after }) => after);
  const removals = moving.filter(({ after }) => !after).reverse();
  // Removals come last if they can, so that at no moment is a moved file under neither of its names.
  const ordered = removalsFirst ? [...removals, ...puts] : [...puts, ...removals];
  const unlocking = sorted.filter((file) => !isCarried(file)).flatMap(unlockingStep);
  const folders = files.filter(({ after }) => isFolder(after)).sort(byName);
  return [...unlocking, ...ordered.flatMap(stepOf), ...folders.reverse().flatMap(modeStep)];
}

/** Whether a folder becomes a file, or a name only changes its letter case. */
function mustClearTheWay(files: readonly Entry[]): boolean {
  const removed = new Set(files.filter(({ after }) => !after).map(({ realPath }) => caseless(realPath)));
  return files.some(({ realPath, before, after }) => after && (isFolder(before) || removed.has(caseless(realPath))));
}

/** Whether a folder moves with all its contents untouched. One rename does that, and keeps all its attributes. */
function movesWhole({ realPath, from, before, after }: Entry, byPath: Map<string, Entry>): boolean {
  if (from === undefined || before || !isFolder(after)) return false;
  // Only the outermost folder of a move is tried.
  if (byPath.get(folderOf(realPath))?.from === folderOf(from)) return false;
  return [...byPath.values()].every((file) => {
    if (isInside(from, file.realPath)) {
      return !file.after && byPath.get(realPath + file.realPath.slice(from.length))?.after === file.before;
    }
    return !isInside(realPath, file.realPath) || file.from === from + file.realPath.slice(realPath.length);
  });
}

/** Nothing can be taken out of a read-only folder, so one that is to go is made writable first. */
function unlockingStep({ realPath, before, after }: Entry): Step[] {
  if (!isFolder(before) || isFolder(after) || before?.mode === undefined) return [];
  return chmodStep(realPath, before.mode, before.mode | 0o700);
}

/** Folders get their modes last and from the inside out: a read-only one could not be filled. */
function modeStep({ realPath, before, after }: Entry): Step[] {
  if (after?.mode === undefined) return [];
  return chmodStep(realPath, isFolder(before) ? (before?.mode as number) : after.mode | 0o700, after.mode);
}

function chmodStep(realPath: string, from: number, to: number): Step[] {
  return from === to ? [] : [{ realPath, anchor: "", action: "chmod", modes: [from, to] }];
}

// These field names are stored, so an intent that an earlier release left after a crash still opens.
const step = z.object({
  realPath: z.string(),
  /** The folder of the step's temporary files: the nearest one that exists both before and after the change. */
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
  /** The identity of the file or folder that we made. Someone else's file with the same bytes has another. */
  stamp: z.string().optional(),
});
export type Step = z.output<typeof step>;

const intent = z.object({ v: z.literal([2, 3]), id: z.string(), session: z.string().optional(), steps: z.array(step) });
export type Intent = z.output<typeof intent>;

/** The real paths of a step's two temporary names. Recovery can work them out again. */
export function temporariesOf(changeId: string, index: number, anchor: string): { next: string; old: string } {
  const named = (side: string) => joinPath(anchor, `.agent-tools-${changeId}-${index}-${side}.tmp`);
  return { next: named("new"), old: named("old") };
}

/** A step with its entry and its two temporary names. */
export type FullStep = { step: Step; file: Entry; next: string; old: string };

export function fullSteps({ id, steps }: Intent, files: readonly Entry[]): FullStep[] {
  const entries = new Map(files.map((file) => [file.realPath, file]));
  const fileOf = (step: Step) => entries.get(step.realPath) as Entry;
  return steps.map((step, index) => ({ step, file: fileOf(step), ...temporariesOf(id, index, step.anchor) }));
}

/** The intent file's name. "staging": only temporary files exist. "renaming": half applied. "cleaning": all is new. */
const PHASES = ["cleaning", "renaming", "staging"] as const;
export type Phase = (typeof PHASES)[number];

export function phaseOf(journal: Journal): Phase | undefined {
  return PHASES.find((phase) => fs.existsSync(join(journal.folder, phase)));
}

export function writeIntent(journal: Journal, phase: Phase, value: Intent): void {
  // If the power fails while staging, the worst that is left is a temporary file.
  const mustLast = phase !== "staging";
  writeWhole(join(journal.folder, phase), JSON.stringify(value), mustLast);
  if (mustLast) syncFolder(journal.folder);
}

/** Undefined if no commit is under way. */
export function readIntent(journal: Journal): Intent | undefined {
  const phase = phaseOf(journal);
  if (!phase) return undefined;
  const text = fs.readFileSync(join(journal.folder, phase), "utf8");
  try {
    return intent.parse(JSON.parse(text));
  } catch (error) {
    if (phase === "staging") return { v: 3, id: "", steps: [] };
    throw journal.damaged(phase, error);
  }
}

export function enterPhase(journal: Journal, from: Phase, to: Phase): void {
  fs.renameSync(join(journal.folder, from), join(journal.folder, to));
  syncFolder(journal.folder);
}

/** "staging" is removed first. If a crash left only that file, recovery would discard a change that is complete. */
export function endIntent(journal: Journal): void {
  for (const phase of PHASES.toReversed()) fs.rmSync(join(journal.folder, phase), { force: true });
}
