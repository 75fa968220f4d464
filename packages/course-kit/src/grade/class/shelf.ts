// A folder of JSON records of one kind. Writes are atomic, and reads are cached until the folder changes.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { CourseError, sha256, toJson } from "../../lab/files.ts";

/** Some disks keep times to two seconds, so a change within that time of a read may not show in them. */
const TIME_GRAIN_MS = 2000;

export class Shelf<T extends object> {
  readonly #dir: string;
  readonly #schema: z.ZodType<T>;
  #records = new Map<string, T>();
  #fileTimes = new Map<string, number | undefined>();
  #folderTime: number | undefined;

  constructor(dir: string, schema: z.ZodType<T>) {
    this.#dir = dir;
    this.#schema = schema;
  }

  /** Every record by its key. Our writes and git's both replace a file, which changes the folder's time. */
  all(): ReadonlyMap<string, T> {
    const folderTime = settledTime(this.#dir);
    if (folderTime !== undefined && folderTime === this.#folderTime) return this.#records;
    const records = new Map<string, T>();
    const fileTimes = new Map<string, number | undefined>();
    const names = existsSync(this.#dir) ? readdirSync(this.#dir) : [];
    for (const key of names.flatMap((name) => /^([a-z0-9][a-z0-9-]*)\.json$/.exec(name)?.[1] ?? []).sort()) {
      const time = settledTime(this.#fileOf(key));
      const record = time !== undefined && time === this.#fileTimes.get(key) ? this.#records.get(key) : this.read(key);
      if (record) records.set(key, record);
      fileTimes.set(key, time);
    }
    [this.#records, this.#fileTimes, this.#folderTime] = [records, fileTimes, folderTime];
    return records;
  }

  /** From the disk, never from the cache. */
  read(key: string): T | undefined {
    const file = this.#fileOf(key);
    return existsSync(file) ? parseRecord(file, this.#schema) : undefined;
  }

  /** Returns the record as it will be read back. */
  write(key: string, record: T): T {
    const checked = this.#schema.parse(record);
    const [file, text] = [this.#fileOf(key), toJson({ version: 1, ...checked })];
    if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeAtomically(file, text);
    return checked;
  }

  remove(key: string): void {
    rmSync(this.#fileOf(key), { force: true });
  }

  #fileOf(key: string): string {
    return join(this.#dir, `${key}.json`);
  }
}

/** Changes whenever a record does. A page sends it back with each edit, so that a stale page is noticed. */
export function revisionOf(record: object | undefined): string {
  return record ? shortHash(JSON.stringify(record)) : "";
}

export function shortHash(text: string): string {
  return sha256(text).slice(0, 16);
}

/** A crash or a power cut leaves the old file or the new one, and never half of either. */
export function writeAtomically(file: string, content: string | Buffer): void {
  mkdirSync(dirname(file), { recursive: true });
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporary, content, { flush: true });
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** When a path last changed, or undefined if it is missing or that was too recent to rely on. */
function settledTime(path: string): number | undefined {
  const time = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  return time !== undefined && Date.now() - time > TIME_GRAIN_MS ? time : undefined;
}

function parseRecord<T>(file: string, schema: z.ZodType<T>): T {
  const refusal = (en: string, zh: string) => new CourseError({ en: `${file} ${en}`, zh: `${file} ${zh}` });
  const text = new TextDecoder().decode(readFileSync(file));
  let value: { version?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw /^<{7} /m.test(text)
      ? refusal(
          "holds a git conflict: two people changed it. Keep one version, for example with git checkout --ours.",
          "里有 git 冲突：两个人都改了它。请保留一个版本，例如用 git checkout --ours。",
        )
      : refusal(`is not valid JSON: ${(error as Error).message}`, `不是有效的 JSON：${(error as Error).message}`);
  }
  if (value?.version !== 1)
    throw refusal("is not of version 1, the only one that this course kit reads.", "的版本不是 1，本工具无法读取。");
  const { data, error } = schema.safeParse(value);
  if (error) throw refusal(`is not valid:\n${z.prettifyError(error)}`, `内容有误：\n${z.prettifyError(error)}`);
  return data;
}
