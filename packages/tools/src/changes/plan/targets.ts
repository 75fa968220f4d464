// Looks at the names that a change touches: what is there, what it holds, and the address at which to replace it.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { childAddress, type Handle, opener } from "../../boundary/handles.ts";
import { notAFile } from "../../boundary/open-file.ts";
import { notAFolder, Walk } from "../../boundary/walk.ts";
import { quote, ToolError, toToolError } from "../../core/errors.ts";
import { parsePath } from "../../core/paths.ts";
import { closing } from "../../system/files.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp, openPath } from "../../workspace-path.ts";
import { type FileState, isSameContent, isSameState, type Location, linkTo, staleContent } from "./entry.ts";

/** A link in the last name is never followed. Get one from `withTarget` or `withPlanned`, which close it. */
export class WriteTarget {
  /** As it was asked for. */
  readonly path: string;
  readonly realPath: string;
  readonly walk: Walk;

  constructor(path: string, walk: Walk) {
    this.path = path;
    this.realPath = walk.realPath;
    this.walk = walk;
  }

  /** Undefined if nothing is there. */
  get handle(): Handle | undefined {
    return this.walk.missing.length === 0 ? this.walk.last : undefined;
  }

  /** The folder that holds the name. */
  get folder(): Handle {
    if (this.walk.missing.length > 1) throw new ToolError("NOT_FOUND", `The folder of ${quote(this.path)} is gone`);
    return this.walk.trail.at(this.handle ? -2 : -1) as Handle;
  }

  /** For calls that follow no link in the last name: rename, link, mkdir, lstat. */
  get address(): string {
    return childAddress(this.folder, this.walk.missing.at(-1) ?? this.walk.last.name);
  }

  /** What is there. A file's content is not read. */
  inspect(): FileState | null {
    if (!this.handle) return null;
    const { stats } = this.handle;
    if (stats.isSymbolicLink()) return linkTo(fs.readlinkSync(this.address, "buffer"));
    const common = { mode: stats.mode & 0o7777, ino: stats.ino, owner: { uid: stats.uid, gid: stats.gid } };
    if (stats.isDirectory()) return { type: "folder", size: 0, ...common };
    if (!stats.isFile()) throw notAFile(this.path, this.handle);
    const here = { realPath: this.realPath };
    return { type: "file", size: stats.size, mtimeMs: stats.mtimeMs, source: here, attributesFrom: here, ...common };
  }

  /** A rename would replace even a read-only file, so check for that here. The mode counts for root too. */
  get isReadOnly(): boolean {
    if (!this.handle?.stats.isFile()) return false;
    try {
      fs.accessSync(this.address, fs.constants.W_OK);
      return (this.handle.stats.mode & 0o222) === 0;
    } catch {
      return true;
    }
  }
}

/** Takes a caller's path through the boundary, and runs `use` on it. With "either" it may name a folder. */
export function withTarget<T>(
  access: Access,
  input: unknown,
  kind: "file" | "either",
  use: (target: WriteTarget) => T,
): T {
  const asked = parsePath(input, access.root);
  // Drop a final "/". With it, "link/" would name the folder that the link leads to.
  using opened = openPath(access, kind === "either" ? asked.path : input, kind, false);
  const { path, walk } = opened;
  try {
    if (path === "" || (asked.endsAsFolder && kind === "file")) {
      throw new ToolError("NOT_A_FILE", `${quote(`${path || "."}/`)} names a folder, not a file`);
    }
    if (asked.endsAsFolder && !walk.last.stats.isDirectory()) {
      // A link that leads outside is refused for that, as it is everywhere else.
      lookUp(access, input, "either");
      throw notAFolder(path);
    }
    if (walk.last.stats.isSymbolicLink() && access.rules.protection.leadsToReserved(walk.realPath)) {
      throw new ToolError("PROTECTED_PATH", `${quote(path)} leads to a protected path`);
    }
    return use(new WriteTarget(path, walk));
  } catch (error) {
    throw toToolError(error, quote(path || "."));
  }
}

/**
 * Runs `use` on a real path from a plan, whose rules were checked when it was made. No link is followed at all:
 * if a link or a file now stands where a folder was, `use` gets undefined.
 */
