// Makes a draft's entries into a whole: the folders that they need, and what the journal can keep.

import { notAFolder } from "../boundary/walk.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { comparePaths, joinPath, levelsOf } from "../core/paths.ts";
import { tellApart } from "./disk/content.ts";
import { listAt } from "./disk/renames.ts";
import { inspectAt } from "./disk/write-target.ts";
import { staleContent, tooLargeToChange } from "./errors.ts";
import { isFolder } from "./file-state.ts";
import { isChange, losingContent, type PlannedFile, parentOf } from "./plan.ts";

export function finishPlan(root: string, byPath: Map<string, PlannedFile>): PlannedFile[] {
  const tooLarge = [...byPath.values()].find(({ after }) => (after?.bytes?.length ?? 0) > LIMITS.changedFileBytes);
  if (tooLarge) throw tooLargeToChange(quote(tooLarge.path));
  addMissingFolders(root, byPath);
  keepOccupiedFolders(root, byPath);
  const files = [...byPath.values()].filter(({ before, after }) => before || after);
  for (const { before, after, from } of files) {
    tellApart(root, before, after);
    if (from !== undefined) tellApart(root, byPath.get(from)?.before, after);
  }
  // A move needs both of its ends.
  for (const file of files) {
    const source = file.from === undefined ? undefined : byPath.get(file.from);
    if (!file.after || !source?.before || !isChange(source)) file.from = undefined;
  }
  markNotKept(files);
  return files;
}

function addMissingFolders(root: string, byPath: Map<string, PlannedFile>): void {
  const checked = new Set<string>();
  for (const { path, realPath } of [...byPath.values()].filter(({ after }) => after)) {
    for (const level of levelsOf(parentOf(realPath)).filter((folder) => !checked.has(folder))) {
      checked.add(level);
      const known = byPath.get(level);
      const before = known ? known.before : inspectAt(root, level);
      const now = known ? known.after : before;
      if (now && !isFolder(now)) throw notAFolder(path);
      if (now) continue;
      const after = isFolder(before) ? before : { type: "folder" as const, size: 0 };
      byPath.set(level, Object.assign(known ?? { path: level, realPath: level, before, isUnlisted: true }, { after }));
    }
  }
}

/** A folder that is to go stays if it holds anything that the change does not remove. */
function keepOccupiedFolders(root: string, byPath: Map<string, PlannedFile>): void {
  const going = [...byPath.values()].filter(({ before, after }) => isFolder(before) && !isFolder(after));
  for (const folder of going.sort((a, b) => comparePaths(b.realPath, a.realPath))) {
    const { path, realPath, before, after } = folder;
    if (listAt(root, realPath).every((name) => byPath.get(joinPath(realPath, name))?.after === null)) continue;
    if (after) throw staleContent(path, "and now holds other files");
    folder.after = before;
  }
}

/** One change may fill the journal, and no more. The small files are kept first. */
function markNotKept(files: PlannedFile[]): void {
  const sizeOf = ({ before }: PlannedFile) => before?.size ?? 0;
  let total = 0;
  for (const file of losingContent(files).sort((a, b) => sizeOf(a) - sizeOf(b))) {
    total += sizeOf(file);
    if (total > LIMITS.journalBytes) file.isNotKept = true;
  }
}
