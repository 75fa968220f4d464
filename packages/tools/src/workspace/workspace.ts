// One workspace, and all that is remembered about it: its folders and its compiled rules.

import { resolve } from "node:path";
import { checkRules, type FileRules, Rules } from "../boundary/file-rules.ts";
import type { Protection } from "../boundary/protected-paths.ts";
import { keepRecent } from "../core/collections.ts";
import { ToolError, throwIfAborted } from "../core/errors.ts";
import { joinPath } from "../core/paths.ts";
import { stateFolder } from "../system/state-folder.ts";
import { diskFacts, isHarmless } from "./disk-facts.ts";
import type { EntryKind, EntryMemory, Notable, Snapshot } from "./folders.ts";
import { entriesOf, entriesPassing, FolderCache } from "./folders.ts";

/** Where, and under which rules, one call works. */
export interface Access {
  /** Absolute, in the caller's spelling. */
  root: string;
  rules: Rules;
  folders: FolderCache;
  signal?: AbortSignal;
}

interface AccessOptions {
  rules?: FileRules;
  signal?: AbortSignal;
  stateDir?: string;
}

const KEPT_WORKSPACES = 16;
const KEPT_RULES = 64;

export class Workspace {
  static readonly #recent = new Map<string, Workspace>();
  readonly root: string;
  readonly stateDir: string;
  readonly folders: FolderCache;
  /** Compiling rules costs more than a read, so they are kept until a link or a repository comes or goes. */
  #compiled = { notable: [] as readonly Notable[], rules: new Map<string, Rules>() };
  #protected?: { protection: Protection; memory: EntryMemory; snapshot?: Snapshot; files: string[] };

  /** An executor holds on to its workspace. The plain functions find theirs here, among the last few used. */
  static at(root: unknown, stateDir?: string): Workspace {
    if (typeof root !== "string" || root === "" || root.includes("\0")) {
      throw new ToolError("INVALID_INPUT", "The workspace root must be a folder's path");
    }
    const places = [resolve(root), stateFolder(stateDir)] as const;
    const key = places.join("\0");
    return keepRecent(Workspace.#recent, KEPT_WORKSPACES, key, Workspace.#recent.get(key) ?? new Workspace(...places));
  }

  private constructor(root: string, stateDir: string) {
    this.root = root;
    this.stateDir = stateDir;
    this.folders = new FolderCache(root);
  }

  get layout(): readonly Notable[] {
    return this.folders.current().notable;
  }

  /** Every function and tool starts here, so this is the one place where protection is set up. */
  access({ rules, signal }: AccessOptions = {}): Access {
    throwIfAborted(signal);
    const given = checkRules(rules);
    const { root, folders } = this;
    return { root, folders, rules: this.#compile(given, folders.current()).forNewCall(), signal };
  }

  #compile(given: FileRules, { notable }: Snapshot): Rules {
    if (notable !== this.#compiled.notable) this.#compiled = { notable, rules: new Map() };
    const key = JSON.stringify(given);
    const rules = this.#compiled.rules.get(key) ?? new Rules(given, diskFacts(this.root, notable, this.stateDir));
    return keepRecent(this.#compiled.rules, KEPT_RULES, key, rules);
  }

  /** Every file and link that `rules` protect, shallowest first, except those that are reserved or lie in a .git. */
  protectedFiles(rules: FileRules = {}): readonly string[] {
    const snapshot = this.folders.current();
    const { protection } = this.#compile(rules, snapshot);
    if (this.#protected?.protection !== protection) this.#protected = { protection, memory: new WeakMap(), files: [] };
    const known = this.#protected;
    if (known.snapshot === snapshot) return known.files;
    known.files = snapshot.folders.flatMap((folder) => {
      if (folder.isInstalled) return [];
      let clears: (name: string) => boolean;
      const isProtected = (name: string, kind: EntryKind) => {
        clears ??= protection.covers(folder.path) ? () => false : protection.clearsIn(folder.path);
        if (kind === "folder" || name === ".git" || clears(name)) return false;
        return protection.covers(joinPath(folder.path, name)) && !protection.isReserved(joinPath(folder.path, name));
      };
      return entriesPassing(folder, known.memory, isProtected).map(([path]) => path);
    });
    known.snapshot = snapshot;
    return known.files;
  }

  /** The path of every entry in the folder cache. */
  *paths(): Generator<string> {
    for (const folder of this.folders.current().folders) {
      for (const [name] of entriesOf(folder)) yield joinPath(folder.path, name);
    }
  }
}

/** The way in for a plain function, which has no executor. */
export async function openAccess(root: unknown, options: AccessOptions): Promise<Access> {
  const workspace = Workspace.at(root, options.stateDir);
  await workspace.folders.refresh(options.signal);
  return workspace.access(options);
}

/** The rules for files that a command wrote into the folder `written`, and that have not yet landed in `root`. */
export function rulesForWritten({ root, rules }: Access, written: string): Rules {
  // The workspace comes first: a certificate written over a private key must not pass as harmless.
  return rules.withHarmless((path) => isHarmless([root, written], path));
}
