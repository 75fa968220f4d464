// Reading and listing: the functions `readFile` and `listFiles`, and the tools `read_file` and `list_files`.

import * as z from "zod";
import type { Walk } from "./boundary/walk.ts";
import { SeenFiles } from "./changes/seen-files.ts";
import { countFitting, withNote } from "./core/cut.ts";
import { encodingSchema } from "./core/decode.ts";
import type { ToolError } from "./core/errors.ts";
import { LIMITS } from "./core/limits.ts";
import { validate } from "./core/validate.ts";
import { type ListRequest, listTree } from "./read/list-tree.ts";
import { readImage } from "./read/read-image.ts";
import { type ReadRequest, readText } from "./read/read-text.ts";
import {
  type Entry,
  emptyNotes,
  type ListResult,
  listResultSchema,
  omissionNotes,
  pageRoom,
  type ReadPage,
  type ReadResult,
  readPageSchema,
  roomFor,
  showPage,
} from "./read/results.ts";
import type { ToolDefinition } from "./tool.ts";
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
  showPath,
} from "./tool-parts.ts";
import { openAccess } from "./workspace/workspace.ts";
import { type CommonOptions, checkPath, commonFields } from "./workspace-path.ts";

export interface ReadOptions extends CommonOptions, Partial<ReadRequest> {}
export interface ListOptions extends CommonOptions, Partial<ListRequest> {}

const readFields = {
  startLine: positiveInteger.describe("From 1"),
  startColumn: positiveInteger,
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
  return readText(await openAccess(root, given), path, { ...given, maxBytes: given.maxBytes ?? LIMITS.maxBytes });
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

const NOT_TEXT: readonly string[] = ["BINARY_FILE", "BAD_ENCODING", "FILE_TOO_LARGE"];

export const readFileTool: ToolDefinition = defineBuiltIn({
  name: "read_file",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ maxBytes, rules }) =>
    `Read a text file or an image. Long text is cut, with the way to go on. A file over ${maxBytes} bytes needs ` +
    `startLine.${describeRules(rules)}`,
  input: z.object({ path: pathField, ...readFields, lineNumbers: z.boolean().optional() }),
  output: readPageSchema,
  redact: (input) => loggable(input, "path"),
  files: ({ path, sha256 }) => [{ path, sha256 }],
  toText: showPage,
  async prepare({ path, ...request }, context) {
    const access = accessOf(context);
    const maxBytes = lowered(context.maxBytes, request.maxBytes);
    // `run` checks the path anyway. Checking it now avoids asking a person about a read that must fail.
    if (context.mode === "ask") await checkPath(access, path, "file");

    async function tryAsImage(error: ToolError): Promise<ReadPage> {
      // A screenshot is often over the default limit for text. A limit that was set lower holds for images too.
      const limit = maxBytes < LIMITS.maxBytes ? maxBytes : LIMITS.imageBytes;
      const image = NOT_TEXT.includes(error.code) && (await readImage(access, path, limit));
      if (!image) throw error;
      context.attach({ mediaType: image.mediaType, data: image.data });
      return image.page;
    }
    async function run(): Promise<ReadPage> {
      // We remember what the model saw, so that its later write cannot replace a newer save by the user.
      // A window of a large file has no hash, so its size and time from before the read are kept too.
      let found = { realPath: "", size: 0, mtimeMs: 0 };
      const onFound = ({ realPath, last: { stats } }: Walk) => {
        found = { realPath, size: stats.size, mtimeMs: stats.mtimeMs };
      };
      const forModel = { room: roomFor(request), masker: context.masker, onFound };
      const page = await readText(access, path, { ...request, maxBytes }, forModel).catch(tryAsImage);
      const { realPath, size, mtimeMs } = found;
      context.session.get(SeenFiles).remember(realPath, { size, mtimeMs, sha256: page.sha256 });
      return page;
    }
    return { preview: `Read ${path}`, run };
  },
});

const listFields = {
  glob: globField.optional().describe('Such as "src/**/*.ts", or "*.ts" at any depth'),
  exclude: excludeField,
  maxDepth: positiveInteger,
  maxEntries: positiveInteger,
  after: z.string().optional().describe("Only to go on with a list that was cut"),
  gitignore: z.boolean().optional().describe("False includes ignored files"),
  links: z.boolean().optional(),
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
  return listTree(await openAccess(root, given), path, { ...given, maxDepth, maxEntries });
}

const ENTRY_MARKS = { file: "", directory: "/", link: " (link)" };
const showEntry = ({ path, type }: Entry) => showPath(path) + ENTRY_MARKS[type];

export const listFilesTool: ToolDefinition = defineBuiltIn({
  name: "list_files",
  effect: "read",
  defaultPolicy: "allow",
  description: ({ rules }) =>
    `List a folder recursively, or find files by glob. Leaves out ignored and protected files.${describeRules(rules)}`,
  input: z.object({ path: pathField.default("."), ...listFields }),
  output: listResultSchema,
  redact: (input) => loggable(input, "path", "after"),
  toText(listing, { glob, gitignore }) {
    const { entries, truncated, nextAfter } = listing;
    const lines = [...entries.map(showEntry), ...omissionNotes(listing, gitignore)];
    const text = lines.join("\n");
    if (nextAfter) return withNote(text, `Cut. To go on, list again with ${JSON.stringify({ after: nextAfter })}`);
    if (truncated) return withNote(text, 'Deeper entries are not shown. To go on, give a subfolder as "path"');
    return entries.length > 0 ? text : ["[No entries]", ...lines, ...emptyNotes(glob)].join("\n");
  },
  async prepare({ path, ...request }, context) {
    const access = accessOf(context);
    const maxDepth = lowered(LIMITS.maxDepth, request.maxDepth);
    const maxEntries = lowered(LIMITS.maxEntries, request.maxEntries);
    if (context.mode === "ask") await checkPath(access, path, "folder");
    return {
      preview: `List ${path || "."}${request.glob ? ` for ${request.glob}` : ""}`,
      async run() {
        const listing = await listTree(access, path, { ...request, maxDepth, maxEntries });
        const entries = listing.entries.slice(0, countFitting(listing.entries, showEntry, pageRoom(listing)));
        if (entries.length === listing.entries.length) return listing;
        return { ...listing, entries, truncated: true, nextAfter: entries.at(-1)?.path };
      },
    };
  },
});
