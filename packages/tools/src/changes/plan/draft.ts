// Collects the old and new state of each name while a change is planned. It reads the disk, and never writes.

import type { PathKind } from "../../boundary/file-rules.ts";
import { notFound } from "../../boundary/not-found.ts";
import { notAFolder } from "../../boundary/walk.ts";
import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { pacer } from "../../core/pace.ts";
import { canBeAskedFor, comparePaths, joinPath, levelsOf, parsePath } from "../../core/paths.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp } from "../../workspace-path.ts";
import { listAt } from "../commit/renames.ts";
import type { Journal } from "../journal/journal.ts";
import { type EditableText, TextFile } from "../text/text-file.ts";
import {
  alreadyExists,
  type ChangeKind,
  type FileState,
  type Fingerprint,
  foldName,
  isChange,
  isFolder,
  losingContent,
  type Names,
  type Plan,
  type PlannedFile,
  parentOf,
  staleContent,
  tooLargeToChange,
  tooMuchAtOnce,
  withBytes,
} from "./entry.ts";
import type { Guard } from "./guard.ts";
import { addHash, bytesOf, inspectAt, matches, tellApart, type WriteTarget, withTarget } from "./targets.ts";

/** Each name is looked at once, and later steps see what earlier ones did to its `after`. */
export class Draft {
  readonly guard: Guard;
  readonly journal: Journal;
  readonly warnings: string[] = [];
  /** For a long loop to await: it lets other work run, and heeds a cancellation. */
  readonly pace: () => Promise<void>;
  readonly #access: Access;
  readonly #files = new Map<string, PlannedFile>();
  readonly #readOnly = new Set<string>();
  readonly #notFound = new Map<string, ToolError>();
  #filesHeld = 0;
  #bytesHeld = 0;

  constructor(access: Access, guard: Guard, journal: Journal) {
    this.#access = access;
    this.guard = guard;
    this.journal = journal;
    this.pace = pacer(access.signal);
  }

