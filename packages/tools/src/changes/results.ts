// What a change gives. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";

const changedFile = z.object({
  path: z.string(),
  action: z.enum(["created", "modified", "moved", "deleted", "unchanged"]),
  /** Where a moved file was. */
  from: z.string().optional(),
  /** Its size and hash now: 0 and null once deleted. The hash is null for a folder, and for a file that was not read. */
  bytes: z.int(),
  sha256: z.string().nullable(),
  /** Given for a folder: the files and links in it, where they were counted. `bytes` is then their sum. */
  folder: z.object({ files: z.int().optional() }).optional(),
  /** The file had another name too (a hard link), which keeps the old bytes. */
  hardLinked: z.literal(true).optional(),
});
export type ChangedFile = z.output<typeof changedFile>;
export const changedFileSchema: z.ZodType<ChangedFile> = changedFile;
export type ChangeAction = ChangedFile["action"];

const changeResult = z.object({
  /** For `undoChange`. Null for a dry run, and when nothing had to change. */
  changeId: z.string().nullable(),
  /** In git's format. */
  diff: z.string(),
  files: z.array(changedFile),
  /** From a function: what else the caller should know, such as a recovery. A tool's go to the outcome. */
  warnings: z.array(z.string()).optional(),
});
export type ChangeResult = z.output<typeof changeResult>;
export const changeResultSchema: z.ZodType<ChangeResult> = changeResult;

const changeSummary = z.object({
  changeId: z.string(),
  /** ISO 8601, in UTC. */
  time: z.string(),
  files: z.array(changedFile.pick({ path: true, action: true, from: true })),
});
/** A change that can be undone. */
export type ChangeSummary = z.output<typeof changeSummary>;
export const changeSummarySchema: z.ZodType<ChangeSummary> = changeSummary;
