// Collects the old and new state of each name while a change is planned. It reads the disk, and never writes.

import type { PathKind, Rules } from "../../boundary/file-rules.ts";
import { notAFolder, notFound } from "../../boundary/walk.ts";
import { pacer } from "../../core/async.ts";
import { quote, ToolError } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { canBeAskedFor, comparePaths, folderOf, joinPath, levelsOf, nameOf, parsePath } from "../../core/paths.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp } from "../../workspace-path.ts";
import { occupantsOf } from "../commit/caches.ts";
import type { Recovery } from "../commit/recovery.ts";
import type { Journal } from "../journal/journal.ts";
import type { LeftFile } from "../results.ts";
import { type EditableText, TextFile } from "../text/text-file.ts";
import {
  alreadyExists,
  type ChangeKind,
  type Entry,
  type FileState,
  holdsNoFile,
  isChange,
  isFolder,
  isSameState,
  movesOf,
  type Names,
  type Plan,
  staleContent,
  tooLargeToChange,
  tooMuchAtOnce,
  withBytes,
} from "./entry.ts";
import type { Guard } from "./guard.ts";
import {
  addHash,
  bytesOf,
  hashIfAlike,
  inspectAt,
  isStillAt,
  listAt,
  type WriteTarget,
  withPlanned,
  withTarget,
} from "./targets.ts";

/** Each name is looked at once, and later steps see what earlier ones did to its `after`. */
export class Draft {
  readonly guard: Guard | undefined;
  readonly journal: Journal;
  readonly root: string;
  readonly rules: Rules;
  /** Set if this request has just recovered from a crash. */
  readonly recovery: Recovery | undefined;
  readonly undone: string[] = [];
  readonly left: LeftFile[] = [];
  /** For an undo that may revert only a part. */
  mayLeaveFiles = false;
  /** For a long loop to await: it lets other work run, and heeds a cancellation. */
  readonly pace: () => Promise<void>;
  readonly #access: Access;
  readonly #files = new Map<string, Entry>();
  readonly #readOnly = new Set<string>();
  readonly #notFound = new Map<string, ToolError>();
  #filesHeld = 0;
  #bytesHeld = 0;

  constructor(access: Access, guard: Guard | undefined, journal: Journal, recovery?: Recovery) {
    this.#access = access;
    this.root = access.root;
    this.rules = access.rules;
    this.recovery = recovery;
    this.guard = guard;
    this.journal = journal;
    this.pace = pacer(access.signal);
  }

