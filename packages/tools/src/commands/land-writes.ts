// Makes a sandboxed command's writes into one change, with one verdict: they land, a person is asked, or none lands.

import { join } from "node:path";
import { isInCache, landCaches } from "../changes/commit/caches.ts";
import { planLanding } from "../changes/plan/land.ts";
import { prepareChange } from "../changes/prepare.ts";
import { listPaths } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { canBeAskedFor, folderOf, isInside, joinPath, levelsOf, nameOf } from "../core/paths.ts";
import { succeeded, withGit } from "../git/git.ts";
import type { Write } from "../sandbox/writes.ts";
import { realPathOf } from "../system/files.ts";
import { accessOf, type BuiltInContext, freeGrant } from "../tool-parts.ts";
import { type Action, isInstall } from "./actions.ts";
import type { CommandResult } from "./output.ts";

interface Place {
  /** A real path. */
  root: string;
  /** Workspace paths that the action names as read-only. */
  readOnly: readonly string[];
}

type Landed = Pick<CommandResult, "changeId" | "files"> & { notes: string[] };

export async function landWrites(all: Write[], action: Action, place: Place, given: BuiltInContext): Promise<Landed> {
  const [first] = all;
  if (!first) return { notes: [] };
  // A person who approves an install also approves its writes to installed dependencies.
  const context = action.isShell ? given : asAction(given, isInstall(action) ? dependencyFolders(all, given) : []);
  const { ignored, tracked } = await askGit(all, place.root, context.signal);
  const { writes, caches, sockets } = setAside(all, tracked, place, context);
  const notes = sockets.length > 0 ? [`Sockets and FIFOs hold no data, and are not kept: ${listPaths(sockets)}`] : [];

  const land = async () => {
    const landing = { writes, ignored, readOnly: place.readOnly };
    const written = first.source.slice(0, -first.path.length - 1);
    const change = await prepareChange(context, (draft) => planLanding(draft, landing), { written });
    const wasAsked = await context.authorize({
      get preview() {
        const { summary, detail } = change.preview;
        return { summary: `Keep what the command wrote: ${summary}`, detail };
      },
      needs: action.isShell ? change.needs : [],
      mode: "allow",
      mustAsk: change.mustAsk,
    });
    return change.run({ wasAsked });
  };
  try {
    const landed = writes.length > 0 ? await land() : undefined;
    landCaches(place.root, caches);
    return landed?.changeId ? { changeId: landed.changeId, files: landed.files, notes } : { notes };
  } catch (error) {
    if (!(error instanceof ToolError) || error.code === "ABORTED") throw error;
    // The command has run, and the model still needs its output.
    const paths = writes.map(({ path }) => path);
    const why = `${error.code}: ${error.reason}. ${error.hint ?? ""}`.trimEnd();
    return { notes: [`Did not land, so the workspace is as it was: ${listPaths(paths, 8)}. ${why}`] };
  }
}

/** The user allowed the action itself, so its writes need no file tool's permission. The file rules still hold. */
function asAction(context: BuiltInContext, approved: readonly string[]): BuiltInContext {
  const free = freeGrant({ ...context.rules, skipAsk: [...(context.rules.skipAsk ?? []), ...approved] });
  return { ...context, rules: free.rules, grantOf: (tool) => (tool === "read_file" ? context.grantOf(tool) : free) };
}

