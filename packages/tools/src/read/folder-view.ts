// Decides which entries of a folder are shown, for listing and search alike.

import { type Dirent, lstatSync, opendirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { PathKind, Rules } from "../boundary/file-rules.ts";
import { childAddress, type Handle, opener } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import { isShortage, ToolError, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { canBeAskedFor, joinPath } from "../core/paths.ts";
import { type GitFolder, gitFilesIn, IgnoreRules, respell } from "../git/ignored.ts";
import type { Access } from "../workspace/workspace.ts";
import type { ResolvedPath } from "../workspace-path.ts";
import type { Entry, Skipped } from "./results.ts";

export interface ViewOptions {
  /** An entry is shown only if all of them allow it. */
  rules: readonly Rules[];
  gitignore: boolean;
  skipped: Skipped[];
}

/** What tells the ignored entries: git's own list, or else the .gitignore files. */
type Judge = GitFolder | IgnoreRules;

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
  #judge: Judge;
  #entries: Dirent[] | undefined;
  #isRespelled = false;

  private constructor(
    handle: Handle,
    path: string,
    realPath: string,
    judge: Judge,
    options: ViewOptions,
    entries?: Dirent[],
  ) {
    this.#entries = entries;
    this.handle = handle;
    this.path = path;
    this.#realPath = realPath;
    this.#options = options;
    const spellings = path === realPath ? [path] : [path, realPath];
    this.#ruleTests = options.rules.flatMap((rules) => spellings.map((folder) => rules.allowsIn(folder)));
    this.#judge = judge;
    if (
      judge instanceof IgnoreRules &&
      options.gitignore &&
      (entries?.some(({ name }) => name === ".gitignore") ?? true)
    ) {
      const own = this.#readGitignore();
      if (own !== undefined) this.#judge = judge.with(realPath, own);
    }
  }

  /** The view of the folder that a walk reached. The walk keeps the handle. */
  static of({ path, walk }: ResolvedPath, options: ViewOptions): FolderView {
    let view: FolderView | undefined;
    for (const handle of walk.trail) {
      const realPath = view ? joinPath(view.#realPath, handle.name) : "";
      // Inside an ignored folder that was asked for by name, the rules from above no longer count.
      const judge = view && !view.ignores(handle.name, "folder") ? view.#judgeInside(handle.name, realPath) : NO_RULES;
      view = new FolderView(handle, handle === walk.last ? path : realPath, realPath, judge, options);
    }
    return view as FolderView;
  }

  /** All that the folder holds, whether it is to be seen or not. */
  get entries(): Dirent[] {
    return (this.#entries ??= entriesOf(this.handle));
  }

  /** Whether it is the top of a repository, such as a submodule. */
  get isRepository(): boolean {
    return this.entries.some(({ name }) => name === ".git");
  }

  /** From here down, git decides what is ignored, if it has anything to say. */
  async askGit(access: Access, realRoot: string): Promise<void> {
    const files = await gitFilesIn(join(realRoot, this.#realPath), access);
    if (files === "broken") this.#options.skipped.push({ path: joinPath(this.path, ".git"), code: "IO_ERROR" });
    else if (files) this.#judge = files;
  }

  /** FIFOs, sockets and devices have none: no tool can use them. */
  typeOf(entry: Dirent): Entry["type"] | undefined {
    // In a OneDrive folder, readdir calls every entry a link.
    const known = entry.isSymbolicLink() ? lstatSync(childAddress(this.handle, entry.name), ABSENT_IS_FINE) : entry;
    if (known?.isFile()) return "file";
    if (known?.isDirectory()) return "directory";
    return known?.isSymbolicLink() ? "link" : undefined;
  }

  /** Only a name at the root can be taken for a drive or the home folder. */
  canBeAskedFor(name: string): boolean {
    return this.path === "" ? canBeAskedFor(name) : !name.includes("\\");
  }

  /** Node spells a name that is not UTF-8 with U+FFFD, and that spelling opens nothing. */
  isMisspelled(name: string): boolean {
    return name.includes("\uFFFD") && !lstatSync(childAddress(this.handle, name), ABSENT_IS_FINE);
  }

  /** The file rules, for the name as it was asked for and for the real one. */
  allows(name: string, kind: PathKind): boolean {
    for (const allows of this.#ruleTests) if (!allows(name, kind)) return false;
    return name !== ".git";
  }

  ignores(name: string, kind: PathKind, path: string = joinPath(this.path, name)): boolean {
    const judge = this.#judge;
    const isPackages = name === "node_modules";
    if (!this.#options.gitignore && !isPackages) return false;
    // git knows no folders, so it leaves out an empty one without ignoring it.
    if (judge instanceof Map) return !this.#gitSees(judge, name) && !(kind === "folder" && this.#isEmpty(name));
    return isPackages || judge.ignores(this.#realPathOf(name, path), kind === "folder");
  }

  /** The view of a subfolder, never through a link. Close its handle when done. */
  enter(name: string, path: string, isIgnored: boolean): FolderView {
    if (Buffer.byteLength(path) > LIMITS.pathBytes) throw new ToolError("INVALID_INPUT", "The path is too long");
    const realPath = this.#realPathOf(name, path);
    const judge = isIgnored ? NO_RULES : this.#judgeInside(name, realPath);
    const handle = opener.openChild(this.handle, name);
    try {
      if (!handle.stats.isDirectory()) throw new ToolError("NOT_A_DIRECTORY", "The folder was replaced");
      return new FolderView(handle, path, realPath, judge, this.#options, entriesOf(handle));
    } catch (error) {
      handle.close();
      throw error;
    }
  }

  #realPathOf(name: string, path: string): string {
    return this.path === this.#realPath ? path : joinPath(this.#realPath, name);
  }

  #judgeInside(name: string, realPath: string): Judge {
    const judge = this.#judge;
    if (judge instanceof IgnoreRules) return judge.inside(realPath);
    return (this.#gitSees(judge, name) && judge.get(name)) || NO_RULES;
  }

  #gitSees(files: GitFolder, name: string): boolean {
    if (files.has(name)) return true;
    if (!this.#isRespelled) respell(files, this.entries);
    this.#isRespelled = true;
    return files.has(name);
  }

  #isEmpty(name: string): boolean {
    let folder: Handle | undefined;
    try {
      folder = opener.openChild(this.handle, name);
      const listing = opendirSync(folder.address, { bufferSize: 1 });
      const first = listing.readSync();
      listing.closeSync();
      return first === null;
    } catch (error) {
      if (isShortage(error)) throw error;
      // git could not look inside either. Entering it will say why.
      return true;
    } finally {
      folder?.close();
    }
  }

  /** Like git, this follows no link, and takes the bytes as they come: a comment in GBK does no harm. */
  #readGitignore(): string | undefined {
    let file: Handle | undefined;
    try {
      if (!lstatSync(childAddress(this.handle, ".gitignore"), ABSENT_IS_FINE)?.isFile()) return undefined;
      file = opener.openChild(this.handle, ".gitignore");
      const bytes = readBytes(file, ".gitignore", LIMITS.maxBytes);
      if (bytes && !bytes.includes(0)) return new TextDecoder().decode(bytes);
      // git gets no rule out of UTF-16, which is what older PowerShell writes. Its author should hear of that.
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

function entriesOf({ address }: Handle): Dirent[] {
  return readdirSync(address, { withFileTypes: true });
}
