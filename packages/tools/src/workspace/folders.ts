// The folder cache. The rules need to know where a workspace's links, repositories, virtualenvs and secrets are, and
// a read must not pay for finding them again. A sweep checks the change time of every folder, and lists those that
// changed. Between sweeps, a watch names the few folders to check. Without a watch, sweeps are simply repeated.

import { type Dirent, lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type Handle, opener } from "../boundary/handles.ts";
import { defer, pacer } from "../core/async.ts";
import { unlessFailing } from "../core/errors.ts";
import { joinPath } from "../core/paths.ts";
import { FolderWatch } from "./watch.ts";

/** An entry that affects the rules for other paths. */
export interface Notable {
  kind: "link" | "git" | "virtualenv";
  path: string;
  /** What a link points to. */
  text?: string;
}

/** "special" is a socket, a FIFO or a device. */
export type EntryKind = "file" | "folder" | "link" | "special";
export type FolderEntry = [name: string, kind: EntryKind];

/** What one folder held when it was last listed. */
export interface Folder {
  readonly path: string;
  inode?: number;
  /** Its ctime. Undefined if that was so recent that another change could still get the same time. */
  changedMs?: number;
  size: number;
  /** The names of its plain files, joined by "/". One string takes a fraction of the memory of an array. */
  files: string;
  /** Every other entry. */
  others: Map<string, EntryKind>;
  subfolders: Map<string, Folder>;
  notable: Notable[];
  /** A virtualenv, or a git folder under another name. Sweeps do not enter it. */
  isInstalled?: boolean;
}

export interface Snapshot {
  /** Shallowest first. Installed dependencies and git's own folders are not entered. */
  folders: readonly Folder[];
  /** The same array for as long as its contents stay the same. */
  notable: readonly Notable[];
}

/** Far more than any repository has, so that a root such as a whole disk still opens. */
const MAX_ENTRIES = 1_000_000;
const NOT_SWEPT = new Set([".git", "node_modules", "__pycache__"]);
/** The coarsest file times, FAT's, move in steps of two seconds. */
const CLOCK_STEP_MS = 2_000;
/** Up to this many folders, a sweep is as quick as asking a watch. */
const UNWATCHED_FOLDERS = 16;
/** Without a watch, each folder swept postpones the next sweep by this much, up to a second in all. */
const REST_MS_PER_FOLDER = 0.5;
/** In a tree this small, idle time of up to a second counts as rest. So only a long burst of calls shares a sweep. */
const SMALL_TREE = 200;
/** With a watch, a rare sweep still finds what sends no event, such as a new mount. */
const WATCHED_REST_MS = 60_000;
const IDLE_WATCH_MS = 600_000;

