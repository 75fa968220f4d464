// Finds the files that a process has open for writing. If such a file is replaced, the process goes on writing to the
// old one, which no longer has a name: a database would lose every later row. Only Linux can tell, through /proc.

import { lstatSync, readlinkSync, statSync } from "node:fs";
import { groupBy } from "../../core/collections.ts";
import { quote, ToolError, unlessFailing } from "../../core/errors.ts";
import { nameOf } from "../../core/paths.ts";
import { namesIn } from "../../system/files.ts";
import type { Entry } from "../plan/entry.ts";

export type IsOpen = (realPath: string, ino: number | undefined) => boolean;

/** Gives a test that looks through /proc once, when it is first used. */
export function openForWriting(): IsOpen {
  let byName: Map<string, string[]> | undefined;
  return (realPath, ino) => {
    if (ino === undefined || process.platform !== "linux") return false;
    byName ??= descriptorsByFileName();
    // Folders are not compared, since a process in a container sees the file under another path.
    const isWriter = (link: string) => (lstatSync(link).mode & 0o200) !== 0 && statSync(link).ino === ino;
    return byName.get(nameOf(realPath))?.some((link) => unlessFailing(() => isWriter(link))) ?? false;
  };
}

/** Each open file is a link in /proc/<pid>/fd. The link's own mode says whether it is open for writing. */
function descriptorsByFileName(): Map<string, string[]> {
  const list = (folder: string) => namesIn(folder).map((name) => `${folder}/${name}`);
  const links = list("/proc").flatMap((folder) => (/\/\d+$/.test(folder) ? list(`${folder}/fd`) : []));
  return groupBy(links, (link) => nameOf(unlessFailing(() => readlinkSync(link)) ?? ""));
}

/** Throws if the change would replace, move or remove such a file. */
export function refuseOpenFiles(changed: readonly Entry[]): void {
  const isOpen = openForWriting();
  const open = changed.find(({ realPath, before }) => before?.type === "file" && isOpen(realPath, before.ino));
  if (!open) return;
  throw new ToolError("FILE_IN_USE", `${quote(open.path)} is open for writing in a running program`, {
    hint: "Nothing was changed. Work on a copy of it, or ask the user to stop that program.",
  });
}
