// Creates files with their content, mode, owner and attributes, and flushes them.

import * as fs from "node:fs";
import { join } from "node:path";
import { unlessFailing } from "../../core/errors.ts";
import { scratchFolder } from "../../system/files.ts";
import { findProgram, runProcess } from "../../system/run-process.ts";
import type { FileState } from "../plan/entry.ts";
import { chunksOf, openLocation } from "../plan/targets.ts";

const SET_ID_BITS = 0o6000;
/** Each file of a batch holds two descriptors. */
const BATCH = 24;
/** On other systems a new file has the attributes that its folder gives it. */
const CAN_COPY_ATTRIBUTES = process.platform === "linux" && fs.existsSync("/proc/self/fd");
const ONLY_ATTRIBUTES = ["--attributes-only", "--preserve=mode,xattr", "--"];
const CP_TIMEOUT_MS = 600_000;

/** Two open files: one that has the attributes, and one that is to get them. */
type AttributeCopy = { from: number; to: number };

/** Writes new files. Those that need attributes are finished in batches, so declare it with `using`, and call `flush`. */
export class FileWriter {
  /** The names of the files whose group, ACL or attributes could not be kept. */
  readonly narrowed: string[] = [];
  readonly #root: string;
  readonly #waiting: (AttributeCopy & { name: string; state: FileState })[] = [];

  constructor(root: string) {
    this.#root = root;
  }

  get isFull(): boolean {
    return this.#waiting.length >= BATCH;
  }

  /** `address` must not exist yet. */
  create(address: string, state: FileState, name: string): void {
    // A replacement starts as 0600, so that nobody can read a private file's new bytes. A new file follows the umask.
    const to = fs.openSync(address, "wx", state.mode !== undefined ? 0o600 : state.executable ? 0o777 : 0o666);
    let from: number | undefined;
    try {
      writeContent(to, chunksOf(this.#root, state));
      if (!state.bytes && state.mtimeMs !== undefined) fs.futimesSync(to, new Date(), state.mtimeMs / 1000);
      const wanted = CAN_COPY_ATTRIBUTES && state.attributesFrom;
      from = wanted ? unlessFailing(() => openLocation(this.#root, wanted), ["ENOENT"]) : undefined;
      if (from === undefined) this.#finish(to, state, name, !wanted);
      else {
        // `cp` will give the group access, so set the right group first.
        setOwner(to, state);
        this.#waiting.push({ name, state, from, to });
      }
    } finally {
      if (from === undefined) fs.closeSync(to);
    }
  }

  async flush(): Promise<void> {
    const failed = await copyAttributes(this.#waiting);
    for (const file of this.#waiting) this.#finish(file.to, file.state, file.name, !failed.includes(file));
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.#waiting.splice(0).flatMap(({ from, to }) => [from, to])) fs.closeSync(descriptor);
  }

  #finish(to: number, state: FileState, name: string, hasAttributes: boolean): void {
    const kept = setOwner(to, state);
    const isFaithful = hasAttributes && kept !== "neither";
    if (!isFaithful) this.narrowed.push(name);
    if (state.mode !== undefined) {
      const mode = isFaithful ? state.mode : narrowMode(state.mode);
      fs.fchmodSync(to, kept === "both" ? mode : mode & ~SET_ID_BITS);
    }
    // A copy from the journal or from a command needs no flush: a power cut could not lose the user's only version.
    if (!state.source || "realPath" in state.source) fs.fsyncSync(to);
  }
}

/** Runs of zeros are skipped, so that a sparse file such as a disk image does not grow to its full size. */
function writeContent(descriptor: number, chunks: Iterable<Buffer>): void {
  let size = 0;
  for (const chunk of chunks) {
    const isHole = chunk.length > 4_096 && chunk[0] === 0 && chunk.subarray(1).equals(chunk.subarray(0, -1));
    for (let at = 0; !isHole && at < chunk.length; )
      at += fs.writeSync(descriptor, chunk, at, chunk.length - at, size + at);
    size += chunk.length;
  }
  fs.ftruncateSync(descriptor, size);
}

/** Only root may give a file away, and only a member may give it to a group. */
export function setOwner(descriptor: number, { owner }: FileState): "both" | "group" | "neither" {
  if (!owner || succeeds(() => fs.fchownSync(descriptor, owner.uid, owner.gid))) return "both";
  return succeeds(() => fs.fchownSync(descriptor, -1, owner.gid)) ? "group" : "neither";
}

/** Without its group or ACL, the group bits would apply to other people. So group and others get what both had. */
export function narrowMode(mode: number): number {
  const shared = (mode >> 3) & mode & 0o7;
  return (mode & 0o700) | (shared << 3) | shared;
}

export function succeeds(attempt: () => void): boolean {
  return unlessFailing(() => [attempt()]) !== undefined;
}

/** Writes a small private file of the journal under a temporary name, then renames it: it is whole or absent. */
export function writeWhole(path: string, text: string, flush = true): void {
  const partial = `${path}.partial`;
  try {
    fs.writeFileSync(partial, text, { mode: 0o600, flush });
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw error;
  }
  fs.renameSync(partial, path);
}

/** Gives those copies that failed. */
export async function copyAttributes(copies: readonly AttributeCopy[]): Promise<AttributeCopy[]> {
  if (copies.length > 1 && (await copyTogether(copies).catch(() => false))) return [];
  const failed: AttributeCopy[] = [];
  for (const copy of copies) {
    if (!(await cp([...ONLY_ATTRIBUTES, addressOf(copy.from), addressOf(copy.to)]))) failed.push(copy);
  }
  return failed;
}

/** `cp a b folder` writes through folder/a and folder/b. With links there, one process serves many files. */
async function copyTogether(copies: readonly AttributeCopy[]): Promise<boolean> {
  using links = scratchFolder("attributes-");
  for (const { from, to } of copies) fs.symlinkSync(addressOf(to), join(links.path, String(from)));
  return await cp([...ONLY_ATTRIBUTES, ...copies.map(({ from }) => addressOf(from)), links.path]);
}

/** Copies a folder to another disk. `to` must not exist. */
export function copyTree(from: string, to: string): Promise<boolean> {
  return cp(["-RPT", "--preserve=mode,timestamps,links", "--", from, to]);
}

/** The path by which `cp` reaches a file that we hold open. To `cp`, /proc/self is itself, so this uses our id. */
export function addressOf(descriptor: number): string {
  return `${fs.realpathSync("/proc/self")}/fd/${descriptor}`;
}

async function cp(args: string[]): Promise<boolean> {
  const program = findProgram("cp", ["/usr/bin", "/bin", "/run/current-system/sw/bin"]);
  if (!program) return false;
  const limits = { timeoutMs: CP_TIMEOUT_MS, maxOutputBytes: 1_000_000 };
  return (await runProcess({ argv: [program, ...args], cwd: "/", env: {}, ...limits })).exitCode === 0;
}