  get files(): Entry[] {
    return [...this.#files.values()];
  }

  /** The file or link under a name, with its content, once each of `kinds` is permitted there. It need not exist. */
  open(input: unknown, ...kinds: ChangeKind[]): Entry {
    const file = this.#find(input, "file", kinds);
    if (isFolder(file.after)) throw new ToolError("NOT_A_FILE", `${quote(file.path)} is a folder, not a file`);
    return this.#load(file);
  }

  /** `open` for a name that may be a folder's. */
  openFileOrFolder(input: unknown, ...kinds: ChangeKind[]): Entry {
    return this.#load(this.#find(input, "either", kinds));
  }

  /** The entry for a real path, if the draft has one. */
  known(realPath: string): Entry | undefined {
    return this.#files.get(realPath);
  }

  /** The entry for a real path, without its content. No link is followed, and no rule is checked yet. */
  openReal(realPath: string): Entry {
    const known = this.#files.get(realPath);
    if (known) return known;
    const names = { path: realPath, realPath };
    // Below a name that is only becoming a folder, the disk has nothing: "a/b" where "a" is still a file.
    const above = this.#files.get(folderOf(realPath));
    if (above && !isFolder(above.before)) return this.#add(names, null);
    return withPlanned(this.root, realPath, (target) => {
      if (!target) throw staleContent(realPath, "into a path through a link or a file");
      // On a disk that ignores case, a file under another spelling does not count.
      return target.realPath === realPath ? this.#addFromDisk(target) : this.#add(names, null);
    });
  }

  /** `openReal`, once each of `kinds` is permitted there. With "either", what is there decides which rules apply. */
  openExact(realPath: string, kind: PathKind | "either", ...kinds: ChangeKind[]): Entry {
    const file = this.openReal(realPath);
    this.#check(file, kind !== "either" ? kind : file.after && !isFolder(file.after) ? "file" : "folder", kinds);
    return file;
  }

  /** The target of a move. It is a name of its own even if it differs from the source only in letter case. */
  openMoveTarget(source: Entry, input: unknown, ...kinds: ChangeKind[]): Entry {
    const kind = isFolder(source.after) ? "folder" : "file";
    const target = kind === "folder" ? this.#find(input, kind, kinds) : this.open(input, ...kinds);
    const name = nameOf(parsePath(input, this.root).path);
    return target === source ? this.openExact(joinPath(folderOf(source.realPath), name), kind, ...kinds) : target;
  }

  /** Everything that is in a folder on the disk, each folder before its contents. */
  async openContents(folder: Entry, kind: ChangeKind): Promise<Entry[]> {
    const found: Entry[] = [];
    const folders = [folder];
    for (const { realPath, before } of folders) {
      for (const name of isFolder(before) ? listAt(this.root, realPath) : []) {
        if (found.length >= LIMITS.folderEntries) {
          throw new ToolError("INVALID_INPUT", `${quote(folder.path)} holds more than ${LIMITS.folderEntries} entries`);
        }
        const path = joinPath(realPath, name);
        if (this.rules.protection.covers(path)) {
          throw new ToolError("PROTECTED_PATH", `${quote(folder.path)} holds something that is protected`);
        }
        const file = canBeAskedFor(path) ? this.openExact(path, "either", kind) : undefined;
        if (!file?.before)
          throw new ToolError("INVALID_INPUT", `${quote(path)} has a name that the tools cannot address`);
        file.isUnlisted = true;
        found.push(file);
        if (isFolder(file.before)) folders.push(file);
        await this.pace();
      }
    }
    return found;
  }

  /** For an undo or a command, which know only at the end what they do: each entry needs the tool whose work it is. */
  checkPermissions(): void {
    const changed = this.files.filter(isChange);
    const moves = movesOf(changed);
    for (const file of changed) {
      const isOnlyFolder = holdsNoFile(file);
      const source = file.from === undefined ? undefined : this.#files.get(file.from);
      const kinds = isOnlyFolder && file.isUnlisted ? [] : kindsOf(file, source, moves.has(file.realPath));
      // A protected name that was allowed once may be made or removed again. A protected file is never overwritten.
      const isExempt = file.isProtected && !(file.before && file.after) && !this.rules.protection.isReserved(file.path);
      for (const kind of kinds) this.guard?.require(kind, file);
      if (!isExempt) this.#check(file, isOnlyFolder ? "folder" : "file", kinds);
    }
  }

  #check(file: Entry, pathKind: PathKind, kinds: ChangeKind[]): void {
    const { path, realPath } = file;
    this.rules.check(realPath, pathKind, path);
    if (pathKind === "file" && this.rules.protection.leadsToReserved(realPath)) {
      throw new ToolError("PROTECTED_PATH", `${quote(path)} leads to a protected path`);
    }
    this.rules.checkHardLink(path, file.isHardLinked);
    for (const kind of kinds) this.guard?.check(kind, file, pathKind);
  }

  /** Reads a file's old content into memory, within the limits on one change. */
  #load(file: Entry): Entry {
    const { before } = file;
    if (before?.bytes && before.type === "file") return file;
    if (before && before.size > LIMITS.changedFileBytes) throw tooLargeToChange(quote(file.path));
    this.#bytesHeld += before?.size ?? 0;
    if (this.#bytesHeld > LIMITS.changeBytes) throw tooMuchAtOnce();
    if (before?.type !== "file") return file;
    const bytes = bytesOf(this.root, before);
    if (bytes.length !== before.size) throw staleContent(file.path, "while it was being read");
    Object.assign(before, { bytes, sha256: sha256(bytes) });
    return file;
  }

  /** What is there now, as far as the draft has got. */
  existing(file: Entry): FileState {
    if (file.after) return file.after;
    throw this.#notFound.get(file.realPath) ?? new ToolError("NOT_FOUND", `${quote(file.path)} is already removed`);
  }

  isEmpty({ realPath }: Names): boolean {
    return listAt(this.root, realPath).length === 0;
  }

