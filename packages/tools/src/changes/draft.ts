// Collects the old and new state of each file while a change is planned.

import { notFound } from "../boundary/not-found.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { lookUp, type Workspace } from "../workspace-path.ts";
import { WriteTarget } from "./disk/write-target.ts";
import type { FileState } from "./file-state.ts";
import { tooLargeToChange } from "./text/edits.ts";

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

/** What a policy adds to the workspace's rules. A plain function call has none. */
export interface Guard {
  /** Throws unless this kind of change may be made to the file. */
  check(kind: ChangeKind, file: Names): void;
  /** Throws unless a write or a move may take the place of an existing file. */
  checkOverwrite(kind: "write" | "move", file: Names): void;
  /** Whether the rules of reading exclude the file. */
  isHidden(file: Names): boolean;
  /** Whether its text may reach the caller with no one asked. */
  mayShow(file: Names): boolean;
}

interface DraftFile extends PlannedFile {
  isWritable: boolean;
  missing: ToolError | undefined;
}

/** A plan in the making. Each file is read once, and later steps see what earlier ones did to its `after`. */
export class Draft {
  readonly guard: Guard;
  readonly #workspace: Workspace;
  readonly #files = new Map<string, DraftFile>();
  readonly #emptiedFolders: string[] = [];
  #bytesHeld = 0;

  constructor(workspace: Workspace, guard: Guard) {
    this.#workspace = workspace;
    this.guard = guard;
  }

  /** The file or link under a name, which need not exist, once each of `kinds` is found to be permitted there. */
  open(input: unknown, ...kinds: ChangeKind[]): PlannedFile {
    const site = new WriteTarget(this.#workspace, input);
    try {
      for (const kind of kinds) this.guard.check(kind, site);
      const file = this.#files.get(site.realPath) ?? this.#load(site);
      this.#files.set(site.realPath, file);
      return file;
    } catch (error) {
      throw toToolError(error, quote(site.path));
    } finally {
      site.close();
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

  removeIfEmptied(folders: readonly string[]): void {
    this.#emptiedFolders.push(...folders);
  }

  finish(): Plan {
    const files = [...this.#files.values()];
    const tooLarge = files.find(({ after }) => after && after.bytes.length > LIMITS.changedFileBytes);
    if (tooLarge) throw tooLargeToChange(quote(tooLarge.path));
    return { files, emptiedFolders: this.#emptiedFolders };
  }

  #load(site: WriteTarget): DraftFile {
    const { path, realPath } = site;
    const before = site.inspect();
    this.#bytesHeld += before?.bytes.length ?? 0;
    if (this.#files.size >= LIMITS.changedFiles || this.#bytesHeld > LIMITS.changeBytes) throw tooMuchAtOnce();
    const isWritable = before?.type !== "file" || site.isWritable;
    const missing = site.walk.missing.length > 0 ? notFound(path, site.walk, this.#workspace.rules) : undefined;
    return { path, realPath, before, after: before, isHardLinked: site.isHardLinked, isWritable, missing };
  }
}

export function tooMuchAtOnce(): ToolError {
  const limits = `${LIMITS.changedFiles} files and ${LIMITS.changeBytes} bytes`;
  return new ToolError("INVALID_INPUT", `One change can touch at most ${limits}`, { hint: "Split it." });
}