/** Globs for each node_modules and virtualenv that was written to, unless it lies in something else that programs run. */
function dependencyFolders(writes: readonly Write[], context: BuiltInContext): string[] {
  const { rules } = accessOf(context);
  const levels = new Set(writes.flatMap(({ path, isInNewFolder }) => (isInNewFolder ? [] : levelsOf(path))));
  return [...levels]
    .filter((path) => rules.isRunByOthers(path) && !rules.isRunByOthers(folderOf(path)))
    .filter((path) => nameOf(path) === "node_modules" || realPathOf(join(context.root, path, "pyvenv.cfg")))
    .flatMap((path) => (/[*?[{!\\]/.test(path) ? [] : `./${path}`));
}

/** Takes out what is no part of a change: caches, and new sockets or FIFOs. */
function setAside(all: readonly Write[], tracked: ReadonlySet<string>, { readOnly }: Place, context: BuiltInContext) {
  const { rules } = accessOf(context);
  const [writes, caches, sockets]: [Write[], Write[], string[]] = [[], [], []];
  const holdingHidden = new Set(all.filter(({ before }) => before === "hidden").flatMap(({ path }) => levelsOf(path)));
  const mayLandUnasked = ({ path, after, stats }: Write) =>
    (after === null || after === "folder" || (after === "file" && !((stats?.mode ?? 0) & 0o6000))) &&
    canBeAskedFor(path) &&
    !holdingHidden.has(path) &&
    !rules.protection.covers(path) &&
    !rules.isReadOnly(path) &&
    !readOnly.some((folder) => isInside(folder, path));
  // A new folder that holds nothing but caches, such as a node_modules with only .vite, is a cache too.
  const onlyCaches = new Map<string, boolean>();
  for (const write of all.toReversed()) {
    const { path, before, after } = write;
    const isCache =
      (isInCache(path) && before !== "hidden" && !tracked.has(path)) ||
      (before === null && onlyCaches.get(path) === true);
    const isSocket = after === "special" && before === null && !path.includes("\uFFFD");
    if (isSocket && !isCache) sockets.push(path);
    else if (!isCache) writes.push(write);
    if (isCache && mayLandUnasked(write)) caches.push(write);
    // Left there, it would land with a new folder that is moved whole.
    else if ((isCache || isSocket) && after) write.discard();
    onlyCaches.set(folderOf(path), isCache && onlyCaches.get(folderOf(path)) !== false);
  }
  return { writes: writes.reverse(), caches: caches.reverse(), sockets };
}

/** What git tracks, and what it ignores by the rules from before the command. A tracked file is never ignored. */
async function askGit(writes: readonly Write[], root: string, signal: AbortSignal) {
  const [ignored, tracked] = [new Set<string>(), new Set<string>()];
  await withGit(root, { timeoutMs: LIMITS.searchTimeoutMs, signal }, async (git) => {
    const prefix = joinPath(git.folder, "");
    const listed = await git.list(["ls-files", "-z", ...git.within([])]);
    for (const path of listed.records) tracked.add(git.fromRoot(path));
    const ask = async (some: readonly Write[]) => {
      if (some.length === 0) return;
      // "./" keeps git from reading a name as a pattern with options. "./" alone asks about the root itself.
      const names = some.map(({ path, before, after }) => ((after ?? before) === "folder" ? `${path}/` : path));
      const input = [["", ...names].map((name) => `./${prefix}${name}\0`).join("")];
      const { records, run } = await git.list(["check-ignore", "--no-index", "--stdin", "-z"], { input });
      // If an outer repository ignores the whole workspace, that says nothing about its files.
      if (!succeeded(run) || (prefix !== "" && records[0] === `./${prefix}`)) return;
      for (const path of records.map((name) => name.slice(`./${prefix}`.length).replace(/\/$/, ""))) {
        // A submodule is listed as one tracked name.
        if (path && !levelsOf(path).some((level) => tracked.has(level))) ignored.add(path);
      }
    };
    // All that lies in a new ignored folder is ignored, so thousands of files there need no question.
    const shown = writes.filter(({ path }) => !isInCache(path));
    await ask(shown.filter(({ isInNewFolder }) => !isInNewFolder));
    const inner = shown.filter(({ isInNewFolder }) => isInNewFolder);
    for (const { path } of inner) if (ignored.has(folderOf(path))) ignored.add(path);
    await ask(inner.filter(({ path }) => !ignored.has(path)));
  }).catch(() => {});
  return { ignored, tracked };
}
