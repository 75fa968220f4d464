// Finishes or rolls back a change that a crash interrupted.

import { compileRules } from "../boundary/file-rules.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import type { Journal, JournalFile, JournalRecord } from "./disk/journal.ts";
import { WriteTarget } from "./disk/write-target.ts";
import { type FileState, isSameState } from "./file-state.ts";

/** A file of a change, held, with the temporary name that belongs to it. */
export interface HeldFile extends JournalFile {
  target: WriteTarget;
  temporary: string;
}

/** Made from the record, so that recovery knows every name that a crash can have left. */
export function temporaryName(changeId: string, index: number): string {
  return `.agent-tools-${changeId}-${index}.tmp`;
}

/** Ends the change that a crash left pending, as all new if every file got there, and otherwise as all old. */
export function recover(root: string, journal: Journal): void {
  const record = journal.pending();
  if (!record) return;
  const held: HeldFile[] = [];
  try {
    for (const [index, file] of record.files.entries()) {
      const target = targetAt(root, file.realPath);
      if (target) held.push({ ...file, target, temporary: temporaryName(record.id, index) });
    }
    for (const { target, temporary } of held) target.remove(temporary);
    const applied = held.filter(isApplied);
    if (applied.length === record.files.length) journal.finish(record.id);
    else rollBack(root, journal, record, applied);
  } catch (error) {
    const { code, reason } = toToolError(error, "A file");
    throw new ToolError(code, `An interrupted change must be rolled back first, and could not be. ${reason}`);
  } finally {
    for (const { target } of held) target.close();
  }
}

/** Puts back the `applied` files, except any that someone has changed since, and drops the pending record. */
export function rollBack(root: string, journal: Journal, record: JournalRecord, applied: readonly HeldFile[]): void {
  for (const file of inSafeOrder(applied.filter(isApplied), ({ before }) => before)) {
    const { target, temporary, before, after } = file;
    try {
      if (before) target.stage(temporary, before);
      put(file, after !== null, before);
      target.sync();
    } catch (error) {
      target.remove(temporary);
      throw toToolError(error, quote(file.path));
    }
  }
  removeEmptyFolders(root, record.madeFolders);
  journal.abandon();
}

/** Turns a staged `state` into the real file, or removes the file. */
export function put({ target, temporary }: HeldFile, exists: boolean, state: FileState | null): void {
  if (!state) target.remove();
  else if (exists) target.replaceWith(temporary);
  else target.createFrom(temporary, state);
}

/** Removals last, so that at no moment is a moved file under neither of its names. */
export function inSafeOrder<T>(files: readonly T[], stateOf: (file: T) => FileState | null): T[] {
  return [...files.filter((file) => stateOf(file)), ...files.filter((file) => !stateOf(file))];
}

export function removeEmptyFolders(root: string, realPaths: readonly string[]): void {
  for (const realPath of [...new Set(realPaths)].sort().reverse()) {
    let target: WriteTarget | undefined;
    try {
      target = targetAt(root, realPath);
      target?.removeFolder();
    } catch {
      // It holds something, so it stays.
    } finally {
      target?.close();
    }
  }
}

function isApplied({ target, after }: HeldFile): boolean {
  return unlessRearranged(() => isSameState(target.inspect(), after)) ?? false;
}

/** The rules were checked when the change began and may be others by now. The boundary holds all the same. */
function targetAt(root: string, realPath: string): WriteTarget | undefined {
  const target = unlessRearranged(
    () => new WriteTarget({ root, rules: compileRules({ unprotect: ["**"] }) }, realPath),
  );
  if (target?.realPath === realPath) return target;
  target?.close();
  return undefined;
}

/** Undefined if the path has become something else. That is someone's later work, and is left alone. */
function unlessRearranged<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    const failure = toToolError(error, "A file");
    if (["IO_ERROR", "TOOL_FAILED"].includes(failure.code)) throw failure;
    return undefined;
  }
}
