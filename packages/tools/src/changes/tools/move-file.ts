// `moveFile` and the tool `move_file`: move or rename a file, a link or a folder.

import * as z from "zod";
import { quote, ToolError } from "../../core/errors.ts";
import { isInside } from "../../core/paths.ts";
import type { ToolDefinition } from "../../tool.ts";
import { pathField } from "../../tool-parts.ts";
import { type ChangeOptions, defineChangeTool, dryRun, makeChange, overwrite } from "../define.ts";
import type { Draft } from "../plan/draft.ts";
import { alreadyExists, type Entry, isFolder } from "../plan/entry.ts";
import type { ChangeResult } from "../results.ts";

export interface MoveOptions extends ChangeOptions {
  overwrite?: boolean;
}

const input = z.strictObject({ from: pathField, to: pathField, overwrite, dryRun });

async function plan(draft: Draft, request: z.output<typeof input>): Promise<void> {
  const source = draft.openFileOrFolder(request.from, "move");
  const target = draft.openMoveTarget(source, request.to, "move");
  const state = draft.existing(source);
  if (source === target) throw new ToolError("INVALID_INPUT", `"from" and "to" both name ${quote(source.path)}`);
  if (state.type === "folder") return moveFolder(draft, source, target);
  draft.makeRoom(target, "move", Boolean(request.overwrite));
  draft.checkSeen(target);
  move(draft, source, target);
}

/** The rules hold for everything inside, under its old name and its new one. */
async function moveFolder(draft: Draft, source: Entry, target: Entry): Promise<void> {
  if (isInside(source.realPath, target.realPath)) {
    throw new ToolError("INVALID_INPUT", `${quote(source.path)} cannot be moved into itself`);
  }
  if (target.after) throw alreadyExists(target, 'A folder never replaces anything: "to" is its full new name.');
  for (const inner of await draft.openContents(source, "move")) {
    const newPath = target.realPath + inner.realPath.slice(source.realPath.length);
    const moved = draft.openExact(newPath, isFolder(inner.after) ? "folder" : "file", "move");
    moved.isUnlisted = true;
    move(draft, inner, moved);
    await draft.pace();
  }
  move(draft, source, target);
}

function move(draft: Draft, source: Entry, target: Entry): void {
  if (!isFolder(source.after)) draft.refuseExposure(source, target);
  Object.assign(target, { after: source.after, from: source.realPath });
  source.after = null;
}

/**
 * Moves a file, a link itself, or a folder with all that it holds.
 *
 * @example
 * await moveFile(root, "draft.md", "docs/guide.md");
 */
export function moveFile(root: string, from: string, to: string, options: MoveOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { from, to }, options);
}

export const moveFileTool: ToolDefinition = defineChangeTool({
  name: "move_file",
  description: "Move or rename a file, link or folder. Makes missing folders.",
  input,
  plan,
  canOverwrite: true,
});
