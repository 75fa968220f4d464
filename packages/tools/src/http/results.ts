// What a fetch gives. Each type comes from its schema, so the two cannot differ.

import * as z from "zod";

const httpResult = z.object({
  status: z.int(),
  /** As the server sent it, or "". */
  contentType: z.string(),
  body: z.string(),
  /** The size and hash of the whole body, after decompression. */
  bytes: z.int(),
  sha256: z.string(),
});
export type HttpResult = z.output<typeof httpResult>;

/** The tool gives the body a page at a time. */
const httpPage = httpResult.extend({ truncated: z.boolean(), nextOffset: z.int().optional() });
export const httpPageSchema: z.ZodType<z.output<typeof httpPage>> = httpPage;
