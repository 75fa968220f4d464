// The sandbox interface: run a program, given what is readable and hidden, and get back what it wrote.
// The workspace itself never changes here, and nothing outside this folder knows of mounts.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Queue } from "../core/async.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { isInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";
import { type SandboxLimits, type SandboxRequest, sandboxArgv } from "./bubblewrap.ts";
import { GIT_VIEW, gitView } from "./git-view.ts";
import { Overlay, type OverlaySupport } from "./overlay.ts";
import { OVERLAY_REMEDY, probeOverlay, probeSandbox } from "./probe.ts";
import { type EntryKind, type Hides, type Survey, Surveyor } from "./survey.ts";
import { usualToolchains } from "./toolchain.ts";
import { type Write, writesOf } from "./writes.ts";

export type { EntryKind, Hides, SandboxLimits, Write };

export interface SandboxJob {
  /** With real paths: inside, the workspace has no other. */
  process: ProcessRequest;
  hides: Hides;
  /** Whether the repository's history can be read, although .git is hidden. */
  showsGit: boolean;
  /** More to read outside the workspace: absolute, or from "~/". */
  readable: readonly string[];
  writable: boolean;
  limits: SandboxLimits;
}

export interface SandboxRun {
  process: ProcessResult;
  /** The workspace paths that were hidden. */
  hidden: string[];
  /** Each folder comes before its contents. A program that was stopped has none. */
  writes: Write[];
  /** A file in the workspace with a later time was changed by someone else. */
  startedMs: number;
}

// pnpm can be set to install before it runs a script, which cannot work without a network.
const NO_INSTALL = { pnpm_config_verify_deps_before_run: "false" };

/** The sandbox of one workspace. Keep it between commands: it remembers the folders that have not changed. */
export class Sandbox {
  readonly root: string;
  readonly #stateDir: string;
  readonly #overlay: OverlaySupport;
  readonly #surveyor: Surveyor;
  readonly #landings = new Queue<Sandbox>();

  private constructor(root: string, stateDir: string, overlay: OverlaySupport) {
    this.root = root;
    this.#stateDir = stateDir;
    this.#overlay = overlay;
    this.#surveyor = new Surveyor(root);
  }

  /** Throws SANDBOX_UNAVAILABLE, with the remedy, unless this machine can start a sandbox. */
  static async open(root: string, stateDir: string): Promise<Sandbox> {
    const realRoot = realPathOf(root) ?? root;
    const status = await probeSandbox(realRoot);
    if (!status.available) throw unavailable(status.reason, status.remedy);
    return new Sandbox(realRoot, stateDir, await probeOverlay(realRoot, stateDir));
  }

  /** Throws SANDBOX_UNAVAILABLE unless a program's writes can be kept apart from the workspace. */
  requireOverlay(): void {
    if ("reason" in this.#overlay) throw unavailable(this.#overlay.reason, OVERLAY_REMEDY);
  }

  /** Runs the job and calls `use`. The written files exist until `use` ends, so it must move or copy what it wants. */
  async run<T>(job: SandboxJob, use: (run: SandboxRun) => Promise<T>): Promise<T> {
    if (job.writable || job.showsGit) this.requireOverlay();
    if ("reason" in this.#overlay) return use(await this.#runWithoutOverlay(job));
    const overlay = await Overlay.create(this.root, this.#overlay);
    try {
      const before = await this.#surveyor.survey(job.hides, job.process.signal);
      const moved = job.showsGit ? gitView(this.root, join(overlay.mount.scratch, "git")) : [];
      // git quotes this line in its error, so a hidden repository explains itself.
      const gitDir = moved.length > 0 ? GIT_VIEW : "/.git is hidden in the sandbox: use the git actions of run_command";
      overlay.hide(before.hidden, new Map([[".git", `gitdir: ${gitDir}\n`]]));
      const process = await this.#start(job, { moved, overlay: { ...overlay.mount, writable: job.writable } });
      const run = {
        process,
        hidden: pathsOf(before),
        writes: [],
        startedMs: Number(overlay.startedNs / 1_000n - 1n) / 1_000,
      };
      if (process.ending !== "exit" || !overlay.hasWrites()) return await use(run);
      // Commands run side by side, but each one's writes are judged against what the one before has landed.
      const { signal } = job.process;
      return await this.#landings.run(this, signal, async () =>
        use({ ...run, writes: await writesOf(overlay, before, signal) }),
      );
    } finally {
      await overlay.remove();
    }
  }

  /** A read-only workspace needs no overlay, but then each hidden path costs a mount. */
  async #runWithoutOverlay(job: SandboxJob): Promise<SandboxRun> {
    const before = await this.#surveyor.survey(job.hides, job.process.signal);
    if (before.hidden.length > LIMITS.sandboxHiddenPaths) {
      const reason = `Without an overlay at most ${LIMITS.sandboxHiddenPaths} paths can be hidden, not ${before.hidden.length}`;
      throw unavailable(reason, OVERLAY_REMEDY);
    }
    const unnamed = before.hidden.find(({ address }) => typeof address !== "string");
    if (unnamed) throw unavailable(`${quote(unnamed.path)} cannot be hidden: its name is not UTF-8`, OVERLAY_REMEDY);
    // A mount cannot cover a link. What a protected link leads to is hidden under its own name.
    const hidden = pathsOf(before).map((path) => resolve(this.root, path));
    const view = { readOnly: [this.root], hidden: hidden.filter((path) => realPathOf(path) === path) };
    return { process: await this.#start(job, view), hidden: pathsOf(before), writes: [], startedMs: Date.now() };
  }

  #start(
    job: SandboxJob,
    view: Pick<SandboxRequest, "overlay" | "moved" | "readOnly" | "hidden">,
  ): Promise<ProcessResult> {
    const { argv, cwd, env } = job.process;
    const toolchains = usualToolchains(argv[0], env.PATH, this.root);
    const named = job.readable.map((path) => resolve(path.replace(/^~(?=\/|$)/, homedir)));
    // A mount from inside the workspace would go round what is hidden there.
    const isOutside = (path: string) => ![path, realPathOf(path) ?? path].some((name) => isInside(this.root, name));
    const readOnly = [...[...toolchains.folders, ...named].filter(isOutside), ...(view.readOnly ?? [])];
    const stateDir = realPathOf(this.#stateDir) ?? this.#stateDir;
    const hidden = [...(view.hidden ?? []), ...(isInside(this.root, stateDir) ? [] : [stateDir])];

    // Secrets stay out of the argv, which other users can see. But what acts on the loader, on a shell or on a
    // program's search must not act on the programs that set the sandbox up.
    const isInner = ([name]: [string, unknown]) =>
      /^(?:LD_.*|LIBMOUNT_.*|GCONV_PATH|BASH_ENV|HOME|TMPDIR|PATH)$/.test(name);
    const variables = Object.entries({ ...NO_INSTALL, ...toolchains.env, ...env });
    const innerEnv = Object.fromEntries(variables.filter(isInner)) as Record<string, string>;
    const request = { ...view, readOnly, hidden, argv, cwd, limits: job.limits, innerEnv };
    const outerEnv = Object.fromEntries(variables.filter((variable) => !isInner(variable)));
    return runProcess({ ...job.process, cwd: "/", env: outerEnv, argv: sandboxArgv(request) });
  }
}

function pathsOf({ hidden }: Survey): string[] {
  return hidden.map(({ path }) => path).sort();
}

function unavailable(reason: string, remedy: string): ToolError {
  return new ToolError("SANDBOX_UNAVAILABLE", reason, { hint: `Nothing was run. For the user: ${remedy}` });
}
