// What a change gives: its result, whose type comes from its schema, and the same in words for a model or a person.

import * as z from "zod";
import { cutText, fitResult, listPaths, listSome, RESULT_ROOM, withNote } from "../core/cut.ts";
import { quote } from "../core/errors.ts";
import { showPath } from "../tool-parts.ts";
import type { Recovery } from "./commit/recovery.ts";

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

export const INTERRUPTED: string =
  "An earlier change was interrupted, and may be half applied. " +
  "The next real change recovers from that first, as does `agent-tools undo --recover`.";

type Request = { dryRun?: boolean; file?: string; changeId?: string };
type Named = Pick<ChangedFile, "path" | "from" | "action" | "folder">;

const FILES_NAMED = 20;
const VERBS = { created: "Create", modified: "Change", moved: "Move", deleted: "Delete", unchanged: "Keep" };

export function nameFile({ path, from, folder }: Omit<Named, "action">): string {
  const kinds = (["created", "deleted"] as const).map((kind) => (folder?.[kind] ? `, ${folder[kind]} ${kind}` : ""));
  const count = folder?.files === undefined ? "" : ` (${folder.files} files${kinds.join("")})`;
  const name = folder ? `${showPath(path)}/${count}` : showPath(path);
  return from === undefined ? name : `${showPath(from)} -> ${name}`;
}

export function summarise(files: readonly Named[]): string {
  if (files.length === 0) return "No file to list";
  const named = files.slice(0, FILES_NAMED).map((file) => `${VERBS[file.action]} ${nameFile(file)}`);
  return [...named, ...(files.length > FILES_NAMED ? [`and ${files.length - FILES_NAMED} more files`] : [])].join("; ");
}

/** A model knows what it sent, so a short diff is proof enough. */
const DIFF_ROOM = { lines: 60, bytes: 6_000 };

export function changeText(
  { changeId, diff, files, undone, left = [] }: ChangeResult,
  { dryRun, file, changeId: undoing }: Request,
): string {
  const verb = file === undefined ? "Undid" : `Restored ${quote(file)} from`;
  const done = undone ? `${verb} ${undone.length > 1 ? "changes" : "change"} ${listSome(undone, 5)}.` : "Done.";
  const nothing =
    undoing && undoing !== "interrupted" && !undone ? "Nothing else was undone." : "Nothing had to change.";
  const idle = dryRun ? "Dry run: nothing was changed." : nothing;
  const status = changeId ? `${done} changeId: ${changeId}` : idle;
  const leftLines = left.slice(0, FILES_NAMED).map((each) => {
    const way = each.changeId ? ` To get its old version: ${restoreCommand(each)}` : "";
    return `Left ${quote(each.path)}: ${each.reason}.${way}`;
  });
  if (left.length > FILES_NAMED) leftLines.push(`Left ${left.length - FILES_NAMED} more.`);
  const lines = files.map(
    (file) => `${file.action} ${nameFile(file)}${file.hardLinked ? " (its other hard links keep the old bytes)" : ""}`,
  );
  const shown = cutText(diff, dryRun ? RESULT_ROOM : DIFF_ROOM);
  const wayOn = dryRun ? "To see it all, try the change in smaller parts." : "To see the result, read the files.";
  const text = [status, ...leftLines, ...lines, shown].join("\n");
  return fitResult(shown === diff ? text : withNote(text, `The diff is cut. ${wayOn}`), wayOn);
}

export function restoreCommand({ changeId, path }: LeftFile): string {
  // In single quotes, no character of a name means anything to a shell.
  const word = /^[\w./][\w./-]*$/.test(path) ? ` ${path}` : `='${showPath(path).replaceAll("'", "'\\''")}'`;
  return `agent-tools undo ${changeId} --file${word}`;
}

export function describeRecovery({ changeId, wasComplete, reverted, leftAlone, keptAs }: Recovery): string {
  if (wasComplete) return `Recovered: the interrupted change ${changeId} was complete, and stays.`;
  let text = `Recovered: the interrupted change ${changeId} was rolled back.`;
  text += reverted.length > 0 ? ` Reverted: ${listPaths(reverted)}.` : " No file had to be reverted.";
  if (keptAs) text += ` To get back what that replaced, undo ${keptAs}.`;
  if (leftAlone.length === 0) return text;
  text += ` Left alone, as someone else may have written them: ${listPaths(leftAlone)}.`;
  return `${text} The journal keeps their old content as ${changeId}.`;
}
