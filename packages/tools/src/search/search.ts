// Runs a search: a listing gives the files, ripgrep names those that match, and their text is read through the boundary.

import type { Rules } from "../boundary/file-rules.ts";
import { withDeadline } from "../core/async.ts";
import { ToolError } from "../core/errors.ts";
import { comparePaths, parsePath } from "../core/paths.ts";
import { listFolder, treeTurns } from "../read/list-tree.ts";
import type { ListResult } from "../read/results.ts";
import type { Masker } from "../secrets/masker.ts";
import type { Access } from "../workspace/workspace.ts";
import { type ResolvedPath, withExisting } from "../workspace-path.ts";
import { Corpus, type LineOfFile } from "./corpus.ts";
import { maskedCandidates, maskedSkips } from "./masked-files.ts";
import type { SearchResult } from "./results.ts";
import { findHits, type Hit, NO_SURVEY, type Query, surveyFolder } from "./ripgrep.ts";

export interface SearchRequest extends Query {
  path?: string;
  glob?: string;
  /** Globs of files and folders to leave out. */
  exclude?: readonly string[];
  /** "files" gives only the files that match, and "count" also how many of their lines do. */
  mode?: "lines" | "files" | "count";
  /** Lines before and after each match. */
  context?: number;
  /** "path:line", as `nextAfter` gives it. */
  after?: string;
  gitignore?: boolean;
  /** Lines, or in the other modes files. */
  maxMatches: number;
  timeoutMs: number;
  /** The pattern is matched against the text as it masks it. */
  masker?: Masker;
}

/** One search under way. */
interface Job {
  request: SearchRequest;
  corpus: Corpus;
  run: { cwd: string; signal: AbortSignal };
}

/** A page of a search. `end` is its last line, if more follows. */
type Page = Pick<SearchResult, "matches" | "files"> & { end?: LineOfFile };

/** `readRules` are further rules that a file must pass before its text is shown. */
export function search(access: Access, request: SearchRequest, readRules: Rules[] = []): Promise<SearchResult> {
  const { timeoutMs } = request;
  const timeoutError = () =>
    new ToolError("TIMEOUT", `The search took longer than ${timeoutMs} ms`, { hint: 'Narrow it with "path".' });
  return treeTurns.run(access.signal, () =>
    withDeadline({ timeoutMs, signal: access.signal, timeoutError }, async (signal) => {
      const timed = { ...access, signal };
      return withExisting(timed, request.path ?? ".", "either", (place) => searchIn(timed, place, request, readRules));
    }),
  );
}

/**
 * ripgrep runs twice. First, in parallel, it names the files that match. Then it is fed those files, in order and as
 * we read them. So both a line's text and the fact that it matched come from inside the workspace.
 */
async function searchIn(
  access: Access & { signal: AbortSignal },
  place: ResolvedPath,
  request: SearchRequest,
  readRules: Rules[],
): Promise<SearchResult> {
  const { realRoot, realPath, last } = place.walk;
  const { glob, exclude, gitignore, mode = "lines" } = request;
  const isFolder = last.stats.isDirectory();
  const after = request.after === undefined ? undefined : parseAfter(request.after, access.root);
  const corpus = new Corpus(access, place, request.encoding, request.masker);
  const run = { cwd: realRoot, signal: access.signal };
  for (const rules of readRules) rules.check(realPath, isFolder ? "folder" : "file", place.path);

  const everything = { glob, exclude, gitignore, maxDepth: Infinity, maxEntries: Infinity };
  // A narrowed search reads fewer files by naming them.
  const isWide = isFolder && !glob && !exclude && !after && !request.encoding;
  const survey = isWide ? surveyFolder(request, place.path, run) : NO_SURVEY;
  const listing: Omit<ListResult, "truncated"> = isFolder
    ? await listFolder(access, place, everything, readRules).finally(() => survey)
    : { entries: [{ path: place.path, type: "file" }], skipped: [] };
  // A page of lines can end inside a file. A page of files cannot.
  const isAhead = (path: string) => !after || comparePaths(path, after.path) >= (mode === "lines" ? 0 : 1);
  const listed = listing.entries.filter(({ path, type }) => type === "file" && isAhead(path)).map(({ path }) => path);
  const paths = isFolder ? await maskedCandidates(request, listed, await survey, run) : listed;

  const job = { request, corpus, run };
  const { end, ...found } = mode === "lines" ? await findLines(job, paths, after) : await findFiles(job, paths);
  const unread = isFolder ? await maskedSkips(request, corpus.skipped, run) : corpus.skipped;
  // How far ripgrep had read ahead differs from run to run, so nothing past the cut is reported.
  const skipped = [...listing.skipped, ...unread]
    .filter(({ path }) => !end || comparePaths(path, end.path) <= 0)
    .sort((a, b) => comparePaths(a.path, b.path));
  const { leftOut } = listing;
  const cut = end && { nextAfter: `${end.path}:${end.line}` };
  return { ...found, truncated: end !== undefined, ...cut, skipped, ...(leftOut && { leftOut }) };
}

async function findLines({ request, corpus, run }: Job, paths: string[], after: LineOfFile | undefined): Promise<Page> {
  const { maxMatches, multiline } = request;
  // One more than asked for shows whether there are more.
  const wanted = maxMatches + 1;
  const hits: (Hit & LineOfFile)[] = [];
  for (const group of groupsOf(paths, request)) {
    const onHit = ({ line, byte }: Hit) => {
      const found = corpus.positionOf(line);
      const wasShown = found.path === after?.path && found.line <= after.line;
      if (!wasShown && hits.length < wanted) hits.push({ ...found, byte });
    };
    // A match that spans lines may start before `after`, so then the whole file is fed.
    const text = corpus.feed(group, multiline ? undefined : after);
    await findHits(request, text, { ...run, onHit, limit: multiline ? undefined : wanted });
    if (hits.length === wanted) break;
  }
  const matches = await corpus.matchesAt(hits.slice(0, maxMatches), request.context ?? 0);
  return { matches, end: hits.length === wanted ? hits[maxMatches - 1] : undefined };
}

async function findFiles({ request, corpus, run }: Job, paths: string[]): Promise<Page> {
  const { maxMatches, mode } = request;
  const counts = new Map<string, number>();
  const onHit = ({ line }: Hit) => {
    const { path } = corpus.positionOf(line);
    counts.set(path, (counts.get(path) ?? 0) + 1);
  };
  // Nearly every candidate matches, so a page's worth of them is fed at a time.
  for (let next = 0; next < paths.length && counts.size <= maxMatches; next += maxMatches + 1) {
    for (const group of groupsOf(paths.slice(next, next + maxMatches + 1), request)) {
      await findHits(request, corpus.feed(group), { ...run, onHit });
    }
  }
  const files = [...counts]
    .slice(0, maxMatches)
    .map(([path, count]) => (mode === "count" ? { path, count } : { path }));
  const last = counts.size > maxMatches ? files.at(-1) : undefined;
  return { matches: [], files, end: last && { path: last.path, line: 0 } };
}

/** The files that one ripgrep is fed together. A match that spans lines could run on into the next file. */
function groupsOf(paths: string[], { multiline }: Query): string[][] {
  return multiline || paths.length === 0 ? paths.map((path) => [path]) : [paths];
}

function parseAfter(after: string, root: string): LineOfFile {
  const colon = after.lastIndexOf(":");
  return { path: parsePath(after.slice(0, colon), root).path, line: Number(after.slice(colon + 1)) };
}
