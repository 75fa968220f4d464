// The undo journal: the old content of every change, in the state folder. Write to it only under the lock.

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import type { Walk } from "../../boundary/walk.ts";
import { systemCode, ToolError, toToolError } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { pacer } from "../../core/pace.ts";
import { syncFolder } from "../../system/files.ts";
import { readLines } from "../../system/log-file.ts";
import { FileWriter, succeeds, writeWhole } from "../commit/file-writer.ts";
import { linkUnchanged } from "../commit/staging.ts";
import type { FileState } from "../plan/entry.ts";
import { losingContent, type PlannedFile } from "../plan/entry.ts";
import { formatRecord, type JournalRecord, type Kept, parseHeader, parseRecord } from "./record.ts";

/** A record's file name is `<id>.<status>`. */
const STATUSES = ["change", "pending", "interrupted", "recovery", "pruned"] as const;
export type Status = (typeof STATUSES)[number];

export interface Stored {
  id: string;
  status: Status;
  path: string;
}

const TIME_DIGITS = 9;

export class Journal {
  readonly folder: string;
  readonly #folders: string[];

  constructor({ own, byPath }: JournalFolders) {
    this.folder = own;
    this.#folders = [...new Set([own, byPath])];
  }

  /** Later ids sort later, even within one millisecond, and when the clock has been set back. */
  newId(): string {
    const newest = Number.parseInt(this.stored()[0]?.id.slice(0, TIME_DIGITS) ?? "0", 36);
    return (
      Math.max(Date.now(), newest + 1)
        .toString(36)
        .padStart(TIME_DIGITS, "0") + randomBytes(2).toString("hex")
    );
  }

  /** Every record, the newest first. */
  stored(): Stored[] {
    const found = this.#folders.flatMap((folder) =>
      namesIn(folder).flatMap((name) => {
        const [, id = "", ending] = /^([\da-z]+)\.(\w+)$/.exec(name) ?? [];
        const status = STATUSES.find((known) => known === ending);
        return status ? [{ id, status, path: join(folder, name) }] : [];
      }),
    );
    return found.sort((a, b) => (a.id < b.id ? 1 : -1));
  }

  /** The path of one of the journal's own files, if it exists. */
  locate(name: string): string | undefined {
    return this.#folders.map((folder) => join(folder, name)).find((path) => fs.existsSync(path));
  }

  /** Takes over the records that were stored under the workspace's path. */
  adopt(): void {
    for (const folder of this.#folders.slice(1)) {
      const records = namesIn(folder).filter((name) => name === "pending" || name.endsWith(".change"));
      for (const name of records) fs.renameSync(join(folder, name), join(this.folder, name));
    }
  }

  /** Returns once the record is on the disk, so that no file is touched that could not be put back. */
  async write(
    root: string,
    id: string,
    status: Status,
    files: readonly PlannedFile[],
    signal?: AbortSignal,
  ): Promise<void> {
    const losing = new Set(losingContent(files));
    const keptAs = (file: PlannedFile): Kept | undefined => {
      if (file.before?.type === "link") return "inline";
      if (!losing.has(file) || file.isNotKept) return undefined;
      // A file that is replaced hands its attributes on. One that is deleted needs a copy of its own to keep them.
      return file.before?.bytes && file.after?.type === "file" && !file.from ? "inline" : "copy";
    };
    const entries = files.map((file) => ({ ...file, kept: keptAs(file) }));
    try {
      await this.#keepCopies(root, id, entries, signal);
      const record = formatRecord({ id, time: new Date().toISOString(), files: entries });
      writeWhole(join(this.folder, `${id}.${status}`), record);
    } catch (error) {
      this.remove(id, status);
      throw toToolError(error, "The undo journal");
    }
  }

  /** Does nothing if that has been done. */
  rename(id: string, from: Status, to: Status): void {
    const path = this.locate(`${id}.${from}`);
    if (path) fs.renameSync(path, join(this.folder, `${id}.${to}`));
  }

  remove(id: string, status: Status): void {
    const names = [`${id}.${status}`, `${id}.${status}.partial`, `${id}.files`];
    for (const name of names) fs.rmSync(join(this.folder, name), { recursive: true, force: true });
  }

  read({ id, path }: Pick<Stored, "id" | "path">): JournalRecord<FileState> {
    try {
      return parseRecord(fs.readFileSync(path), (index) => join(this.#copies(id), String(index)));
    } catch (error) {
      throw systemCode(error) ? toToolError(error, "The undo journal") : this.damaged(basename(path), error);
    }
  }

  /** Without the old bytes. Undefined if it is damaged: asking for it by id says what is wrong. */
  async readHeader({ path }: Stored, signal: AbortSignal | undefined): Promise<JournalRecord | undefined> {
    try {
      for await (const [line] of readLines(path, signal)) if (line !== undefined) return parseHeader(line);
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

  /** The room that a record takes, with its copies. */
  measure({ id, path }: Stored): { bytes: number; mtimeMs: number } {
    const { size, mtimeMs } = fs.statSync(path);
    const total = join(this.#copies(id), "size");
    return { bytes: size + (fs.existsSync(total) ? Number(fs.readFileSync(total, "utf8")) : 0), mtimeMs };
  }

  #copies(id: string): string {
    return join(this.folder, `${id}.files`);
  }

  async #keepCopies(
    root: string,
    id: string,
    entries: JournalRecord<FileState>["files"],
    signal?: AbortSignal,
  ): Promise<void> {
    if (!entries.some(({ kept }) => kept === "copy")) return;
    const folder = this.#copies(id);
    fs.mkdirSync(folder, { mode: 0o700 });
    const [writer, pace] = [new FileWriter(root), pacer(signal)];
    let total = 0;
    try {
      for (const [index, { kept, before, path, isBulk }] of entries.entries()) {
        if (kept !== "copy" || !before) continue;
        const copy = join(folder, String(index));
        // A hard link costs nothing, but only a file with no other name is sure to stay as it is.
        if (before.bytes || !linkUnchanged(root, before, copy, true)) writer.create(copy, before, path, isBulk);
        total += before.size;
        await (writer.isFull ? writer.flush() : pace());
      }
      await writer.flush();
    } finally {
      writer.close();
    }
    fs.writeFileSync(join(folder, "size"), String(total));
    syncFolder(folder);
  }
}

function namesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

export interface JournalFolders {
  own: string;
  /** Where version 1 put it, and where it is on a disk that keeps no time of birth. */
  byPath: string;
}

/** An inode number alone will not do: the next folder that is made can get it again. */
export function journalFolders(stateDir: string, walk: Walk): JournalFolders {
  const folderFor = (key: string) => join(stateDir, "undo", sha256(key).slice(0, 32));
  const { ino, birthtimeMs } = fs.statSync(walk.last.address);
  const byPath = folderFor(walk.realRoot);
  return { own: birthtimeMs > 0 && knowsBirthTimes() ? folderFor(`${ino} ${birthtimeMs}`) : byPath, byPath };
}

/** On a Linux without `statx`, Node gives the time of the last change instead. Then even /proc seems to have one. */
function knowsBirthTimes(): boolean {
  return process.platform !== "linux" || !fs.statSync("/proc/self", { throwIfNoEntry: false })?.birthtimeMs;
}

/** A folder from a container's image is born anew at the first write to it. This empty change gets that over with. */
export function settleBirthTime(walk: Walk): void {
  if (process.platform === "linux") succeeds(() => fs.chownSync(walk.last.address, -1, -1));
}
