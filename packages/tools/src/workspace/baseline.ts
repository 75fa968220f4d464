// Goes through the whole folder cache before a command: to find what must be hidden, and to know later what was there.

import { readdirSync } from "node:fs";
import { pacer } from "../core/async.ts";
import { systemCode } from "../core/errors.ts";
import { folderOf, joinPath, nameOf } from "../core/paths.ts";
import { type EntryKind, type EntryMemory, entriesOf, entriesPassing, type Folder } from "./folders.ts";
import type { Workspace } from "./workspace.ts";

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

/** The workspace as it was when a command began. */
export class Baseline {
  readonly hidden: Hidden[] = [];
  /** A copy of each folder that was not hidden. */
  readonly listings = new Map<string, Folder & { kinds?: Map<string, EntryKind> }>();

  kindAt(path: string): EntryKind | null {
    return this.#kindsIn(folderOf(path))?.get(nameOf(path)) ?? null;
  }

  namesIn(folder: string): string[] {
    return [...(this.#kindsIn(folder)?.keys() ?? [])];
  }

  #kindsIn(path: string): Map<string, EntryKind> | undefined {
    const folder = this.listings.get(path);
    return folder && (folder.kinds ??= new Map(entriesOf(folder)));
  }
}

/** Checks every folder, ignored ones included, and trusts no watch. No link is followed. */
export async function takeBaseline(
  { root, folders }: Workspace,
  hides: Hides,
  signal?: AbortSignal,
): Promise<Baseline> {
  const { version } = hides;
  if (version.some((part, index) => part !== folders.suspects.version[index])) {
    folders.suspects = { version, memory: new WeakMap() };
  }
  const { memory } = folders.suspects;
  const found = new Baseline();
  const pace = pacer(signal);
  const pending = [folders.top];
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    try {
      folders.update(folder);
      found.listings.set(folder.path, { ...folder });
      const hidden = hiddenIn(root, folder, hides, memory);
      for (const entry of hidden) found.hidden.push(entry);
      const hiddenPaths = new Set(hidden.map(({ path }) => path));
      for (const inner of folder.subfolders.values()) if (!hiddenPaths.has(inner.path)) pending.push(inner);
    } catch (error) {
      if (folder.path === "" || !["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(systemCode(error) ?? ""))
        throw error;
      // We cannot tell what the folder holds, so all of it is hidden.
      found.hidden.push({ path: folder.path, address: folder.path });
    }
    await pace();
  }
  return found;
}

function hiddenIn(root: string, folder: Folder, hides: Hides, memory: EntryMemory): Hidden[] {
  const isSuspect = (name: string, kind: EntryKind) =>
    kind === "special" || name.includes("\uFFFD") || hides.maybe(joinPath(folder.path, name), kind);
  const entries = entriesPassing(folder, memory, isSuspect);
  const hidden = entries.some(([path]) => path.includes("\uFFFD")) ? notUtf8In(root, folder.path) : [];
  const others = entries.filter(([path]) => !hidden.some((entry) => entry.path === path));
  const refused = others.filter(([path, kind]) => kind === "special" || hides.surely(path, kind));
  return [...hidden, ...refused.map(([path]) => ({ path, address: path }))];
}

/** Node shows a name that is not UTF-8 with U+FFFD. No rule can be asked about such a name, so it is hidden. */
function notUtf8In(root: string, folder: string): Hidden[] {
  return readdirSync(`${root}/${folder}`, "buffer")
    .filter((name) => !name.equals(Buffer.from(name.toString())))
    .map((name) => ({
      path: joinPath(folder, name.toString()),
      address: Buffer.concat([Buffer.from(joinPath(folder, "")), name]),
    }));
}
