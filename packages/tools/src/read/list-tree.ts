// Lists a folder recursively, in a stable order and in pages. A search looks at the files that this finds.

import type { Rules } from "../boundary/file-rules.ts";
import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import { Queue } from "../core/async.ts";
import { isShortage, toToolError } from "../core/errors.ts";
import { interruptible, runInSlices } from "../core/pace.ts";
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

export async function listFolder(
  access: Access,
  place: ResolvedPath,
  request: ListRequest,
  { furtherRules = [], onEntry }: ForSearch = {},
): Promise<ListResult> {
  const listing = new Listing(access, place.path, { ...request, onEntry });
  const rules = [access.rules, ...furtherRules.filter(({ protection }) => protection !== access.rules.protection)];
  const options = {
    rules,
    folders: access.folders,
    gitignore: request.gitignore ?? true,
    skipped: listing.result.skipped,
  };
  try {
    listing.open(interruptible(() => FolderView.of(place, options)));
    while (listing.awaitsGit) {
      await listing.awaitsGit.askGit(access, place.walk.realRoot);
      listing.awaitsGit = undefined;
      await runInSlices(() => listing.step(), access.signal);
    }
    return listing.result;
  } finally {
    listing.close();
  }
}

/** A depth-first listing that can pause between any two entries. */
class Listing {
  readonly result: ListResult = { entries: [], truncated: false, skipped: [] };
  /** The first folder, or a repository inside it. The listing pauses until git has been asked about it. */
  awaitsGit: FolderView | undefined;
  /** The open folders, each with the entries still to visit, the next one last. */
  readonly #open: { view: FolderView; rest: FolderEntry[] }[] = [];
  readonly #access: Access;
  readonly #request: ListRequest & ForSearch;
  readonly #glob: GlobFilter | undefined;
  readonly #exclude: GlobFilter | undefined;
  #after: string | undefined;

  constructor(access: Access, top: string, request: ListRequest & ForSearch) {
    const { glob, exclude, after } = request;
    this.#access = access;
    this.#request = request;
    this.#glob = glob === undefined ? undefined : new GlobFilter([glob], top);
    this.#exclude = exclude && new GlobFilter(exclude, top);
    this.#after = after === undefined ? undefined : parsePath(after, access.root).path;
  }

  open(view: FolderView): void {
    if (this.#open.length === 0 || (view.isRepository && !this.#canStop(1))) this.awaitsGit = view;
    this.#open.push({ view, rest: view.entries.toSorted((a, b) => (a[0] < b[0] ? 1 : -1)) });
  }

  /** Visits one entry. False when the listing is complete, or has paused. */
  step(): boolean {
    const folder = this.#open.at(-1);
    if (!folder || this.result.nextAfter !== undefined) return false;
    const entry = this.#canStop(0) ? undefined : folder.rest.pop();
    if (entry) this.#visit(folder.view, entry);
    else this.#leave();
    return this.awaitsGit === undefined;
  }

  close(): void {
    while (this.#open.length > 0) this.#leave();
  }

  #leave(): void {
    const folder = this.#open.pop();
    // The first folder's handle belongs to the walk.
    if (this.#open.length > 0) folder?.view.handle.close();
  }

  #isTooDeep(): boolean {
    return this.#open.length > this.#request.maxDepth;
  }

  /** Below the depth limit we only need to learn whether anything is there, so one entry is enough. */
  #canStop(levelsDown: number): boolean {
    return this.result.truncated && this.#open.length + levelsDown > this.#request.maxDepth;
  }

  #visit(view: FolderView, entry: FolderEntry): void {
    const [name] = entry;
    const type = view.typeOf(entry);
    if (!type) return;
    const path = joinPath(view.path, name);
    const isFolder = type === "directory";
    const kind = isFolder ? "folder" : "file";
    if (this.#after !== undefined && comparePaths(path, this.#after) > 0) this.#after = undefined;
    const wasListed = this.#after !== undefined;
    if (this.#after !== undefined && !(isFolder && isInside(path, this.#after))) return;
    if (!this.#isWanted(path, type) || !view.allows(name, kind)) return;

    const isIgnored = view.ignores(name, kind, path);
    if (isIgnored && !this.#glob?.names(path)) this.#leaveOut("ignored", isFolder ? `${path}/` : path);
    else if (!view.canBeAskedFor(name)) this.#skip(path, "INVALID_INPUT");
    else if (view.isNotUtf8(name)) this.#skip(path, "BAD_ENCODING");
    else if (type === "link") this.#visitLink(view, path);
    else {
      if (!wasListed && !(isFolder && this.#glob)) this.#add(view, { path, type });
      if (isFolder && this.result.nextAfter === undefined) this.#descend(view, name, path, isIgnored);
    }
  }

  /** A link may stand for a file or for a folder. */
  #isWanted(path: string, type: Entry["type"]): boolean {
    if (this.#exclude?.matches(path)) return false;
    if (!this.#glob) return true;
    return (type !== "directory" && this.#glob.matches(path)) || (type !== "file" && this.#glob.mayMatchIn(path));
  }

  #visitLink(view: FolderView, path: string): void {
    const isListed = this.#request.links && (this.#glob?.matches(path) ?? true);
    if ((!isListed && this.result.leftOut?.links?.length === LEFT_OUT_NAMED) || this.#leadsToProtected(path)) return;
    if (isListed) this.#add(view, { path, type: "link" });
    else this.#leaveOut("links", path);
  }

  #add(view: FolderView, entry: Entry): void {
    const { result } = this;
    if (this.#isTooDeep()) result.truncated = true;
    else if (this.#request.onEntry) this.#request.onEntry(entry, view);
    else if (result.entries.length < this.#request.maxEntries) result.entries.push(entry);
    else {
      result.truncated = true;
      result.nextAfter = result.entries.at(-1)?.path;
    }
  }

  #descend(view: FolderView, name: string, path: string, isIgnored: boolean): void {
    try {
      this.open(view.enter(name, path, isIgnored));
    } catch (error) {
      if (isShortage(error)) throw error;
      this.#skip(path, toToolError(error, path).code);
    }
  }

  #leaveOut(reason: keyof LeftOut, path: string): void {
    if (this.#isTooDeep()) return;
    const named = ((this.result.leftOut ??= {})[reason] ??= []);
    if (named.length < LEFT_OUT_NAMED) named.push(path);
  }

  #skip(path: string, code: string): void {
    if (this.#isTooDeep()) this.result.truncated = true;
    else this.result.skipped.push({ path, code });
  }

  #leadsToProtected(link: string): boolean {
    try {
      lookUp(this.#access, link, "either");
      return false;
    } catch (error) {
      if (isShortage(error)) throw error;
      return toToolError(error, link).code === "PROTECTED_PATH";
    }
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
