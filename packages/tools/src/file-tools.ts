// Reading and listing: the functions `readFile` and `listFiles`, and the tools `read_file` and `list_files`.

import * as z from "zod";
import { countFitting, RESULT_ROOM, withNote } from "./core/cut.ts";
import { encodingSchema } from "./core/decode.ts";
import { LIMITS } from "./core/limits.ts";
import { validate } from "./core/validate.ts";
import { type ListRequest, listTree } from "./read/list-tree.ts";
import { type ReadRequest, readText } from "./read/read-text.ts";
import type { Entry, ListResult, ReadResult } from "./read/results.ts";
import { listResultSchema, readResultSchema } from "./read/results.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";
import {
  describeRules,
  describeSkipped,
  globField,
  loggable,
  lowered,
  PAGE_ROOM,
  pathField,
  positiveInteger,
  showPath,
} from "./tool-parts.ts";
import { type CommonOptions, checkPath, commonFields, workspaceOf } from "./workspace-path.ts";

export interface ReadOptions extends CommonOptions, Partial<ReadRequest> {}
export interface ListOptions extends CommonOptions, Partial<ListRequest> {}

const readFields = {
  startLine: positiveInteger.describe("From 1"),
  startColumn: positiveInteger.describe("From 1, to go on inside a line that was cut"),
  lineCount: positiveInteger,
  maxBytes: z.int().min(0).max(LIMITS.maxBytesCeiling).optional(),
  encoding: encodingSchema,
};
const readOptions = z.strictObject({ ...readFields, ...commonFields });

/**
 * Reads a text file whole or, given `startLine`, `startColumn` or `lineCount`, a window of a file of any size.
 *
 * @example
 * const { content } = await readFile(root, "src/app.ts", { startLine: 10, lineCount: 20 });
 */
export async function readFile(root: string, path: string, options: ReadOptions = {}): Promise<ReadResult> {
  const given = validate(readOptions, options, "options");
  return readText(workspaceOf(root, given), path, { ...given, maxBytes: given.maxBytes ?? LIMITS.maxBytes });
}

/**
 * `readFile` with the limit as an argument: the form that the lessons use.
 *
 * @example
 * const { content } = await readWorkspaceFile(root, "notes.txt", 4096);
 */
export async function readWorkspaceFile(
  root: string,
  path: string,
  maxBytes?: number,
  options: ReadOptions = {},
): Promise<ReadResult> {
  const given = validate(readOptions, options, "options");
  return readFile(root, path, { ...given, maxBytes: maxBytes ?? given.maxBytes });
}

export const readFileTool: ToolDefinition = defineTool({
  name: "read_file",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ maxBytes, rules }) =>
    `Read a text file in the workspace. Gives at most ${RESULT_ROOM.lines} lines and ${RESULT_ROOM.bytes} ` +
    `bytes, and says how to go on. A file over ${maxBytes} bytes needs startLine.${describeRules(rules)}`,
  input: z.object({ path: pathField, ...readFields }),
  output: readResultSchema,
  redact: (input) => loggable(input, "path"),
  files: ({ path, sha256 }) => [{ path, sha256 }],
  toText({ content, bytes, nextLine, nextColumn }) {
    if (content === "") return bytes === 0 ? "[The file is empty]" : "[There is no text from here on]";
    if (nextLine === undefined) return content;
    const next = JSON.stringify({ startLine: nextLine, startColumn: nextColumn });
    return withNote(content, `Cut${nextColumn ? " inside a line" : ""}. To go on, read again with ${next}`);
  },
  async prepare({ path, ...request }, context) {
    const workspace = workspaceOf(context.root, context);
    const maxBytes = lowered(context.maxBytes, request.maxBytes);
    // `run` checks the path anyway; checking it now spares a person a pointless question.
    if (context.mode === "ask") await checkPath(workspace, path, "file");
    return { preview: `Read ${path}`, run: () => readText(workspace, path, { ...request, maxBytes }, RESULT_ROOM) };
  },
});

const listFields = {
  glob: globField.optional().describe('Only files that match: "src/**/*.ts" from the root, or "*.ts" at any depth'),
  maxDepth: positiveInteger.describe("1 lists only the folder's own entries"),
  maxEntries: positiveInteger,
  after: z.string().optional().describe("Go on after this path"),
  gitignore: z.boolean().optional().describe("False also lists what .gitignore files hide"),
  links: z.boolean().optional().describe("Also list links, which are never followed"),
};
const listOptions = z.strictObject({ ...listFields, ...commonFields });

/**
 * Lists a folder recursively, each folder just before its contents, and names in UTF-16 code unit order.
 *
 * @example
 * const { entries } = await listFiles(root, "src", { glob: "*.ts" });
 */
export async function listFiles(root: string, path = ".", options: ListOptions = {}): Promise<ListResult> {
  const {
    maxDepth = LIMITS.maxDepth,
    maxEntries = LIMITS.maxEntries,
    ...given
  } = validate(listOptions, options, "options");
  return listTree(workspaceOf(root, given), path, { ...given, maxDepth, maxEntries });
}

const ENTRY_MARKS = { file: "", directory: "/", link: " (link)" };
const showEntry = ({ path, type }: Entry) => showPath(path) + ENTRY_MARKS[type];

export const listFilesTool: ToolDefinition = defineTool({
  name: "list_files",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ rules }) =>
    `List a workspace folder recursively, or find files by glob. At most ${LIMITS.maxDepth} levels and ` +
    `${PAGE_ROOM.lines} entries at a time. Leaves out .git, node_modules, ignored and protected files.` +
    describeRules(rules),
  input: z.object({ path: pathField.default("."), ...listFields }),
  output: listResultSchema,
  redact: (input) => loggable(input, "path", "after"),
  toText({ entries, truncated, nextAfter, skipped }) {
    const text = [...entries.map(showEntry), ...describeSkipped(skipped)].join("\n");
    if (nextAfter) return withNote(text, `Cut. To go on, list again with ${JSON.stringify({ after: nextAfter })}`);
    if (truncated) return withNote(text, 'Deeper entries are not shown. To go on, give a subfolder as "path"');
    return text || "[No entries]";
  },
  async prepare({ path, ...request }, context) {
    const workspace = workspaceOf(context.root, context);
    const maxDepth = lowered(LIMITS.maxDepth, request.maxDepth);
    const maxEntries = lowered(LIMITS.maxEntries, request.maxEntries);
    if (context.mode === "ask") await checkPath(workspace, path, "folder");
    return {
      preview: `List ${path || "."}${request.glob ? ` for ${request.glob}` : ""}`,
      async run() {
        const listing = await listTree(workspace, path, { ...request, maxDepth, maxEntries });
        const entries = listing.entries.slice(0, countFitting(listing.entries, showEntry, PAGE_ROOM));
        if (entries.length === listing.entries.length) return listing;
        return { ...listing, entries, truncated: true, nextAfter: entries.at(-1)?.path };
      },
    };
  },
});
