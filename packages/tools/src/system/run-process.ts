// The one place where a process is started: no shell, a deadline, an output limit, and no survivors.

import { type ChildProcess, spawnSync } from "node:child_process";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import spawn from "cross-spawn";
import { onExit } from "signal-exit";
import { checkDescriptors } from "../core/pace.ts";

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
export function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const endBytes = request.keepsEnds ? request.maxOutputBytes / 4 : Infinity;
  const [stdout, stderr] = [new OutputEnds(endBytes), new OutputEnds(endBytes)];
  let ending: ProcessEnding | undefined;
  const result = (exitCode: number | null, signal: NodeJS.Signals | null): ProcessResult => ({
    ending: ending ?? "exit",
    exitCode,
    signal,
    stdout: stdout.toBuffer(),
    stderr: stderr.toBuffer(),
  });
  if (request.signal?.aborted) return Promise.resolve({ ...result(null, null), ending: "abort" });

  return new Promise((resolve, reject) => {
    const [program, ...args] = request.argv;
    // If Node runs out of descriptors half way through a start, it never closes those that it got.
    checkDescriptors();
    const child = spawn(program, args, {
      cwd: request.cwd,
      env: request.env,
      stdio: [request.input ? "pipe" : "ignore", "pipe", "pipe"],
      detached: process.platform !== "win32",
      windowsHide: true,
    });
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

    let room = request.keepsEnds ? Infinity : request.maxOutputBytes;
    const collectInto = (kept: OutputEnds) => (chunk: Buffer) => {
      if (room > 0) kept.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) end("overflow");
    };
    const handOver = (chunk: Buffer) => {
      try {
        if (!ending) request.onStdout?.(chunk);
      } catch (error) {
        fail(error);
      }
    };
    child.stdout?.on("data", request.onStdout ? handOver : collectInto(stdout));
    child.stderr?.on("data", collectInto(stderr));
    // A program may exit without reading all its input, so a broken pipe is no failure.
    const fed = request.input && child.stdin && pipeline(reporting(request.input, fail), child.stdin).catch(() => {});

    const abort = () => end("abort");
    request.signal?.addEventListener("abort", abort);
    const forgetHostExit = onExit(abort);
    let timer = setTimeout(() => end("timeout"), request.timeoutMs);

    child.on("error", fail);
    child.on("exit", () => {
      exited = true;
      killGroup(child);
      clearTimeout(timer);
      // setImmediate lets a busy host read what is already in the pipes first.
      timer = setTimeout(() => setImmediate(closePipes, child), PIPE_GRACE_MS);
    });
    child.on("close", async (exitCode, signal) => {
      clearTimeout(timer);
      forgetHostExit();
      request.signal?.removeEventListener("abort", abort);
      await fed;
      if (failure) reject(failure);
      else resolve(result(exitCode, signal));
    });
  });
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
