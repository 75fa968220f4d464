// Creates, replaces or removes one name in a folder that is held open.

import * as fs from "node:fs";
import { childAddress, type Handle, opener } from "../../boundary/handles.ts";
import { notAFile, readBytes } from "../../boundary/open-file.ts";
import { notAFolder, type Walk } from "../../boundary/walk.ts";
import { systemCode, ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { syncFolder } from "../../system/sync-folder.ts";
import { openPath, type Workspace } from "../../workspace-path.ts";
import { tooLargeToChange } from "../errors.ts";
import type { FileState } from "../file-state.ts";
import { writeNewFile } from "./write-new-file.ts";

/** Runs `use` on a name, and closes its folder afterwards. */
export function withTarget<T>(workspace: Workspace, path: unknown, use: (target: WriteTarget) => T): T {
  const target = new WriteTarget(workspace, path);
  try {
    return use(target);
  } finally {
    target.close();
  }
}

/**
 * A name in a held folder, where a file may be created, replaced or removed. Every call is relative to that folder,
 * and none follows a link in the last name. Close it when done.
 */
export class WriteTarget {
  /** As it was asked for. */
  readonly path: string;
  readonly realPath: string;
  readonly walk: Walk;
  readonly #name: string;
  /** The deepest folder that exists, and the names of those that have yet to be made below it. */
  #folder: Handle;
  readonly #foldersToMake: string[];
  readonly #made: Handle[] = [];
  #seen: { stats: fs.Stats; state: FileState } | undefined;

  constructor(workspace: Workspace, input: unknown) {
    const { path, walk, endsAsFolder } = openPath(workspace, input, "file", false);
    const exists = walk.missing.length === 0;
    if (endsAsFolder || path === "") {
      walk.close();
      throw new ToolError("NOT_A_FILE", `${quote(`${path || "."}/`)} names a folder, not a file`);
    }
    if (walk.last.stats.isSymbolicLink() && workspace.rules.protection.leadsToReserved(walk.realPath)) {
      walk.close();
      throw new ToolError("PROTECTED_PATH", `${quote(path)} leads to a protected path`);
    }
    this.path = path;
    this.realPath = walk.realPath;
    this.walk = walk;
    this.#name = walk.missing.at(-1) ?? walk.last.name;
    this.#folder = walk.trail.at(exists ? -2 : -1) as Handle;
    this.#foldersToMake = walk.missing.slice(0, -1);
  }

  /** The real paths of the folders that `stage` will make, the deepest first. */
  get missingFolders(): string[] {
    const names = this.realPath.split("/");
    return this.#foldersToMake.map((_, up) => names.slice(0, -1 - up).join("/"));
  }

  /** What is there at this moment. Its bytes are read again only if it shows any sign of change. */
  inspect(): FileState | null {
    if (this.#foldersToMake.length > 0 || !fs.lstatSync(this.#address(), { throwIfNoEntry: false })) return null;
    const handle = opener.openChild(this.#folder, this.#name);
    try {
      const { stats } = handle;
      const signs = ["ino", "size", "mtimeMs", "ctimeMs"] as const;
      if (this.#seen && signs.every((sign) => this.#seen?.stats[sign] === stats[sign])) return this.#seen.state;
      this.#seen = { stats, state: this.#read(handle) };
      return this.#seen.state;
    } finally {
      handle.close();
    }
  }

  /** Whether the file last inspected has another name too. */
  get isHardLinked(): boolean {
    return (this.#seen?.stats.nlink ?? 1) > 1;
  }

  /** A rename would replace even a read-only file, so we ask. The mode is heeded for root too. */
  get isWritable(): boolean {
    try {
      fs.accessSync(this.#address(), fs.constants.W_OK);
      return ((this.#seen?.stats.mode ?? 0) & 0o222) !== 0;
    } catch {
      return false;
    }
  }

  /** Puts `state` beside the name under a temporary one, on the disk. A moved file is linked, so it stays itself. */
  stage(temporary: string, state: FileState, movedFrom?: WriteTarget): void {
    this.#makeFolders();
    const address = this.#address(temporary);
    if (state.type === "link") fs.symlinkSync(state.bytes, address);
    else if (!(movedFrom && this.#linkFrom(movedFrom, address, state))) writeNewFile(address, state);
  }

  replaceWith(temporary: string): void {
    fs.renameSync(this.#address(temporary), this.#address());
  }

  /** Unlike a rename, this fails if the name has appeared in the meantime. */
  createFrom(temporary: string, state: FileState): void {
    try {
      if (state.type === "link") fs.symlinkSync(state.bytes, this.#address());
      else fs.linkSync(this.#address(temporary), this.#address());
    } catch (error) {
      if (state.type === "link" || systemCode(error) === "EEXIST") throw error;
      // No hard links here (FAT, some shares). Claim the name, then rename over the claim.
      fs.closeSync(fs.openSync(this.#address(), "wx"));
      this.replaceWith(temporary);
    }
    this.remove(temporary);
  }

  /** Removes the name, or a temporary one beside it, if it is there. */
  remove(name: string = this.#name): void {
    if (this.#foldersToMake.length > 0) return;
    if (fs.lstatSync(this.#address(name), { throwIfNoEntry: false })) fs.unlinkSync(this.#address(name));
  }

  /** Fails unless the name is an empty folder. */
  removeFolder(): void {
    if (this.#foldersToMake.length === 0) fs.rmdirSync(this.#address());
  }

  sync(): void {
    syncFolder(this.#folder.address);
  }

  close(): void {
    for (const handle of this.#made.splice(0)) handle.close();
    this.walk.close();
  }

  #address(name: string = this.#name): string {
    return childAddress(this.#folder, name);
  }

  #read(handle: Handle): FileState {
    const { stats } = handle;
    if (stats.isSymbolicLink()) {
      const bytes = fs.readlinkSync(this.#address(), "buffer");
      return { type: "link", bytes, sha256: sha256(bytes) };
    }
    if (!stats.isFile()) throw notAFile(this.path, handle);
    const bytes = readBytes(handle, this.path, LIMITS.changedFileBytes);
    if (!bytes) throw tooLargeToChange(quote(this.path));
    return {
      type: "file",
      bytes,
      sha256: sha256(bytes),
      mode: stats.mode & 0o7777,
      owner: { uid: stats.uid, gid: stats.gid },
    };
  }

  #makeFolders(): void {
    for (let name = this.#foldersToMake[0]; name !== undefined; name = this.#foldersToMake[0]) {
      try {
        fs.mkdirSync(this.#address(name));
        this.sync();
      } catch (error) {
        if (systemCode(error) !== "EEXIST") throw error;
      }
      const made = opener.openChild(this.#folder, name);
      this.#made.push(made);
      if (!made.stats.isDirectory()) throw notAFolder(this.path);
      this.#folder = made;
      this.#foldersToMake.shift();
    }
  }

  /** Gives the file at `source` a second name, if it is still `state` and the file system allows it. */
  #linkFrom(source: WriteTarget, address: string, state: FileState): boolean {
    const seen = source.#seen;
    if (seen?.state.sha256 !== state.sha256 || seen.state.mode !== state.mode) return false;
    try {
      fs.linkSync(source.#address(), address);
    } catch {
      return false;
    }
    if (fs.lstatSync(address).ino === seen.stats.ino) return true;
    fs.unlinkSync(address);
    return false;
  }
}
