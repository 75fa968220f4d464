// Runs a search: a listing gives the files, ripgrep names those that match, and their text is read through the boundary.

import type { Rules } from "../boundary/file-rules.ts";
import { withDeadline } from "../core/async.ts";
import { ToolError } from "../core/errors.ts";
import { comparePaths, parsePath } from "../core/paths.ts";
import type { FolderView } from "../read/folder-view.ts";
import { listFolder, treeQueue } from "../read/list-tree.ts";
import type { Entry, ListResult, SearchResult, Skipped } from "../read/results.ts";
import type { Masker } from "../secrets/masker.ts";
import type { Access } from "../workspace/workspace.ts";
import { type ResolvedPath, withExisting } from "../workspace-path.ts";
import { Corpus, type LineOfFile } from "./corpus.ts";
import { Candidates, findHits, type Hit, type Query } from "./ripgrep.ts";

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
  /** The pattern is matched against the masked text. */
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
  return treeQueue.run("all", access.signal, () =>
    withDeadline({ timeoutMs, signal: access.signal }, timeoutError, async (signal) => {
      const timed = { ...access, signal };
      return withExisting(timed, request.path ?? ".", "either", (place) => searchIn(timed, place, request, readRules));
    }),
  );
}

/**
 * ripgrep has two jobs. First it is given the listed files by name, and says which match. Then we read those through
 * the boundary and feed it their text, in order. So a line's text, and the fact that it matched, come from inside.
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

  const job = { request, corpus, run };
  // A page of lines can end inside a file. A page of files cannot.
  const isAhead = (path: string) => !after || comparePaths(path, after.path) >= (mode === "lines" ? 0 : 1);
  let listing: Pick<ListResult, "skipped" | "leftOut"> = { skipped: [] };
  let paths = [place.path].filter(isAhead);
  if (isFolder) {
    const candidates = new Candidates({ ...request, orPattern: secretSigns(request) }, run);
    const onEntry = ({ path, type }: Entry, folder: FolderView) =>
      type === "file" && isAhead(path) && candidates.add(path, folder);
    const everything = { glob, exclude, gitignore, maxDepth: Infinity, maxEntries: Infinity };
    try {
      listing = await listFolder(access, place, everything, { furtherRules: readRules, onEntry });
    } finally {
      // Even after a failure, no ripgrep may outlive the search.
      paths = await candidates.finish();
    }
  }

  const { end, ...found } = mode === "lines" ? await findLines(job, paths, after) : await findFiles(job, paths);
  const unread = isFolder ? await withoutSecretFiles(job, corpus.skipped) : corpus.skipped;
  // How far ripgrep had read ahead differs from run to run, so nothing past the cut is reported.
  const skipped = [...listing.skipped, ...unread]
    .filter(({ path }) => !end || comparePaths(path, end.path) <= 0)
    .sort((a, b) => comparePaths(a.path, b.path));
  const { leftOut } = listing;
  const cut = end && { nextAfter: `${end.path}:${end.line}` };
  return { ...found, truncated: end !== undefined, ...cut, skipped, ...(leftOut && { leftOut }) };
}

/**
 * ripgrep picks candidates by their unmasked text. With the pattern `ghp_a|masked`, a masked line would then be shown
 * only if the guess "ghp_a" were right. So every file that may hold a secret is a candidate, unless the pattern is
 * plain text, which cannot ask two things at once.
 */
function secretSigns({ pattern, literal, masker }: SearchRequest): string | undefined {
  const isPlain = literal || !/[.[|?*+{]|\\[a-z]/i.test(pattern.replace(/\\[^a-z]/gi, ""));
  return isPlain ? undefined : masker?.signs.join("|");
}

/** A binary file is reported as skipped only if it matched, which would confirm a guess at a secret in it. */
async function withoutSecretFiles({ request: { masker, encoding }, run }: Job, skipped: Skipped[]): Promise<Skipped[]> {
  const binaries = skipped.filter(({ code }) => code === "BINARY_FILE");
  if (!masker || binaries.length === 0) return skipped;
  const candidates = new Candidates({ pattern: masker.signs.join("|"), encoding }, run);
  for (const { path } of binaries) candidates.add(path);
  const secret = new Set(await candidates.finish());
  return skipped.filter(({ path }) => !secret.has(path));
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
