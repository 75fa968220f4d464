// Scans the whole workspace before a command: for what must be hidden, and to know later what was there.

import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { systemCode } from "../core/errors.ts";
import { pacer } from "../core/pace.ts";
import { folderOf, joinPath, nameOf } from "../core/paths.ts";

/** "special" is a socket, a FIFO or a device. */
export type EntryKind = "file" | "folder" | "link" | "special";

/** Which entries to hide. Testing every name for every command would be slow, so it is done in two steps. */
export interface Hides {
  /** By name. Its answers are remembered for as long as each part of `version` stays the same. */
  maybe(path: string, kind: EntryKind): boolean;
  version: readonly unknown[];
  /** Asked before each command, of what `maybe` picked. */
  surely(path: string, kind: EntryKind): boolean;
}

export interface Hidden {
  path: string;
  /** The same, or its bytes if they are not UTF-8. */
  address: string | Buffer;
}

interface Listing {
  inode: number;
  /** Undefined if the folder changed so lately that another change could leave the same time. */
  changedMs: number | undefined;
  entries: Map<string, EntryKind>;
  folders: string[];
  suspects: [path: string, kind: EntryKind][];
  misspelled: Hidden[];
}

const CLOCK_STEP_MS = 2_000;

/** The workspace as it was when a command began. */
export class Survey {
  readonly hidden: Hidden[] = [];
  readonly listings = new Map<string, Listing>();

  kindAt(path: string): EntryKind | null {
    return this.listings.get(folderOf(path))?.entries.get(nameOf(path)) ?? null;
  }

  namesIn(folder: string): string[] {
    return [...(this.listings.get(folder)?.entries.keys() ?? [])];
  }
}

/** Lists a folder again only if it has changed since the last survey. */
export class Surveyor {
  readonly #root: string;
  #last: { survey: Survey; version: readonly unknown[] } | undefined;

  /** `root` is a real path. */
  constructor(root: string) {
    this.#root = root;
  }

  /** Ignored folders are included, and no link is followed. */
  async survey(hides: Hides, signal: AbortSignal | undefined): Promise<Survey> {
    const isSameRules = hides.version.every((part, index) => part === this.#last?.version[index]);
    const known = isSameRules ? this.#last?.survey.listings : undefined;
    const survey = new Survey();
    const pace = pacer(signal);
    const folders = [""];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      try {
        const listing = this.#list(folder, hides, known?.get(folder));
        survey.listings.set(folder, listing);
        for (const path of listing.folders) folders.push(path);
        for (const hidden of listing.misspelled) survey.hidden.push(hidden);
        for (const [path, kind] of listing.suspects) {
          if (kind === "special" || hides.surely(path, kind)) survey.hidden.push({ path, address: path });
          else if (kind === "folder") folders.push(path);
        }
      } catch (error) {
        if (folder === "" || !["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(systemCode(error) ?? "")) throw error;
        // There is no telling what it holds.
        survey.hidden.push({ path: folder, address: folder });
      }
      await pace();
    }
    this.#last = { survey, version: hides.version };
    return survey;
  }

  #list(folder: string, hides: Hides, known: Listing | undefined): Listing {
    // The "/." fails for a folder that can be listed but not entered.
    const address = `${this.#root}/${folder}/.`;
    const { ino: inode, ctimeMs } = lstatSync(address);
    if (known?.inode === inode && known.changedMs === ctimeMs) return known;

    const changedMs = Date.now() - ctimeMs > CLOCK_STEP_MS ? ctimeMs : undefined;
    const listing: Listing = { inode, changedMs, entries: new Map(), folders: [], suspects: [], misspelled: [] };
    const entries = readdirSync(address, { withFileTypes: true });
    if (entries.some(({ name }) => name.includes("\uFFFD"))) listing.misspelled = misspelledIn(address, folder);
    for (const entry of entries) {
      const [path, kind] = [joinPath(folder, entry.name), kindOf(entry)];
      listing.entries.set(entry.name, kind);
      if (listing.misspelled.some((hidden) => hidden.path === path)) continue;
      if (kind === "special" || hides.maybe(path, kind)) listing.suspects.push([path, kind]);
      else if (kind === "folder") listing.folders.push(path);
    }
    return listing;
  }
}

/** No rule can be asked about a name that is not UTF-8, so it is hidden. */
function misspelledIn(address: string, folder: string): Hidden[] {
  return readdirSync(address, "buffer")
    .filter((name) => !name.equals(Buffer.from(name.toString())))
    .map((name) => ({
      path: joinPath(folder, name.toString()),
      address: Buffer.concat([Buffer.from(joinPath(folder, "")), name]),
    }));
}

export function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}
