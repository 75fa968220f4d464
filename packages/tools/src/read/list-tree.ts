// Lists a folder recursively, in a stable order and in pages. A search looks at the files that this finds.

import { lstatSync } from "node:fs";
import type { PathKind, Rules } from "../boundary/file-rules.ts";
import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import { childAddress, type Handle, opener } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import { interruptible, Queue, runInSlices } from "../core/async.ts";
import { isShortage, ToolError, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { canBeAskedFor, comparePaths, isInside, joinPath, parsePath } from "../core/paths.ts";
import { type GitIgnored, IgnoreRules, ignoredByGit } from "../git/ignored.ts";
import type { FolderEntry } from "../workspace/folders.ts";
import { type FolderCache, kindOf } from "../workspace/folders.ts";
import type { Access } from "../workspace/workspace.ts";
import { lookUp, type ResolvedPath, withExisting } from "../workspace-path.ts";
import type { Skipped } from "./results.ts";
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

export interface ViewOptions {
  /** An entry is shown only if all of them allow it. */
  rules: readonly Rules[];
  folders: FolderCache;
  gitignore: boolean;
  skipped: Skipped[];
}

/** What decides which entries are ignored: git's own list, or else the .gitignore files. */
type Ignorer = GitIgnored | IgnoreRules;

type Paths = [asked: string, real: string];

const ENTRY_TYPES = { file: "file", folder: "directory", link: "link", special: undefined } as const;
const NO_RULES = new IgnoreRules();
const ABSENT_IS_FINE = { throwIfNoEntry: false } as const;

/** A held folder, and which of its entries are to be seen. */
export class FolderView {
  readonly handle: Handle;
  /** As it was asked for. */
  readonly path: string;
  readonly #realPath: string;
  readonly #options: ViewOptions;
  readonly #ruleTests: ReturnType<Rules["allowsIn"]>[];
  #ignorer: Ignorer;
  #entries: FolderEntry[] | undefined;
  #fileCount: number | undefined;
  #namesGitIgnores: Set<string> | undefined;

  private constructor(handle: Handle, [path, realPath]: Paths, inherited: Ignorer, options: ViewOptions) {
    this.handle = handle;
    this.path = path;
    this.#realPath = realPath;
    this.#options = options;
    const spellings = path === realPath ? [path] : [path, realPath];
    this.#ruleTests = options.rules.flatMap((rules) => spellings.map((folder) => rules.allowsIn(folder)));
    this.#ignorer = inherited;
  }

  /** Adds what this folder itself says about ignoring, to what it inherited. */
  #readOwnRules(mayHaveGitignore: boolean): this {
    // The outer repository knows nothing of the files in a nested one.
    if (this.#ignorer instanceof Map && this.isRepository) this.#ignorer = NO_RULES;
    if (this.#ignorer instanceof Map) this.#namesGitIgnores = this.#ignorer.get(this.#realPath.normalize());
    else if (this.#options.gitignore && mayHaveGitignore) {
      const own = this.#readGitignore();
      if (own !== undefined) this.#ignorer = this.#ignorer.with(this.#realPath, own);
    }
    return this;
  }

  /** The view of the folder that a walk reached. The walk keeps the handle. */
  static of({ path, walk }: ResolvedPath, options: ViewOptions): FolderView {
    let view: FolderView | undefined;
    for (const handle of walk.trail) {
      const realPath = view ? joinPath(view.#realPath, handle.name) : "";
      // Inside an ignored folder that was asked for by name, the rules from above no longer count.
      const ignorer = view && !view.ignores(handle.name, "folder") ? view.#ignorerInside(realPath) : NO_RULES;
      view = new FolderView(handle, [handle === walk.last ? path : realPath, realPath], ignorer, options).#readOwnRules(
        true,
      );
    }
    return view as FolderView;
  }

  /** All that the folder holds, whether it is to be seen or not. */
  get entries(): FolderEntry[] {
    return (this.#entries ??= this.#options.folders.entriesAt(this.#realPath, this.handle));
  }

  get fileCount(): number {
    return (this.#fileCount ??= this.entries.filter(([, kind]) => kind !== "folder").length);
  }

  /** Whether it is the top of a repository, such as a submodule. */
  get isRepository(): boolean {
    return this.entries.some(([name]) => name === ".git");
  }

  /** Lets git decide what is ignored in this folder and below, unless it ignores all of it. */
  async askGit(access: Access, realRoot: string): Promise<void> {
    const ignored = await ignoredByGit(realRoot, this.#realPath, access);
    if (ignored === "broken") this.#options.skipped.push({ path: joinPath(this.path, ".git"), code: "IO_ERROR" });
    else if (ignored) [this.#ignorer, this.#namesGitIgnores] = [ignored, ignored.get(this.#realPath.normalize())];
  }

  /** Undefined for FIFOs, sockets and devices, which no tool can use. */
  typeOf([name, kind]: FolderEntry): Entry["type"] | undefined {
    // In a OneDrive folder, readdir calls every entry a link.
    const stats = kind === "link" && lstatSync(childAddress(this.handle, name), ABSENT_IS_FINE);
    return stats === undefined ? undefined : ENTRY_TYPES[stats ? kindOf(stats) : kind];
  }

  /** Only a name at the root can be taken for a drive or the home folder. */
  canBeAskedFor(name: string): boolean {
    return this.path === "" ? canBeAskedFor(name) : !name.includes("\\");
  }

  /** Node spells a name that is not UTF-8 with U+FFFD, and that spelling opens nothing. */
  isNotUtf8(name: string): boolean {
    return name.includes("\uFFFD") && !lstatSync(childAddress(this.handle, name), ABSENT_IS_FINE);
  }

  /** The file rules, for the name as it was asked for and for the real one. */
  allows(name: string, kind: PathKind): boolean {
    for (const allows of this.#ruleTests) if (!allows(name, kind)) return false;
    return name !== ".git";
  }

  ignores(name: string, kind: PathKind, path: string = joinPath(this.path, name)): boolean {
    const ignorer = this.#ignorer;
    const isPackages = name === "node_modules";
    if (!this.#options.gitignore && !isPackages) return false;
    if (ignorer instanceof Map) return this.#namesGitIgnores?.has(name.normalize()) ?? false;
    return isPackages || ignorer.ignores(this.#realPathOf(name, path), kind === "folder");
  }

  /** The view of a subfolder, never through a link. Close its handle when done. */
  enter(name: string, path: string, isIgnored: boolean): FolderView {
    if (Buffer.byteLength(path) > LIMITS.pathBytes) throw new ToolError("INVALID_INPUT", "The path is too long");
    const realPath = this.#realPathOf(name, path);
    const ignorer = isIgnored ? NO_RULES : this.#ignorerInside(realPath);
    const handle = opener.openChild(this.handle, name);
    try {
      if (!handle.stats.isDirectory()) throw new ToolError("NOT_A_DIRECTORY", "The folder was replaced");
      const view = new FolderView(handle, [path, realPath], ignorer, this.#options);
      return view.#readOwnRules(view.entries.some(([name]) => name === ".gitignore"));
    } catch (error) {
      handle.close();
      throw error;
    }
  }

  #realPathOf(name: string, path: string): string {
    return this.path === this.#realPath ? path : joinPath(this.#realPath, name);
  }

  #ignorerInside(realPath: string): Ignorer {
    return this.#ignorer instanceof Map ? this.#ignorer : this.#ignorer.inside(realPath);
  }

  /** Like git, this follows no link, and accepts invalid UTF-8, such as a comment in GBK. */
  #readGitignore(): string | undefined {
    let file: Handle | undefined;
    try {
      if (!lstatSync(childAddress(this.handle, ".gitignore"), ABSENT_IS_FINE)?.isFile()) return undefined;
      file = opener.openChild(this.handle, ".gitignore");
      const bytes = readBytes(file, ".gitignore", LIMITS.maxBytes);
      if (bytes && !bytes.includes(0)) return new TextDecoder().decode(bytes);
      // git finds no rules in UTF-16, which older PowerShell writes. Report the file, since the user expects it to work.
      this.#skipGitignore(bytes ? "BAD_ENCODING" : "FILE_TOO_LARGE");
    } catch (error) {
      if (isShortage(error)) throw error;
      // If it could not even be looked up, the folder itself is unreadable, and is reported as such.
      if (file) this.#skipGitignore(toToolError(error, ".gitignore").code);
    } finally {
      file?.close();
    }
    return undefined;
  }

  #skipGitignore(code: string): void {
    this.#options.skipped.push({ path: joinPath(this.path, ".gitignore"), code });
  }
}
