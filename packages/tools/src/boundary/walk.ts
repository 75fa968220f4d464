// The walk: resolves a path one name at a time, so that no link can lead out of the root.

import { readlinkSync, realpathSync } from "node:fs";
import { dirname, join, parse, sep } from "node:path";
import { systemCode, ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { pathInside } from "../core/paths.ts";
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

  /** `root` is absolute, in the caller's spelling. */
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
    // What is left of the path, then of each link's text that is being followed.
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

  #release(): void {
    this.trail.pop()?.close();
  }

  #stepDown(name: string): void {
    try {
      this.trail.push(openAsSpelled(this.last, name));
    } catch (error) {
      if (systemCode(error) !== "ENOENT") throw error;
      this.missing.push(name);
    }
  }

  /** Only a link's text can hold "..". It steps back to a folder already held. */
  #stepUp(names: string[], asked: string): void {
    if (this.trail.length > 1) this.#release();
    else this.#comeBack(dirname(this.realRoot), names, asked);
  }

  #addMissing(name: string, asked: string): void {
    if (name === "..") throw new ToolError("NOT_FOUND", `${quote(asked)} leads through a folder that does not exist`);
    if (name !== "" && name !== ".") this.missing.push(name);
  }

  /** Leaves the link that was just reached, and gives the names to go on with. */
  #takeLink(asked: string): string[] {
    const { name } = this.last;
    this.#release();
    let text: string;
    try {
      text = readlinkSync(childAddress(this.last, name));
    } catch (error) {
      // It stopped being a link this instant: look at the name again.
      if (systemCode(error) === "EINVAL" || systemCode(error) === "ENOENT") return [name];
      throw error;
    }
    const top = parse(text).root;
    const names = text.slice(top.length).split(sep);
    if (top !== "") {
      while (this.trail.length > 1) this.#release();
      this.#comeBack(top, names, asked);
    }
    return names;
  }

  /** Uses up a link's `names` until they lead from `outside` to the root. Only text is compared; the disk is not asked. */
  #comeBack(outside: string, names: string[], asked: string): void {
    const { realRoot } = this;
    let here = outside;
    while (pathInside(realRoot, here) !== "" && pathInside(this.#root, here) !== "") {
      const name = names.shift();
      // Above the real root there are only real folders, so only there is ".." sure to mean what it says.
      if (name === undefined || (name === ".." && pathInside(here, realRoot) === undefined)) {
        throw new ToolError("OUTSIDE_WORKSPACE", `${quote(asked)} resolves outside the workspace`);
      }
      here = join(here, name);
    }
  }
}

/** The rules must judge the name that the disk keeps, and not an alias of it. */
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
