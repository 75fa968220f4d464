// Runs a search: ripgrep names candidate files, and their text is then read through the boundary.

import { join } from "node:path";
import type { Rules } from "../boundary/file-rules.ts";
import { comparePaths, parsePath } from "../boundary/path-syntax.ts";
import { withDeadline } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import { type ResolvedPath, type Workspace, withExisting } from "../workspace-path.ts";
import { Corpus } from "./corpus.ts";
import type { SearchResult } from "./results.ts";
import { findCandidates, findHits, type Query } from "./ripgrep.ts";
import { visiblePaths } from "./visible-paths.ts";

export interface SearchRequest extends Query {
  path?: string;
  glob?: string;
  /** Lines before and after each match. */
  context?: number;
  /** "path:line", as `nextAfter` gives it. */
  after?: string;
  gitignore?: boolean;
  maxMatches: number;
  timeoutMs: number;
}

/** `readRules` are further rules that a file must pass before its text is shown. */
export async function search(
  workspace: Workspace,
  request: SearchRequest,
  readRules: Rules[] = [],
): Promise<SearchResult> {
  const { timeoutMs } = request;
  const timeoutError = () =>
    new ToolError("TIMEOUT", `The search took longer than ${timeoutMs} ms`, { hint: 'Narrow it with "path".' });
  return withDeadline({ timeoutMs, signal: workspace.signal, timeoutError }, (signal) => {
    const timed = { ...workspace, signal };
    return withExisting(timed, request.path ?? ".", "either", (place) => searchIn(timed, place, request, readRules));
  });
}

/**
 * ripgrep runs twice. First, in parallel, it names the files that match. Then it is fed those that pass the boundary,
 * in order and as we read them. So both a line's text and the fact that it matched come from inside the workspace.
 */
async function searchIn(
  workspace: Workspace & { signal: AbortSignal },
  place: ResolvedPath,
  request: SearchRequest,
  readRules: Rules[],
): Promise<SearchResult> {
  const { signal } = workspace;
  const { realRoot, realPath, last } = place.walk;
  const { gitignore = true, maxMatches } = request;
  const isFolder = last.stats.isDirectory();
  const corpus = new Corpus(
    workspace,
    place,
    request.after === undefined ? undefined : parseAfter(request.after, workspace.root),
  );
  for (const rules of readRules) rules.check(realPath, isFolder ? "folder" : "file", place.path);

  let paths = [place.path];
  if (isFolder) {
    const names = await findCandidates(request, gitignore, { cwd: join(realRoot, realPath), signal });
    const options = { rules: [workspace.rules, ...readRules], gitignore, skipped: corpus.skipped };
    paths = await visiblePaths(place, names, request.glob, options, signal);
  }
  // One more than asked for shows whether there are more.
  const hits =
    paths.length > 0 ? await findHits(request, corpus.feed(paths), maxMatches + 1, { cwd: realRoot, signal }) : [];
  const matches = await corpus.matchesAt(hits.slice(0, maxMatches), request.context ?? 0);

  const end = hits.length > maxMatches ? corpus.positionOf(hits[maxMatches - 1]?.line ?? 0) : undefined;
  // How far ripgrep had read ahead differs from run to run, so nothing past the cut is reported.
  const skipped = corpus.skipped
    .filter(({ path }) => !end || comparePaths(path, end.path) <= 0)
    .sort((a, b) => comparePaths(a.path, b.path));
  return { matches, truncated: end !== undefined, ...(end && { nextAfter: `${end.path}:${end.line}` }), skipped };
}

function parseAfter(after: string, root: string): { path: string; line: number } {
  const colon = after.lastIndexOf(":");
  return { path: parsePath(after.slice(0, colon), root).path, line: Number(after.slice(colon + 1)) };
}
