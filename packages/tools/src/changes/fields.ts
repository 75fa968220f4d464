// The input fields that several change tools share.

import * as z from "zod";
import { LIMITS } from "../core/limits.ts";

export const text: z.ZodString = z.string().max(LIMITS.requestBytes);
export const dryRun: z.ZodOptional<z.ZodBoolean> = z.boolean().optional().describe("Only show the diff");
export const overwrite: z.ZodOptional<z.ZodBoolean> = z.boolean().optional().describe("Replace the file if it exists");
export const expectedSha256: z.ZodOptional<z.ZodString> = z
  .string()
  .regex(/^[0-9a-fA-F]{64}$/, { error: "expected the 64 hexadecimal digits of a SHA-256" })
  .optional()
  .describe("Go ahead only if the file still has this hash");
