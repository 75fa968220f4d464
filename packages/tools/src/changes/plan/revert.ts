// Plans an undo. The records are reverted in a draft, the newest first, so only each file's oldest version is read.

import { existsSync } from "node:fs";
import { addTo } from "../../core/collections.ts";
import { listPaths } from "../../core/cut.ts";
import { quote, ToolError, unlessFailing } from "../../core/errors.ts";
import { comparePaths, folderOf, isInside } from "../../core/paths.ts";
import { holdsOnlyCaches, isInCache, occupantsOf } from "../commit/caches.ts";
import { openForWriting } from "../commit/open-files.ts";
import { statAt } from "../commit/staging.ts";
import type { Stored } from "../journal/journal.ts";
import { type LeftFile, restoreCommand } from "../results.ts";
import type { Draft } from "./draft.ts";
import {
  alreadyExists,
  type Entry,
  type FileState,
  holdsNoFile,
  isChange,
  isFolder,
  isSameState,
  movesOf,
} from "./entry.ts";
import { addHash, matches } from "./targets.ts";

/** What to do about a file that is no longer as the change left it. "ignore" is for a plan that is only shown. */
export type OnChanged = "refuse" | "skip" | "ignore";

const CHANGED = "it has changed since";
const OPEN = "a running program has it open for writing";

export async function revert(draft: Draft, records: readonly Stored[], onChanged: OnChanged): Promise<void> {
  const undo = new Undo(draft, onChanged);
  draft.mayLeaveFiles = onChanged !== "refuse";
  for (const stored of records) {
    // Version 2 pruned whole changes. The others can still be undone, unless they touched the same files.
    if (stored.status === "pruned")
      draft.left.push({ path: ".", reason: `change ${stored.id} is no longer in the journal` });
    else await undo.revertRecord(stored, records.length === 1);
  }
  undo.finish();
}

/** Puts back the old version of one file, or of the files in a folder. The present one goes into the journal. */
export function restore(draft: Draft, stored: Stored, wanted: string): void {
  const { files } = draft.journal.read(stored);
  const isWanted = ({ path, realPath, before }: Entry) => before && (isInside(wanted, realPath) || wanted === path);
  const entries = files.filter(isWanted).sort((a, b) => comparePaths(a.realPath, b.realPath));
  if (entries.length === 0)
    throw new ToolError("NOT_FOUND", `Change ${stored.id} has no old version of ${quote(wanted)}`);
  for (const { realPath, before, isUnlisted, isIgnored, isProtected } of entries) {
    const file = Object.assign(draft.openReal(realPath), { after: before, isUnlisted, isIgnored, isProtected });
    if (!isAvailable(draft, before, stored.id)) {
      const movedTo = movesOf(files).get(realPath)?.path;
      const why = movedTo ? `was only moved, to ${quote(movedTo)}` : "is no longer in the journal";
      throw new ToolError("NOT_FOUND", `The old version of ${quote(realPath)} ${why}`);
    }
    if (isFolder(file.before) && !isFolder(before))
      throw alreadyExists(file, "It is a folder now. Move that away first.");
    if (file.before?.type === "file") draft.guard?.checkOverwrite("write", file);
    draft.checkSeen(file);
    giveNewTime(draft, file);
  }
  draft.undone.push(stored.id);
  draft.checkPermissions();
}

class Undo {
  readonly #draft: Draft;
  readonly #onChanged: OnChanged;
  readonly #isOpen = openForWriting();
  /** By real path: why a file cannot be reverted, and which change's version it would get. */
  readonly #blocked = new Map<string, LeftFile & { id: string }>();
  readonly #versionFrom = new Map<string, string>();
  readonly #touched = new Set<string>();
  readonly #listed = new Set<string>();
  #laterEntries: Map<string, { id: string; ino?: number }[]> | undefined;

  constructor(draft: Draft, onChanged: OnChanged) {
    this.#draft = draft;
    this.#onChanged = onChanged;
  }

