// `writeFile` and the tool `write_file`: create a text file, or replace one.

import * as z from "zod";
import { encodingSchema as encoding } from "../../core/decode.ts";
import { quote } from "../../core/errors.ts";
import type { ToolDefinition } from "../../tool.ts";
import { pathField } from "../../tool-parts.ts";
import { defineChangeTool, dryRun, expectedSha256, makeChange, overwrite, text } from "../define.ts";
import type { Draft } from "../plan/draft.ts";
import { withBytes } from "../plan/entry.ts";
import type { ChangeResult } from "../results.ts";
import type { EditOptions } from "./edit-file.ts";

export interface WriteOptions extends EditOptions {
  overwrite?: boolean;
  /** Write the text as it is, without the old file's line ends and byte-order mark. */
  exact?: boolean;
}

const exact = z.boolean().optional().describe("Do not keep the old line ends");
const input = z.strictObject({ path: pathField, content: text, overwrite, exact, expectedSha256, encoding, dryRun });

async function plan(draft: Draft, request: z.output<typeof input>): Promise<void> {
  const { encodeFile } = await import("../text/text-file.ts");
  const file = draft.open(request.path, "write");
  draft.refuseLink(file);
  draft.checkHash(file, request.expectedSha256);
  draft.makeRoom(file, "write", Boolean(request.overwrite || request.expectedSha256));
  if (!request.expectedSha256) draft.checkSeen(file);
  // A dry run reveals whether the file holds exactly this text, so it counts as reading.
  if (request.dryRun && file.after && !draft.guard?.isHidden(file)) draft.guard?.checkMatching(file);
  draft.guard?.checkTyped(request.content, file);
  const bytes = encodeFile(request.content, file.after?.bytes, quote(file.path), request);
  Object.assign(file, { after: withBytes(file.after, bytes), encoding: request.encoding, isRewritten: true });
}

/**
 * Creates a text file, with any missing folders. It replaces one only with `overwrite` or a matching hash.
 *
 * @example
 * const { changeId } = await writeFile(root, "notes/todo.txt", "Buy milk\n");
 */
export function writeFile(
  root: string,
  path: string,
  content: string,
  options: WriteOptions = {},
): Promise<ChangeResult> {
  return makeChange(input, plan, root, { path, content }, options);
}

export const writeFileTool: ToolDefinition = defineChangeTool({
  name: "write_file",
  description: "Create a text file, with any missing folders. To change part of a file, use edit_file.",
  input,
  plan,
  canOverwrite: true,
});
