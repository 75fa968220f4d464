// Lists a folder recursively, in a stable order and in pages. A search looks at the files that this finds.

import { setImmediate } from "node:timers/promises";
import type { Rules } from "../boundary/file-rules.ts";
import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import type { Handle } from "../boundary/handles.ts";
import { defer, interruptible, Queue, SLICE_MS } from "../core/async.ts";
import { codeOf, throwIfAborted } from "../core/errors.ts";
import { comparePaths, isInside, joinPath, parsePath } from "../core/paths.ts";
import type { FolderEntry } from "../workspace/folders.ts";
import type { Access } from "../workspace/workspace.ts";
import { lookUp, type ResolvedPath, withExisting } from "../workspace-path.ts";
import { FolderView } from "./folder-view.ts";
import { type Entry, LEFT_OUT_NAMED, type LeftOut, type ListResult } from "./results.ts";

export interface ListRequest {
  glob?: string;
  /** Globs of files and folders to leave out. */
  exclude?: readonly string[];
  maxDepth: number;
  maxEntries: number;
  after?: string;
  gitignore?: boolean;
  links?: boolean;
}

/** Each listing and search holds descriptors and starts programs, so only a few run at once. */
export const treeQueue: Queue<"all"> = new Queue(4);

export function listTree(access: Access, input: string, request: ListRequest): Promise<ListResult> {
  return treeQueue.run("all", access.signal, () =>
    withExisting(access, input, "folder", (place) => listFolder(access, place, request)),
  );
}

/** What a search adds to a listing. */
interface ForSearch {
  /** These must allow an entry too. */
  furtherRules?: readonly Rules[];
  /** Gets each entry as it is found, with the folder that holds it. Nothing is then collected in `entries`. */
  onEntry?(entry: Entry, folder: FolderView): void;
}

/** Goes through the tree depth first. Between any two entries it can pause, for the event loop or to ask git. */
export async function listFolder(
  access: Access,
  place: ResolvedPath,
  request: ListRequest,
  { furtherRules = [], onEntry }: ForSearch = {},
): Promise<ListResult> {
  const result: ListResult = { entries: [], truncated: false, skipped: [] };
  const glob = request.glob === undefined ? undefined : new GlobFilter([request.glob], place.path);
  const exclude = request.exclude && new GlobFilter(request.exclude, place.path);
  let after = request.after === undefined ? undefined : parsePath(request.after, access.root).path;
  // The subfolders that are open now. A timeout runs no `finally` block inside the visit, so they are closed out here.
  const held: Handle[] = [];
  using _held = defer(() => {
    for (const handle of held) handle.close();
  });
  const isTooDeep = () => held.length >= request.maxDepth;
  // Below the depth limit we only need to learn whether anything is there, so one entry is enough.
  const canStop = () => result.nextAfter !== undefined || (result.truncated && isTooDeep());
  let pauseAt = 0;

  /** Yields when a pause is due. It also yields the first folder, and each repository inside it, to be put to git. */
  function* visitFolder(view: FolderView): Generator<FolderView | undefined, void> {
    const entries = view.entries.toSorted((a, b) => (a[0] < b[0] ? -1 : 1));
    if (held.length === 0 || (view.isRepository && !canStop())) yield view;
    for (const entry of entries) {
      if (canStop()) return;
      if (performance.now() > pauseAt) yield;
      const inner = visitEntry(view, entry);
      if (!inner) continue;
      held.push(inner.handle);
      yield* visitFolder(inner);
      held.pop()?.close();
    }
  }

  /** Gives the view of the entry if it is a folder to go into. */
  function visitEntry(view: FolderView, entry: FolderEntry): FolderView | undefined {
    const [name] = entry;
    const type = view.typeOf(entry);
    const path = joinPath(view.path, name);
    const isFolder = type === "directory";
    const kind = isFolder ? "folder" : "file";
    if (after !== undefined && comparePaths(path, after) > 0) after = undefined;
    if (after !== undefined && !(isFolder && isInside(path, after))) return;
    if (!type || !isWanted(path, type) || !view.allows(name, kind)) return;

    const isIgnored = view.ignores(name, kind, path);
    if (isIgnored && !glob?.names(path)) return leaveOut("ignored", isFolder ? `${path}/` : path);
    if (!view.canBeAskedFor(name)) return skip(path, "INVALID_INPUT");
    if (view.isNotUtf8(name)) return skip(path, "BAD_ENCODING");
    if (type === "link") return visitLink(view, path);
    // A folder on the way to `after` was on an earlier page.
    if (after === undefined && !(isFolder && glob)) add(view, { path, type });
    try {
      return isFolder && result.nextAfter === undefined ? view.enter(name, path, isIgnored) : undefined;
    } catch (error) {
      return skip(path, codeOf(error));
    }
  }

  /** A link may stand for a file or for a folder. */
  function isWanted(path: string, type: Entry["type"]): boolean {
    if (exclude?.matches(path)) return false;
    return !glob || (type !== "directory" && glob.matches(path)) || (type !== "file" && glob.mayMatchIn(path));
  }

  function visitLink(view: FolderView, path: string): undefined {
    const isListed = request.links && (glob?.matches(path) ?? true);
    if ((!isListed && result.leftOut?.links?.length === LEFT_OUT_NAMED) || leadsToProtected(access, path)) return;
    if (isListed) add(view, { path, type: "link" });
    else leaveOut("links", path);
  }

  function add(view: FolderView, entry: Entry): void {
    if (isTooDeep()) result.truncated = true;
    else if (onEntry) onEntry(entry, view);
    else if (result.entries.length < request.maxEntries) result.entries.push(entry);
    else Object.assign(result, { truncated: true, nextAfter: result.entries.at(-1)?.path });
  }

  function leaveOut(reason: keyof LeftOut, path: string): undefined {
    if (isTooDeep()) return;
    const named = ((result.leftOut ??= {})[reason] ??= []);
    if (named.length < LEFT_OUT_NAMED) named.push(path);
  }

  function skip(path: string, code: string): undefined {
    if (isTooDeep()) result.truncated = true;
    else result.skipped.push({ path, code });
  }

  const rules = [access.rules, ...furtherRules.filter(({ protection }) => protection !== access.rules.protection)];
  const options = { rules, folders: access.folders, gitignore: request.gitignore ?? true, skipped: result.skipped };
  const visit = visitFolder(interruptible(() => FolderView.of(place, options)));
  for (let step = visit.next(); !step.done; step = interruptible(() => visit.next())) {
    await (step.value ? step.value.askGit(access, place.walk.realRoot) : setImmediate());
    throwIfAborted(access.signal);
    pauseAt = performance.now() + SLICE_MS;
  }
  return result;
}

