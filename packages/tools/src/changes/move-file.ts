// `moveFile` and the tool `move_file`: move or rename a file or a link.

import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import type { ToolDefinition } from "../tool.ts";
import { pathField } from "../tool-parts.ts";
import { type ChangeOptions, makeChange } from "./change-function.ts";
import { defineChangeTool } from "./change-tool.ts";
import type { Draft } from "./draft.ts";
import { dryRun, overwrite } from "./fields.ts";
import type { ChangeResult } from "./results.ts";

export interface MoveOptions extends ChangeOptions {
  overwrite?: boolean;
}

const input = z.strictObject({ from: pathField, to: pathField, overwrite, dryRun });

function plan(draft: Draft, request: z.output<typeof input>): void {
  const [source, target] = [draft.open(request.from, "move"), draft.open(request.to, "move")];
  const state = draft.existing(source);
  if (source === target) throw new ToolError("INVALID_INPUT", `"from" and "to" both name ${quote(source.path)}`);
  draft.refuseExposure(source, target);
  draft.makeRoom(target, "move", Boolean(request.overwrite));
  Object.assign(target, { after: state, from: source.realPath });
  source.after = null;
}

/**
 * Moves a file, or a link itself.
 *
 * @example
 * await moveFile(root, "draft.md", "docs/guide.md");
 */
export function moveFile(root: string, from: string, to: string, options: MoveOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { from, to }, options);
}

export const moveFileTool: ToolDefinition = defineChangeTool({
  name: "move_file",
  description: "Move or rename one file or link; not a folder. Makes missing folders.",
  input,
  plan,
  canOverwrite: true,
});
