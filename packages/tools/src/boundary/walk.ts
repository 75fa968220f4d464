// The walk: resolves a path one name at a time, so that no link can lead out of the root.

import { opendirSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join, parse, sep } from "node:path";
import { defer } from "../core/async.ts";
import { quote, ToolError, toToolError, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { caseless, joinPath, pathInside } from "../core/paths.ts";
import type { Rules } from "./file-rules.ts";
import { childAddress, diskSpelling, type Handle, opener } from "./handles.ts";

export interface WalkOptions {
  /** False to stop at a link that is the last name. */
  followLastLink: boolean;
  /** Told the real path of each link before it is followed; it may throw. */
  onLink(path: string): void;
}

/**
 * Resolves a path one name at a time, holding each folder on the way. The system never follows a link for us: we read
 * its text and go on with those names. So nothing outside the root is ever touched, not even to report an error.
 */
export class Walk {
  /** The root, then each real name reached. */
  readonly trail: Handle[];
  /** The names that are left because the first of them does not exist. */
  readonly missing: string[] = [];
  readonly #root: string;

  /** `root` is absolute, as the caller gave it. */
  constructor(root: string) {
    this.#root = root;
    try {
      this.trail = [opener.openRoot(root)];
    } catch (error) {
      throw toToolError(error, "The workspace root");
    }
    if (!this.last.stats.isDirectory()) {
      this.close();
      throw new ToolError("NOT_A_DIRECTORY", "The workspace root is not a folder");
    }
  }

  /** The deepest thing reached: the target itself, unless names are missing. */
  get last(): Handle {
    return this.trail.at(-1) as Handle;
  }

  /** Where the walk led, from the root, with no link in it. */
  get realPath(): string {
    return [...this.trail.slice(1).map((handle) => handle.name), ...this.missing].join("/");
  }

  get realRoot(): string {
    return realpathSync.native((this.trail[0] as Handle).address);
  }

  follow(path: string, options: WalkOptions): void {
    // A stack of names still to visit: the rest of the path, and on top the rest of each link that is being followed.
    const texts = [path.split("/")];
    let links = 0;
    for (let names = texts.at(-1); names; names = texts.at(-1)) {
      const name = names.shift();
      if (name === undefined) texts.pop();
      else if (this.missing.length > 0) this.#addMissing(name, path);
      else if (!this.last.stats.isDirectory()) throw notAFolder(path);
      else if (name === "..") this.#stepUp(names, path);
      else if (name !== "" && name !== ".") {
        this.#stepDown(name);
        const stopsHere = !options.followLastLink && texts.length === 1 && names.length === 0;
        if (!this.last.stats.isSymbolicLink() || stopsHere) continue;
        if (++links > LIMITS.links) throw new ToolError("LINK_LOOP", `${quote(path)} leads through too many links`);
        options.onLink(this.realPath);
        texts.push(this.#takeLink(path));
      }
    }
  }

  close(): void {
    while (this.trail.length > 0) this.#release();
  }

  readonly [Symbol.dispose] = (): void => this.close();

  #release(): void {
    this.trail.pop()?.close();
  }

  #stepDown(name: string): void {
    const child = unlessFailing(() => openAsSpelled(this.last, name), ["ENOENT"]);
    if (child) this.trail.push(child);
    else this.missing.push(name);
  }

  /** ".." was refused in the caller's path, so it comes from a link. We step back to a folder that we still hold. */
  #stepUp(names: string[], asked: string): void {
    if (this.trail.length > 1) this.#release();
    else this.#comeBack(dirname(this.realRoot), names, asked);
  }

  #addMissing(name: string, asked: string): void {
    if (name === "..") throw new ToolError("NOT_FOUND", `${quote(asked)} leads through a folder that does not exist`);
    if (name !== "" && name !== ".") this.missing.push(name);
  }

  /** Steps back from the link that was just reached, and returns the names in its target. */
  #takeLink(asked: string): string[] {
    const { name } = this.last;
    this.#release();
    const text = unlessFailing(() => readlinkSync(childAddress(this.last, name)), ["EINVAL", "ENOENT"]);
    // Someone has just replaced or removed the link, so visit its name again.
    if (text === undefined) return [name];
    const top = parse(text).root;
    const names = text.slice(top.length).split(sep);
    if (top !== "") {
      while (this.trail.length > 1) this.#release();
      this.#comeBack(top, names, asked);
    }
    return names;
  }

  /**
   * A link may leave the root only to come straight back, as an absolute link to a file inside does. This takes `names`
   * until they lead from `outside` to the root. It compares only text, so no error can reveal what exists outside.
   */
  #comeBack(outside: string, names: string[], asked: string): void {
    const { realRoot } = this;
    let here = outside;
    while (pathInside(realRoot, here) !== "" && pathInside(this.#root, here) !== "") {
      const name = names.shift();
      // After a link, ".." does not undo the name before it. Only the real root's parents are known not to be links.
      if (name === undefined || (name === ".." && pathInside(here, realRoot) === undefined)) {
        throw new ToolError("OUTSIDE_WORKSPACE", `${quote(asked)} resolves outside the workspace`);
      }
      here = join(here, name);
    }
  }
}

/** Some disks open .env when asked for "ENV~1". The rules must see the name that the disk keeps, not such an alias. */
function openAsSpelled(folder: Handle, name: string): Handle {
  const child = opener.openChild(folder, name);
  let spelling: string | undefined;
  try {
    spelling = diskSpelling(folder, child);
    return spelling === child.name ? child : opener.openChild(folder, spelling);
  } finally {
    if (spelling !== child.name) child.close();
  }
}

export function notAFolder(path: string): ToolError {
  return new ToolError("NOT_A_DIRECTORY", `${quote(path)} treats a file as a folder`);
}

const SIBLINGS_TRIED = 5_000;

/** The error for a walk that ended on a missing name, with the name that was probably meant as its hint. */
export function notFound(asked: string, walk: Walk, rules: Rules): ToolError {
  const [name = "", ...below] = walk.missing;
  const realFolder = walk.realPath.split("/").slice(0, -walk.missing.length).join("/");
  const twin = findTwin(walk.last, name);
  const mayName = twin !== undefined && rules.allows(joinPath(realFolder, twin), below.length > 0 ? "folder" : "file");
  const hint = mayName
    ? `Did you mean ${quote(joinPath(realFolder, [twin, ...below].join("/")))}?`
    : "List the folder to see the exact names.";
  return new ToolError("NOT_FOUND", `${quote(asked)} does not exist`, { hint });
}

/** A sibling that differs only in letter case, Unicode form or kind of space. */
function findTwin(folder: Handle, name: string): string | undefined {
  const plain = (text: string) => caseless(text.normalize("NFKC")).replace(/\s/g, " ");
  const wanted = plain(name);
  // If the folder cannot be listed, the error simply has no hint.
  const siblings = unlessFailing(() => opendirSync(folder.address));
  using _open = defer(() => siblings?.closeSync());
  for (let tried = 0; tried < SIBLINGS_TRIED; tried++) {
    const sibling = unlessFailing(() => siblings?.readSync());
    if (!sibling || plain(sibling.name) === wanted) return sibling?.name;
  }
}
