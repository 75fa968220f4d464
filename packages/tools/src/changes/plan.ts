// A plan: the old and new state of every name that a change touches.

import { type FileState, type Fingerprint, isSameState } from "./file-state.ts";

/** The tool whose permission a step needs: `write_file`, `edit_file`, `move_file` or `delete_file`. */
export type ChangeKind = "write" | "edit" | "move" | "delete";

export interface Names {
  /** As it was asked for. */
  path: string;
  realPath: string;
}

/** One name of a change. Plans and journal records are both lists of these. */
export interface Entry<State extends Fingerprint = Fingerprint> extends Names {
  before: State | null;
  after: State | null;
  /** The real path that `after` is moved from. */
  from?: string;
  /** The label that its text was changed under, to show it again. */
  encoding?: string;
  /** Not listed in a result: a folder made or emptied along the way, or the contents of a folder that is listed. */
  isUnlisted?: boolean;
  /** Build output: never read, shown or counted. */
  isBulk?: boolean;
}

export interface PlannedFile extends Entry<FileState> {
  isHardLinked?: boolean;
  /** The caller supplied all of its new content. */
  isRewritten?: boolean;
  /** Its old content is too large for the journal. */
  isNotKept?: boolean;
}

/** A change that has been checked and not yet made. */
export interface Plan {
  files: PlannedFile[];
  warnings: string[];
}

export function isChange({ before, after }: Entry): boolean {
  return !isSameState(before, after);
}

/** The entries whose old content the journal must keep. A file that only moves still has its content. */
export function losingContent<File extends Entry>(files: readonly File[]): File[] {
  const movedTo = new Map(files.map((file) => [file.from, file.after]));
  return files.filter(
    (file) =>
      file.before?.type === "file" && isChange(file) && !isSameState(file.before, movedTo.get(file.realPath) ?? null),
  );
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
