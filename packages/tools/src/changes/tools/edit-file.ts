// `editFile` and the tool `edit_file`: replace pieces of a file's text.

import * as z from "zod";
import { encodingSchema as encoding } from "../../core/decode.ts";
import { quote } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ToolDefinition } from "../../tool.ts";
import { pathField } from "../../tool-parts.ts";
import { defineChangeTool, dryRun, expectedSha256, makeChange, text } from "../define.ts";
import type { Draft } from "../plan/draft.ts";
import type { ChangeResult } from "../results.ts";
import type { Edit } from "../text/edits.ts";
import type { DeleteOptions } from "./delete-file.ts";

export interface EditOptions extends DeleteOptions {
  encoding?: string;
}

const oldText = text
  .min(1, { error: "expected the text to replace, not an empty string" })
  .refine((value) => value.isWellFormed(), { error: "expected whole characters" });
const edits = z
  .array(z.strictObject({ oldText, newText: text, replaceAll: z.boolean().optional() }))
  .min(1)
  .max(LIMITS.edits);
const input = z.strictObject({ path: pathField, edits, expectedSha256, encoding, dryRun });

async function plan(draft: Draft, request: z.output<typeof input>): Promise<void> {
  const { locateEdits } = await import("../text/edits.ts");
  const file = draft.open(request.path, "edit");
  draft.existing(file);
  draft.refuseLink(file);
  draft.checkHash(file, request.expectedSha256);
  file.encoding = request.encoding;
  for (const { newText } of request.edits) draft.guard?.checkTyped(newText, file);
  draft.changeText(file, (old) => old.replace(locateEdits(old.text, request.edits, quote(file.path))));
}

/**
 * Replaces pieces of text, all or none. Every byte outside them stays.
 *
 * @example
 * const { diff } = await editFile(root, "src/app.ts", [{ oldText: "port = 80", newText: "port = 8080" }]);
 */
export function editFile(
  root: string,
  path: string,
  edits: readonly Edit[],
  options: EditOptions = {},
): Promise<ChangeResult> {
  return makeChange(input, plan, root, { path, edits }, options);
}

export const editFileTool: ToolDefinition = defineChangeTool({
  name: "edit_file",
  description:
    "Replace text in a file. Each oldText must occur exactly once in the file as it is now (LF matches CRLF), " +
    "unless replaceAll is set. All edits apply, or none.",
  input,
  plan,
});
