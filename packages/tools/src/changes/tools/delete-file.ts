// `deleteFile` and the tool `delete_file`: remove a file, a link or a folder.

import * as z from "zod";
import { quote, ToolError } from "../../core/errors.ts";
import type { ToolDefinition } from "../../tool.ts";
import { pathField } from "../../tool-parts.ts";
import { type ChangeOptions, defineChangeTool, dryRun, expectedSha256, makeChange } from "../define.ts";
import type { Draft } from "../plan/draft.ts";
import type { ChangeResult } from "../results.ts";

export interface DeleteOptions extends ChangeOptions {
  /** Go ahead only if the file still has this hash, as `readFile` gave it. */
  expectedSha256?: string;
}

export interface DeleteFolderOptions extends DeleteOptions {
  /** Delete a folder with all that it holds. */
  recursive?: boolean;
}

const recursive = z.boolean().optional().describe("Needed for a folder that is not empty");
const input = z.strictObject({ path: pathField, recursive, expectedSha256, dryRun });

async function plan(draft: Draft, request: z.output<typeof input>): Promise<void> {
  const file = draft.openFileOrFolder(request.path, "delete");
  const { type } = draft.existing(file);
  draft.checkHash(file, request.expectedSha256);
  if (type === "folder" && !request.recursive && !draft.isEmpty(file)) {
    const hint = 'Set "recursive" to true to delete it with all that it holds.';
    throw new ToolError("NOT_A_FILE", `${quote(file.path)} is a folder that is not empty`, { hint });
  }
  for (const each of [file, ...(await draft.openContents(file, "delete"))]) {
    draft.refuseReadOnly(each);
    if (!request.expectedSha256) draft.checkSeen(each);
    each.after = null;
  }
}

/**
 * Deletes a file, a link itself, or a folder: an empty one or, with `recursive`, a full one.
 *
 * @example
 * await deleteFile(root, "notes/old.txt");
 */
export function deleteFile(root: string, path: string, options: DeleteFolderOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { path }, options);
}

export const deleteFileTool: ToolDefinition = defineChangeTool({
  name: "delete_file",
  description: "Delete a file, link or folder.",
  input,
  plan,
});
