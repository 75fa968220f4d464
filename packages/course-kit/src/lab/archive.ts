// Reads and writes zip files in memory, within limits. Nothing here writes to disk, whatever a name in a zip says.
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import yazl from "yazl";
import { CourseError } from "./files.ts";

export interface ZipLimits {
  /** Files and folders in the zip. */
  entries: number;
  /** Unpacked bytes of all the entries that are read. */
  bytes: number;
}

export interface ZipEntry {
  /** Relative and `/`-separated, with no empty, `.` or `..` segment. */
  path: string;
  kind: "file" | "folder" | "link";
  /** Unpacked. An entry that turns out longer is refused while it is read. */
  size: number;
  read(): Promise<Buffer>;
}

export interface OpenZip {
  entries: ZipEntry[];
  close(): void;
}

export type NameEncoding = (names: Buffer[]) => string;

export const MIB: number = 1024 * 1024;
export const ZIP_LIMITS: ZipLimits = { entries: 100_000, bytes: 256 * MIB };

/**
 * The regular files of a zip, by path. Links and folders are left out.
 * @example const files = await readZip("edition.zip", (path) => path.endsWith(".ts"));
 */
export async function readZip(
  source: string | Buffer,
  wanted: (path: string) => boolean = () => true,
  limits: ZipLimits = ZIP_LIMITS,
): Promise<Map<string, Buffer>> {
  const { entries, close } = await openZip(source, limits);
  try {
    const files = new Map<string, Buffer>();
    for (const { path, kind, read } of entries) if (kind === "file" && wanted(path)) files.set(path, await read());
    return files;
  } finally {
    close();
  }
}

/**
 * Lists a zip, given as a file's path or as bytes. An entry is unpacked only when it is read.
 * `encodingOf` is given the names that state no encoding.
 * @example const { entries, close } = await openZip("class.zip");
 */
export async function openZip(
  source: string | Buffer,
  limits: ZipLimits = ZIP_LIMITS,
  encodingOf: NameEncoding = () => "utf-8",
): Promise<OpenZip> {
  const options = { autoClose: false, decodeStrings: false };
  const opening =
    typeof source === "string" ? yauzl.openPromise(source, options) : yauzl.fromBufferPromise(source, options);
  const zip = await opening.catch(explain);
  try {
    return { entries: await list(zip, limits, encodingOf), close: () => zip.close() };
  } catch (error) {
    zip.close();
    return explain(error);
  }
}

/**
 * A zip of `files`, with UTF-8 names. Those in `executable` keep that mode on Linux and macOS.
 * @example writeFileSync("work.zip", await makeZip(new Map([["src/index.ts", "export {};\n"]])));
 */
export function makeZip(files: Iterable<[string, string | Buffer]>, executable: string[] = []): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const [path, content] of files) {
    zip.addBuffer(Buffer.from(content), path, { mode: executable.includes(path) ? 0o100755 : 0o100644 });
  }
  zip.end();
  return buffer(zip.outputStream);
}

async function list(zip: yauzl.ZipFile, limits: ZipLimits, encodingOf: NameEncoding): Promise<ZipEntry[]> {
  if (zip.entryCount > limits.entries) {
    throw refusal(`holds more than ${limits.entries} files and folders`, `里的文件和文件夹超过了 ${limits.entries} 个`);
  }
  const raw: yauzl.Entry[] = [];
  for await (const entry of zip.eachEntry()) raw.push(entry);

  let bytesRead = 0;
  const nameOf = nameDecoder(raw, encodingOf);
  const entries = new Map<string, ZipEntry>();
  for (const entry of raw) {
    // After decoding, because the second byte of a GBK character may be that of a backslash.
    const name = nameOf(entry).replaceAll("\\", "/");
    const path = safePath(name);
    const kind = kindOf(entry, name);
    if (kind !== "folder" && entries.has(path)) throw refusal(`holds ${path} twice`, `里有两个 ${path}`);
    const read = async () => {
      if ((bytesRead += entry.uncompressedSize) <= limits.bytes) return unpack(zip, entry, path).catch(explain);
      throw refusal(`unpacks to more than ${limits.bytes / MIB} MiB`, `解压后超过了 ${limits.bytes / MIB} MiB`);
    };
    if (path) entries.set(path, { path, kind, size: entry.uncompressedSize, read });
  }
  return [...entries.values()];
}

const UTF8_FLAG = 0x800;
const UNICODE_PATH_FIELD = 0x7075;

function nameDecoder(entries: yauzl.Entry[], encodingOf: NameEncoding): (entry: yauzl.Entry) => string {
  const isDeclared = ({ generalPurposeBitFlag, extraFields }: yauzl.Entry) =>
    (generalPurposeBitFlag & UTF8_FLAG) !== 0 || extraFields.some(({ id }) => id === UNICODE_PATH_FIELD);
  const undeclared = entries.filter((entry) => !isDeclared(entry));
  const encoding = encodingOf(undeclared.map(({ fileNameRaw }) => fileNameRaw));
  // TextDecoder lacks code page 437, which is the zip format's own default and so is left to yauzl.
  const decoder = encoding !== "cp437" && new TextDecoder(encoding);
  return (entry) =>
    decoder && !isDeclared(entry)
      ? decoder.decode(entry.fileNameRaw)
      : yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, true);
}

function safePath(name: string): string {
  const segments = name.split("/").filter((segment) => segment !== "" && segment !== ".");
  const path = segments.join("/");
  if (path === "" || (yauzl.validateFileName(name) ?? yauzl.validateFileName(path)) === null) return path;
  throw refusal(`names a path outside itself: ${name}`, `里有指向外部的路径：${name}`);
}

function kindOf({ externalFileAttributes }: yauzl.Entry, name: string): ZipEntry["kind"] {
  const unixType = (externalFileAttributes >>> 16) & 0o170000;
  if (unixType === 0o120000) return "link";
  return name.endsWith("/") ? "folder" : "file";
}

async function unpack(zip: yauzl.ZipFile, entry: yauzl.Entry, path: string): Promise<Buffer> {
  if (entry.isEncrypted()) throw refusal("needs a password", "设置了密码");
  const bytes = await buffer(await zip.openReadStreamPromise(entry));
  if (crc32(bytes) !== entry.crc32) throw new Error(`wrong checksum for ${path}`);
  return bytes;
}

function explain(error: unknown): never {
  // A missing or forbidden file already has a clear message.
  if (error instanceof CourseError || (error instanceof Error && "syscall" in error)) throw error;
  const reason = error instanceof Error ? error.message : String(error);
  throw refusal(`is damaged, or is not a zip (${reason})`, `已损坏，或不是 zip 格式（${reason}）`);
}

function refusal(en: string, zh: string): CourseError {
  return new CourseError({ en: `The archive ${en}.`, zh: `压缩包${zh}。` });
}
