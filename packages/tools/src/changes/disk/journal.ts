// The undo journal: the old bytes of every change, in the state folder.

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { systemCode, ToolError, toToolError } from "../../core/errors.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import { readLines } from "../../system/read-lines.ts";
import { syncFolder } from "../../system/sync-folder.ts";
import type { FileState, Fingerprint } from "../file-state.ts";
import { writeNewFile } from "./write-new-file.ts";

export interface JournalFile<Before extends Fingerprint = FileState> {
  path: string;
  realPath: string;
  /** The real path that it was moved from. */
  from?: string;
  /** The label that its text was changed under, to show it again. */
  encoding?: string;
  before: Before | null;
  after: Fingerprint | null;
}

/** One change, with all that it takes to revert it. */
export interface JournalRecord<Before extends Fingerprint = FileState> {
  id: string;
  time: string;
  files: JournalFile<Before>[];
  /** Real paths of the folders that it made, the deepest first. */
  madeFolders: string[];
}

const fingerprint = z.object({ type: z.enum(["file", "link"]), sha256: z.string(), mode: z.int().optional() });
const owner = z.object({ uid: z.int(), gid: z.int() }).optional();
const headerSchema = z.object({
  v: z.literal(1),
  id: z.string(),
  time: z.string(),
  madeFolders: z.array(z.string()),
  files: z.array(
    z.object({
      path: z.string(),
      realPath: z.string(),
      from: z.string().optional(),
      encoding: z.string().optional(),
      before: fingerprint.extend({ size: z.int(), owner }).nullable(),
      after: fingerprint.nullable(),
    }),
  ),
});

const CHANGE_ID = /^[\da-z]{1,32}$/;
const [PARTIAL, PENDING, DONE] = ["partial", "pending", ".change"];
const DAY_MS = 86_400_000;

let lastTick = 0;

/** Later ids sort later, even within one millisecond. */
export function newChangeId(): string {
  lastTick = Math.max(Date.now(), lastTick + 1);
  return lastTick.toString(36).padStart(9, "0") + randomBytes(2).toString("hex");
}

/**
 * One workspace's earlier contents. A record is one file: a line of JSON, then each file's old bytes. It is named
 * "pending" while its change is being made, and "<id>.change" afterwards. Write to it only under the lock.
 */
export class Journal {
  readonly folder: string;

  constructor(stateDir: string, realRoot: string) {
    this.folder = join(stateDir, "undo", sha256(realRoot).slice(0, 32));
  }

  hasPending(): boolean {
    return fs.existsSync(join(this.folder, PENDING));
  }

  pending(): JournalRecord | undefined {
    return this.#read(PENDING);
  }

  /** Returns once the record is on the disk, so that no file is touched that could not be put back. */
  begin(record: JournalRecord): void {
    const files = record.files.map((file) => ({
      ...file,
      before: file.before && { ...file.before, size: file.before.bytes.length },
    }));
    const header = `${JSON.stringify(headerSchema.parse({ ...record, v: 1, files }))}\n`;
    const bytes = Buffer.concat([Buffer.from(header), ...record.files.flatMap(({ before }) => before?.bytes ?? [])]);
    const partial = join(this.folder, PARTIAL);
    try {
      fs.rmSync(partial, { force: true });
      writeNewFile(partial, { bytes, mode: 0o600 });
      fs.renameSync(partial, join(this.folder, PENDING));
      syncFolder(this.folder);
    } catch (error) {
      fs.rmSync(partial, { force: true });
      throw toToolError(error, "The undo journal");
    }
  }

  finish(id: string): void {
    fs.renameSync(join(this.folder, PENDING), join(this.folder, id + DONE));
  }

  abandon(): void {
    fs.rmSync(join(this.folder, PENDING), { force: true });
  }

  find(id: string): JournalRecord | undefined {
    return CHANGE_ID.test(id) ? this.#read(id + DONE) : undefined;
  }

  /** The newest first, without their bytes. A damaged record hides no other. */
  async list(signal: AbortSignal | undefined): Promise<JournalRecord<Fingerprint>[]> {
    const records: JournalRecord<Fingerprint>[] = [];
    for (const name of this.#doneNames()) {
      try {
        for await (const [header] of readLines(join(this.folder, name), signal)) {
          if (header === undefined) continue;
          records.push(headerSchema.parse(JSON.parse(header)));
          break;
        }
      } catch {
        // Asking for it by id says what is wrong.
      }
    }
    return records;
  }

  /** Drops what is past the limits on count, size and age, but never the newest record. */
  prune(): void {
    let total = 0;
    for (const [rank, name] of this.#doneNames().entries()) {
      const { size, mtimeMs } = fs.statSync(join(this.folder, name));
      total += size;
      const isOld = Date.now() - mtimeMs > LIMITS.journalDays * DAY_MS;
      if (rank > 0 && (isOld || rank >= LIMITS.journalChanges || total > LIMITS.journalBytes))
        fs.rmSync(join(this.folder, name));
    }
  }

  #doneNames(): string[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith(DONE))
      .sort()
      .reverse();
  }

  #read(name: string): JournalRecord | undefined {
    try {
      const bytes = fs.readFileSync(join(this.folder, name));
      let at = bytes.indexOf("\n") + 1;
      const header = headerSchema.parse(JSON.parse(bytes.toString("utf8", 0, at)));
      const files = header.files.map((file) => {
        const before = file.before && { ...file.before, bytes: bytes.subarray(at, (at += file.before.size)) };
        if (before && sha256(before.bytes) !== before.sha256) throw new Error("The stored bytes fail their hash");
        return { ...file, before };
      });
      return { ...header, files };
    } catch (error) {
      if (systemCode(error) === "ENOENT") return undefined;
      if (systemCode(error)) throw toToolError(error, "The undo journal");
      throw new ToolError("IO_ERROR", `The undo journal's record "${name}" is damaged, or is from a later release`, {
        hint: `It lies in the state folder, under undo/${this.folder.slice(-32)}.`,
        cause: error,
      });
    }
  }
}
