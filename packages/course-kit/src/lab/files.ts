// Reads and writes the text files of a course, and defines the error that a user is shown.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { z } from "zod";
import type { Localized } from "./manifest.ts";

/** A fault in a lab or a command line. Its message is complete, so it is shown without a stack. */
export class CourseError extends Error {
  readonly text: Localized;

  /** Messages for lab authors may be a plain English string. */
  constructor(message: string | Localized, options?: ErrorOptions) {
    const text = typeof message === "string" ? { en: message, zh: message } : message;
    super(text.en, options);
    this.text = text;
  }
}

/** A source folder in memory: text by `/`-separated relative path. */
export type SourceFiles = Map<string, string>;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The text of a UTF-8 file, without a BOM and with LF line ends however it was saved. */
export function readText(file: string): string {
  if (!existsSync(file)) throw new CourseError(`${file} is missing`);
  try {
    return utf8.decode(readFileSync(file)).replaceAll("\r\n", "\n");
  } catch (cause) {
    throw new CourseError(`${file} cannot be read as UTF-8 text: ${(cause as Error).message}`, { cause });
  }
}

export function readJson<T>(file: string, schema: z.ZodType<T>): T {
  return parseJson(readText(file), file, schema);
}

/** `file` names the text in an error. */
export function parseJson<T>(text: string, file: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new CourseError(`${file} is not valid JSON: ${(cause as Error).message}`, { cause });
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new CourseError(`${file} is not valid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export function writeText(file: string, text: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Removes the file at `path` under `dir`, and the folders that this leaves empty. */
export function removeFile(dir: string, path: string): void {
  rmSync(join(dir, path), { force: true });
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    // pnpm gives each package a node_modules, which is no reason to keep its folder.
    const full = join(dir, folder);
    if (existsSync(full) && readdirSync(full).some((name) => name !== "node_modules")) return;
    rmSync(full, { recursive: true, force: true });
  }
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The time, as part of a file name that every platform accepts. */
export function timestamp(): string {
  return new Date().toISOString().replace(/:|\.\d+/g, "");
}

/** What editors and file managers leave beside a file. */
export const LITTER: RegExp = /^\.|~$|^(Thumbs\.db|desktop\.ini)$/;

/** Every regular file under `dir`; none if the folder is missing. */
export function readSource(dir: string): SourceFiles {
  const paths = listFiles(dir, (path) => LITTER.test(posix.basename(path)));
  return new Map(paths.map((path) => [path, readText(join(dir, path))]));
}

/** The `/`-separated paths of the regular files under `dir`, sorted. A folder is offered to `skip` with a final `/`. */
export function listFiles(dir: string, skip: (path: string) => boolean = () => false): string[] {
  const files: string[] = [];
  const folders = existsSync(dir) ? [""] : [];
  for (const folder of folders) {
    for (const name of readdirSync(join(dir, folder))) {
      // lstat decides, because under OneDrive readdir calls every entry a link.
      const stats = lstatSync(join(dir, folder, name));
      if (stats.isDirectory() && !skip(`${folder}${name}/`)) folders.push(`${folder}${name}/`);
      if (stats.isFile() && !skip(folder + name)) files.push(folder + name);
    }
  }
  return files.sort();
}

export function writeSource(dir: string, files: SourceFiles): void {
  for (const [path, text] of files) writeText(join(dir, path), text);
}

/** Paths that only one side has, or whose text differs. */
export function differingFiles(a: SourceFiles, b: SourceFiles): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));
}
