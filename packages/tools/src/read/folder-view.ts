// Decides which entries of a folder are shown, for listing and search alike.

import { lstatSync } from "node:fs";
import type { PathKind, Rules } from "../boundary/file-rules.ts";
import type { Handle } from "../boundary/handles.ts";
import { childAddress, opener } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import { codeOf, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { canBeAskedFor, joinPath } from "../core/paths.ts";
import type { GitIgnored } from "../git/ignored.ts";
import { IgnoreRules, ignoredByGit } from "../git/ignored.ts";
import type { FolderEntry } from "../workspace/folders.ts";
import { type FolderCache, kindOf } from "../workspace/folders.ts";
import type { Access } from "../workspace/workspace.ts";
import type { ResolvedPath } from "../workspace-path.ts";
import type { Entry, Skipped } from "./results.ts";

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