  get files(): PlannedFile[] {
    return [...this.#files.values()];
  }

  /** The file or link under a name, with its content, once each of `kinds` is permitted there. It need not exist. */
  open(input: unknown, ...kinds: ChangeKind[]): PlannedFile {
    const file = this.#find(input, "file", kinds);
    if (isFolder(file.after)) throw new ToolError("NOT_A_FILE", `${quote(file.path)} is a folder, not a file`);
    return this.load(file);
  }

  /** `open` for a name that may be a folder's. */
  openFileOrFolder(input: unknown, ...kinds: ChangeKind[]): PlannedFile {
    return this.load(this.#find(input, "either", kinds));
  }

  /**
   * The entry for a real path, without its content. On a disk that ignores case, a file under another spelling does
   * not count. `kind` says which rules apply; with "either", what is there decides.
   */
  openExact(realPath: string, kind: PathKind | "either", ...kinds: ChangeKind[]): PlannedFile {
    const file = this.#files.get(realPath) ?? this.#find(realPath, kind, [], true);
    this.check(file, kind, ...kinds);
    return file;
  }

  /** The target of a move. It is a name of its own even if it differs from the source only in letter case. */
  openMoveTarget(source: PlannedFile, input: unknown, ...kinds: ChangeKind[]): PlannedFile {
    const kind = isFolder(source.after) ? "folder" : "file";
    const target = kind === "folder" ? this.#find(input, kind, kinds) : this.open(input, ...kinds);
    const name = parsePath(input, this.#access.root).path.split("/").at(-1) as string;
    return target === source ? this.openExact(joinPath(parentOf(source.realPath), name), kind, ...kinds) : target;
  }

  /** Everything that is in a folder on the disk, each folder before its contents. `isBulk` passes over refusals. */
  async openContents(folder: PlannedFile, kinds: ChangeKind[], isBulk = false): Promise<PlannedFile[]> {
    const found: PlannedFile[] = [];
    const folders = [folder];
    for (const { realPath, before } of folders) {
      for (const name of isFolder(before) ? listAt(this.#access.root, realPath) : []) {
        if (!isBulk && found.length >= LIMITS.folderEntries) {
          throw new ToolError("INVALID_INPUT", `${quote(folder.path)} holds more than ${LIMITS.folderEntries} entries`);
        }
        try {
          const file = this.#openInside(joinPath(realPath, name), kinds);
          if (!file.isBulk) Object.assign(file, { isUnlisted: file.isUnlisted ?? true, isBulk: isBulk || undefined });
          found.push(file);
          if (isFolder(file.before)) folders.push(file);
        } catch (error) {
          if (isBulk) continue;
          if ((error as ToolError).code !== "PROTECTED_PATH") throw error;
          throw new ToolError("PROTECTED_PATH", `${quote(folder.path)} holds something that is protected`);
        }
        await this.pace();
      }
    }
    return found;
  }

  /** Applies the workspace's rules and the guard to an entry. */
  check(file: PlannedFile, kind: PathKind | "either", ...kinds: ChangeKind[]): void {
    const known = kind === "either" ? (isFolder(file.after) || !file.after ? "folder" : "file") : kind;
    for (const name of new Set([file.path, file.realPath])) this.#access.rules.check(name, known, file.path);
    for (const change of kinds) this.guard.check(change, file, known);
  }

  /** Reads a file's old content into memory, within the limits on one change. */
  load(file: PlannedFile): PlannedFile {
    const { before } = file;
    if (before?.bytes && before.type === "file") return file;
    if (before && before.size > LIMITS.changedFileBytes) throw tooLargeToChange(quote(file.path));
    this.#bytesHeld += before?.size ?? 0;
    if (this.#bytesHeld > LIMITS.changeBytes) throw tooMuchAtOnce();
    if (before?.type !== "file") return file;
    const bytes = bytesOf(this.#access.root, before);
    if (bytes.length !== before.size) throw staleContent(file.path, "while it was being read");
    Object.assign(before, { bytes, sha256: sha256(bytes) });
    return file;
  }

  /** What is there now, as far as the draft has got. */
  existing(file: PlannedFile): FileState {
    if (file.after) return file.after;
    throw this.#notFound.get(file.realPath) ?? new ToolError("NOT_FOUND", `${quote(file.path)} is already removed`);
  }

  isEmpty({ realPath }: Names): boolean {
    return listAt(this.#access.root, realPath).length === 0;
  }

  /** Reads the file only if that is the way to tell. */
  matches(state: FileState | null, expected: Fingerprint | null): boolean {
    return matches(this.#access.root, state, expected);
  }

  addHash(state: FileState): void {
    addHash(this.#access.root, state);
  }

  /** Throws if the file is a link: writing through one would change a file that was not named. */
  refuseLink({ path, after }: PlannedFile): void {
    if (after?.type !== "link") return;
    let hint = "It can be moved or deleted, but not written through.";
    try {
      hint = `It leads to ${quote(lookUp(this.#access, path, "file").realPath || ".")}; change that instead.`;
    } catch (error) {
      if (error instanceof ToolError && ["PROTECTED_PATH", "LINK_LOOP"].includes(error.code)) throw error;
    }
    throw new ToolError("TARGET_IS_LINK", `${quote(path)} is a link`, { hint });
  }

  refuseReadOnly({ path, realPath, from }: PlannedFile): void {
    if (this.#readOnly.has(from ?? realPath)) throw new ToolError("PERMISSION_DENIED", `${quote(path)} is read-only`);
  }

  /** Renaming or copying a file must not make it readable. */
  refuseExposure(source: Names, target: Names): void {
    if (!this.guard.isHidden(source) || this.guard.isHidden(target)) return;
    const reason = `${quote(source.path)} may not be read, so it may not be given a name that may`;
    throw new ToolError("PATH_NOT_ALLOWED", reason);
  }

  /** Throws unless the file has the hash that the caller gave. */
  checkHash(file: PlannedFile, expectedSha256: string | undefined): void {
    if (!expectedSha256) return;
    this.guard.checkMatching(file);
    if (expectedSha256.toLowerCase() !== file.after?.sha256) throw staleContent(file.path, "since it had that hash");
  }

  /** Before a file is replaced or deleted whole: throws if it has changed since the caller last saw it. */
  checkSeen(file: PlannedFile): void {
    if (
      file.before?.type !== "file" ||
      this.guard.isAsLastSeen(file.realPath, file.before, (state) => this.addHash(state))
    )
      return;
    throw staleContent(file.path, "since you last read or wrote it");
  }

  /** Throws unless the name is free, or may be taken from the file that has it. */
  makeRoom(file: PlannedFile, kind: "write" | "move", overwrite: boolean): void {
    if (!file.after) return;
    this.refuseLink(file);
    this.guard.checkOverwrite(kind, file);
    if (!overwrite) throw alreadyExists(file, 'Set "overwrite" to true to replace it.');
    this.refuseReadOnly(file);
  }

  /** Gives a file the bytes that `change` makes of its text. Every edit and every hunk is matched in here. */
  changeText(file: PlannedFile, change: (text: EditableText) => Buffer): void {
    const state = this.existing(file);
    this.refuseReadOnly(file);
    if (state.size > 0) this.guard.checkMatching(file);
    try {
      const text = new TextFile(bytesOf(this.#access.root, state), quote(file.path), file.encoding);
      file.after = withBytes(state, change(this.guard.asShown(text, file)));
    } catch (error) {
      if (!(error instanceof ToolError) || !error.details || this.guard.mayShow(file)) throw error;
      // The hint and the details of a mismatch quote the file.
      throw new ToolError(error.code, error.reason);
    }
  }

  /** Removes the folders above a file, as far as the change leaves them empty. */
  removeEmptiedFolders({ realPath }: Names): void {
    for (const level of levelsOf(parentOf(realPath))) {
      if (!this.#files.has(level)) Object.assign(this.openExact(level, "folder"), { after: null, isUnlisted: true });
    }
  }

  finish(): Plan {
    const files = finishPlan(this.#access.root, this.#files);
    for (const { path, realPath } of files.filter(isChange)) {
      for (const name of new Set([path, realPath])) this.#access.rules.checkWritable(name, path);
    }
    return { files, warnings: this.warnings };
  }

  #openInside(realPath: string, kinds: ChangeKind[]): PlannedFile {
    const file = canBeAskedFor(realPath) ? this.openExact(realPath, "either", ...kinds) : undefined;
    if (file?.before) return file;
    throw new ToolError("INVALID_INPUT", `${quote(realPath)} has a name that the tools cannot address`);
  }

  #find(input: unknown, kind: PathKind | "either", kinds: ChangeKind[], isExact = false): PlannedFile {
    const { path } = parsePath(input, this.#access.root);
    // Below a name that is only becoming a folder, the disk has nothing: "a/b" where "a" is still a file.
    const above = this.#files.get(parentOf(path));
    if (isExact && above && !isFolder(above.before)) return this.#add({ path, realPath: path }, null);
    return withTarget(this.#access, input, kind === "file" ? kind : "either", (target) => {
      if (isExact && target.realPath !== path) return this.#addOtherSpelling(path, target);
      // Before the file is looked at, so that a refusal tells nothing about it.
      const found = kind !== "either" ? kind : target.walk.last.stats.isDirectory() ? "folder" : "file";
      for (const change of kinds) this.guard.check(change, target, found);
      return this.#files.get(target.realPath) ?? this.#addFromDisk(target, isExact);
    });
  }

  #addOtherSpelling(path: string, { realPath }: WriteTarget): PlannedFile {
    if (foldName(path) === foldName(realPath)) return this.#add({ path, realPath: path }, null);
    throw staleContent(path, "into a path through a link");
  }

  #addFromDisk(target: WriteTarget, isExact: boolean): PlannedFile {
    const { path, realPath, walk, handle } = target;
    if (!isExact && ++this.#filesHeld > LIMITS.changedFiles) throw tooMuchAtOnce();
    if (target.isReadOnly) this.#readOnly.add(realPath);
    if (!handle && !isExact) this.#notFound.set(realPath, notFound(path, walk, this.#access.rules));
    const file = this.#add({ path, realPath }, target.inspect());
    file.isHardLinked = handle?.stats.isFile() && handle.stats.nlink > 1;
    return file;
  }

  #add(names: Names, before: FileState | null): PlannedFile {
    const file = { ...names, before, after: before };
    this.#files.set(names.realPath, file);
    return file;
  }
}

export function finishPlan(root: string, byPath: Map<string, PlannedFile>): PlannedFile[] {
  const tooLarge = [...byPath.values()].find(({ after }) => (after?.bytes?.length ?? 0) > LIMITS.changedFileBytes);
  if (tooLarge) throw tooLargeToChange(quote(tooLarge.path));
  addMissingFolders(root, byPath);
  keepOccupiedFolders(root, byPath);
  const files = [...byPath.values()].filter(({ before, after }) => before || after);
  for (const { before, after, from } of files) {
    tellApart(root, before, after);
    if (from !== undefined) tellApart(root, byPath.get(from)?.before, after);
  }
  // A move needs both of its ends.
  for (const file of files) {
    const source = file.from === undefined ? undefined : byPath.get(file.from);
    if (!file.after || !source?.before || !isChange(source)) file.from = undefined;
  }
  markNotKept(files);
  return files;
}

function addMissingFolders(root: string, byPath: Map<string, PlannedFile>): void {
  const checked = new Set<string>();
  for (const { path, realPath } of [...byPath.values()].filter(({ after }) => after)) {
    for (const level of levelsOf(parentOf(realPath)).filter((folder) => !checked.has(folder))) {
      checked.add(level);
      const known = byPath.get(level);
      const before = known ? known.before : inspectAt(root, level);
      const now = known ? known.after : before;
      if (now && !isFolder(now)) throw notAFolder(path);
      if (now) continue;
      const after = isFolder(before) ? before : { type: "folder" as const, size: 0 };
      byPath.set(level, Object.assign(known ?? { path: level, realPath: level, before, isUnlisted: true }, { after }));
    }
  }
}

/** A folder that is to go stays if it holds anything that the change does not remove. */
function keepOccupiedFolders(root: string, byPath: Map<string, PlannedFile>): void {
  const going = [...byPath.values()].filter(({ before, after }) => isFolder(before) && !isFolder(after));
  for (const folder of going.sort((a, b) => comparePaths(b.realPath, a.realPath))) {
    const { path, realPath, before, after } = folder;
    if (listAt(root, realPath).every((name) => byPath.get(joinPath(realPath, name))?.after === null)) continue;
    if (after) throw staleContent(path, "and now holds other files");
    folder.after = before;
  }
}

/** One change may fill the journal, and no more. The small files are kept first. */
function markNotKept(files: PlannedFile[]): void {
  const sizeOf = ({ before }: PlannedFile) => before?.size ?? 0;
  let total = 0;
  for (const file of losingContent(files).sort((a, b) => sizeOf(a) - sizeOf(b))) {
    total += sizeOf(file);
    if (total > LIMITS.journalBytes) file.isNotKept = true;
  }
}
