// Where the host keeps its own files, and the workspace paths that could reach them.

import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { ToolError, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { pathInside } from "../core/paths.ts";
import { realPathSoFar, smallText } from "./files.ts";

/** Where the audit log and the undo journal live: the caller's choice, AGENT_STATE_DIR, or this system's usual place. */
export function stateFolder(chosen: string | undefined): string {
  const usual = () => {
    const paths = envPaths("coding-agent-tools", { suffix: "" });
    // On Linux `log` is XDG's state folder. Elsewhere it is one that clean-up tools empty.
    return process.platform === "linux" ? paths.log : paths.data;
  };
  return resolve(chosen || process.env.AGENT_STATE_DIR || usual());
}

export function defaultAuditFile(stateDir: string): string {
  return join(stateDir, "audit.ndjson");
}

/** The workspace paths by which the host's own files can be reached, for `rules.reserved`. */
export function reservedPaths(root: string, hostPaths: readonly string[]): string[] {
  const inside = workspacePathsOf(root, hostPaths);
  if (inside.includes(""))
    throw new ToolError("INVALID_INPUT", "The state folder must not be the workspace root itself");
  return inside;
}

/** Each workspace path that a host path passes through as its links are followed. */
export function workspacePathsOf(root: string, hostPaths: readonly string[]): string[] {
  if (hostPaths.length === 0) return [];
  const roots = [root, realPathSoFar(root)];
  const spellings = hostPaths.flatMap((path) => [...spellingsOf(resolve(path)), realPathSoFar(resolve(path))]);
  return [...new Set(spellings.flatMap((path) => roots.flatMap((top) => pathInside(top, path) ?? [])))];
}

/** A path, then what it becomes as each link on it is followed in turn. */
function spellingsOf(path: string): string[] {
  const spellings: string[] = [];
  for (let next: string | undefined = path; next && spellings.length <= LIMITS.links; next = pastFirstLink(next))
    spellings.push(next);
  return spellings;
}

function pastFirstLink(path: string): string | undefined {
  const folder = dirname(path);
  const above = folder === path ? undefined : pastFirstLink(folder);
  if (above) return join(above, basename(path));
  const isLink = unlessFailing(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink();
  return isLink ? unlessFailing(() => resolve(folder, readlinkSync(path))) : undefined;
}

const KEY_BYTES = 32;

/** The key for the hashes in the audit log, made on first use. If it cannot be stored, it lasts for this process only. */
export function auditKey(stateDir: string): Buffer {
  const file = join(stateDir, "audit.key");
  const fresh = randomBytes(KEY_BYTES);
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${fresh.toString("hex")}\n`, { flag: "wx", mode: 0o600 });
    return fresh;
  } catch {
    const stored = Buffer.from(smallText(file).trim(), "hex");
    return stored.length === KEY_BYTES ? stored : fresh;
  }
}
