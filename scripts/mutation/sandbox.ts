// Keeps a worker running in bubblewrap. Mutants rename and delete files, so all but its own memory disk is read-only.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { PACKAGE } from "./bundle.ts";
import type { Reply, Request } from "./worker.ts";

const START_MS = 120_000;
/** Mutants leak memory and descriptors. */
const REQUESTS_PER_WORKER = 2_500;

/** Writes what the workers run into `folder`. */
export function prepareWorkers(folder: string, script: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tests.cjs"), script);
  buildSync({
    entryPoints: [fileURLToPath(new URL("worker.ts", import.meta.url))],
    outfile: join(folder, "worker.mjs"),
    bundle: true,
    format: "esm",
    packages: "external",
  });
}

export class Worker {
  readonly #folder: string;
  #child: ChildProcess | undefined;
  #requests = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A worker that hangs or dies is replaced at the next call. */
  async run(request: Request, timeoutMs: number): Promise<Reply> {
    // Never between a failure and the check of it, which must meet the same process.
    if (++this.#requests > REQUESTS_PER_WORKER && request.mutant) this.stop();
    const child = this.#child ?? (await this.#start());
    child.send(request);
    return this.#reply(child, timeoutMs);
  }

  stop(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
    this.#requests = 0;
  }

  async #start(): Promise<ChildProcess> {
    const temp = "/dev/tmp";
    const args = [
      ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
      ...["--perms", "1777", "--size", String(2 ** 31), "--tmpfs", temp, "--setenv", "TMPDIR", temp],
      ...["--unshare-pid", "--unshare-net", "--die-with-parent"],
      ...[process.execPath, "--conditions=coding-agent-source", "--max-semi-space-size=32"],
      ...[join(this.#folder, "worker.mjs"), join(this.#folder, "tests.cjs"), join(PACKAGE, "package.json")],
    ];
    const child = spawn("bwrap", args, { cwd: PACKAGE, stdio: ["ignore", "ignore", "inherit", "ipc"] });
    this.#child = child;
    const { outcome, reason } = await this.#reply(child, START_MS);
    if (outcome !== "passed") throw new Error(`The worker, which needs Linux and bubblewrap, did not start: ${reason}`);
    return child;
  }

  #reply(child: ChildProcess, timeoutMs: number): Promise<Reply> {
    return new Promise((resolve) => {
      const finish = (reply: Reply) => {
        clearTimeout(timer);
        child.off("message", finish).off("exit", died).off("error", died);
        resolve(reply);
      };
      const giveUp = (reply: Reply) => {
        this.stop();
        finish(reply);
      };
      const died = (cause: unknown) => giveUp({ outcome: "failed", reason: `the worker ended (${cause})` });
      const timer = setTimeout(() => giveUp({ outcome: "timeout", reason: "no answer" }), timeoutMs);
      child.on("message", finish).on("exit", died).on("error", died);
    });
  }
}
