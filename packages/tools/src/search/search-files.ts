// The function `searchFiles`, the tool `search_files`, and the text that a model reads.

import * as z from "zod";
import type { Rules } from "../boundary/file-rules.ts";
import { countFitting, fits, withNote } from "../core/cut.ts";
import { encodingSchema } from "../core/decode.ts";
import { failingAs } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import {
  emptyNotes,
  type Match,
  type MatchingFile,
  omissionNotes,
  pageRoom,
  type SearchResult,
  searchResultSchema,
} from "../read/results.ts";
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
  showPath,
} from "../tool-parts.ts";
import { type Access, openAccess } from "../workspace/workspace.ts";
import { type CommonOptions, checkPath, commonFields } from "../workspace-path.ts";
import type { SearchRequest } from "./search.ts";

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
  timeoutMs: z.int32().positive().optional(),
};
const searchOptions = z.strictObject({ ...searchFields, ...commonFields });

/** A file's name takes less room than a line, and as much as an entry of a listing. */
function limitFor({ mode = "lines" }: SearchOptions): number {
  return mode === "lines" ? LIMITS.maxMatches : LIMITS.maxEntries;
}

async function runSearch(access: Access, request: SearchRequest, readRules?: Rules[]): Promise<SearchResult> {
  const { search } = await failingAs("Loading ripgrep for this platform", () => import("./search.ts"));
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

/** Given with every empty result, so that it does not tell whether a mask hid a match. */
const MASKED_NOTE = "[Masked text, such as a password, is not searched]";

function showSearch(result: SearchResult, input: SearchOptions & { pattern: string }): string {
  const { pattern, glob, gitignore, encoding } = input;
  const lines = result.files?.map(showFile) ?? showMatches(result.matches);
  const notes = omissionNotes(result, gitignore);
  if (encoding === undefined && lines.length === 0 && /\P{ASCII}/u.test(pattern)) {
    notes.push('[Files were read as UTF-8. For others, set "encoding", such as "gbk"]');
  }
  const shown = lines.length > 0 ? [...lines, ...notes] : ["[No matches]", ...notes, ...emptyNotes(glob), MASKED_NOTE];
  const text = shown.join("\n");
  const { nextAfter: after } = result;
  return after ? withNote(text, `Cut. To go on, search again with ${JSON.stringify({ after })}`) : text;
}

/** The start of `result` that fits the budget. */
function pageOf(result: SearchResult): SearchResult {
  const room = pageRoom(result);
  if (result.files) {
    const files = result.files.slice(0, countFitting(result.files, showFile, room));
    if (files.length === result.files.length) return result;
    return { ...result, files, truncated: true, nextAfter: `${files.at(-1)?.path}:0` };
  }
  const show = (match: Match) => showMatches([match]).join("\n");
  const matches = result.matches.slice(0, countFitting(result.matches, show, room));
  const last = matches.at(-1);
  // Wide context can be too much for even one match.
  while (last?.before && last.after && last.before.length + last.after.length > 0 && !fits(show(last), room)) {
    last.before.shift();
    last.after.pop();
  }
  if (!last || matches.length === result.matches.length) return result;
  return { ...result, matches, truncated: true, nextAfter: `${last.path}:${last.line}` };
}

function showFile({ path, count }: MatchingFile): string {
  return count === undefined ? showPath(path) : `${showPath(path)}:${count}`;
}

/** As grep does: "path:line:text" for a match, "path-line-text" for its neighbours. */
function showMatches(matches: Match[]): string[] {
  const lines = new Map<string, string>();
  for (const { path, line, text, before = [], after = [] } of matches) {
    for (const [index, shown] of [...before, text, ...after].entries()) {
      const number = line - before.length + index;
      const mark = number === line ? ":" : "-";
      const key = `${number} ${path}`;
      if (number === line || !lines.has(key)) lines.set(key, [showPath(path), number, shown].join(mark));
    }
  }
  return [...lines.values()];
}
