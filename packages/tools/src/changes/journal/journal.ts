// The undo journal: a record of each change, and every file that the change replaced or removed.
// It lies in the state folder. Write to it only under the workspace's lock.

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { pacer } from "../../core/async.ts";
import { systemCode, ToolError, toToolError, unlessFailing } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { syncFolder } from "../../system/files.ts";
import type { LockNames } from "../../system/locks.ts";
import { readLines } from "../../system/log-file.ts";
import type { Access } from "../../workspace/workspace.ts";
import { openPath } from "../../workspace-path.ts";
import { FileWriter, writeWhole } from "../commit/file-writer.ts";
import { linkUnchanged, removeTemporary } from "../commit/staging.ts";
import type { Intent } from "../commit/steps.ts";
import { type Entry, type FileState, isSameState, linkTo, movesOf } from "../plan/entry.ts";
import { summaryOf } from "../report.ts";
import { changeSummarySchema } from "../results.ts";
import { contentsOfTrees, parseOldRecord, temporariesOfVersion1 } from "./old-records.ts";

/** A record's file is named `<id>.<status>`. Only version 2 wrote "pruned" ones. */
const STATUSES = ["change", "pending", "interrupted", "recovery", "pruned"] as const;
export type Status = (typeof STATUSES)[number];

export interface Stored {
  id: string;
  status: Status;
  path: string;
}

const TIME_DIGITS = 9;

/** An id starts with its time, so every change made from `timeMs` on has an id that sorts after this text. */
export function firstIdAt(timeMs: number): string {
  return timeMs.toString(36).padStart(TIME_DIGITS, "0");
}

export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 36);
}

export class Journal {
  readonly folder: string;
  readonly root: string;
  readonly lock: LockNames;
  readonly #folders: string[];

  /**
   * The folder is named after the root's inode and creation time, so the history follows a rename. The inode alone
   * would not do, as the next new folder can reuse it. Version 1, and disks with no creation time, use the path.
   */
  constructor(stateDir: string, access: Access, { isAboutToWrite = false } = {}) {
    using top = openPath(access, ".", "folder");
    const { address, stats } = top.walk.last;
    // On overlayfs the first write copies a folder and changes its creation time. Force that copy now.
    if (isAboutToWrite && process.platform === "linux") unlessFailing(() => fs.chownSync(address, -1, -1));
    const folderFor = (key: string) => join(stateDir, "undo", sha256(key).slice(0, 32));
    const { ino, birthtimeMs } = fs.statSync(address);
    const byPath = folderFor(top.walk.realRoot);
    this.folder = birthtimeMs > 0 && knowsCreationTimes() ? folderFor(`${ino} ${birthtimeMs}`) : byPath;
    this.#folders = [...new Set([this.folder, byPath])];
    this.root = access.root;
    this.lock = { name: `coding-agent-tools-${stats.dev}-${stats.ino}`, folder: this.folder };
  }

  /** Later ids sort later, even within one millisecond, and when the clock has been set back. */
  nextTime(): number {
    const newest = this.#folders
      .flatMap(listIfPresent)
      .reduce((a, b) => (b > a && /^\w{13}\.[a-z]+$/.test(b) ? b : a), "0");
    return Math.max(Date.now(), timeOfId(newest) + 1);
  }

  newId(): string {
    return firstIdAt(this.nextTime()) + randomBytes(2).toString("hex");
  }

  /** Every record, the newest first. */
  stored(): Stored[] {
    return this.#folders.flatMap(recordsIn).sort((a, b) => (a.id < b.id ? 1 : -1));
  }

  /** The path of one of the journal's own files, if it exists. */
  locate(name: string): string | undefined {
    return this.#folders.map((folder) => join(folder, name)).find((path) => fs.existsSync(path));
  }

  /** Takes over the records that were stored under the workspace's path. */
  adopt(): void {
    for (const folder of this.#folders.slice(1)) {
      const records = listIfPresent(folder).filter((name) => name === "pending" || name.endsWith(".change"));
      for (const name of records) fs.renameSync(join(folder, name), join(this.folder, name));
    }
  }