  async revertRecord(stored: Stored, isAlone: boolean): Promise<void> {
    const draft = this.#draft;
    const entries = draft.journal.read(stored).files.sort((a, b) => comparePaths(a.realPath, b.realPath));
    const moves = movesOf(entries);
    for (const { realPath } of entries) this.#touched.add(realPath);
    // What each name holds now. Two files may have been swapped, so all are noted before any is set.
    const current = new Map<string, Entry>();
    const obstacles = new Map<string, string>();
    const alreadyBack: Entry[] = [];
    for (const entry of entries) {
      // The name may now lead through a link, or belong to a socket.
      const file = unlessFailing(() => draft.openReal(entry.realPath), ["STALE_CONTENT", "NOT_A_FILE"]);
      const obstacle = file ? this.#obstacle(file, entry, obstacles) : CHANGED;
      const isMove = entry.from !== undefined || moves.has(entry.realPath);
      if (obstacle && file && !isMove && matches(draft.root, file.after, entry.before)) alreadyBack.push(entry);
      else if (obstacle) obstacles.set(entry.realPath, obstacle);
      else current.set(entry.realPath, { ...(file as Entry) });
      await draft.pace();
    }
    // A change that is undone already is refused, or a second undo would seem to do something.
    const isUndone = entries.every(
      ({ realPath, before, after }) => !current.has(realPath) || isFolder(after ?? before),
    );
    if (isUndone && isAlone) for (const { realPath } of alreadyBack) obstacles.set(realPath, CHANGED);
    // Half of a move would lose or double the file, so an obstacle at one end stops both.
    const sources = new Map(entries.map(({ realPath, from }) => [realPath, from]));
    for (const path of obstacles.keys()) {
      for (const other of [sources.get(path), moves.get(path)?.realPath]) {
        if (other !== undefined && current.delete(other))
          obstacles.set(other, `it belongs to a move with ${quote(path)}`);
      }
    }

    for (const entry of entries) {
      const { path, realPath, before } = entry;
      const reason = obstacles.get(realPath);
      const changeId = before?.type === "file" && !moves.has(realPath) ? stored.id : undefined;
      if (reason && !isInCache(realPath)) this.#blocked.set(realPath, { path, reason, changeId, id: stored.id });
      if (!current.has(realPath)) continue;
      this.#blocked.delete(realPath);
      this.#versionFrom.set(realPath, stored.id);
      this.#putBack(entry, moves.get(realPath), current);
    }
    draft.undone.push(stored.id);
  }

