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

const readPage = readResult.extend({
  /** Given when the file is within `maxBytes`. */
  totalLines: z.int().optional(),
  /** Then `content` is empty, and the outcome holds the image. */
  image: z.object({ mediaType: z.string(), width: z.int(), height: z.int() }).optional(),
});
/** What the tool gives. */
export type ReadPage = z.output<typeof readPage>;
export const readPageSchema: z.ZodType<ReadPage> = readPage;

/** How many paths of each kind `leftOut` names. */
export const LEFT_OUT_NAMED = 6;

const leftOut = z.object({ ignored: z.array(z.string()).optional(), links: z.array(z.string()).optional() });
/** The first few paths that were passed over, by reason. A folder's ends in "/". Protected paths are never named. */
export type LeftOut = z.output<typeof leftOut>;
export const leftOutSchema: z.ZodType<LeftOut> = leftOut;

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
  leftOut: leftOut.optional(),
});
export type ListResult = z.output<typeof listResult>;
export type Entry = ListResult["entries"][number];
export const listResultSchema: z.ZodType<ListResult> = listResult;
