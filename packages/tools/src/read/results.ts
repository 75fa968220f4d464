// What reading and listing give. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";

const readResult = z.object({
  path: z.string(),
  content: z.string(),
  /** The size of the whole file. */
  bytes: z.int(),
  encoding: z.string(),
  /** Of all the file's bytes; given whenever the file is within `maxBytes`. */
  sha256: z.string().optional(),
  truncated: z.boolean(),
  /** Where to go on, when truncated. */
  nextLine: z.int().optional(),
  nextColumn: z.int().optional(),
});
export type ReadResult = z.output<typeof readResult>;
export const readResultSchema: z.ZodType<ReadResult> = readResult;

const skipped = z.object({ path: z.string(), code: z.string() });
/** Something that was left out for another reason than a rule. */
export type Skipped = z.output<typeof skipped>;
export const skippedSchema: z.ZodType<Skipped> = skipped;

const listResult = z.object({
  entries: z.array(z.object({ path: z.string(), type: z.enum(["file", "directory", "link"]) })),
  /** Whether the depth limit or the entry limit hid anything. */
  truncated: z.boolean(),
  /** Given when the entry limit did: pass it as `after` to go on. */
  nextAfter: z.string().optional(),
  skipped: z.array(skipped),
});
export type ListResult = z.output<typeof listResult>;
export type Entry = ListResult["entries"][number];
export const listResultSchema: z.ZodType<ListResult> = listResult;
