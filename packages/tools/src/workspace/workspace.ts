// One workspace: its root, and all that is remembered about it.

import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { checkRules, type DiskFacts, type FileRules, Rules } from "../boundary/file-rules.ts";
import { ToolError, throwIfAborted, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { findRepository, gitFoldersOf, gitPrograms } from "../git/repository.ts";
import { reservedPaths, stateFolder, workspacePathsOf } from "../system/state-folder.ts";
import { isHarmless, ownCode } from "./disk-facts.ts";
import { type Landmark, type Layout, layoutOf, scanAhead } from "./folders.ts";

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
}

export class Workspace {
  readonly root: string;
  readonly stateDir: string;

  constructor(root: unknown, stateDir?: string) {
    if (typeof root !== "string" || root === "" || root.includes("\0")) {
      throw new ToolError("INVALID_INPUT", "The workspace root must be a folder's path");
    }
    this.root = resolve(root);
    this.stateDir = stateFolder(stateDir);
  }

  get layout(): Layout {
    return layoutOf(this.root);
  }

  /** Brings the folder cache up to date. In a large tree it lets other work run meanwhile. */
  refresh(signal?: AbortSignal): Promise<void> {
    return scanAhead(this.root, signal);
  }

  /** Every function and tool starts here, so this is the one place where protection is set up. */
  access({ rules, signal }: AccessOptions = {}): Access {
    throwIfAborted(signal);
    return { root: this.root, rules: workspaceRules(this.root, rules, this.stateDir), signal };
  }
}

/** The way in for a plain function, which has no executor to own its workspace. */
export function accessTo(root: unknown, options: AccessOptions & { stateDir?: string }): Access {
  return new Workspace(root, options.stateDir).access(options);
}

/** `accessTo` for the start of a call: in a large tree it lets other work run meanwhile. */
export async function openAccess(root: unknown, options: AccessOptions & { stateDir?: string }): Promise<Access> {
  await new Workspace(root, options.stateDir).refresh(options.signal);
  return accessTo(root, options);
}

const CACHED_RULES = 64;
const cache = new WeakMap<Layout, Map<string, Rules>>();

/** Building them costs more than a read, so they are kept until the workspace's layout changes. */
export function workspaceRules(root: string, rules: unknown, stateDir: string): Rules {
  const given = checkRules(rules);
  const layout = layoutOf(root);
  const built = cache.get(layout) ?? new Map<string, Rules>();
  cache.set(layout, built);
  if (built.size >= CACHED_RULES) built.clear();
  const key = JSON.stringify([given, stateDir]);
  const kept = built.get(key) ?? new Rules(given, factsOf(root, layout, stateDir));
  built.set(key, kept);
  return kept.afresh();
}

/** The rules for files that a command wrote into the folder `written`, and that have not yet landed in `root`. */
export function rulesForWritten({ root, rules }: { root: string; rules: Rules }, written: string): Rules {
  // The workspace comes first: a certificate written over a private key must not pass as harmless.
  return rules.withHarmless((path) => isHarmless([root, written], path));
}

function factsOf(root: string, layout: Layout, stateDir: string): DiskFacts {
  const all = (kind: Landmark["kind"]) => layout.filter((each) => each.kind === kind).map(({ path }) => path);
  // A link to the root itself must not take in the whole workspace.
  const inside = (hostPaths: string[]) => workspacePathsOf(root, hostPaths).filter((path) => path !== "");
  const topOf = (gitEntry: string) => dirname(join(root, gitEntry));
  const gitFolders = (gitEntry: string) => Object.values(gitFoldersOf(topOf(gitEntry)));
  let own: string[] | undefined;
  return {
    reserved: reservedPaths(root, [stateDir]),
    targetsOf(test) {
      const links = all("link").filter(test);
      return inside([...links.map((link) => join(root, link)), ...all("git").filter(test).flatMap(gitFolders)]).filter(
        (target) => !test(target),
      );
    },
    isHarmless: (path) => isHarmless([root], path),
    ownCode: () => (own ??= ownCode(root)),
    programs() {
      const tops = new Set([findRepository(root).top, ...all("git").map(topOf)]);
      return [...all("virtualenv"), ...inside([...tops].flatMap(gitPrograms))];
    },
  };
}

export interface EnvFile {
  path: string;
  /** Changes whenever the file does. */
  version: string;
  read(): string;
}

/** A link is followed even out of the workspace, as the project's own tests would follow it. */
export function envFilesOf(root: string): EnvFile[] {
  return layoutOf(root).flatMap(({ kind, path }) => {
    if (kind !== "env") return [];
    const file = join(root, path);
    const stats = unlessFailing(() => statSync(file));
    if (!stats?.isFile() || stats.size > LIMITS.maxBytes) return [];
    // PowerShell saves UTF-16, which the byte-order mark tells.
    const read = () => unlessFailing(() => legacyHookDecode(readFileSync(file), "utf-8")) ?? "";
    return { path, version: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, read };
  });
}
