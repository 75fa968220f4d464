// One workspace, and all that is remembered about it: its folders, its compiled rules and git's settings.

import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { checkRules, type FileRules, Rules } from "../boundary/file-rules.ts";
import { ToolError, throwIfAborted, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { stateFolder } from "../system/state-folder.ts";
import { diskFacts, isHarmless } from "./disk-facts.ts";
import { FolderCache, type Notable } from "./folders.ts";

/** Where, and under which rules, one call works. */
export interface Access {
  /** Absolute, in the caller's spelling. */
  root: string;
  rules: Rules;
  signal?: AbortSignal;
}

interface AccessOptions {
  rules?: FileRules;
  signal?: AbortSignal;
  stateDir?: string;
}

export interface EnvFile {
  path: string;
  /** Changes whenever the file does. */
  version: string;
  read(): string;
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

  /** An executor holds on to its workspace. The plain functions find theirs here, among the last few used. */
  static at(root: unknown, stateDir?: string): Workspace {
    if (typeof root !== "string" || root === "" || root.includes("\0")) {
      throw new ToolError("INVALID_INPUT", "The workspace root must be a folder's path");
    }
    const places = [resolve(root), stateFolder(stateDir)] as const;
    return remembered(Workspace.#recent, KEPT_WORKSPACES, places.join("\0"), () => new Workspace(...places));
  }

  private constructor(root: string, stateDir: string) {
    this.root = root;
    this.stateDir = stateDir;
    this.folders = new FolderCache(root);
  }

  get layout(): readonly Notable[] {
    return this.folders.notable();
  }

  /** Every function and tool starts here, so this is the one place where protection is set up. */
  access({ rules, signal }: AccessOptions = {}): Access {
    throwIfAborted(signal);
    const given = checkRules(rules);
    const notable = this.folders.notable();
    if (notable !== this.#compiled.notable) this.#compiled = { notable, rules: new Map() };
    const compile = () => new Rules(given, diskFacts(this.root, notable, this.stateDir));
    const compiled = remembered(this.#compiled.rules, KEPT_RULES, JSON.stringify(given), compile);
    return { root: this.root, rules: compiled.forNewCall(), signal };
  }

  /** For masking their values. A link is followed even out of the workspace, as the project's own tests would. */
  envFiles(): EnvFile[] {
    return this.folders.notable().flatMap(({ kind, path }) => {
      if (kind !== "env") return [];
      const file = join(this.root, path);
      const stats = unlessFailing(() => statSync(file));
      if (!stats?.isFile() || stats.size > LIMITS.maxBytes) return [];
      // PowerShell saves UTF-16, which the byte-order mark tells.
      const read = () => unlessFailing(() => legacyHookDecode(readFileSync(file), "utf-8")) ?? "";
      return { path, version: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, read };
    });
  }
}

/** The value for `key`, made if it is missing. The map keeps only the `limit` keys that were used last. */
function remembered<T>(map: Map<string, T>, limit: number, key: string, make: () => T): T {
  const value = map.get(key) ?? make();
  map.delete(key);
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value as string);
  return value;
}

/** The way in for a plain function, which has no executor. */
export async function openAccess(root: unknown, options: AccessOptions): Promise<Access> {
  const workspace = Workspace.at(root, options.stateDir);
  await workspace.folders.refresh(options.signal);
  return workspace.access(options);
}

/** `openAccess` for code that cannot wait. It sweeps the whole tree each time. */
export function accessTo(root: unknown, options: AccessOptions): Access {
  const workspace = Workspace.at(root, options.stateDir);
  workspace.folders.expire();
  return workspace.access(options);
}

export function envFilesOf(root: string): EnvFile[] {
  return Workspace.at(root).envFiles();
}

/** The rules for files that a command wrote into the folder `written`, and that have not yet landed in `root`. */
export function rulesForWritten({ root, rules }: Access, written: string): Rules {
  // The workspace comes first: a certificate written over a private key must not pass as harmless.
  return rules.withHarmless((path) => isHarmless([root, written], path));
}