function leadsToProtected(access: Access, link: string): boolean {
  try {
    lookUp(access, link, "either");
    return false;
  } catch (error) {
    return codeOf(error) === "PROTECTED_PATH";
  }
}

/** The globs of a listing or a search. Where a glob can be read in several ways, a file that fits any of them matches. */
class GlobFilter {
  readonly matches: PathTest;
  /** The folders in which every match lies. "" is the root. */
  readonly #bases: string[];

  /** A glob counts from the root, and also from `folder`, where the listing starts. */
  constructor(globs: readonly string[], folder: string) {
    const readings = [...new Set(globs.flatMap(readingsOf))];
    const test = floatingGlobs(readings);
    this.matches = folder === "" ? test : (path) => test(path) || test(path.slice(folder.length + 1));
    const bases = readings.map((glob) => (isNameGlob(glob) ? "" : globBase(glob)));
    this.#bases = [...new Set(bases.flatMap((base) => (base === "" ? "" : [base, joinPath(folder, base)])))];
  }

  mayMatchIn(folder: string): boolean {
    return this.#bases.some((base) => sharesBranch(folder, base));
  }

  /** Whether a glob spells this folder out, as "node_modules/zod/*.json" does both of its own. */
  names(folder: string): boolean {
    return this.#bases.some((base) => isInside(folder, base));
  }
}

function readingsOf(glob: string): string[] {
  // "*.(ts|js)" and "*.@(ts|js)", as a shell or a regular expression would have it.
  const braced = glob.replace(/@?\(([^()|]*\|[^()]*)\)/g, (_, choices: string) => `{${choices.replaceAll("|", ",")}}`);
  // "*.ts,*.js" and "*.ts *.js": a separator outside braces.
  const parts = braced.split(/(?:[,;|]|\s(?=\*))(?![^{]*\})/).map((part) => part.trim());
  return [glob, ...parts.filter((part) => part !== "")].flatMap((part) => [
    part.endsWith("/") ? `${part}**` : part,
    // "app/[user-id]/*": brackets at the start of a name are mostly a web framework's route.
    part.replace(/(?<=^|\/)\[+[^/\]]*\]+/g, (name) => name.replace(/[[\]]/g, "\\$&")),
  ]);
}
