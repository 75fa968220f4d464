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
  /**
   * Given for a folder: how many files and links in it the change touched. `bytes` is then their sum.
   * For a folder that was there before and after, it also says how many of them were created and deleted.
   */
  folder: z.object({ files: z.int(), created: z.int(), deleted: z.int() }).partial().optional(),
  /** The file had another name too (a hard link), which keeps the old bytes. */
  hardLinked: z.literal(true).optional(),
});
export type ChangedFile = z.output<typeof changedFile>;
export const changedFileSchema: z.ZodType<ChangedFile> = changedFile;
export type ChangeAction = ChangedFile["action"];

const leftFile = z.object({
  path: z.string(),
  reason: z.string(),
  /** The change that holds its old version, for `undoChange` with `file`. */
  changeId: z.string().optional(),
});
/** Something that an undo did not revert. */
export type LeftFile = z.output<typeof leftFile>;

const changeResult = z.object({
  /** For `undoChange`. Null for a dry run, and when nothing had to change. */
  changeId: z.string().nullable(),
  /** In git's format. */
  diff: z.string(),
  files: z.array(changedFile),
  /** From an undo: the changes that it reverted, the newest first, and what it left as it was. */
  undone: z.array(z.string()).optional(),
  left: z.array(leftFile).optional(),
  /** From a function: what else the caller should know, such as a recovery. A tool's go to the outcome. */
  warnings: z.array(z.string()).optional(),
});
export type ChangeResult = z.output<typeof changeResult>;
export const changeResultSchema: z.ZodType<ChangeResult> = changeResult;

const changeSummary = z.object({
  changeId: z.string(),
  /** ISO 8601, in UTC. */
  time: z.string(),
  files: z.array(changedFile.pick({ path: true, action: true, from: true, folder: true })),
  /** From `listChanges`: the session of the executor that made it. */
  session: z.string().optional(),
  /** A crash has left it unfinished. Undoing it runs the recovery. */
  interrupted: z.literal(true).optional(),
});
/** A change that can be undone. */
export type ChangeSummary = z.output<typeof changeSummary>;
export const changeSummarySchema: typeof changeSummary = changeSummary;
