// What a command gives. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";

const commandResult = z.object({
  /** Null when a signal ended the command. */
  exitCode: z.int().nullable(),
  signal: z.string().optional(),
  stdout: z.string(),
  stderr: z.string(),
  /** What the output does not say itself, such as that files were left out. */
  notes: z.array(z.string()).optional(),
});
export type CommandResult = z.output<typeof commandResult>;
export const commandResultSchema: z.ZodType<CommandResult> = commandResult;
