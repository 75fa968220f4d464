// What reading, listing and searching give: each result, whose type comes from its schema, and its notes for a model.

import * as z from "zod";
import { countLines, less, listSome, RESULT_ROOM, sizeOf, type TextLimits, withNote } from "../core/cut.ts";
import { quote } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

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

const skipped = z.object({ path: z.string(), code: z.string() });
/** Something that was left out for another reason than a rule. */
export type Skipped = z.output<typeof skipped>;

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

type Omissions = Pick<ListResult, "skipped" | "leftOut">;

const SKIPPED_SHOWN = 10;

/** One line for each kind of file that was left out. */
export function omissionNotes({ skipped, leftOut = {} }: Omissions, gitignore: boolean | undefined): string[] {
  const notes: string[] = [];
  if (leftOut.ignored) {
    const onlyByPath = gitignore === false || leftOut.ignored.every((path) => /(?:^|\/)node_modules\/?$/.test(path));
    const advice = onlyByPath ? "" : ', or set "gitignore" to false';
    notes.push(`[Left out as ignored: ${examples(leftOut.ignored)}. To see one, give it as "path"${advice}]`);
  }
  if (leftOut.links) notes.push(`[Links not followed: ${examples(leftOut.links)}. To see one, give it as "path"]`);
  const named = skipped.map(({ path, code }) => `${quote(path)} (${code})`);
  if (named.length > 0) notes.push(`[Skipped: ${listSome(named, SKIPPED_SHOWN)}]`);
  return notes;
}

/** For an empty result. It is the same whatever the workspace holds, so it tells nothing about a protected file. */
export function emptyNotes(glob: string | undefined): string[] {
  const notes = [
    '[Protected files, and any that the policy does not allow, are never looked at. Only the user can change that, with "unprotect" or "paths"]',
  ];
  if (glob === undefined) return notes;
  const advice = /[*?]/.test(glob)
    ? '[Only files that match the glob count. To try all files, leave "glob" out]'
    : `[A glob matches files. For those in a folder, send ${quote(`**/${glob}/**`)}]`;
  return [...notes, advice];
}

/** What a page of entries or matches may fill beside its notes, and the path at which the next page starts. */
export function pageRoom(omissions: Omissions): TextLimits {
  const notes = sizeOf(omissionNotes(omissions, true).join("\n"));
  return less(RESULT_ROOM, { lines: notes.lines, bytes: notes.bytes + LIMITS.pathBytes });
}

function examples(paths: string[]): string {
  const isComplete = paths.length < LEFT_OUT_NAMED;
  return `${(isComplete ? paths : paths.slice(0, -1)).map(quote).join(", ")}${isComplete ? "" : " and more"}`;
}

interface Shown {
  startLine?: number;
  startColumn?: number;
  lineCount?: number;
  lineNumbers?: boolean;
}

const NUMBERED_LINES = 1_000;

/** What the file's own text may fill. A line's number and its tab take room too. */
export function roomFor({ startLine = 1, lineNumbers }: Shown): TextLimits {
  if (!lineNumbers) return RESULT_ROOM;
  const prefixBytes = String(startLine + NUMBERED_LINES).length + 1;
  return { lines: NUMBERED_LINES, bytes: RESULT_ROOM.bytes - NUMBERED_LINES * prefixBytes };
}

export function showPage(page: ReadPage, { startLine = 1, startColumn = 1, lineCount, lineNumbers }: Shown): string {
  const { content, bytes, image, totalLines, nextLine, nextColumn } = page;
  if (image) {
    const facts = `${image.mediaType}, ${image.width}x${image.height} pixels, ${bytes} bytes`;
    return `[An image: ${facts}. If you do not see it, this client passes on only text]`;
  }
  if (bytes === 0) return "[The file is empty]";
  if (content === "") return `[There is no text from here on${totalLines ? `: the last line is ${totalLines}` : ""}]`;

  let number = startLine;
  const text = lineNumbers ? content.replace(/[^\n]*\n|[^\n]+/g, (line) => `${number++}\t${line}`) : content;
  if (startLine === 1 && startColumn === 1 && lineCount === undefined && nextLine === undefined) return text;

  const lastLine = startLine + countLines(content) - 1;
  // A window that reaches the end tells the total, however large the file.
  const total = nextLine === undefined ? lastLine : totalLines;
  const range = `Lines ${startLine}-${lastLine}${total ? ` of ${total}` : ""}${nextColumn ? ", cut inside a line" : ""}`;
  if (nextLine === undefined) return withNote(text, range);
  const next = JSON.stringify({ startLine: nextLine, startColumn: nextColumn });
  return withNote(text, `${range}. To go on, read again with ${next}`);
}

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
  skipped: z.array(skipped),
  leftOut: leftOut.optional(),
});
export type SearchResult = z.output<typeof searchResult>;
export const searchResultSchema: z.ZodType<SearchResult> = searchResult;