  /** Version 1 left one record named "pending" after a crash. This gives it today's name, and an intent with no steps. */
  upgradePending(): Intent | undefined {
    const path = this.locate("pending");
    if (!path) return undefined;
    const record = this.read({ id: "", path });
    for (const temporary of temporariesOfVersion1(record)) removeTemporary(this.root, temporary);
    fs.renameSync(path, join(this.folder, `${record.id}.pending`));
    return { v: 3, id: record.id, steps: [] };
  }

  /** Where the old file of a record's entry is kept. */
  keptPath(id: string, index: number): string {
    return join(this.folder, `${id}.files`, String(index));
  }

  /** Keeps each file that the entries replace or remove, whatever its size. If it cannot, the change must not be made. */
  async keep(id: string, files: readonly Entry[], signal?: AbortSignal): Promise<void> {
    const moves = movesOf(files);
    const isLost = ({ before, realPath }: Entry) =>
      before?.type === "file" && !isSameState(before, moves.get(realPath)?.after ?? null);
    if (!files.some(isLost)) return;
    const folder = join(this.folder, `${id}.files`);
    const pace = pacer(signal);
    using writer = new FileWriter(this.root);
    fs.mkdirSync(folder, { mode: 0o700 });
    for (const [index, file] of files.entries()) {
      if (!file.before || !isLost(file)) continue;
      // A hard link takes no time or room. But a file with another name could change through it, so that is copied.
      const kept = this.keptPath(id, index);
      if (!linkUnchanged(this.root, file.before, kept, true)) writer.create(kept, file.before, file.path);
      await (writer.isFull ? writer.flush() : pace());
    }
    await writer.flush();
    syncFolder(folder);
  }

  write({ id, session, isUndo, files }: Omit<JournalRecord, "time">, status: Status): void {
    const about = { v: 3, id, time: new Date().toISOString(), session, isUndo };
    const entries = formatEntries(files);
    const first = JSON.stringify({ ...about, files: summaryOf(files), sha256: sha256(entries) });
    writeWhole(join(this.folder, `${id}.${status}`), `${first}\n${entries}\n`);
  }

  /** Does nothing if that has been done. */
  rename(id: string, from: Status, to: Status): void {
    const path = this.locate(`${id}.${from}`);
    if (path) fs.renameSync(path, join(this.folder, `${id}.${to}`));
  }

  /** An old file's `source` is where it was kept. It may have been pruned since, and a moved file was never there. */
  read({ id, path }: Pick<Stored, "id" | "path">): JournalRecord {
    try {
      const data = fs.readFileSync(path);
      const end = data.indexOf("\n") + 1;
      const [json, rest] = [JSON.parse(data.toString("utf8", 0, end)), data.subarray(end)];
      const record = json.v === 3 ? parseRecord(json, rest) : parseOldRecord(json, rest);
      for (const [index, { before }] of record.files.entries()) {
        if (before?.type === "file" && !before.bytes) before.source = { hostPath: this.keptPath(id, index) };
        if (before) before.attributesFrom = before.source;
      }
      const trees = json.v === 2 ? contentsOfTrees(json, this.root, fs.statSync(path).ctimeMs) : [];
      return { ...record, files: record.files.concat(trees) };
    } catch (error) {
      throw systemCode(error) ? toToolError(error, "The undo journal") : this.damaged(basename(path), error);
    }
  }

  /** Undefined if it is damaged. Asking for it by its id then says what is wrong. */
  async readHeader({ path }: Stored, signal: AbortSignal | undefined): Promise<Header | undefined> {
    try {
      for await (const [line] of readLines(path, signal)) {
        if (line === undefined) continue;
        const json = JSON.parse(line);
        if (json.v === 3) return header.parse(json);
        const record = parseOldRecord(json);
        return { ...record, files: summaryOf(record.files) };
      }
    } catch (error) {
      if (systemCode(error) && systemCode(error) !== "ENOENT") throw error;
    }
    return undefined;
  }

