// Works out what the agent changed in its copy, as a patch for the user's folder.
import { createHash } from "node:crypto";
import { lstatSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { applyPatch, type PatchOptions } from "@coding-agent/tools";
import { formatPatch, structuredPatch } from "diff";

/** The files as they were when they were copied. */
export interface Baseline {
  /** Each path with its SHA-256. */
  files: [string, string][];
  /** Older sessions did not record this. The user's files then count as having kept their modes. */
  executable?: string[];
}

interface File {
  path: string;
  bytes: Buffer;
  hash: string;
  mode: number;
}

/** Without `before` it creates a file, and without `after` it deletes one. With two paths it is a move. */
interface Change {
  before?: File;
  after?: File;
}

export const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");
export const isExecutable = (file?: { mode: number }): boolean => ((file?.mode ?? 0) & 0o100) !== 0;

/** `paths` are the files of the copy. `left` names those whose change a patch cannot carry over. */
export async function diffOfCopy(
  { root, copy, baseline, paths }: { root: string; copy: string; baseline: Baseline; paths: string[] },
  options: PatchOptions,
): Promise<{ patch: string; left: string[] }> {
  const hashes = new Map(baseline.files);
  const executable = baseline.executable && new Set(baseline.executable);
  const changes: Change[] = [];
  const left: string[] = [];
  for (const path of new Set([...hashes.keys(), ...paths])) {
    const after = readIfFile(copy, path);
    const wasExecutable = executable?.has(path) ?? isExecutable(readIfFile(root, path));
    const isAsCopied = (file?: File) => file?.hash === hashes.get(path) && isExecutable(file) === wasExecutable;
    if (isAsCopied(after)) continue;
    const before = readIfFile(root, path);
    if (before?.hash === after?.hash && isExecutable(before) === isExecutable(after)) continue;
    // If the user has changed the file too, the patch would overwrite their work.
    if (isAsCopied(before)) changes.push({ before, after });
    else left.push(path);
  }

  let patch = "";
  for (const change of withMoves(changes)) {
    const { before, after } = change;
    const entry = patchOf(change);
    // A patch holds only UTF-8 text, so a dry run must show that it gives exactly the copy's bytes.
    const trial = await applyPatch(root, entry, { ...options, dryRun: true }).catch(() => undefined);
    const isExact = before?.hash === after?.hash || trial?.files[0]?.sha256 === (after?.hash ?? null);
    if (trial && isExact) patch += entry;
    else left.push(...new Set([before, after].flatMap((file) => file?.path ?? [])));
  }
  return { patch, left };
}

/**
 * Joins a deleted file and a new one into a move, because a move keeps the whole mode, and a new file gets only its
 * executable bit. They are joined if their bytes are equal, or else if both are private to the user.
 */
function withMoves(changes: Change[]): Change[] {
  const deleted = new Set(changes.filter(({ after }) => !after));
  const haveSameBytes = (old: File, made: File) => old.hash === made.hash && old.mode === made.mode;
  const areBothPrivate = (old: File, made: File) => old.mode === made.mode && (old.mode & 0o004) === 0;
  for (const isMove of [haveSameBytes, areBothPrivate]) {
    for (const change of changes.filter(({ before }) => !before)) {
      const source = [...deleted].find(({ before }) => before && change.after && isMove(before, change.after));
      if (source && deleted.delete(source)) change.before = source.before;
    }
  }
  return changes.filter((change) => change.after || deleted.has(change));
}

function patchOf({ before, after }: Change): string {
  const [from, to] = [before ? `a/${before.path}` : "/dev/null", after ? `b/${after.path}` : "/dev/null"];
  const [oldText, newText] = [String(before?.bytes ?? ""), String(after?.bytes ?? "")];
  const [oldMode, newMode] = [before, after].map((file) => file && (isExecutable(file) ? "100755" : "100644"));
  return formatPatch({
    ...structuredPatch(from, to, oldText, newText, undefined, undefined, { context: 3 }),
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    isRename: before && after && before.path !== after.path,
    ...(oldMode !== newMode && { oldMode, newMode }),
  });
}

function readIfFile(folder: string, path: string): File | undefined {
  const file = join(folder, path);
  const stats = lstatIfThere(file);
  if (!stats?.isFile()) return undefined;
  const bytes = readFileSync(file);
  return { path, bytes, hash: sha256(bytes), mode: stats.mode };
}

function lstatIfThere(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    // A file has taken the place of one of its folders.
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}
