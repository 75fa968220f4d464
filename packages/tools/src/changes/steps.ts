// Turns a plan into the steps of a commit, in an order that the disk accepts.

import { comparePaths, isInside, levelsOf } from "../core/paths.ts";
import type { Step } from "./disk/intent.ts";
import { foldName, isFolder } from "./file-state.ts";
import { type PlannedFile, parentOf } from "./plan.ts";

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
