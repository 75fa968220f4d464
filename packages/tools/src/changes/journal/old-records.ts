// Reads the records of versions 1 and 2: a line of JSON, then the old bytes of each entry that was kept "inline".

import * as z from "zod";
import { unlessFailing } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { folderOf, joinPath } from "../../core/paths.ts";
import { type Entry, type FileState, isFolder, movesOf } from "../plan/entry.ts";
import { listAt, withPlanned } from "../plan/targets.ts";
import type { JournalRecord } from "./journal.ts";

const state = z.object({
  /** A "tree" is a new folder that was recorded without its contents. */
  type: z.enum(["file", "link", "folder", "tree"]),
  size: z.int().default(0),
  sha256: z.string().optional(),
  mode: z.int().optional(),
  mtimeMs: z.number().optional(),
  owner: z.object({ uid: z.int(), gid: z.int() }).optional(),
});
const entry = z.object({
  path: z.string(),
  realPath: z.string(),
  from: z.string().optional(),
  encoding: z.string().optional(),
  isUnlisted: z.boolean().optional(),
  isBulk: z.boolean().optional(),
  before: state.nullable(),
  after: state.nullable(),
  kept: z.enum(["inline", "copy"]).optional(),
});
const header = z.object({
  v: z.literal([1, 2]),
  id: z.string(),
  time: z.string(),
  files: z.array(entry),
  /** Version 1 listed these apart from the files. */
  madeFolders: z.array(z.string()).default([]),
});

/** Without `rest`, the bytes after the first line, the record is only good for a listing. */
export function parseOldRecord(json: unknown, rest?: Buffer): JournalRecord {
  const { v, id, time, files, madeFolders } = header.parse(json);
  const upgrade = (old: z.output<typeof state> | null): FileState | null =>
    old && { ...old, type: old.type === "tree" ? "folder" : old.type };
  let at = 0;
  const entries = files.map(({ kept, isBulk, ...file }): Entry => {
    const before = upgrade(file.before);
    if (rest && before && (v === 1 || kept === "inline")) {
      before.bytes = rest.subarray(at, (at += before.size));
      if (sha256(before.bytes) !== before.sha256) throw new Error("The stored bytes fail their hash");
    }
    return { ...file, isIgnored: isBulk, before, after: upgrade(file.after) };
  });
  const after = { type: "folder", size: 0 } as const;
  const folders = madeFolders.map((path) => ({ path, realPath: path, before: null, after, isUnlisted: true }));
  return { id, time, files: [...entries, ...folders] };
}

/** Makes the entries that a "tree" lacks, for the files in it that nobody has written or moved since `landedMs`. */
export function contentsOfTrees(json: unknown, root: string, landedMs: number): Entry[] {
  const { files } = header.parse(json);
  const moves = movesOf(files as Entry[]);
  // Version 2 did not keep very large files. After `mv data data-v1`, the tree holds the only copy, so it must stay.
  if (files.some(({ before, kept, realPath }) => before?.type === "file" && !kept && !moves.has(realPath))) return [];
  const found: Entry[] = [];
  const folders = files.filter(({ after }) => after?.type === "tree").map(({ realPath }) => realPath);
  for (const folder of folders) {
    for (const path of listAt(root, folder).map((name) => joinPath(folder, name))) {
      // A rename sets a file's ctime, so a file that the user has moved in counts as new, however old it is.
      const after = unlessFailing(() =>
        withPlanned(root, path, (target) => {
          const stats = target?.handle?.stats;
          return stats && (stats.isDirectory() || stats.ctimeMs <= landedMs)
            ? { ...(target.inspect() as FileState), ino: stats.ino, mtimeMs: stats.mtimeMs }
            : null;
        }),
      );
      if (after) found.push({ path, realPath: path, before: null, after, isUnlisted: true, isIgnored: true });
      if (isFolder(after)) folders.push(path);
    }
  }
  return found;
}

/** The temporary files that a crash of version 1 may have left in the workspace. */
export function temporariesOfVersion1({ id, files }: JournalRecord): string[] {
  return files.map(({ realPath }, index) => joinPath(folderOf(realPath), `.agent-tools-${id}-${index}.tmp`));
}
