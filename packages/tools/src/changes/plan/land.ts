// The entry point for a change that was made somewhere else, such as a sandboxed command's writes.
//
//   const { prepareLanding } = await import("SELF"); // it loads all of the change machinery
//   const landing = await prepareLanding(context, [
//     { path: "src/a.ts", state: { type: "file", hostPath: "/state/upper/src/a.ts" } },
//     { path: "old", state: null },
//     { path: "dist", state: { type: "tree", hostPath: "/state/upper/dist" } },
//   ]);
//   // Ask a person, with `landing.preview`, if `landing.mustAsk` is set or one of `landing.needs` is "ask".
//   const { changeId, files, diff } = await landing.run({ wasAsked });
//
// `prepareLanding` changes nothing. It throws if a rule or the policy refuses any entry, so leave protected paths out.
// `run` commits like any tool: journalled, all or nothing even after a kill, undoable, audited, in `list_changes`.
//
// - Paths are real paths: none leads through a link, unless an entry makes that link a folder. Any order will do.
// - An entry replaces whatever has the name. Null, or a file in a folder's place, removes all that the folder holds.
//   A "folder" leaves an existing folder's contents alone. An entry that changes nothing is dropped.
// - Files and trees are moved into place, or copied if they lie on another disk. Remove what is left afterwards.
// - A "tree" is a whole new folder, moved by one rename. Nothing in it is looked at: the caller vouches for it.
// - Trees and `bulk` entries are not read, hashed, shown or counted, and need no tool's permission. Only trees are
//   listed. An undo leaves alone those that have changed since.
// - What is replaced or deleted is kept for undo. `notKept` names what is too large for that, and `mustAsk` is then set.
// - With `unchangedSince`, a file that was written after that moment is never replaced or deleted: STALE_CONTENT.

import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { comparePaths } from "../../core/paths.ts";
import type { BuiltInContext } from "../../tool-parts.ts";
import { changedAt } from "../commit/renames.ts";
import { type PreparedChange, prepareChange } from "../prepare.ts";
import type { Draft } from "./draft.ts";
import {
  alreadyExists,
  type ChangeKind,
  type FileState,
  isChange,
  isFolder,
  type PlannedFile,
  staleContent,
  tooMuchAtOnce,
} from "./entry.ts";
import { hostFileState } from "./targets.ts";

/** Without a `mode`, a file has that of `hostPath`. Set-id bits are dropped. */
export type NewState =
  | { type: "file" | "tree"; hostPath: string; mode?: number }
  | { type: "link"; target: string | Buffer }
  | { type: "folder"; mode?: number }
  | null;

export interface LandEntry {
  path: string;
  state: NewState;
  /** Ignored build output. */
  bulk?: boolean;
}

export interface Landing extends PreparedChange {
  /** The paths whose old content cannot be kept for undo. */
  notKept: string[];
}

export async function prepareLanding(
  context: BuiltInContext,
  entries: readonly LandEntry[],
  { unchangedSince = Infinity }: { /** In milliseconds, as `Date.now()` gives. */ unchangedSince?: number } = {},
): Promise<Landing> {
  const sorted = entries.toSorted((a, b) => comparePaths(a.path, b.path));
  // A second plan, after someone else has changed one of the files, must not overwrite that change either.
  let since = unchangedSince;
  const prepared = await prepareChange(context, async (draft) => {
    const limit = since;
    since = Math.min(since, Date.now());
    for (const entry of sorted) await planEntry(draft, entry);
    const changed = draft.files.filter(isChange);
    if (changed.filter(({ isUnlisted }) => !isUnlisted).length > LIMITS.changedFiles) throw tooMuchAtOnce();
    for (const { before, path, realPath } of limit === Infinity ? [] : changed) {
      if (before && !isFolder(before) && changedAt(context.root, realPath) > limit)
        throw staleContent(path, "meanwhile");
    }
  });
  const notKept = (prepared.plan?.files ?? []).filter(({ isNotKept }) => isNotKept).map(({ path }) => path);
  return Object.assign(prepared, { notKept });
}

async function planEntry(draft: Draft, { path, state, bulk }: LandEntry): Promise<void> {
  const isBulk = bulk || state?.type === "tree";
  const file = draft.openExact(path, "either");
  const { before } = file;
  const after = stateOf(state, before, Boolean(isBulk));
  if (after?.type === "tree" && isFolder(before)) throw alreadyExists(file, "It was made meanwhile.");
  if (!isBulk && after?.type === "file" && after.size <= LIMITS.changedFileBytes) draft.addHash(after);
  // Without a hash, only the finished plan can tell whether a file is the same.
  if ((after?.type !== "file" || after.sha256) && draft.matches(before, after)) {
    file.isUnlisted = true;
    return;
  }
  draft.check(file, isFolder(after ?? before) ? "folder" : "file", ...(isBulk ? [] : kindsOf(file, after)));
  if (isFolder(before) && !isFolder(after)) {
    for (const inner of await draft.openContents(file, isBulk ? [] : ["delete"])) {
      Object.assign(inner, { after: null, isBulk });
    }
  }
  Object.assign(file, { after, isBulk, isUnlisted: isBulk && after?.type !== "tree" });
  await draft.pace();
}

function stateOf(state: NewState, before: FileState | null, isBulk: boolean): FileState | null {
  if (!state) return null;
  if (state.type === "link") {
    const bytes = Buffer.from(state.target);
    return { type: "link", bytes, size: bytes.length, sha256: sha256(bytes) };
  }
  const given = state.mode === undefined ? undefined : state.mode & 0o777;
  if (state.type === "folder") return { type: "folder", size: 0, mode: given };
  const found = hostFileState(state.hostPath, true);
  const mode = given ?? found.mode;
  if (state.type === "tree") return { type: "tree", size: 0, mode, source: found.source };
  const kept = before?.type === "file" && !isBulk && { owner: before.owner, attributesFrom: before.attributesFrom };
  return { ...found, mode, ...kept };
}

/** The tools whose work an entry does. */
function kindsOf({ before }: PlannedFile, after: FileState | null): ChangeKind[] {
  if (!before || !after) return [after ? "write" : "delete"];
  return before.type === after.type ? ["edit"] : ["delete", "write"];
}
