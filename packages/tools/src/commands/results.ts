// What a command gives. The type comes from the schema, so the two cannot differ.

import * as z from "zod";
import { changedFileSchema } from "../changes/results.ts";

const commandResult = z.object({
  /** Null when a signal ended the command. */
  exitCode: z.int().nullable(),
  signal: z.string().optional(),
  stdout: z.string(),
  stderr: z.string(),
  /** For `read_output`, when the output is too long for one result's text. */
  outputId: z.string().optional(),
  /** Given when a sandboxed command changed the workspace. A folder of build output is one entry. */
  changeId: z.string().optional(),
  files: z.array(changedFileSchema).optional(),
  /** What the output does not say itself, such as that files were left out. */
  notes: z.array(z.string()).optional(),
});
export type CommandResult = z.output<typeof commandResult>;
export const commandResultSchema: z.ZodType<CommandResult> = commandResult;