  damaged(name: string, cause?: unknown): ToolError {
    return new ToolError("IO_ERROR", `The undo journal's record "${name}" is damaged, or is from a later release`, {
      hint: `It lies in the state folder, under undo/${basename(this.folder)}.`,
      cause,
    });
  }

  /** The room that the records and their files take. */
  size(): number {
    const sizeOf = (path: string) => unlessFailing(() => fs.statSync(path).size) ?? 0;
    const paths = this.stored().flatMap(({ id, path }) => {
      const folder = join(this.folder, `${id}.files`);
      return [path, ...listIfPresent(folder).map((name) => join(folder, name))];
    });
    return paths.reduce((sum, path) => sum + sizeOf(path), 0);
  }
}

export function recordsIn(folder: string): Stored[] {
  return listIfPresent(folder).flatMap((name) => {
    const [, id = "", ending] = /^([\da-z]+)\.(\w+)$/.exec(name) ?? [];
    const status = STATUSES.find((known) => known === ending);
    return status ? [{ id, status, path: join(folder, name) }] : [];
  });
}

/** Deletes a record with the files that it kept. The record goes last, so a kill leaves no file that nothing names. */
export function removeRecord(path: string): void {
  for (const each of [path.replace(/\w+$/, "files"), `${path}.partial`, path]) {
    fs.rmSync(each, { recursive: true, force: true });
  }
}

export function listIfPresent(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

/** On a Linux without `statx`, Node gives the time of the last change instead. Then even /proc seems to have one. */
function knowsCreationTimes(): boolean {
  return process.platform !== "linux" || !fs.statSync("/proc/self", { throwIfNoEntry: false })?.birthtimeMs;
}

/** The first line of a record of version 3. It sums the change up, so that a listing need not read every entry. */
const header = z.object({
  v: z.literal(3),
  id: z.string(),
  time: z.string(),
  /** The executor's session. It is "" for a plain function, and absent before version 3. */
  session: z.string().optional(),
  /** It puts back earlier versions, which may be the user's. Any other change's new files were written by the tools. */
  isUndo: z.boolean().optional(),
  files: changeSummarySchema.shape.files,
  /** Of the second line, so that damage to it is noticed. */
  sha256: z.string(),
});
export type Header = Omit<z.output<typeof header>, "v" | "sha256">;

/** One change, with all that it takes to revert it. */
export type JournalRecord = Omit<Header, "files"> & { files: Entry[] };

type StoredState = FileState & { target?: string };
const ENTRY_KEYS = ["path", "realPath", "from", "encoding", "isUnlisted", "isIgnored", "isProtected"];
const STATE_KEYS = ["type", "size", "sha256", "mode", "mtimeMs", "ino", "owner", "uid", "gid", "target"];

/** A record's second line. Only the listed keys are stored, so a file's content never is. */
function formatEntries(files: readonly Entry[]): string {
  const withTarget = (state: FileState | null): StoredState | null =>
    state?.type === "link" ? { ...state, target: state.bytes?.toString("base64") } : state;
  const entries = files.map((file) => ({ ...file, before: withTarget(file.before), after: withTarget(file.after) }));
  return JSON.stringify(entries, [...ENTRY_KEYS, "before", "after", ...STATE_KEYS]);
}

function parseRecord(json: unknown, rest: Buffer): JournalRecord {
  const about = header.parse(json);
  const line = rest.subarray(0, -1);
  if (sha256(line) !== about.sha256) throw new Error("The entries fail their hash");
  const files: Entry[] = JSON.parse(line.toString());
  for (const file of files) {
    const { target }: Partial<StoredState> = file.before ?? {};
    if (target !== undefined) file.before = linkTo(Buffer.from(target, "base64"));
  }
  return { ...about, files };
}
