// Decides what an update does to each file, before anything is changed.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { contentHash, type Edition, isStudentsFile } from "../../lab/edition.ts";
import { readShippedRecord } from "../../lab/shipped.ts";
import { isCodeFile } from "../../lab/student-code.ts";
import { type Conflict, mergeCode, mergeProse } from "./merge.ts";
import type { Published } from "./source.ts";

export interface Step {
  path: string;
  /**
   * `take`: nobody has edited it. `replace`: both changed it, but it is the course's file, such as a test.
   * `merge`: both versions went into `bytes`. `conflict`: it stays, and the new version goes beside it.
   * `keep`: the course has dropped a file that holds the student's work.
   */
  action: "take" | "replace" | "merge" | "conflict" | "keep";
  /** Absent for a file that the new edition does not have. */
  bytes?: Buffer;
  conflicts?: Conflict[];
}

export function planUpdate(root: string, current: Edition, { edition, files }: Published): Step[] {
  return Object.keys({ ...current.files, ...edition.files }).flatMap((path): Step | [] => {
    const bytes = files.get(path);
    const onDisk = existsSync(join(root, path)) ? readFileSync(join(root, path)) : undefined;
    const [before, yours, after] = [current.files[path], onDisk && contentHash(onDisk), bytes && contentHash(bytes)];
    if (before === after && (onDisk || isStudentsFile(path))) return [];
    // Written even if it is there already: where case is ignored, that may be a renamed file about to be removed.
    if (!onDisk || yours === before || yours === after) return { path, action: "take", bytes };
    if (!isStudentsFile(path)) return { path, action: "replace", bytes };
    return bytes ? mergeStep(root, path, onDisk, bytes) : { path, action: "keep" };
  });
}

function mergeStep(root: string, path: string, onDisk: Buffer, bytes: Buffer): Step | [] {
  const [, labDir = "", inSource] = /^(.*?\/labs\/[^/]+)\/starter\/(?:src\/(.*))?/.exec(path) ?? [];
  // Only a lab records the text that it shipped, and without that text there is nothing to merge against.
  if (!labDir) return { path, action: "conflict", bytes, conflicts: [] };
  const record = readShippedRecord(join(root, labDir));
  const base = (inSource ? record?.files[inSource] : record?.questions) ?? "";
  const theirs = String(bytes);
  const isCode = inSource !== undefined && isCodeFile(inSource);
  if (!isUtf8(onDisk)) {
    // Merging would spoil its text, so it stays as it is, which loses nothing if the course only reworded it.
    const isOnlyReworded = isCode && mergeCode(path, { base, yours: "", theirs }).conflicts.length === 0;
    return isOnlyReworded ? [] : { path, action: "conflict", bytes, conflicts: [] };
  }
  const saved = new TextDecoder().decode(onDisk);
  const versions = { base, yours: saved.replaceAll("\r\n", "\n"), theirs };
  const { text, conflicts } = isCode ? mergeCode(path, versions) : { text: mergeProse(versions), conflicts: [] };
  if (conflicts.length > 0) return { path, action: "conflict", bytes, conflicts };
  return { path, action: "merge", bytes: Buffer.from(saved.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text) };
}