export class FolderCache {
  readonly top: Folder = newFolder("");
  /** What baseline.ts found by name under one version of the rules. */
  suspects: { version: readonly unknown[]; memory: EntryMemory } = { version: [], memory: new WeakMap() };
  readonly #root: string;
  #snapshot: Snapshot = { folders: [], notable: [] };
  #isOutdated = false;
  /** The folders that the last sweep reached, by path. */
  #swept = new Map<string, Folder>();
  #sweep: Generator<void> | undefined;
  #nextSweepAt = 0;
  #mustSweep = true;
  #watch: FolderWatch | undefined;
  #mayWatch = true;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** The tree as it is now. The same object is returned until something in it has changed. */
  current(): Snapshot {
    // A sweep that another request began may have passed a folder before it changed.
    while (this.#step());
    // No event tells that the root's path now leads to another folder, so the root is always checked.
    if (this.#watch) this.#tolerating(() => this.update(this.top));
    this.#checkForChanges();
    while (this.#step());
    if (!this.#isOutdated) return this.#snapshot;
    this.#isOutdated = false;
    const folders = [...this.#swept.values()];
    const [before, now] = [this.#snapshot.notable, folders.flatMap(({ notable }) => notable)];
    return (this.#snapshot = { folders, notable: JSON.stringify(now) === JSON.stringify(before) ? before : now });
  }

  /** Call this when a request starts. It does any long work with pauses, so that `current` will not block for it. */
  async refresh(signal: AbortSignal | undefined): Promise<void> {
    const known = this.#swept.size;
    // The first request finds no folders known, and so starts no watch. It may be the only request.
    if (!this.#watch && this.#mayWatch && known > UNWATCHED_FOLDERS) this.#startWatch();
    if (!this.#watch && known > 0 && known <= SMALL_TREE) return;
    if (this.#watch) {
      this.#idleTimer?.refresh();
      // Node reads waiting events in the event loop's poll phase, and only the second turn is sure to pass through it.
      await setImmediate();
      await setImmediate();
    }
    this.#checkForChanges();
    const pace = pacer(signal);
    while (this.#step()) await pace();
  }

  /** Makes the next use sweep, whatever the watch says. */
  expire(): void {
    this.#mustSweep = true;
  }

  /** The entries of a folder that the caller holds open. On a watched disk, its times prove that the cache is right. */
  entriesAt(realPath: string, { address, stats }: Handle): FolderEntry[] {
    const known = this.#watch && this.#swept.get(realPath);
    // A folder that was listed just after a change has no time in the cache. By now that time may be old enough to keep.
    if (known && known.changedMs === undefined && isSettled(stats)) this.#tolerating(() => this.update(known));
    if (known && isCurrent(known, stats)) return entriesOf(known);
    return readdirSync(address, { withFileTypes: true }).map((entry) => [entry.name, kindOf(entry)]);
  }

  /** Lists the folder again if it has changed. Throws if it cannot be listed. */
  update(folder: Folder): void {
    const [before, isSwept] = [{ ...folder }, this.#swept.has(folder.path)];
    try {
      this.#list(folder, isSwept ? this.#watch : undefined);
    } finally {
      // Only a sweep finds and watches new folders.
      this.#mustSweep ||= isSwept && !hasSameSubfolders(before, folder);
    }
  }

  #list(folder: Folder, watch: FolderWatch | undefined): void {
    // The "/." fails for a folder that can be listed but not entered.
    const address = `${this.#root}/${folder.path}/.`;
    let now: Folder | undefined;
    try {
      const stats = lstatSync(address);
      if (isCurrent(folder, stats) && (!watch || watch.has(folder.path))) now = folder;
      else {
        watch?.add(folder.path, address, stats.dev);
        // Through a descriptor, the names are sure to belong to this inode, even if a link is swapped into the path.
        const handle = opener.openRoot(address);
        using _held = defer(handle.close);
        now = isCurrent(folder, handle.stats) ? folder : describe(folder, handle);
      }
    } finally {
      now ??= newFolder(folder.path);
      if (now === folder || contentsOf(now) === contentsOf(folder)) folder.changedMs = now.changedMs;
      else {
        this.#isOutdated = true;
        Object.assign(folder, now);
      }
    }
  }

  #checkForChanges(): void {
    if (this.#sweep) return;
    const changed = this.#watch?.takeChanges();
    if (this.#watch && !changed) this.#mustSweep = true;
    for (const path of changed ?? []) {
      const folder = this.#swept.get(path);
      if (folder) this.#tolerating(() => this.update(folder));
    }
    if (this.#mustSweep || performance.now() >= this.#nextSweepAt) this.#sweep = this.#sweepAll();
  }

  /** The call that needs an unreadable folder reports it. A shortage of descriptors is thrown, and makes us start over. */
  #tolerating(work: () => void): void {
    try {
      unlessFailing(work);
    } catch (error) {
      [this.#mustSweep, this.#sweep] = [true, undefined];
      throw error;
    }
  }

  /** Sweeps one more folder. False when no sweep is under way. */
  #step(): boolean {
    if (this.#sweep?.next().done) this.#sweep = undefined;
    return this.#sweep !== undefined;
  }

  *#sweepAll(): Generator<void> {
    this.#mustSweep = false;
    const swept = new Map([["", this.top]]);
    let size = 0;
    for (const folder of swept.values()) {
      this.#tolerating(() => this.#list(folder, this.#watch));
      if ((size += folder.size) > MAX_ENTRIES) break;
      this.#isOutdated ||= this.#swept.get(folder.path) !== folder;
      for (const [name, inner] of folder.isInstalled ? [] : folder.subfolders) {
        if (!NOT_SWEPT.has(name)) swept.set(inner.path, inner);
      }
      yield;
    }
    this.#swept = swept;
    this.#watch?.keepOnly(swept);
    if (this.#watch && (this.#watch.isBroken || !FolderWatch.isPossible())) this.#stopWatch(false);
    const now = performance.now();
    const restFrom = swept.size <= SMALL_TREE ? Math.max(Math.min(this.#nextSweepAt, now), now - 1_000) : now;
    const restMs = Math.min(swept.size * REST_MS_PER_FOLDER, 1_000);
    this.#nextSweepAt = this.#watch ? now + WATCHED_REST_MS : restFrom + restMs;
  }

  #startWatch(): void {
    this.#mayWatch = FolderWatch.isPossible();
    if (!this.#mayWatch) return;
    // A sweep that is under way has passed folders without watching them.
    [this.#watch, this.#mustSweep, this.#sweep] = [new FolderWatch(), true, undefined];
    this.#idleTimer = setTimeout(() => this.#stopWatch(true), IDLE_WATCH_MS).unref();
  }

  #stopWatch(mayRestart: boolean): void {
    clearTimeout(this.#idleTimer);
    this.#watch?.keepOnly(new Set());
    [this.#watch, this.#mayWatch, this.#nextSweepAt] = [undefined, mayRestart, 0];
  }
}

function newFolder(path: string): Folder {
  const empty = { size: 0, files: "", others: new Map(), subfolders: new Map(), notable: [], isInstalled: false };
  return { path, inode: undefined, changedMs: undefined, ...empty };
}

function isCurrent(folder: Folder, { ino, ctimeMs }: Stats): boolean {
  return ino === folder.inode && ctimeMs === folder.changedMs;
}

function isSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > CLOCK_STEP_MS;
}

function contentsOf({ inode, files, others, notable }: Folder): string {
  return JSON.stringify([inode, files, [...others], notable]);
}

function hasSameSubfolders(first: Folder, second: Folder): boolean {
  const shape = ({ inode, isInstalled, subfolders }: Folder) => [inode, isInstalled, ...subfolders.keys()].join("/");
  return first.subfolders === second.subfolders || shape(first) === shape(second);
}

/** A folder's new listing. What is known of its subfolders is carried over from the `old` one. */
function describe(old: Folder, { address, stats }: Handle): Folder {
  const { ino, ctimeMs } = stats;
  const changedMs = isSettled(stats) ? ctimeMs : undefined;
  const entries = readdirSync(address, { withFileTypes: true });
  const folder = { ...newFolder(old.path), inode: ino, changedMs, size: entries.length };
  const files: string[] = [];
  for (const entry of entries) {
    const { name } = entry;
    if (name === ".git") folder.notable.push({ kind: "git", path: joinPath(old.path, name) });
    if (entry.isFile()) {
      files.push(name);
      continue;
    }
    folder.others.set(name, kindOf(entry));
    const path = joinPath(old.path, name);
    // In a OneDrive folder, readdir calls every entry a link.
    const text = entry.isSymbolicLink() ? unlessFailing(() => readlinkSync(`${address}/${name}`)) : undefined;
    if (text !== undefined) folder.notable.push({ kind: "link", path, text });
    else if (kindOf(entry) !== "special") folder.subfolders.set(name, old.subfolders.get(name) ?? newFolder(path));
  }
  folder.files = files.join("/");
  const has = (name: string) => old.path !== "" && entries.some((entry) => entry.name === name);
  if (has("pyvenv.cfg")) return { ...folder, isInstalled: true, notable: [{ kind: "virtualenv", path: old.path }] };
  return has("HEAD") && has("objects") && has("refs") ? { ...folder, isInstalled: true, notable: [] } : folder;
}

export function entriesOf({ files, others }: Folder): FolderEntry[] {
  const names = files === "" ? [] : files.split("/");
  return [...names.map((name): FolderEntry => [name, "file"]), ...others];
}

export type EntryMemory = WeakMap<object, [path: string, kind: EntryKind][]>;

/**
 * The entries of a folder that pass a slow test. The answer is remembered in `memory` until the folder's entries change,
 * which replaces its `others`.
 */
export function entriesPassing(
  folder: Folder,
  memory: EntryMemory,
  test: (name: string, kind: EntryKind) => boolean,
): [path: string, kind: EntryKind][] {
  let passed = memory.get(folder.others);
  if (!passed) {
    passed = entriesOf(folder).filter(([name, kind]) => test(name, kind));
    for (const entry of passed) entry[0] = joinPath(folder.path, entry[0]);
    memory.set(folder.others, passed);
  }
  return passed;
}

export function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}