export function withPlanned<T>(root: string, realPath: string, use: (target: WriteTarget | undefined) => T): T {
  using walk = new Walk(root);
  try {
    return use(reaches(walk, parsePath(realPath, root).path) ? new WriteTarget(realPath, walk) : undefined);
  } catch (error) {
    throw toToolError(error, quote(realPath || "."));
  }
}

function reaches(walk: Walk, path: string): boolean {
  const onLink = () => {
    throw notAFolder(path);
  };
  try {
    walk.follow(path, { followLastLink: false, onLink });
    return true;
  } catch (error) {
    const code = error instanceof ToolError && error.code;
    if (code === "NOT_A_DIRECTORY") return false;
    if (code !== "PATH_NOT_ALLOWED") throw error;
    // The name opens but is not in its folder's list. Some drivers find a removed name for a moment, so treat it as free.
    walk.missing.push(...path.split("/").slice(walk.trail.length - 1));
    return true;
  }
}

/** `withPlanned`, where the path must still lead where it did. */
export function withReached<T>(root: string, realPath: string, use: (target: WriteTarget) => T): T {
  return withPlanned(root, realPath, (target) => {
    if (!target) throw new ToolError("STALE_CONTENT", `A folder on the way to ${quote(realPath)} has been replaced`);
    return use(target);
  });
}

/** What stands at a real path. Under another spelling of the name, it does not count. */
export function inspectAt(root: string, realPath: string): FileState | null {
  return withPlanned(root, realPath, (target) => (target?.realPath === realPath ? target.inspect() : null));
}

const CHUNK_BYTES = 256 * 1024;

/** Opens a regular file for reading. The caller closes it. */
export function openLocation(root: string, location: Location): number {
  if ("hostPath" in location) {
    // The journal may keep a file that even its owner could not read. Its entry has the mode to restore.
    if ((fs.lstatSync(location.hostPath).mode & 0o400) === 0) fs.chmodSync(location.hostPath, 0o400);
    return fs.openSync(location.hostPath, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
  }
  return withReached(root, location.realPath, ({ handle, path }) => {
    if (!handle?.stats.isFile()) throw staleContent(path);
    return fs.openSync(handle.address, opener.readFlags);
  });
}

/** The content in pieces, so that a file of any size needs little memory. Each piece is valid until the next. */
export function* chunksOf(root: string, { bytes, source, size }: FileState): Generator<Buffer> {
  if (bytes) yield bytes;
  if (bytes || !source) return;
  using file = closing(openLocation(root, source));
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size + 1));
  // Reading one byte past the known size shows whether the file has grown.
  for (let left = size + 1; left > 0; ) {
    const count = fs.readSync(file.descriptor, chunk, 0, Math.min(left, chunk.length), null);
    if (count === 0) return;
    left -= count;
    yield chunk.subarray(0, count);
  }
}

export function bytesOf(root: string, state: FileState): Buffer {
  return state.bytes ?? Buffer.concat(Array.from(chunksOf(root, state), (chunk) => Buffer.from(chunk)));
}

/** Gives a file's state its hash, if it has none yet. */
export function addHash(root: string, state: FileState): void {
  if (state.sha256 || state.type !== "file") return;
  // The journal may have pruned that version. Its size and time then have to do.
  if (state.source && "hostPath" in state.source && !fs.existsSync(state.source.hostPath)) return;
  const hash = createHash("sha256");
  for (const chunk of chunksOf(root, state)) hash.update(chunk);
  state.sha256 = hash.digest("hex");
}

/** Whether a state is the one expected. Its content is read only if there is a hash to compare it with. */
export function matches(root: string, state: FileState | null, expected: FileState | null): boolean {
  if (state && expected?.sha256) addHash(root, state);
  return isSameState(state, expected);
}

/** Size and time tell whether one file has changed, but two different files can share both. Then hash them. */
export function hashIfAlike(root: string, a: FileState | null | undefined, b: FileState | null | undefined): void {
  if (!a || !b || a === b || !isSameContent(a, b)) return;
  for (const state of [a, b]) addHash(root, state);
}

export function isStillAt(root: string, realPath: string, expected: FileState | null): boolean {
  return matches(root, inspectAt(root, realPath), expected);
}

export function listAt(root: string, realPath: string): string[] {
  return withPlanned(root, realPath, (target) =>
    target?.handle?.stats.isDirectory() ? fs.readdirSync(target.handle.address) : [],
  );
}
