// Scans a workspace for what the rules cannot tell from a name: links, repositories, virtualenvs and env files.
// Every call asks for this, so a folder is listed again only when its time shows that it has changed.

import { readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { joinPath } from "../boundary/path-syntax.ts";

export interface Landmark {
  kind: "link" | "git" | "virtualenv" | "env";
  path: string;
  /** A link's text. */
  text?: string;
}

/** The same array is given for as long as nothing in it has changed. */
export type Layout = readonly Landmark[];

interface Listing {
  /** Undefined if the folder was changed so lately that another change could leave the same time. */
  stamp: string | undefined;
  entries: number;
  folders: string[];
  landmarks: Landmark[];
}

/** The shallowest come first, so that a huge tree, such as a home folder, still opens at once. */
const MOST_FOLDERS = 2_000;
const MOST_ENTRIES = 50_000;
/** Calls in a rapid burst share a scan, which is then at most a second old. */
const CHECKS_PER_SECOND = MOST_FOLDERS;
/** A tree of more folders is not scanned twice for one request. */
const SMALL_TREE = 200;
const NOT_ENTERED = new Set([".git", "node_modules", "__pycache__"]);
const ENV_FILE = /\.env|\.dev\.vars|\.flaskenv|\.renviron|^\.secrets$/i;
const MAY_MATTER = /^\.|\.env/i;
const CACHED_ROOTS = 16;

class Scanner {
  #layout: Layout = [];
  #listings = new Map<string, Listing>();
  #checksLeft = CHECKS_PER_SECOND;
  #restsUntil = 0;
  #lastAsked = performance.now();

  layoutOf(root: string): Layout {
    const now = performance.now();
    const earned = ((now - this.#lastAsked) / 1000) * CHECKS_PER_SECOND;
    this.#checksLeft = Math.min(this.#checksLeft + earned, CHECKS_PER_SECOND);
    this.#lastAsked = now;
    if (this.#checksLeft > 0 && now >= this.#restsUntil) this.#scan(root);
    return this.#layout;
  }

  #scan(root: string): void {
    const listings = new Map<string, Listing>();
    const queue = [""];
    let entries = 0;
    let hasChanged = false;
    for (const folder of queue) {
      const known = this.#listings.get(folder);
      // A command that makes one request has no use for the times.
      const stamp = this.#listings.size > 0 ? stampOf(`${root}/${folder}`) : undefined;
      const listing = stamp !== undefined && stamp === known?.stamp ? known : list(root, folder, stamp);
      hasChanged ||= listing !== known;
      listings.set(folder, listing);
      queue.push(...listing.folders.slice(0, MOST_FOLDERS - queue.length));
      entries += listing.entries;
      if (entries > MOST_ENTRIES) break;
    }
    this.#listings = listings;
    this.#checksLeft -= listings.size;
    if (listings.size > SMALL_TREE) this.#restsUntil = performance.now() + (listings.size / CHECKS_PER_SECOND) * 1000;
    const layout = hasChanged ? [...listings.values()].flatMap(({ landmarks }) => landmarks) : this.#layout;
    if (hasChanged && JSON.stringify(layout) !== JSON.stringify(this.#layout)) this.#layout = layout;
  }
}

function stampOf(folder: string): string | undefined {
  const stats = unlessFailing(() => statSync(folder));
  if (!stats) return undefined;
  // A disk's clock ticks every few milliseconds, or on an old one every two seconds.
  const tick = stats.ctimeMs % 1000 === 0 ? 2_000 : 20;
  return Math.abs(Date.now() - stats.ctimeMs) < tick ? undefined : `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function list(root: string, folder: string, stamp: string | undefined): Listing {
  const entries = unlessFailing(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }));
  if (!entries) return { stamp: undefined, entries: 0, folders: [], landmarks: [] };
  const listing: Listing = { stamp, entries: entries.length, folders: [], landmarks: [] };
  const has = (name: string) => folder !== "" && entries.some((entry) => entry.name === name);
  if (has("pyvenv.cfg")) return { ...listing, landmarks: [{ kind: "virtualenv", path: folder }] };
  // A git folder under another name.
  if (has("HEAD") && has("objects") && has("refs")) return listing;

  for (const entry of entries) {
    if (entry.isFile() && !MAY_MATTER.test(entry.name)) continue;
    const path = joinPath(folder, entry.name);
    // OneDrive has readdir call every entry a link.
    const text = entry.isSymbolicLink() ? unlessFailing(() => readlinkSync(join(root, path))) : undefined;
    if (text !== undefined) listing.landmarks.push({ kind: "link", path, text });
    if (entry.name === ".git") listing.landmarks.push({ kind: "git", path });
    if (!entry.isDirectory() && ENV_FILE.test(entry.name)) listing.landmarks.push({ kind: "env", path });
    const mayBeFolder = entry.isDirectory() || (entry.isSymbolicLink() && text === undefined);
    if (mayBeFolder && !NOT_ENTERED.has(entry.name)) listing.folders.push(path);
  }
  return listing;
}

/** What cannot be read is reported by the call that needs it. */
export function unlessFailing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const scanners = new Map<string, Scanner>();

export function layoutOf(root: string): Layout {
  if (!scanners.has(root) && scanners.size >= CACHED_ROOTS) scanners.clear();
  const scanner = scanners.get(root) ?? new Scanner();
  scanners.set(root, scanner);
  return scanner.layoutOf(root);
}
