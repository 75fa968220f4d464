// Lists a folder recursively, in a stable order and in pages.

import { type Dirent, lstatSync } from "node:fs";
import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import { childAddress } from "../boundary/handles.ts";
import { canBeAskedFor, comparePaths, joinPath, parsePath } from "../boundary/path-syntax.ts";
import { toToolError } from "../core/errors.ts";
import { isInside } from "../core/inside.ts";
import { interruptible, runInSlices } from "../core/pace.ts";
import { lookUp, type Workspace, withExisting } from "../workspace-path.ts";
import { FolderView } from "./folder-view.ts";
import type { Entry, ListResult } from "./results.ts";

export interface ListRequest {
  glob?: string;
  maxDepth: number;
  maxEntries: number;
  after?: string;
  gitignore?: boolean;
  links?: boolean;
}

export function listTree(workspace: Workspace, input: string, request: ListRequest): Promise<ListResult> {
  return withExisting(workspace, input, "folder", async (place) => {
    const listing = new Listing(workspace, request);
    const options = { rules: [workspace.rules], gitignore: request.gitignore ?? true, skipped: listing.result.skipped };
    try {
      listing.open(interruptible(() => FolderView.of(place, options)));
      await runInSlices(() => listing.step(), workspace.signal);
      return listing.result;
    } finally {
      listing.close();
    }
  });
}

/** A depth-first listing that can pause between any two entries. */
class Listing {
  readonly result: ListResult = { entries: [], truncated: false, skipped: [] };
  /** The open folders, each with the entries still to visit, the next one last. */
  readonly #open: { view: FolderView; rest: Dirent[] }[] = [];
  readonly #workspace: Workspace;
  readonly #request: ListRequest;
  readonly #matchesGlob: PathTest | undefined;
  readonly #globBase: string;
  #after: string | undefined;

  constructor(workspace: Workspace, request: ListRequest) {
    const { glob, after } = request;
    this.#workspace = workspace;
    this.#request = request;
    this.#matchesGlob = glob === undefined ? undefined : floatingGlobs([glob]);
    this.#globBase = glob !== undefined && !isNameGlob(glob) ? globBase(glob) : "";
    this.#after = after === undefined ? undefined : parsePath(after, workspace.root).path;
  }

  open(view: FolderView): void {
    this.#open.push({ view, rest: view.entries.toSorted((a, b) => (a.name < b.name ? 1 : -1)) });
  }

  /** Visits one entry. False when the listing is complete. */
  step(): boolean {
    const folder = this.#open.at(-1);
    if (!folder || this.result.nextAfter !== undefined) return false;
    // Past the depth limit we look only until one hidden entry is found.
    const entry = this.#isTooDeep() && this.result.truncated ? undefined : folder.rest.pop();
    if (entry) this.#visit(folder.view, entry);
    else this.#leave();
    return true;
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

  #visit(view: FolderView, entry: Dirent): void {
    const type = typeOf(entry);
    if (!type || (type === "link" && !this.#request.links)) return;
    const path = joinPath(view.path, entry.name);
    const isFolder = type === "directory";
    if (this.#after !== undefined && comparePaths(path, this.#after) > 0) this.#after = undefined;
    const wasListed = this.#after !== undefined;
    if (this.#after !== undefined && !(isFolder && isInside(path, this.#after))) return;
    if (isFolder ? !sharesBranch(path, this.#globBase) : this.#matchesGlob?.(path) === false) return;
    if (!view.shows(entry.name, isFolder ? "folder" : "file", path)) return;

    if (!canBeAskedFor(path)) this.#skip(path, "INVALID_INPUT");
    else if (isMisspelled(view, entry.name)) this.#skip(path, "BAD_ENCODING");
    else if (type !== "link" || !this.#leadsToProtected(path)) {
      if (!wasListed && !(isFolder && this.#matchesGlob)) this.#add({ path, type });
      if (isFolder && this.result.nextAfter === undefined) this.#descend(view, entry.name, path);
    }
  }

  #add(entry: Entry): void {
    const { result } = this;
    if (this.#isTooDeep()) result.truncated = true;
    else if (result.entries.length < this.#request.maxEntries) result.entries.push(entry);
    else {
      result.truncated = true;
      result.nextAfter = result.entries.at(-1)?.path;
    }
  }

  #descend(view: FolderView, name: string, path: string): void {
    try {
      this.open(view.enter(name));
    } catch (error) {
      this.#skip(path, toToolError(error, path).code);
    }
  }

  #skip(path: string, code: string): void {
    if (this.#isTooDeep()) this.result.truncated = true;
    else this.result.skipped.push({ path, code });
  }

  #leadsToProtected(link: string): boolean {
    try {
      lookUp(this.#workspace, link, "either");
      return false;
    } catch (error) {
      return toToolError(error, link).code === "PROTECTED_PATH";
    }
  }
}

/** FIFOs, sockets and devices have none: no tool can use them. */
function typeOf(entry: Dirent): Entry["type"] | undefined {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  return entry.isSymbolicLink() ? "link" : undefined;
}

/** Node spells a name that is not UTF-8 with U+FFFD, and that spelling opens nothing. */
function isMisspelled(view: FolderView, name: string): boolean {
  return name.includes("\uFFFD") && !lstatSync(childAddress(view.handle, name), { throwIfNoEntry: false });
}
