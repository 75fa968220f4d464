// The only way into the workspace. Every path from a caller or a model is checked and opened here.

import { join, resolve } from "node:path";
import * as z from "zod";
import type { FileRules, PathKind, Rules } from "./boundary/file-rules.ts";
import { notFound } from "./boundary/not-found.ts";
import { notAFile } from "./boundary/open-file.ts";
import { parsePath, type WorkspacePath } from "./boundary/path-syntax.ts";
import { notAFolder, Walk } from "./boundary/walk.ts";
import { ToolError, throwIfAborted, toToolError } from "./core/errors.ts";
import { quote } from "./core/escape.ts";
import { signalSchema, validate } from "./core/validate.ts";
import { scanAhead } from "./system/layout.ts";
import { stateFolder } from "./system/state-folder.ts";
import { workspaceRules } from "./system/workspace-rules.ts";

/** What every function takes. */
export interface CommonOptions {
  rules?: FileRules;
  signal?: AbortSignal;
}

/** Where, and under which rules, one call works. */
export interface Workspace {
  /** Absolute, in the caller's spelling. */
  root: string;
  rules: Rules;
  signal?: AbortSignal;
}

/** A path that has passed the boundary, with the walk that holds its folders open. */
export interface ResolvedPath extends WorkspacePath {
  walk: Walk;
}

export const commonFields: { rules: z.ZodOptional<z.ZodType<FileRules>>; signal: typeof signalSchema } = {
  // `workspaceOf` checks them.
  rules: z.custom<FileRules>().optional(),
  signal: signalSchema,
};
const optionsSchema = z.strictObject(commonFields);

type WorkspaceOptions = CommonOptions & { stateDir?: string };

/** Every function and tool starts here, so this is the one place where protection is set up. */
export function workspaceOf(root: unknown, { rules, signal, stateDir }: WorkspaceOptions): Workspace {
  const absolute = absoluteRoot(root);
  throwIfAborted(signal);
  return { root: absolute, rules: workspaceRules(absolute, rules, stateFolder(stateDir)), signal };
}

/** `workspaceOf` for the start of a call: in a large tree it lets other work run meanwhile. */
export async function openWorkspace(root: unknown, options: WorkspaceOptions): Promise<Workspace> {
  await scanAhead(absoluteRoot(root), options.signal);
  return workspaceOf(root, options);
}

function absoluteRoot(root: unknown): string {
  if (typeof root === "string" && root !== "" && !root.includes("\0")) return resolve(root);
  throw new ToolError("INVALID_INPUT", "The workspace root must be a folder's path");
}

/**
 * The boundary, which every path crosses: the lexical rules, the file rules for the requested name, the walk, and the
 * file rules again for the real name. The target need not exist. With "either", what is found decides its kind.
 * The caller must close the walk, so prefer `withPath` or `withExisting`.
 */
export function openPath(
  { root, rules }: Workspace,
  input: unknown,
  kind: PathKind | "either",
  followLastLink = true,
): ResolvedPath {
  const { path, endsAsFolder } = parsePath(input, root);
  rules.check(path, kind === "file" ? "file" : "folder");
  const walk = new Walk(root);
  try {
    try {
      const onLink = (link: string) => rules.checkUnprotected(link, path);
      walk.follow(path, { followLastLink: followLastLink || endsAsFolder, onLink });
    } finally {
      // Check even if the walk failed: its error could reveal which files a protected folder contains.
      rules.checkUnprotected(walk.realPath, path);
    }
    const isFolder = walk.last.stats.isDirectory();
    const foundKind = kind !== "either" ? kind : isFolder ? "folder" : "file";
    if (kind === "either") rules.check(path, foundKind);
    rules.check(walk.realPath, foundKind, path);
    if (!isFolder && (endsAsFolder || kind === "folder")) throw notAFolder(path);
    if (rules.refusesHardLinks && walk.last.stats.isFile() && walk.last.stats.nlink > 1) {
      throw new ToolError("PATH_NOT_ALLOWED", `${quote(path)} has a second name (a hard link), which the rules refuse`);
    }
    return { path, endsAsFolder, walk };
  } catch (error) {
    walk.close();
    throw toToolError(error, quote(path || "."));
  }
}

/** Runs `use` on a path that need not exist, and closes the walk afterwards. `use` must be synchronous. */
export function withPath<T>(
  workspace: Workspace,
  input: unknown,
  kind: PathKind | "either",
  use: (resolved: ResolvedPath) => T,
): T {
  const resolved = openPath(workspace, input, kind);
  try {
    return use(resolved);
  } finally {
    resolved.walk.close();
  }
}

/** Checks a path that need not exist, and says where it leads. Nothing stays open. */
export function lookUp(
  workspace: Workspace,
  input: unknown,
  kind: PathKind | "either",
): { path: string; realPath: string; exists: boolean } {
  return withPath(workspace, input, kind, ({ path, walk }) => ({
    path,
    realPath: walk.realPath,
    exists: walk.missing.length === 0,
  }));
}

/** Runs `use` on a path that exists, and closes the walk afterwards. */
export async function withExisting<T>(
  workspace: Workspace,
  input: unknown,
  kind: PathKind | "either",
  use: (resolved: ResolvedPath) => T | Promise<T>,
): Promise<T> {
  const resolved = openPath(workspace, input, kind);
  try {
    if (resolved.walk.missing.length > 0) throw notFound(resolved.path, resolved.walk, workspace.rules);
    const result = use(resolved);
    // With no await, many calls made at once do not all hold their descriptors together.
    return result instanceof Promise ? await result : result;
  } catch (error) {
    throw toToolError(error, quote(resolved.path || "."));
  } finally {
    resolved.walk.close();
  }
}

/** Throws unless the path exists, is of its kind and may be touched. */
export function checkPath(workspace: Workspace, input: unknown, kind: PathKind | "either"): Promise<void> {
  return withExisting(workspace, input, kind, ({ path, walk }) => {
    if (kind === "file" && !walk.last.stats.isFile()) throw notAFile(path, walk.last);
  });
}

/**
 * The absolute path of something that exists inside the root, built from the caller's spelling of the root.
 * This is a check, not a handle: whoever opens the result by name can still lose a race. `readFile` cannot.
 *
 * @example
 * await resolveWorkspacePath("/work/app", "src/index.ts"); // "/work/app/src/index.ts"
 */
export async function resolveWorkspacePath(root: string, input: string, options: CommonOptions = {}): Promise<string> {
  const workspace = await openWorkspace(root, validate(optionsSchema, options, "options"));
  return withExisting(workspace, input, "either", ({ path }) => join(workspace.root, path));
}
