// A change in words, for a model or a person.

import { cutText, fitResult, listSome, RESULT_ROOM, withNote } from "../core/cut.ts";
import { quote } from "../core/escape.ts";
import { showPath } from "../tool-parts.ts";
import type { Recovery } from "./commit/recovery.ts";
import type { ChangedFile, ChangeResult, LeftFile } from "./results.ts";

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

export function listPaths(paths: readonly string[], shown: number = FILES_NAMED): string {
  return listSome(
    paths.map((path) => quote(path)),
    shown,
  );
}

export function describeRecovery({ changeId, wasComplete, reverted, leftAlone, keptAs }: Recovery): string {
  if (wasComplete) return `Recovered: the interrupted change ${changeId} was complete, and stays.`;
  return [
    `Recovered: the interrupted change ${changeId} was rolled back.`,
    reverted.length > 0 ? `Reverted: ${listPaths(reverted)}.` : "No file had to be reverted.",
    ...(keptAs ? [`To get back what that replaced, undo ${keptAs}.`] : []),
    ...(leftAlone.length > 0
      ? [
          `Left alone, as someone else may have written them: ${listPaths(leftAlone)}. The journal keeps their old content as ${changeId}.`,
        ]
      : []),
  ].join(" ");
}
