// Lists a folder recursively, in a stable order and in pages. A search looks at the files that this finds.

import { lstatSync } from "node:fs";
import type { PathKind, Rules } from "../boundary/file-rules.ts";
import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import { childAddress, type Handle, opener } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import { defer, interruptible, Queue, runInSlices } from "../core/async.ts";
import { codeOf, ToolError } from "../core/errors.ts";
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

  /** Yields before each entry. It also yields the first folder, and each repository inside it, to be put to git. */
  function* visitFolder(view: FolderView): Generator<FolderView | undefined, void> {
    const entries = view.entries.toSorted((a, b) => (a[0] < b[0] ? -1 : 1));
    if (held.length === 0 || (view.isRepository && !canStop())) yield view;
    for (const entry of entries) {
      if (canStop()) return;
      yield;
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
  for (let step = visit.next(); step.value; ) {
    await step.value.askGit(access, place.walk.realRoot);
    await runInSlices(() => !(step = visit.next()).done && !step.value, access.signal);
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
      const inner = new FolderView(handle, [handle === walk.last ? path : realPath, realPath], ignorer, options);
      view = inner.#readOwnRules(true);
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
      const code = codeOf(error);
      // If it could not even be looked up, the folder itself is unreadable, and is reported as such.
      if (file) this.#skipGitignore(code);
    } finally {
      file?.close();
    }
    return undefined;
  }

  #skipGitignore(code: string): void {
    this.#options.skipped.push({ path: joinPath(this.path, ".gitignore"), code });
  }
}
