// The function `searchFiles` and the tool `search_files`.

import * as z from "zod";
import { compileRules, type Rules } from "../boundary/file-rules.ts";
import { globSchema } from "../boundary/globs.ts";
import { countFitting, withNote } from "../core/cut.ts";
import { toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import { defineTool, type ToolDefinition } from "../tool.ts";
import {
  describeRules,
  describeSkipped,
  loggable,
  lowered,
  PAGE_ROOM,
  pathField,
  positiveInteger,
  requireGrant,
  showPath,
} from "../tool-parts.ts";
import { type CommonOptions, checkPath, commonFields, type Workspace, workspaceOf } from "../workspace-path.ts";
import { LINE_CHARACTERS } from "./excerpts.ts";
import type { Match, SearchResult } from "./results.ts";
import { searchResultSchema } from "./results.ts";
import type { SearchRequest } from "./search.ts";

export interface SearchOptions extends CommonOptions, Partial<Omit<SearchRequest, "pattern">> {}

const PATTERN_CHARACTERS = 8_000;
const CONTEXT_LINES = 20;

const patternField = z
  .string()
  .min(1)
  .max(PATTERN_CHARACTERS)
  .refine((pattern) => !/[\0\r\n]/.test(pattern), { error: "expected one line, with no NUL" });
const searchFields = {
  path: pathField.optional().describe("A folder or a file, relative to the workspace root"),
  glob: globSchema.optional().describe('Only files that match: "src/**/*.ts" from the root, or "*.ts" at any depth'),
  literal: z.boolean().optional().describe("Take the pattern as plain text"),
  ignoreCase: z.boolean().optional(),
  context: z.int().min(0).max(CONTEXT_LINES).optional().describe("Lines before and after each match"),
  maxMatches: positiveInteger,
  after: z
    .string()
    .regex(/:\d{1,15}$/, { error: 'expected "path:line"' })
    .optional()
    .describe('Go on after this "path:line"'),
  gitignore: z.boolean().optional().describe("False also searches what .gitignore files hide"),
  timeoutMs: z
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
};
const searchOptions = z.strictObject({ ...searchFields, ...commonFields });

async function runSearch(workspace: Workspace, request: SearchRequest, readRules?: Rules[]): Promise<SearchResult> {
  const { search } = await import("./search.ts").catch((error) => {
    throw toToolError(error, "Loading ripgrep for this platform");
  });
  return search(workspace, request, readRules);
}

/**
 * Finds the lines that match a regular expression (ripgrep's syntax) in the files that `listFiles` would show.
 *
 * @example
 * const { matches } = await searchFiles(root, "TODO|FIXME", { glob: "*.ts" });
 */
export async function searchFiles(root: string, pattern: string, options: SearchOptions = {}): Promise<SearchResult> {
  const given = validate(searchOptions, options, "options");
  const { maxMatches = LIMITS.maxMatches, timeoutMs = LIMITS.searchTimeoutMs } = given;
  const request = { ...given, pattern: validate(patternField, pattern, "pattern"), maxMatches, timeoutMs };
  return runSearch(workspaceOf(root, given), request);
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

export const searchFilesTool: ToolDefinition = defineTool({
  name: "search_files",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ rules }) =>
    `Find lines by regular expression (ripgrep syntax) in the files that list_files shows. At most ${LIMITS.maxMatches} ` +
    `matches at a time, ${LINE_CHARACTERS} characters a line, ${LIMITS.searchTimeoutMs} ms.${describeRules(rules)}`,
  input: z.object({ pattern: patternField, ...searchFields }),
  output: searchResultSchema,
  redact: (input) => loggable(input, "path"),
  files: ({ matches }) => [...new Set(matches.map(({ path }) => path))].map((path) => ({ path })),
  toText({ matches, nextAfter, skipped }) {
    const text = [...(matches.length > 0 ? showMatches(matches) : ["[No matches]"]), ...describeSkipped(skipped)].join(
      "\n",
    );
    return nextAfter
      ? withNote(text, `Cut. To go on, search again with ${JSON.stringify({ after: nextAfter })}`)
      : text;
  },
  async prepare(input, context) {
    const workspace = workspaceOf(context.root, context);
    const readRules = compileRules(requireGrant(context, "read_file").rules);
    const maxMatches = lowered(LIMITS.maxMatches, input.maxMatches);
    const timeoutMs = lowered(LIMITS.searchTimeoutMs, input.timeoutMs);
    for (const rules of [workspace.rules, readRules])
      await checkPath({ ...workspace, rules }, input.path ?? ".", "either");
    return {
      preview: `Search ${input.path || "."} for ${input.pattern}`,
      needs: ["read_file"],
      async run() {
        const found = await runSearch(workspace, { ...input, maxMatches, timeoutMs }, [readRules]);
        const fitting = countFitting(found.matches, (match) => showMatches([match]).join("\n"), PAGE_ROOM);
        const last = found.matches[fitting - 1];
        if (!last || fitting === found.matches.length) return found;
        return {
          ...found,
          matches: found.matches.slice(0, fitting),
          truncated: true,
          nextAfter: `${last.path}:${last.line}`,
        };
      },
    };
  },
});
