// Tells build output and caches from a project's own files: what git ignores, by the rules from before the command.

import { LIMITS } from "../core/limits.ts";
import { joinPath, levelsOf } from "../core/paths.ts";
import { readFile } from "../file-tools.ts";
import { succeeded, withGit } from "../git/git.ts";
import { IgnoreRules } from "../git/ignored.ts";
import type { Write } from "../sandbox/sandbox.ts";

// Test runners and bundlers write these on every run, also inside installed dependencies.
const RUNNERS_CACHE =
  /(?:^|\/)(?:__pycache__(?:\/[^/]+\.pyc)?$|node_modules\/\.(?:cache|vite|vite-temp|vitest)(?:\/|$))/;
// These ignore themselves, by a .gitignore that the command has only just written.
const OTHER_CACHE = /(?:^|\/)\.(?:pytest|mypy|ruff)_cache(?:\/|$)/;

export function isRunnersCache({ path, after }: Write): boolean {
  return after !== "link" && RUNNERS_CACHE.test(path);
}

/** `writes` has each folder before its contents. A tracked file is never output, whatever ignores it. */
export async function buildOutputAmong(
  writes: readonly Write[],
  root: string,
  signal: AbortSignal,
): Promise<Set<Write>> {
  const nameOf = ({ path, before, after }: Write) => ((after ?? before) === "folder" ? `${path}/` : path);
  // All that lies in an ignored folder is ignored, so thousands of files in a new one cost one question.
  const newFolders = new Set(writes.filter(({ after }) => after === "folder").map(nameOf));
  const isInner = ({ path }: Write) => newFolders.has(path.slice(0, path.lastIndexOf("/") + 1));
  const ignored = new Set(await ignoredAmong(writes.filter((write) => !isInner(write)).map(nameOf), root, signal));
  const inherits = ({ path }: Write) => ignored.has(path.slice(0, path.lastIndexOf("/") + 1));
  for (const write of writes) if (isInner(write) && inherits(write)) ignored.add(nameOf(write));
  const rest = writes.filter((write) => isInner(write) && !inherits(write)).map(nameOf);
  for (const name of await ignoredAmong(rest, root, signal)) ignored.add(name);

  const isCache = (write: Write) => isRunnersCache(write) || OTHER_CACHE.test(write.path);
  return new Set(writes.filter((write) => ignored.has(nameOf(write)) || isCache(write)));
}

/** A folder's name ends in "/". */
async function ignoredAmong(names: string[], root: string, signal: AbortSignal): Promise<string[]> {
  if (names.length === 0) return [];
  const byGit = await withGit(root, { timeoutMs: LIMITS.searchTimeoutMs, signal }, async (git) => {
    const prefix = joinPath(git.folder, "");
    // "./" keeps git from reading a name as a pattern with options.
    const input = [names.map((name) => `./${prefix}${name}\0`).join("")];
    const ignored = await git.list(["check-ignore", "--no-index", "--stdin", "-z"], { input });
    if (!succeeded(ignored.run)) return [];
    const listed = await git.list(["ls-files", "-z", ...git.within([])]);
    if (!succeeded(listed.run)) return [];
    const tracked = new Set(listed.records.map((path) => path.slice(prefix.length)));
    // A submodule is listed as one tracked name.
    const isTracked = (name: string) => levelsOf(name.replace(/\/$/, "")).some((level) => tracked.has(level));
    return ignored.records.map((name) => name.slice(`./${prefix}`.length)).filter((name) => !isTracked(name));
  }).catch(() => []);
  return byGit ?? ignoredWithoutGit(names, root);
}

async function ignoredWithoutGit(names: string[], root: string): Promise<string[]> {
  const withOwn = async (rules: IgnoreRules, folder: string) => {
    const own = await readFile(root, joinPath(folder, ".gitignore")).catch(() => undefined);
    return own ? rules.with(folder, own.content) : rules;
  };
  const top = await withOwn(new IgnoreRules(), "");
  /** Undefined for a folder that is ignored whole. */
  const inside = new Map<string, IgnoreRules | undefined>();
  const ignored: string[] = [];
  for (const name of names) {
    const levels = levelsOf(name.replace(/\/$/, ""));
    let rules: IgnoreRules | undefined = top;
    for (const folder of levels.slice(0, -1)) {
      if (!inside.has(folder))
        inside.set(
          folder,
          rules && !rules.ignores(folder, true) ? await withOwn(rules.inside(folder), folder) : undefined,
        );
      rules = inside.get(folder);
    }
    if (!rules || rules.ignores(levels.at(-1) as string, name.endsWith("/"))) ignored.push(name);
  }
  return ignored;
}
