// Collects the old and new state of each file while a change is planned.

import { notFound } from "../boundary/not-found.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { lookUp, type Workspace } from "../workspace-path.ts";
import type { Journal } from "./disk/journal.ts";
import { WriteTarget } from "./disk/write-target.ts";
import { alreadyExists, staleContent, tooLargeToChange, tooMuchAtOnce } from "./errors.ts";
import { type FileState, withBytes } from "./file-state.ts";
import type { Guard } from "./guard.ts";
import { TextFile } from "./text/text-file.ts";

export type ChangeKind = "write" | "edit" | "move" | "delete";

export interface Names {
  /** As it was asked for. */
  path: string;
  realPath: string;
}

export interface PlannedFile extends Names {
  before: FileState | null;
  after: FileState | null;
  /** The real path that `after` is moved from. */
  from?: string;
  encoding?: string;
  isHardLinked: boolean;
}

/** A set of file changes that has been checked and not yet made. */
export interface Plan {
  files: PlannedFile[];
  /** Real paths of folders to remove afterwards if they are empty. */
  emptiedFolders: string[];
}

interface DraftFile extends PlannedFile {
  isWritable: boolean;
  missing: ToolError | undefined;
}

/** A plan in the making. Each file is read once, and later steps see what earlier ones did to its `after`. */
export class Draft {
  readonly guard: Guard;
  readonly journal: Journal;
  readonly #workspace: Workspace;
  readonly #files = new Map<string, DraftFile>();
  readonly #emptiedFolders: string[] = [];
  #bytesHeld = 0;

  constructor(workspace: Workspace, guard: Guard, journal: Journal) {
    this.journal = journal;
    this.#workspace = workspace;
    this.guard = guard;
  }

  /** The file or link under a name, which need not exist, once each of `kinds` is found to be permitted there. */
  open(input: unknown, ...kinds: ChangeKind[]): PlannedFile {
    const target = new WriteTarget(this.#workspace, input);
    try {
      for (const kind of kinds) this.guard.check(kind, target);
      const file = this.#files.get(target.realPath) ?? this.#load(target);
      this.#files.set(target.realPath, file);
      return file;
    } catch (error) {
      throw toToolError(error, quote(target.path));
    } finally {
      target.close();
    }
  }

  /** What is there now, as far as the draft has got. */
  existing(file: PlannedFile): FileState {
    if (file.after) return file.after;
    throw (
      this.#files.get(file.realPath)?.missing ?? new ToolError("NOT_FOUND", `${quote(file.path)} is already removed`)
    );
  }

  /** Throws if the file is a link: writing through one would change a file that was not named. */
  refuseLink({ path, after }: PlannedFile): void {
    if (after?.type !== "link") return;
    let hint = "It can be moved or deleted, but not written through.";
    try {
      hint = `It leads to ${quote(lookUp(this.#workspace, path, "file").realPath || ".")}; change that instead.`;
    } catch (error) {
      if (error instanceof ToolError && ["PROTECTED_PATH", "LINK_LOOP"].includes(error.code)) throw error;
    }
    throw new ToolError("TARGET_IS_LINK", `${quote(path)} is a link`, { hint });
  }

  refuseReadOnly({ path, realPath, from }: PlannedFile): void {
    if (this.#files.get(from ?? realPath)?.isWritable === false)
      throw new ToolError("PERMISSION_DENIED", `${quote(path)} is read-only`);
  }

  /** Renaming or copying a file must not make it readable. */
  refuseExposure(source: Names, target: Names): void {
    if (!this.guard.isHidden(source) || this.guard.isHidden(target)) return;
    throw new ToolError(
      "PATH_NOT_ALLOWED",
      `${quote(source.path)} may not be read, so it may not be given a name that may`,
    );
  }

  /** Gives a file the bytes that `change` makes of its text. */
  changeText(file: PlannedFile, change: (text: TextFile) => Buffer): void {
    const state = this.existing(file);
    this.refuseReadOnly(file);
    // A match or a miss would let the model guess the file's content.
    if (state.bytes.length > 0 && this.guard.isHidden(file)) {
      throw new ToolError("PATH_NOT_ALLOWED", `${quote(file.path)} may not be read, so its text may not be matched`);
    }
    try {
      file.after = withBytes(state, change(new TextFile(state.bytes, quote(file.path), file.encoding)));
    } catch (error) {
      if (!(error instanceof ToolError) || this.guard.mayShow(file)) throw error;
      // The details of a mismatch quote the file.
      throw new ToolError(error.code, error.reason, { hint: error.hint });
    }
  }

  /** Throws unless the name is free, or may be taken from the file that has it. */
  makeRoom(file: PlannedFile, kind: "write" | "move", overwrite: boolean): void {
    if (!file.after) return;
    this.refuseLink(file);
    this.guard.checkOverwrite(kind, file);
    if (!overwrite) throw alreadyExists(file, 'Set "overwrite" to true to replace it.');
    this.refuseReadOnly(file);
  }

  checkHash({ path, after }: PlannedFile, expectedSha256: string | undefined): void {
    if (expectedSha256 && expectedSha256.toLowerCase() !== after?.sha256)
      throw staleContent(path, "since it had that hash");
  }

  removeIfEmptied(folders: readonly string[]): void {
    this.#emptiedFolders.push(...folders);
  }

  finish(): Plan {
    const files = [...this.#files.values()];
    const tooLarge = files.find(({ after }) => after && after.bytes.length > LIMITS.changedFileBytes);
    if (tooLarge) throw tooLargeToChange(quote(tooLarge.path));
    return { files, emptiedFolders: this.#emptiedFolders };
  }

  #load(target: WriteTarget): DraftFile {
    const { path, realPath } = target;
    const before = target.inspect();
    this.#bytesHeld += before?.bytes.length ?? 0;
    if (this.#files.size >= LIMITS.changedFiles || this.#bytesHeld > LIMITS.changeBytes) throw tooMuchAtOnce();
    const isWritable = before?.type !== "file" || target.isWritable;
    const missing = target.walk.missing.length > 0 ? notFound(path, target.walk, this.#workspace.rules) : undefined;
    return { path, realPath, before, after: before, isHardLinked: target.isHardLinked, isWritable, missing };
  }
}
