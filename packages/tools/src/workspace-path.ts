// The only way into the workspace. Every path from a caller or a model is checked and opened here.

import { join } from "node:path";
import * as z from "zod";
import type { FileRules, PathKind } from "./boundary/file-rules.ts";
import { notAFile } from "./boundary/open-file.ts";
import { notAFolder, notFound, Walk } from "./boundary/walk.ts";
import { quote, toToolError } from "./core/errors.ts";
import { parsePath, type WorkspacePath } from "./core/paths.ts";
import { signalSchema, validate } from "./core/validate.ts";
import { type Access, openAccess } from "./workspace/workspace.ts";

/** What every function takes. */
export interface CommonOptions {
  rules?: FileRules;
  signal?: AbortSignal;
}

/** A path that has passed the boundary, with the walk that holds its folders open. */
export interface ResolvedPath extends WorkspacePath, Disposable {
  walk: Walk;
}

export const commonFields: { rules: z.ZodOptional<z.ZodType<FileRules>>; signal: typeof signalSchema } = {
  // `Workspace.access` checks them.
  rules: z.custom<FileRules>().optional(),
  signal: signalSchema,
};
const optionsSchema = z.strictObject(commonFields);

/**
 * Every path crosses this boundary. The target need not exist. With "either", what is found decides its kind.
 * Declare the result with `using`, which closes the walk.
 */
export function openPath(
  { root, rules }: Pick<Access, "root" | "rules">,
  input: unknown,
  kind: PathKind | "either",
  followLastLink = true,
): ResolvedPath {
  // 1. Refuse absolute paths and "..", then apply the rules to the name as it was asked for.
  const { path, endsAsFolder } = parsePath(input, root);
  rules.check(path, kind === "file" ? "file" : "folder");
  // 2. Open it one name at a time. Checking a path and then opening it by name would let a link be swapped in between.
  const walk = new Walk(root);
  try {
    try {
      const onLink = (link: string) => rules.checkUnprotected(link, path);
      walk.follow(path, { followLastLink: followLastLink || endsAsFolder, onLink });
    } finally {
      // Check even if the walk failed: its error could reveal which files a protected folder contains.
      rules.checkUnprotected(walk.realPath, path);
    }
    // 3. Apply the rules again to where it really led: "notes.txt" may be a link to ".env".
    const isFolder = walk.last.stats.isDirectory();
    const foundKind = kind !== "either" ? kind : isFolder ? "folder" : "file";
    if (kind === "either") rules.check(path, foundKind);
    rules.check(walk.realPath, foundKind, path);
    if (!isFolder && (endsAsFolder || kind === "folder")) throw notAFolder(path);
    rules.checkHardLink(path, walk.last.stats.isFile() && walk.last.stats.nlink > 1);
    return { path, endsAsFolder, walk, [Symbol.dispose]: walk[Symbol.dispose] };
  } catch (error) {
    walk.close();
    throw toToolError(error, quote(path || "."));
  }
}

/** Checks a path that need not exist, and says where it leads. Nothing stays open. */
export function lookUp(
  access: Pick<Access, "root" | "rules">,
  input: unknown,
  kind: PathKind | "either",
): { path: string; realPath: string; exists: boolean } {
  using resolved = openPath(access, input, kind);
  return { path: resolved.path, realPath: resolved.walk.realPath, exists: resolved.walk.missing.length === 0 };
}

/** Runs `use` on a path that exists, and closes the walk afterwards. */
export async function withExisting<T>(
  access: Access,
  input: unknown,
  kind: PathKind | "either",
  use: (resolved: ResolvedPath) => T | Promise<T>,
): Promise<T> {
  using resolved = openPath(access, input, kind);
  try {
    if (resolved.walk.missing.length > 0) throw notFound(resolved.path, resolved.walk, access.rules);
    const result = use(resolved);
    // Await only if we must. Otherwise a thousand calls made at once would all hold their descriptors together.
    return result instanceof Promise ? await result : result;
  } catch (error) {
    throw toToolError(error, quote(resolved.path || "."));
  }
}

/** Throws unless the path exists, is of its kind and may be touched. */
export function checkPath(access: Access, input: unknown, kind: PathKind | "either"): Promise<void> {
  return withExisting(access, input, kind, ({ path, walk }) => {
    if (kind === "file" && !walk.last.stats.isFile()) throw notAFile(path, walk.last);
  });
}

/**
 * The absolute path of something that exists inside the root, built from the caller's spelling of the root.
 * A folder on it could still be swapped for a link before you open it. `readFile` has no such gap.
 *
 * @example
 * await resolveWorkspacePath("/work/app", "src/index.ts"); // "/work/app/src/index.ts"
 */
export async function resolveWorkspacePath(root: string, input: string, options: CommonOptions = {}): Promise<string> {
  const access = await openAccess(root, validate(optionsSchema, options, "options"));
  return withExisting(access, input, "either", ({ path }) => join(access.root, path));
}
