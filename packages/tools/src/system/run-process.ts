// The one place where a program is found and started: no shell, a deadline, an output limit, and no survivors.

import { type ChildProcess, type StdioOptions, spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import spawn from "cross-spawn";
import { onExit } from "signal-exit";
import { checkDescriptors, defer, onAbort } from "../core/async.ts";
import { unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { realPathOf } from "./files.ts";

export interface ProcessRequest {
  /** The program and its arguments, never seen by a shell. */
  argv: readonly [string, ...string[]];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** For both streams together. */
  maxOutputBytes: number;
  /** Past the limit, drop the middle of the output and let the program run on. */
  keepsEnds?: boolean;
  signal?: AbortSignal;
  /** Standard input; without it there is none. */
  input?: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
  /** Takes standard output as it comes, uncollected and uncounted. */
  onStdout?: (chunk: Buffer) => void;
}

export type ProcessEnding = "exit" | "timeout" | "overflow" | "abort";

export interface ProcessResult {
  ending: ProcessEnding;
  /** Null when a signal ended the process. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: Buffer;
  stderr: Buffer;
}

/** How long to wait for pipes that a process outside the group still holds. */
const PIPE_GRACE_MS = 250;

/**
 * Runs a program within a deadline and an output limit. However it ends, and also when the host exits, its whole
 * process group ends too. A process that left the group (setsid) survives: only the sandbox stops that.
 * Rejects if the program cannot be started, or with whatever `input` or `onStdout` throws.
 */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { argv, cwd, env, input, onStdout } = request;
  const nothing = Buffer.alloc(0);
  if (request.signal?.aborted)
    return { ending: "abort", exitCode: null, signal: null, stdout: nothing, stderr: nothing };
  // If Node runs out of descriptors half way through a start, it never closes those that it got.
  checkDescriptors();
  const stdio: StdioOptions = [input ? "pipe" : "ignore", "pipe", "pipe"];
  const detached = process.platform !== "win32";
  const child = spawn(argv[0], argv.slice(1), { cwd, env, stdio, detached, windowsHide: true });

  let ending: ProcessEnding | undefined;
  let failure: unknown;
  let exited = false;
  const end = (reason: ProcessEnding) => {
    ending ??= reason;
    if (!exited) killGroup(child);
  };
  const fail = (error: unknown) => {
    failure ??= error;
    end("abort");
  };

  const endBytes = request.keepsEnds ? request.maxOutputBytes / 4 : Infinity;
  const [stdout, stderr] = [new OutputEnds(endBytes), new OutputEnds(endBytes)];
  let room = request.keepsEnds ? Infinity : request.maxOutputBytes;
  const collectInto = (kept: OutputEnds) => (chunk: Buffer) => {
    if (room > 0) kept.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) end("overflow");
  };
  const handOver = (chunk: Buffer) => {
    try {
      if (!ending) onStdout?.(chunk);
    } catch (error) {
      fail(error);
    }
  };
  child.stdout?.on("data", onStdout ? handOver : collectInto(stdout));
  child.stderr?.on("data", collectInto(stderr));
  // A program may exit without reading all its input, so a broken pipe is no failure.
  const fed = input && child.stdin && pipeline(reporting(input, fail), child.stdin).catch(() => {});

  using _cancellation = onAbort(request.signal, () => end("abort"));
  using _hostExit = defer(onExit(() => end("abort")));
  let timer = setTimeout(() => end("timeout"), request.timeoutMs);
  child.on("error", fail);
  child.on("exit", () => {
    exited = true;
    killGroup(child);
    clearTimeout(timer);
    // setImmediate lets a busy host read what is already in the pipes first.
    timer = setTimeout(() => setImmediate(closePipes, child), PIPE_GRACE_MS);
  });
  const { exitCode, signal } = await new Promise<Pick<ProcessResult, "exitCode" | "signal">>((resolve) =>
    child.on("close", (exitCode, signal) => resolve({ exitCode, signal })),
  );
  clearTimeout(timer);
  const endedBy = ending ?? "exit";
  await fed;
  if (failure) throw failure;
  return { ending: endedBy, exitCode, signal, stdout: stdout.toBuffer(), stderr: stderr.toBuffer() };
}

/** Reports an error of `source` itself, so that the caller can ignore errors of the pipe that it feeds. */
async function* reporting<T>(source: Iterable<T> | AsyncIterable<T>, report: (error: unknown) => void) {
  try {
    yield* source;
  } catch (error) {
    report(error);
  }
}

function closePipes(child: ChildProcess): void {
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function killGroup({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    // Windows has no process groups, and can find a tree only while its top is alive.
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    if (exitCode === null) spawnSync(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
}

const LINE_FEED = 0x0a;

/** Keeps the start and the end of a stream of any length, in bounded memory. */
class OutputEnds {
  readonly #endBytes: number;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #total = 0;
  #tailBytes = 0;

  /** `endBytes` is how much to keep of each end. */
  constructor(endBytes: number) {
    this.#endBytes = endBytes;
  }

  push(chunk: Buffer): void {
    const isHead = this.#total < this.#endBytes;
    this.#total += chunk.length;
    (isHead ? this.#head : this.#tail).push(chunk);
    if (!isHead) this.#tailBytes += chunk.length;
    while (this.#tail[0] && this.#tailBytes - this.#tail[0].length >= this.#endBytes) {
      this.#tailBytes -= this.#tail.shift()?.length ?? 0;
    }
  }

  toBuffer(): Buffer {
    const [head, tail] = [Buffer.concat(this.#head), Buffer.concat(this.#tail)];
    if (head.length + tail.length === this.#total) return Buffer.concat([head, tail]);
    // Cut at line ends if possible, because half a secret would not be recognised, and so not masked.
    const start = head.subarray(0, head.lastIndexOf(LINE_FEED) + 1 || head.length);
    const end = tail.subarray(tail.subarray(0, -1).indexOf(LINE_FEED) + 1);
    const note = `[${this.#total - start.length - end.length} bytes of output were not kept]\n`;
    return Buffer.concat([start, Buffer.from(note), end]);
  }
}

const ENDINGS = process.platform === "win32" ? [".com", ".exe", ".cmd", ".bat", ""] : [""];

/**
 * The real paths of the folders in a PATH, without those where the workspace could supply a program: relative ones,
 * and those inside `root`, such as the node_modules/.bin that a package manager adds.
 */
export function trustedFolders(searchPath: string | undefined, root?: string): string[] {
  const folders = (searchPath ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const real = folders.flatMap((folder) => (belongsTo(root, folder) ? [] : (realPathOf(folder) ?? [])));
  return [...new Set(real)];
}

/** Looks a bare name up in `folders`, passing over any link that leads into `root`. */
export function findProgram(name: string, folders: readonly string[], root?: string): string | undefined {
  const candidates = folders.flatMap((folder) => ENDINGS.map((ending) => join(folder, name + ending)));
  return candidates.find((path) => isProgram(path) && !belongsTo(root, path));
}

/** A program that is named by its path, absolute or from `root`. */
export function programAt(path: string, root: string): string | undefined {
  return ENDINGS.map((ending) => resolve(root, path + ending)).find(isProgram);
}

function belongsTo(root: string | undefined, path: string): boolean {
  if (root === undefined) return false;
  const spellings = (of: string) => [of, realPathOf(of) ?? of];
  return spellings(root).some((top) => spellings(path).some((spelling) => pathInside(top, spelling) !== undefined));
}

function isProgram(path: string): boolean {
  const isExecutable = () => accessSync(path, constants.X_OK) === undefined;
  return unlessFailing(() => statSync(path, { throwIfNoEntry: false })?.isFile() && isExecutable()) === true;
}