  /** Throws if the file is a link: writing through one would change a file that was not named. */
  refuseLink({ path, after }: Entry): void {
    if (after?.type !== "link") return;
    let hint = "It can be moved or deleted, but not written through.";
    try {
      hint = `It leads to ${quote(lookUp(this.#access, path, "file").realPath || ".")}; change that instead.`;
    } catch (error) {
      if (error instanceof ToolError && ["PROTECTED_PATH", "LINK_LOOP"].includes(error.code)) throw error;
    }
    throw new ToolError("TARGET_IS_LINK", `${quote(path)} is a link`, { hint });
  }

  refuseReadOnly({ path, realPath, from }: Entry): void {
    if (this.#readOnly.has(from ?? realPath)) throw new ToolError("PERMISSION_DENIED", `${quote(path)} is read-only`);
  }

  /** Renaming or copying a file must not make it readable. */
  refuseExposure(source: Names, target: Names): void {
    if (!this.guard?.isHidden(source) || this.guard?.isHidden(target)) return;
    const reason = `${quote(source.path)} may not be read, so it may not be given a name that may`;
    throw new ToolError("PATH_NOT_ALLOWED", reason);
  }

  /** Throws unless the file has the hash that the caller gave. */
  checkHash(file: Entry, expectedSha256: string | undefined): void {
    if (!expectedSha256) return;
    this.guard?.checkMatching(file);
    if (expectedSha256.toLowerCase() !== file.after?.sha256) throw staleContent(file.path, "since it had that hash");
  }

  /** Before a file is replaced or deleted whole: throws if it has changed since the caller last saw it. */
  checkSeen({ path, realPath, before }: Entry): void {
    if (before?.type !== "file" || !this.guard) return;
    if (this.guard.seen.isAsLastSeen(realPath, before, (state) => addHash(this.root, state))) return;
    throw staleContent(path, "since you last read or wrote it");
  }

  /** Throws unless the name is free, or may be taken from the file that has it. */
  makeRoom(file: Entry, kind: "write" | "move", overwrite: boolean): void {
    if (!file.after) return;
    this.refuseLink(file);
    this.guard?.checkOverwrite(kind, file);
    if (!overwrite) throw alreadyExists(file, 'Set "overwrite" to true to replace it.');
    this.refuseReadOnly(file);
  }

  /** Gives a file the bytes that `change` makes of its text. Every edit and every hunk is matched in here. */
  changeText(file: Entry, change: (text: EditableText) => Buffer): void {
    const state = this.existing(file);
    this.refuseReadOnly(file);
    if (state.size > 0) this.guard?.checkMatching(file);
    try {
      const text = new TextFile(bytesOf(this.root, state), quote(file.path), file.encoding);
      file.after = withBytes(state, change(this.guard?.asShown(text, file) ?? text));
    } catch (error) {
      if (!(error instanceof ToolError) || !error.details || this.guard?.mayShow(file) !== false) throw error;
      // The hint and the details of a mismatch quote the file.
      throw new ToolError(error.code, error.reason);
    }
  }

  /** Removes the folders above a file, as far as the change leaves them empty. */
  removeEmptiedFolders({ realPath }: Names): void {
    for (const level of levelsOf(folderOf(realPath))) {
      if (!this.#files.has(level)) Object.assign(this.openReal(level), { after: null, isUnlisted: true });
    }
  }

  /** Makes the entries into a whole, with the folders that they need. */
  finish(): Plan {
    const tooLarge = this.files.find(({ after }) => (after?.bytes?.length ?? 0) > LIMITS.changedFileBytes);
    if (tooLarge) throw tooLargeToChange(quote(tooLarge.path));
    this.#addMissingFolders();
    this.#keepOccupiedFolders();
    const files = this.files.filter(({ before, after }) => before || after);
    const sourceOf = ({ from }: Entry) => (from === undefined ? undefined : this.#files.get(from));
    for (const file of files) for (const old of [file, sourceOf(file)]) hashIfAlike(this.root, old?.before, file.after);
    let byName: Rules | undefined;
    for (const file of files) {
      const source = sourceOf(file);
      // A move needs both of its ends.
      const joinsFolder = isFolder(file.before) && isFolder(file.after);
      if (!file.after || !source?.before || !isChange(source) || joinsFolder) file.from = undefined;
      if (!isChange(file)) continue;
      this.rules.checkWritable(file.realPath, file.path);
      if (file.path !== file.realPath) this.rules.checkWritable(file.path);
      // A certificate named *.pem is allowed for what it holds. Once it is gone, only this mark lets undo put it back.
      byName ??= file.after ? undefined : this.rules.withHarmless(() => false);
      if (!file.after && byName?.protection.covers(file.realPath)) file.isProtected = true;
    }
    this.guard?.checkPlan(files);
    return { files, undone: this.undone, left: this.left };
  }

  #addMissingFolders(): void {
    const needed = new Map(this.files.filter(({ after }) => after).map((file) => [folderOf(file.realPath), file.path]));
    for (const [folder, path] of needed) {
      for (const level of levelsOf(folder)) {
        const known = this.#files.get(level);
        const before = known ? known.before : inspectAt(this.root, level);
        const now = known ? known.after : before;
        if (now && !isFolder(now)) throw notAFolder(path);
        if (now) continue;
        const file = known ?? Object.assign(this.#add({ path: level, realPath: level }, before), { isUnlisted: true });
        if (isFolder(before)) Object.assign(file, { after: before, isUnlisted: true });
        else file.after = { type: "folder", size: 0 };
      }
    }
  }

  /** A folder that is to go stays if it holds anything that the change does not remove. */
  #keepOccupiedFolders(): void {
    const going = this.files.filter(({ before, after }) => isFolder(before) && !isFolder(after));
    for (const folder of going.sort((a, b) => comparePaths(b.realPath, a.realPath))) {
      if (occupantsOf(this.root, folder.realPath).every((path) => this.#files.get(path)?.after === null)) continue;
      if (folder.after && !this.mayLeaveFiles) throw staleContent(folder.path, "and now holds other files");
      if (folder.after) this.left.push({ path: folder.path, reason: "a folder that holds other files has its name" });
      Object.assign(folder, { after: folder.before, isUnlisted: true });
    }
  }

  #find(input: unknown, kind: PathKind | "either", kinds: ChangeKind[]): Entry {
    return withTarget(this.#access, input, kind === "file" ? kind : "either", (target) => {
      const { path, realPath, walk, handle } = target;
      // The permissions are checked before the file is looked at, so that a refusal tells nothing about it.
      const found = kind !== "either" ? kind : walk.last.stats.isDirectory() ? "folder" : "file";
      for (const change of kinds) this.guard?.check(change, target, found);
      const known = this.#files.get(realPath);
      if (known) return known;
      if (++this.#filesHeld > LIMITS.changedFiles) throw tooMuchAtOnce();
      if (!handle) this.#notFound.set(realPath, notFound(path, walk, this.rules));
      return this.#addFromDisk(target);
    });
  }

  #addFromDisk(target: WriteTarget): Entry {
    const { path, realPath, handle } = target;
    if (target.isReadOnly) this.#readOnly.add(realPath);
    const file = this.#add({ path, realPath }, target.inspect());
    file.isHardLinked = handle?.stats.isFile() && handle.stats.nlink > 1;
    return file;
  }

  #add(names: Names, before: FileState | null): Entry {
    const file = { ...names, before, after: before };
    this.#files.set(names.realPath, file);
    return file;
  }
}

/** The first file that is no longer as the plan found it. */
export async function findStale({ root, signal }: Access, plan: Plan): Promise<Entry | undefined> {
  const known = new Map(plan.files.map((file) => [file.realPath, file]));
  const pace = pacer(signal);
  for (const file of plan.files) {
    const { realPath, before, after } = file;
    // Nothing can have appeared inside a folder that still does not exist.
    if (known.get(folderOf(realPath))?.before === null) continue;
    if (!isStillAt(root, realPath, before)) return file;
    const goes = isFolder(before) && !isFolder(after);
    if (goes && occupantsOf(root, realPath).some((path) => !known.has(path))) return file;
    await pace();
  }
  return undefined;
}

/** The file tools whose work an entry does. */
function kindsOf({ before, after }: Entry, source: Entry | undefined, isMovedAway: boolean): ChangeKind[] {
  const kinds: ChangeKind[] = source || isMovedAway ? ["move"] : [];
  if (source && !isSameState(source.before, after)) kinds.push("edit");
  const [old, next] = [isMovedAway ? null : before, source ? null : after];
  if (old && old.type === next?.type) return [...kinds, "edit"];
  return [...kinds, ...(old ? ["delete" as const] : []), ...(next ? ["write" as const] : [])];
}
