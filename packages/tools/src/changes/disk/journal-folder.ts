// Finds a workspace's journal. It goes by what the root folder is, not by its path, so it follows a rename.

import * as fs from "node:fs";
import { join } from "node:path";
import type { Walk } from "../../boundary/walk.ts";
import { sha256 } from "../../core/hash.ts";
import { succeeds } from "./write-new-file.ts";

export interface JournalFolders {
  own: string;
  /** Where version 1 put it, and where it is on a disk that keeps no time of birth. */
  byPath: string;
}

/** An inode number alone will not do: the next folder that is made can get it again. */
export function journalFolders(stateDir: string, walk: Walk): JournalFolders {
  const folderFor = (key: string) => join(stateDir, "undo", sha256(key).slice(0, 32));
  const { ino, birthtimeMs } = fs.statSync(walk.last.address);
  const byPath = folderFor(walk.realRoot);
  return { own: birthtimeMs > 0 && knowsBirthTimes() ? folderFor(`${ino} ${birthtimeMs}`) : byPath, byPath };
}

/** On a Linux without `statx`, Node gives the time of the last change instead. Then even /proc seems to have one. */
function knowsBirthTimes(): boolean {
  return process.platform !== "linux" || !fs.statSync("/proc/self", { throwIfNoEntry: false })?.birthtimeMs;
}

/** A folder from a container's image is born anew at the first write to it. This empty change gets that over with. */
export function settleBirthTime(walk: Walk): void {
  if (process.platform === "linux") succeeds(() => fs.chownSync(walk.last.address, -1, -1));
}
