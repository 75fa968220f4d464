// Decides which entries of a folder are shown, for listing and search alike.

import { type Dirent, lstatSync, readdirSync } from "node:fs";
import type { PathKind, Rules } from "../boundary/file-rules.ts";
import { childAddress, type Handle, opener } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import { joinPath } from "../boundary/path-syntax.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { ResolvedPath } from "../workspace-path.ts";
import { IgnoreRules } from "./gitignore.ts";
import type { Skipped } from "./results.ts";

export interface ViewOptions {
  /** An entry is shown only if all of them allow it. */
  rules: readonly Rules[];
  gitignore: boolean;
  skipped: Skipped[];
}

const NEVER_LISTED = new Set([".git", "node_modules"]);

/** A held folder, and which of its entries are to be seen. Listing and search both look through it, so they agree. */
export class FolderView {
  readonly handle: Handle;
  /** As it was asked for. */
  readonly path: string;
  readonly #realPath: string;
  readonly #ignored: IgnoreRules;
  readonly #options: ViewOptions;

  #entries: Dirent[] | undefined;

  private constructor(
    handle: Handle,
    path: string,
    realPath: string,
    above: IgnoreRules,
    options: ViewOptions,
    entries?: Dirent[],
  ) {
    this.#entries = entries;
    this.handle = handle;
    this.path = path;
    this.#realPath = realPath;
    this.#options = options;
    const mayHaveOwn = entries?.some(({ name }) => name === ".gitignore") ?? true;
    const own = options.gitignore && mayHaveOwn ? this.#readGitignore() : undefined;
    this.#ignored = own === undefined ? above : above.with(realPath, own);
  }

  /** The view of the folder that a walk reached. The walk keeps the handle. */
  static of({ path, walk }: ResolvedPath, options: ViewOptions): FolderView {
    let view: FolderView | undefined;
    for (const handle of walk.trail) {
      const realPath = view ? joinPath(view.#realPath, handle.name) : "";
      // Inside an ignored folder that was asked for by name, the rules from above no longer count.
      const inherited = view && !view.#isIgnored(handle.name, realPath, "folder") && view.#ignored.inside(realPath);
      view = new FolderView(
        handle,
        handle === walk.last ? path : realPath,
        realPath,
        inherited || new IgnoreRules(),
        options,
      );
    }
    return view as FolderView;
  }

  /** All that the folder holds, whether it is to be seen or not. */
  get entries(): Dirent[] {
    return (this.#entries ??= entriesOf(this.handle));
  }

  /** A caller that has already joined the entry's `path` passes it: building it again is much of a listing's time. */
  shows(name: string, kind: PathKind, path: string = joinPath(this.path, name)): boolean {
    const realPath = this.path === this.#realPath ? path : joinPath(this.#realPath, name);
    for (const rules of this.#options.rules) {
      if (!rules.allowsEntry(path, kind)) return false;
      if (realPath !== path && !rules.allowsEntry(realPath, kind)) return false;
    }
    return !this.#isIgnored(name, realPath, kind);
  }

  /** The view of a subfolder, never through a link. Close its handle when done. */
  enter(name: string): FolderView {
    const path = joinPath(this.path, name);
    if (Buffer.byteLength(path) > LIMITS.pathBytes) throw new ToolError("INVALID_INPUT", "The path is too long");
    const realPath = joinPath(this.#realPath, name);
    const ignored = this.#ignored.inside(realPath);
    const handle = opener.openChild(this.handle, name);
    try {
      if (!handle.stats.isDirectory()) throw new ToolError("NOT_A_DIRECTORY", "The folder was replaced");
      return new FolderView(handle, path, realPath, ignored, this.#options, entriesOf(handle));
    } catch (error) {
      handle.close();
      throw error;
    }
  }

  #isIgnored(name: string, realPath: string, kind: PathKind): boolean {
    return NEVER_LISTED.has(name) || this.#ignored.ignores(realPath, kind === "folder");
  }

  /** Like git, this follows no link, and takes the bytes as they come: a comment in GBK does no harm. */
  #readGitignore(): string | undefined {
    let file: Handle | undefined;
    try {
      if (!lstatSync(childAddress(this.handle, ".gitignore"), { throwIfNoEntry: false })?.isFile()) return undefined;
      file = opener.openChild(this.handle, ".gitignore");
      const bytes = readBytes(file, ".gitignore", LIMITS.maxBytes);
      if (bytes && !bytes.includes(0)) return new TextDecoder().decode(bytes);
      // git gets no rule out of UTF-16, which is what older PowerShell writes. Its author should hear of that.
      this.#skipGitignore(bytes ? "BAD_ENCODING" : "FILE_TOO_LARGE");
    } catch (error) {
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
