// The format of one journal record: a line of JSON, then the old bytes of small files. See docs/changes.md.

import * as z from "zod";
import { sha256 } from "../../core/hash.ts";
import type { Entry, FileState, Fingerprint } from "../plan/entry.ts";

/** Where an entry's old content is: after the header, or in a file of its own. Absent if it is not kept. */
export type Kept = "inline" | "copy";

/** One change, with all that it takes to revert it. */
export interface JournalRecord<State extends Fingerprint = Fingerprint> {
  id: string;
  time: string;
  files: (Entry<State> & { kept?: Kept })[];
}

const fingerprint = z.object({
  type: z.enum(["file", "link", "folder", "tree"]),
  // Version 1 has no size for a new state.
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
  before: fingerprint.nullable(),
  after: fingerprint.nullable(),
  kept: z.enum(["inline", "copy"]).optional(),
});
const header = z.object({
  v: z.literal([1, 2]),
  id: z.string(),
  time: z.string(),
  files: z.array(entry),
  madeFolders: z.array(z.string()).optional(),
});

export function formatRecord(record: JournalRecord<FileState>): (string | Buffer)[] {
  const inline = record.files.flatMap(({ kept, before }) => (kept === "inline" && before?.bytes ? [before.bytes] : []));
  return [`${JSON.stringify(header.parse({ ...record, v: 2 }))}\n`, ...inline];
}

/** Version 1 kept all old bytes inline, and listed the folders that it made apart from the files. */
export function parseHeader(line: string): JournalRecord {
  const { v, id, time, files, madeFolders = [] } = header.parse(JSON.parse(line));
  if (v === 2) return { id, time, files };
  const after = { type: "folder", size: 0 } as const;
  const folders = madeFolders.map((path) => ({ path, realPath: path, before: null, after, isUnlisted: true }));
  return { id, time, files: [...files.map((file) => ({ ...file, kept: "inline" as const })), ...folders] };
}

/** `copyPath` says where the copy of the entry at an index lies. */
export function parseRecord(data: Buffer, copyPath: (index: number) => string): JournalRecord<FileState> {
  let at = data.indexOf("\n") + 1;
  const record: JournalRecord<FileState> = parseHeader(data.toString("utf8", 0, at));
  for (const [index, { before, kept }] of record.files.entries()) {
    if (before && kept === "copy") before.source = before.attributesFrom = { hostPath: copyPath(index) };
    if (!before || kept !== "inline") continue;
    before.bytes = data.subarray(at, at + before.size);
    at += before.size;
    if (sha256(before.bytes) !== before.sha256) throw new Error("The stored bytes fail their hash");
  }
  return record;
}