  #obstacle(file: Entry, { before, after, from, isUnlisted }: Entry, obstacles: ReadonlyMap<string, string>) {
    if (this.#onChanged === "ignore") return undefined;
    const now = file.after;
    const folder = folderOf(file.realPath);
    if (obstacles.has(folder) && before && !isFolder(this.#draft.known(folder)?.after)) return CHANGED;
    // Folders come and go with their files, and one that holds other files stays in any case.
    if (holdsNoFile({ before, after }) && (!now || isFolder(now))) {
      return isUnlisted || !now === !after || holdsOnlyCaches(this.#draft.root, file.realPath) ? undefined : CHANGED;
    }
    if (file.before?.type === "file" && this.#isOpen(file.realPath, file.before.ino)) return OPEN;
    // The files of a moved folder go back as they are, which loses nothing.
    if (isFolder(after) || (from !== undefined && !after?.sha256))
      return now?.type === after?.type ? undefined : CHANGED;
    if (!matches(this.#draft.root, now, after)) return CHANGED;
    // SQLite keeps a database's newest rows in this second file, and would replay them on the old version.
    const log = `${file.realPath}-wal`;
    if (before && !this.#touched.has(log) && unlessFailing(() => statAt(this.#draft.root, log))?.size) return CHANGED;
    // Without a hash, size and time are not proof. It must be the same inode, or a copy that an undo put back.
    if (!after?.ino || after.sha256 || now?.ino === after.ino) return undefined;
    return this.#changesTo(file.realPath).some(({ ino }) => ino === now?.ino) ? undefined : CHANGED;
  }

  #putBack(entry: Entry, movedTo: Entry | undefined, current: ReadonlyMap<string, Entry>): void {
    const file = this.#draft.openReal(entry.realPath);
    const moved = movedTo && current.get(movedTo.realPath);
    const after = moved?.after && isSameState(entry.before, movedTo?.after ?? null) ? moved.after : entry.before;
    if (moved && !isFolder(after) && this.#onChanged !== "ignore") this.#draft.refuseExposure(moved, file);
    // What was changed inside a moved folder is shown under the name that it gets back.
    if (!entry.isUnlisted || (moved && this.#listed.has(moved.realPath))) this.#listed.add(file.realPath);
    // A file that was only edited since it was moved is still the one that came from there.
    const from = moved ? (moved.from ?? moved.realPath) : after && entry.after && !entry.from ? file.from : undefined;
    // Older records kept small files without their attributes, so those of the present file are used.
    if (after) after.attributesFrom ??= (moved ?? file).after?.attributesFrom;
    const { encoding, isIgnored, isProtected = file.isProtected } = entry;
    Object.assign(file, { after, from: from === file.realPath ? undefined : from, encoding, isIgnored, isProtected });
  }

  finish(): void {
    const draft = this.#draft;
    if (this.#onChanged === "refuse" && this.#blocked.size > 0) throw this.#refusal();
    for (const { id, ...left } of this.#blocked.values()) draft.left.push(left);
    const moves = movesOf(draft.files);
    for (const file of draft.files) {
      const { path, realPath, before, after } = file;
      if (isChange(file) && !isAvailable(draft, after, this.#versionFrom.get(realPath))) {
        draft.left.push({ path, reason: "its old version is no longer in the journal" });
        if (this.#onChanged === "ignore") file.after = { ...(after as FileState), source: undefined };
        else file.after = moves.has(realPath) ? null : before;
      }
      if (this.#onChanged !== "ignore") giveNewTime(draft, file);
      file.isUnlisted = !this.#listed.has(realPath) || !isChange(file);
      const isStranger = (inner: string) => !draft.known(inner);
      if (isFolder(before) && !after && occupantsOf(draft.root, realPath).some(isStranger)) {
        draft.left.push({ path, reason: "it holds files that the change did not put there" });
      }
    }
    if (this.#onChanged !== "ignore") draft.checkPermissions();
  }

  #refusal(): ToolError {
    const all = [...this.#blocked].filter(([, { reason }]) => reason === CHANGED || reason === OPEN);
    const [realPath, first] = all[0] as (typeof all)[number];
    const paths = all.filter(([, { reason }]) => reason === first.reason).map(([, { path }]) => path);
    const rest = 'To undo the rest, set "skipChanged" (--skip-changed).';
    const old = first.changeId ? ` To get its old version: ${restoreCommand(first)}` : "";
    if (first.reason === OPEN) {
      const reason = `${listPaths(paths)} ${paths.length > 1 ? "are" : "is"} open for writing in a running program`;
      return new ToolError("FILE_IN_USE", reason, { hint: `Stop that program first. ${rest}` });
    }
    const later = this.#changesTo(realPath).find(({ id }) => id > first.id && !this.#draft.undone.includes(id));
    const cause = later
      ? `Change ${later.id} touched it later. Undo the later changes first, or set "andLater".`
      : "Something else changed it: a person, or a program such as a formatter.";
    const reason = `${listPaths(paths)} ${paths.length > 1 ? "have" : "has"} changed since change ${first.id}`;
    return new ToolError("STALE_CONTENT", reason, { hint: `${cause} ${rest}${old}` });
  }

  /** Each change that touched a path, the oldest first. This reads the whole journal, but is seldom needed. */
  #changesTo(path: string): { id: string; ino?: number }[] {
    const { journal } = this.#draft;
    if (!this.#laterEntries) {
      this.#laterEntries = new Map();
      for (const stored of journal.stored().reverse()) {
        for (const { realPath, after } of unlessFailing(() => journal.read(stored))?.files ?? []) {
          addTo(this.#laterEntries, realPath, { id: stored.id, ino: after?.ino });
        }
      }
    }
    return this.#laterEntries.get(path) ?? [];
  }
}

/** A build that ran on the newer version must see that its source has changed again, and build tools go by times. */
function giveNewTime(draft: Draft, file: Entry): void {
  const { before, after, from, isIgnored } = file;
  if (before?.type !== "file" || after?.type !== "file" || from !== undefined || isIgnored) return;
  // An earlier undo may have put back this very content with a new time, which only a hash can tell.
  if (before.size === after.size && isChange(file)) for (const state of [before, after]) addHash(draft.root, state);
  if (isChange(file)) file.after = { ...after, mtimeMs: undefined };
}

/** False if the journal no longer has that version. Throws if it has something else in its place. */
function isAvailable(draft: Draft, state: FileState | null, id: string | undefined): boolean {
  if (!state?.source || !("hostPath" in state.source)) return true;
  if (!existsSync(state.source.hostPath)) return false;
  if (state.sha256 && !matches(draft.root, { ...state, sha256: undefined }, state))
    throw draft.journal.damaged(`${id}.files`);
  return true;
}
