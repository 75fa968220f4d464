// `deleteFile` and the tool `delete_file`: remove a file or a link.

import * as z from "zod";
import type { ToolDefinition } from "../tool.ts";
import { pathField } from "../tool-parts.ts";
import { type ChangeOptions, makeChange } from "./change-function.ts";
import { defineChangeTool } from "./change-tool.ts";
import type { Draft } from "./draft.ts";
import { dryRun, expectedSha256 } from "./fields.ts";
import type { ChangeResult } from "./results.ts";

export interface DeleteOptions extends ChangeOptions {
  /** Go ahead only if the file still has this hash, as `readFile` gave it. */
  expectedSha256?: string;
}

const input = z.strictObject({ path: pathField, expectedSha256, dryRun });

function plan(draft: Draft, request: z.output<typeof input>): void {
  const file = draft.open(request.path, "delete");
  draft.existing(file);
  draft.checkHash(file, request.expectedSha256);
  draft.refuseReadOnly(file);
  file.after = null;
}

/**
 * Deletes a file, or a link itself.
 *
 * @example
 * await deleteFile(root, "notes/old.txt");
 */
export function deleteFile(root: string, path: string, options: DeleteOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { path }, options);
}

export const deleteFileTool: ToolDefinition = defineChangeTool({
  name: "delete_file",
  description: "Delete one file or link; not a folder.",
  input,
  plan,
});
