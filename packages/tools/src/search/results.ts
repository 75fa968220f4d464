// What a search gives. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";
import { leftOutSchema, skippedSchema } from "../read/results.ts";

const match = z.object({
  path: z.string(),
  line: z.int(),
  /** Without its line end. A long line is cut around the match, each cut end marked "…". */
  text: z.string(),
  before: z.array(z.string()).optional(),
  after: z.array(z.string()).optional(),
});
export type Match = z.output<typeof match>;

const matchingFile = z.object({ path: z.string(), count: z.int().optional() });
export type MatchingFile = z.output<typeof matchingFile>;

const searchResult = z.object({
  matches: z.array(match),
  /** In the modes "files" and "count", where `matches` is empty. */
  files: z.array(matchingFile).optional(),
  truncated: z.boolean(),
  /** Given when truncated: pass it as `after` to go on. */
  nextAfter: z.string().optional(),
  skipped: z.array(skippedSchema),
  leftOut: leftOutSchema.optional(),
});
export type SearchResult = z.output<typeof searchResult>;
export const searchResultSchema: z.ZodType<SearchResult> = searchResult;
