// Decides which files' content a git action may show: those that `read_file` may read, in any revision.

import { ToolError } from "../../core/errors.ts";
import { pacer } from "../../core/pace.ts";
import { canBeAskedFor, levelsOf } from "../../core/paths.ts";
import { accessOf, type BuiltInContext, requireGrant } from "../../tool-parts.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp } from "../../workspace-path.ts";
import type { GitRequest } from "./request.ts";

/** A file in a diff or a revision, with the hashes of its contents there. */
export interface Version {
  path: string;
  blobs: string[];
}

/**
 * The rules of this tool and those of `read_file`, which must both allow a file. A .pem that holds only certificates
 * gets no exception here, because an older version may have held a key.
 */
export function readersOf(context: BuiltInContext): Access[] {
  return [context, requireGrant(context, "read_file")].map((grant) => {
    const access = accessOf(context, grant.rules);
    return { ...access, rules: access.rules.withHarmless(() => false) };
  });
}

export async function visibleAmong(files: readonly Version[], request: GitRequest): Promise<string[]> {
  const readers = readersOf(request.context);
  const pace = pacer(request.context.signal);
  const unreadable = new Set<Version>();
  for (const file of files) {
    if (!readers.every((access) => mayRead(access, file.path))) unreadable.add(file);
    await pace();
  }
  const secret = await secretBlobs(files, unreadable, readers, request);
  const hidden = files.filter((file) => unreadable.has(file) || file.blobs.some((blob) => secret.has(blob)));
  // If a file has replaced a folder, git takes its name to mean the folder's old files too. Leave it out if one is hidden.
  const refused = new Set(hidden.flatMap(({ path }) => levelsOf(path)));
  return files.map(({ path }) => path).filter((path) => !refused.has(path));
}

/**
 * The hashes of protected files' contents. After `git mv notes.txt .env`, the old notes.txt must stay hidden as well.
 * Content that an ordinary tracked file also has is no secret.
 */
async function secretBlobs(
  files: readonly Version[],
  unreadable: ReadonlySet<Version>,
  readers: Access[],
  { git, action, revisions }: GitRequest,
): Promise<Set<string>> {
  const isProtected = (path: string) => readers.some(({ rules }) => rules.protection.covers(path));
  const secret = new Set([...unreadable].flatMap(({ path, blobs }) => (isProtected(path) ? blobs : [])));
  if (secret.size === 0 && revisions.length === 0 && action.name !== "git-show") return secret;

  const wanted = new Set(files.flatMap(({ blobs }) => blobs));
  const ordinary: string[] = [];
  for (const { blob, path } of await git.index()) {
    if (!wanted.has(blob)) continue;
    if (isProtected(git.fromRoot(path))) secret.add(blob);
    else ordinary.push(blob);
  }
  for (const blob of ordinary) secret.delete(blob);
  return secret;
}

/** The check of `read_file`, except that the file may have been deleted. */
function mayRead(access: Access, path: string): boolean {
  if (!canBeAskedFor(path) || path.includes("\uFFFD")) return false;
  try {
    lookUp(access, path, "file");
    return true;
  } catch (error) {
    // The file was deleted together with its folder, and another file has taken the folder's name.
    return error instanceof ToolError && error.code === "NOT_A_DIRECTORY";
  }
}
