// Goes through the whole folder cache before a command: to find what must be hidden, and to know later what was there.

import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";
import { pacer } from "../core/async.ts";
import { systemCode } from "../core/errors.ts";
import { folderOf, joinPath, nameOf } from "../core/paths.ts";
import { type EntryKind, entriesOf, entriesPassing, type Folder } from "./folders.ts";
import type { Workspace } from "./workspace.ts";

/** Which entries to hide. Testing every name for every command would be slow, so it is done in two steps. */
export interface Hides {
  /** By name. Its answers are remembered for as long as each part of `version` stays the same. */
  maybe(path: string, kind: EntryKind): boolean;
  version: readonly unknown[];
  /** Asked before each command, of what `maybe` picked. */
  surely(path: string, kind: EntryKind): boolean;
}

/** The workspace as it was when a command began. */
export class Baseline {
  readonly hidden = new Set<string>();
  /** The bytes of each hidden path that is not UTF-8. In `hidden` it is spelled with U+FFFD, as Node shows it. */
  readonly notUtf8: Buffer[] = [];
  /** A copy of each folder that was not hidden. */
  readonly listings = new Map<string, Folder & { kinds?: Map<string, EntryKind> }>();

  kindAt(path: string): EntryKind | "hidden" | null {
    return this.hidden.has(path) ? "hidden" : (this.#kindsIn(folderOf(path))?.get(nameOf(path)) ?? null);
  }

  pathsIn(folder: string): string[] {
    return [...(this.#kindsIn(folder)?.keys() ?? [])].map((name) => joinPath(folder, name));
  }

  #kindsIn(path: string): Map<string, EntryKind> | undefined {
    const folder = this.listings.get(path);
    return folder && (folder.kinds ??= new Map(entriesOf(folder)));
  }
}

/** Checks every folder, ignored ones included, and trusts no watch. No link is followed. */
export async function takeBaseline(workspace: Workspace, hides: Hides, signal?: AbortSignal): Promise<Baseline> {
  const { root, folders } = workspace;
  if (hides.version.some((part, index) => part !== folders.suspects.version[index])) {
    folders.suspects = { version: hides.version, memory: new WeakMap() };
  }
  const { memory } = folders.suspects;
  const found = new Baseline();
  const pace = pacer(signal);
  const pending = [folders.top];
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    const isSuspect = (name: string, kind: EntryKind) =>
      kind === "special" || name.includes("\uFFFD") || hides.maybe(joinPath(folder.path, name), kind);
    try {
      folders.update(folder);
      found.listings.set(folder.path, { ...folder });
      const suspects = entriesPassing(folder, memory, isSuspect);
      // No rule can be asked about a name that is not UTF-8, so it is hidden.
      for (const bytes of suspects.some(([path]) => path.includes("\uFFFD")) ? notUtf8In(root, folder.path) : []) {
        found.notUtf8.push(bytes);
        found.hidden.add(bytes.toString());
      }
      for (const [path, kind] of suspects) if (kind === "special" || hides.surely(path, kind)) found.hidden.add(path);
      for (const inner of folder.subfolders.values()) if (!found.hidden.has(inner.path)) pending.push(inner);
    } catch (error) {
      const isUnreadable = ["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(systemCode(error) ?? "");
      if (folder.path === "" || !isUnreadable) throw error;
      // We cannot tell what the folder holds, so all of it is hidden.
      found.hidden.add(folder.path);
    }
    await pace();
  }
  return found;
}

function notUtf8In(root: string, folder: string): Buffer[] {
  const names = readdirSync(`${root}/${folder}`, "buffer").filter((name) => !isUtf8(name));
  return names.map((name) => Buffer.concat([Buffer.from(joinPath(folder, "")), name]));
}
