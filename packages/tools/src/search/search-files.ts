// The function `searchFiles` and the tool `search_files`.

import * as z from "zod";
import type { Rules } from "../boundary/file-rules.ts";
import { encodingSchema } from "../core/decode.ts";
import { toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import type { ToolDefinition } from "../tool.ts";
import {
  accessOf,
  defineBuiltIn,
  describeRules,
  excludeField,
  globField,
  loggable,
  lowered,
  pathField,
  positiveInteger,
  requireGrant,
} from "../tool-parts.ts";
import { type Access, openAccess } from "../workspace/workspace.ts";
import { type CommonOptions, checkPath, commonFields } from "../workspace-path.ts";
import { type SearchResult, searchResultSchema } from "./results.ts";
import type { SearchRequest } from "./search.ts";
import { pageOf, showSearch } from "./show-search.ts";

export interface SearchOptions extends CommonOptions, Partial<Omit<SearchRequest, "pattern" | "masker">> {}

const PATTERN_CHARACTERS = 8_000;
const CONTEXT_LINES = 20;

const patternField = z
  .string()
  .min(1)
  .max(PATTERN_CHARACTERS)
  .refine((pattern) => !pattern.includes("\0"), { error: "expected no NUL" });
const searchFields = {
  path: pathField.optional().describe("A folder or a file"),
  glob: globField.optional(),
  exclude: excludeField,
  literal: z.boolean().optional(),
  ignoreCase: z.boolean().optional(),
  multiline: z.boolean().optional(),
  mode: z.enum(["lines", "files", "count"]).optional(),
  context: z.int().min(0).max(CONTEXT_LINES).optional().describe("Lines around each match"),
  maxMatches: positiveInteger,
  after: z
    .string()
    .refine((after) => /:\d{1,15}$/.test(after), { error: 'expected "path:line"' })
    .optional(),
  gitignore: z.boolean().optional(),
  encoding: encodingSchema,
  timeoutMs: z
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
};
const searchOptions = z.strictObject({ ...searchFields, ...commonFields });

/** A file's name takes less room than a line, and as much as an entry of a listing. */
function limitFor({ mode = "lines" }: SearchOptions): number {
  return mode === "lines" ? LIMITS.maxMatches : LIMITS.maxEntries;
}

async function runSearch(access: Access, request: SearchRequest, readRules?: Rules[]): Promise<SearchResult> {
  const { search } = await import("./search.ts").catch((error) => {
    throw toToolError(error, "Loading ripgrep for this platform");
  });
  return search(access, request, readRules);
}

/**
 * Finds the lines that match a regular expression (ripgrep's syntax) in the files that `listFiles` would show.
 *
 * @example
 * const { matches } = await searchFiles(root, "TODO|FIXME", { glob: "*.ts" });
 */
export async function searchFiles(root: string, pattern: string, options: SearchOptions = {}): Promise<SearchResult> {
  const given = validate(searchOptions, options, "options");
  const { maxMatches = limitFor(given), timeoutMs = LIMITS.searchTimeoutMs } = given;
  const request = { ...given, pattern: validate(patternField, pattern, "pattern"), maxMatches, timeoutMs };
  return runSearch(await openAccess(root, given), request);
}

export const searchFilesTool: ToolDefinition = defineBuiltIn({
  name: "search_files",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ rules }) =>
    `Find lines by regular expression (ripgrep syntax) in the files that list_files shows.${describeRules(rules)}`,
  input: z.object({ pattern: patternField, ...searchFields }),
  output: searchResultSchema,
  redact: (input) => loggable(input, "path"),
  files: ({ matches, files }) => [...new Set((files ?? matches).map(({ path }) => path))].map((path) => ({ path })),
  toText: showSearch,
  async prepare(input, context) {
    const access = accessOf(context);
    const readRules = accessOf(context, requireGrant(context, "read_file").rules).rules;
    const masker = context.masker;
    const maxMatches = lowered(limitFor(input), input.maxMatches);
    const timeoutMs = lowered(LIMITS.searchTimeoutMs, input.timeoutMs);
    for (const rules of [access.rules, readRules]) await checkPath({ ...access, rules }, input.path ?? ".", "either");
    return {
      preview: `Search ${input.path || "."} for ${input.pattern}`,
      needs: ["read_file"],
      run: async () => pageOf(await runSearch(access, { ...input, maxMatches, timeoutMs, masker }, [readRules])),
    };
  },
});
