// Scans a workspace for what the rules cannot tell from a name: links, repositories, virtualenvs and env files.
// Every call asks for this, so a folder is listed again only when its time shows that it has changed.

import { readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { pacer } from "../core/pace.ts";
import { joinPath } from "../core/paths.ts";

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

/** Far past any repository, so that a root such as a whole disk still opens. The shallowest come first. */
const MOST_ENTRIES = 1_000_000;
/** Calls in a rapid burst share a scan, which is then at most a second old. */
const CHECKS_PER_SECOND = 2_000;
/** A tree of more folders is not scanned twice for one request. */
const SMALL_TREE = 200;
const NOT_ENTERED = new Set([".git", "node_modules", "__pycache__"]);
const ENV_FILE = /\.env|\.dev\.vars|\.flaskenv|\.renviron|^\.secrets$/i;
const MAY_MATTER = /^\.|\.env/i;
const CACHED_ROOTS = 16;

class Scanner {
  layout: Layout = [];
  readonly #root: string;
  #listings = new Map<string, Listing>();
  #underWay: Generator<void> | undefined;
  #checksLeft = CHECKS_PER_SECOND;
  #restsUntil = 0;
  #lastAsked = performance.now();

  constructor(root: string) {
    this.#root = root;
  }

  get isSmall(): boolean {
    return this.#listings.size > 0 && this.#listings.size <= SMALL_TREE;
  }

  /** Starts a scan if one is due. */
  start(): void {
    const now = performance.now();
    const earned = ((now - this.#lastAsked) / 1000) * CHECKS_PER_SECOND;
    this.#checksLeft = Math.min(this.#checksLeft + earned, CHECKS_PER_SECOND);
    this.#lastAsked = now;
    if (this.#checksLeft > 0 && now >= this.#restsUntil) this.#underWay ??= this.#scan();
  }

  /** Looks at one more folder. False once the layout is complete. */
  step(): boolean {
    const scan = this.#underWay;
    // Cleared first, so that a scan that throws is started afresh.
    this.#underWay = undefined;
    if (scan?.next().done === false) this.#underWay = scan;
    return this.#underWay !== undefined;
  }

  *#scan(): Generator<void> {
    const listings = new Map<string, Listing>();
    const queue = [""];
    let entries = 0;
    let hasChanged = false;
    for (const folder of queue) {
      const known = this.#listings.get(folder);
      const stamp = stampOf(`${this.#root}/${folder}`);
      const listing = stamp !== undefined && stamp === known?.stamp ? known : list(this.#root, folder, stamp);
      hasChanged ||= listing !== known;
      listings.set(folder, listing);
      for (const inner of listing.folders) queue.push(inner);
      entries += listing.entries;
      if (entries > MOST_ENTRIES) break;
      yield;
    }
    this.#listings = listings;
    const checks = Math.min(listings.size, CHECKS_PER_SECOND);
    this.#checksLeft -= checks;
    if (!this.isSmall) this.#restsUntil = performance.now() + (checks / CHECKS_PER_SECOND) * 1000;
    const layout = hasChanged ? [...listings.values()].flatMap(({ landmarks }) => landmarks) : this.layout;
    if (hasChanged && JSON.stringify(layout) !== JSON.stringify(this.layout)) this.layout = layout;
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

const scanners = new Map<string, Scanner>();

function scannerOf(root: string): Scanner {
  if (!scanners.has(root) && scanners.size >= CACHED_ROOTS) scanners.clear();
  const scanner = scanners.get(root) ?? new Scanner(root);
  scanners.set(root, scanner);
  return scanner;
}

export function layoutOf(root: string): Layout {
  const scanner = scannerOf(root);
  scanner.start();
  while (scanner.step());
  return scanner.layout;
}

/** Does a large tree's scan now, with pauses, so that `layoutOf` will not hold the event loop for it. */
export async function scanAhead(root: string, signal: AbortSignal | undefined): Promise<void> {
  const scanner = scannerOf(root);
  if (scanner.isSmall) return;
  const pace = pacer(signal);
  scanner.start();
  while (scanner.step()) await pace();
}
