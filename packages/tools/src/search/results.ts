// What a search gives. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";
import { skippedSchema } from "../read/results.ts";

const match = z.object({
  path: z.string(),
  line: z.int(),
  /** Without its line end. A long line is cut around the match, each cut end marked "…". */
  text: z.string(),
  before: z.array(z.string()).optional(),
  after: z.array(z.string()).optional(),
});
export type Match = z.output<typeof match>;

const searchResult = z.object({
  matches: z.array(match),
  truncated: z.boolean(),
  /** Given when truncated: pass it as `after` to go on. */
  nextAfter: z.string().optional(),
  skipped: z.array(skippedSchema),
});
export type SearchResult = z.output<typeof searchResult>;
export const searchResultSchema: z.ZodType<SearchResult> = searchResult;
