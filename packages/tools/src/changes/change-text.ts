// A change in words, for a model or a person.

import { cutText, fitResult, RESULT_ROOM, withNote } from "../core/cut.ts";
import { showPath } from "../tool-parts.ts";
import type { ChangedFile, ChangeResult } from "./results.ts";

const FILES_NAMED = 20;
const VERBS = { created: "Create", modified: "Change", moved: "Move", deleted: "Delete", unchanged: "Keep" };

function names({ path, from }: Pick<ChangedFile, "path" | "from">): string {
  return from === undefined ? showPath(path) : `${showPath(from)} -> ${showPath(path)}`;
}

export function summarise(files: readonly Pick<ChangedFile, "path" | "from" | "action">[]): string {
  const named = files.slice(0, FILES_NAMED).map((file) => `${VERBS[file.action]} ${names(file)}`);
  return [...named, ...(files.length > FILES_NAMED ? [`and ${files.length - FILES_NAMED} more files`] : [])].join("; ");
}

/** A model knows what it sent, so a short diff is proof enough. */
const DIFF_ROOM = { lines: 60, bytes: 6_000 };

export function changeText({ changeId, diff, files }: ChangeResult, dryRun: boolean): string {
  const status = changeId
    ? `Done. changeId: ${changeId}`
    : dryRun
      ? "Dry run: nothing was changed."
      : "Nothing had to change.";
  const lines = files.map(
    (file) => `${file.action} ${names(file)}${file.hardLinked ? " (its other hard links keep the old bytes)" : ""}`,
  );
  const shown = cutText(diff, dryRun ? RESULT_ROOM : DIFF_ROOM);
  const wayOn = dryRun ? "To see it all, try the change in smaller parts." : "To see the result, read the files.";
  const text = [status, ...lines, shown].join("\n");
  return fitResult(shown === diff ? text : withNote(text, `The diff is cut. ${wayOn}`), wayOn);
}
