// The sandbox interface: run a program, given what is readable and hidden, and get back what it wrote.
// The workspace itself never changes here, and nothing outside this folder knows of mounts.

import { randomUUID } from "node:crypto";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { FileRules } from "../boundary/file-rules.ts";
import { Queue } from "../core/async.ts";
import { keepRecent } from "../core/collections.ts";
import { quote, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { isInside, levelsOf, nameOf } from "../core/paths.ts";
import { findRepository, gitFoldersOf } from "../git/repository.ts";
import { realPathOf, versionOf } from "../system/files.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";
import { type Baseline, type Hides, takeBaseline } from "../workspace/baseline.ts";
import type { EntryKind } from "../workspace/folders.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type SandboxLimits, type SandboxView, sandboxArgv } from "./bubblewrap.ts";
import {
  committedAmong,
  GIT_VIEW,
  type GitFiles,
  gitFilesOf,
  gitView,
  type Secrecy,
  storedSecrets,
} from "./git-view.ts";
import { Host, packagesInStore } from "./host.ts";
import { Overlay } from "./overlay.ts";
import { blockingMounts, OVERLAY_REMEDY, type OverlaySupport, probeOverlay, probeSandbox } from "./probe.ts";
import { readSettings, type ShownSettings, shownSettings } from "./settings.ts";
import { type Write, writesOf } from "./writes.ts";

export type { EntryKind, Hides, SandboxLimits, Write };

export interface SandboxJob extends Secrecy {
  /** With real paths: inside, the workspace has no other. */
  process: ProcessRequest;
  hides: Hides;
  rules: FileRules;
  /** Whether git can read the repository, although .git is hidden. "auto": unless it stores a withheld file. */
  git: boolean | "auto";
  /** More to read outside the workspace: absolute, or from "~/". */
  readable: readonly string[];
  writable: boolean;
  limits: SandboxLimits;
  /** The command's only way to the network: an HTTP proxy, which listens on a Unix socket until `signal` aborts. */
  proxy?: { listen(socketPath: string, signal: AbortSignal): Promise<void> };
}

export interface SandboxRun {
  process: ProcessResult;
  /** The workspace paths that were absent, and the settings files that were shown without their credentials. */
  withheld: string[];
  stripped: string[];
  /** The withheld files that the repository stores, if "auto" kept git from it for that reason. */
  storedInGit: string[];
  /** Whether other processes were still running when the program ended. They were killed. */
  leftProcesses: boolean;
  /** If it failed: the files that someone else changed while it ran. It may have seen either version of each. */
  changedMeanwhile: string[];
  /** Each folder comes before its contents. A program that was stopped has none. */
  writes: Write[];
}

/** What a command sees of the hidden paths. Working it out takes several runs of git, so it is kept until a file changes. */
interface Shown extends ShownSettings {
  git?: GitFiles;
  storedInGit: string[];
}

const KEPT_VIEWS = 8;
const PROXY_SOCKET = "/run/proxy.sock";
// Programs reach a proxy by TCP, and the sandbox has only its own loopback. So this script runs inside, passes each
// connection on to the proxy's socket, and starts the command.
const RELAY = `const net = require("net"), [program, ...args] = process.argv.slice(1);
const relay = net.createServer({ allowHalfOpen: true, noDelay: true }, (inner) =>
  require("stream").pipeline(inner, net.connect({ path: "${PROXY_SOCKET}", allowHalfOpen: true }), inner, () => {}));
relay.listen(0, "127.0.0.1", () => {
  const proxy = "http://127.0.0.1:" + relay.address().port;
  const env = { ...process.env, HTTPS_PROXY: proxy, https_proxy: proxy, NODE_USE_ENV_PROXY: "1" };
  require("child_process").spawn(program, args, { env, stdio: "inherit" })
    .on("error", (error) => { console.error(error.message); process.exit(127); })
    .on("exit", (code, signal) => process.exit(code ?? 128 + require("os").constants.signals[signal]));
});`;

/** The sandbox of one workspace. Keep it between commands: it remembers what it has worked out. */
export class Sandbox {
  readonly root: string;
  readonly #workspace: Workspace;
  readonly #overlay: OverlaySupport;
  readonly #host: Host;
  readonly #landings = new Queue<Sandbox>();
  readonly #shown = new Map<string, Shown>();

  private constructor(root: string, workspace: Workspace, overlay: OverlaySupport) {
    this.root = root;
    this.#workspace = workspace;
    this.#overlay = overlay;
    this.#host = new Host(root);
  }

  /** Throws SANDBOX_UNAVAILABLE, with the remedy, unless this machine can start a sandbox. */
  static async open(workspace: Workspace): Promise<Sandbox> {
    const { root, stateDir } = workspace;
    const realRoot = realPathOf(root) ?? root;
    const status = await probeSandbox(realRoot);
    if (!status.available) throw unavailable(status.reason, status.remedy);
    return new Sandbox(realRoot, workspace, await probeOverlay(realRoot, stateDir));
  }

  /** Throws SANDBOX_UNAVAILABLE unless a program's writes can be kept apart from the workspace. */
  requireOverlay(): void {
    const { lack } = this.#overlay;
    if (lack) throw unavailable(lack.reason, lack.remedy);
  }

  /** Runs the job and calls `use`. The written files exist until `use` ends, so it must move or copy what it wants. */
  async run<T>(job: SandboxJob, use: (run: SandboxRun) => Promise<T>): Promise<T> {
    const { place, lack } = this.#overlay;
    if (job.writable || job.git || !place) this.requireOverlay();
    const overlay = await Overlay.create(this.root, place as NonNullable<typeof place>);
    try {
      const { signal } = job.process;
      const before = await takeBaseline(this.#workspace, job.hides, signal);
      const hidden = before.hidden.map(({ path }) => path).sort();
      const shown = await this.#shownOf(hidden, job);
      const view = lack
        ? this.#viewByMounts(overlay, before, shown)
        : await this.#viewByOverlay(overlay, before, shown, job.writable);
      const ended = await this.#start(job, view, overlay);
      await this.#refuseIfExposed(job, new Set(hidden), overlay);
      const run = {
        ...ended,
        withheld: hidden.filter((path) => !shown.standIns.has(path) && nameOf(path) !== ".git"),
        stripped: shown.stripped,
        storedInGit: shown.storedInGit,
        changedMeanwhile: ended.process.exitCode ? overlay.changedAmong(before, new Set(hidden)) : [],
        writes: [],
      };
      if (run.process.ending !== "exit" || !overlay.hasWrites()) return await use(run);
      // Commands run side by side, but each one's writes are judged against what the one before has landed.
      return await this.#landings.run(this, signal, async () =>
        use({ ...run, writes: await writesOf(overlay, before, signal) }),
      );
    } finally {
      await overlay.remove();
    }
  }

  /**
   * The overlay shows the live workspace, so a protected file that is created while a program runs is not hidden from
   * it. The program could have encoded that secret in its output or its writes, so neither is passed on.
   */
  async #refuseIfExposed({ rules }: SandboxJob, hidden: ReadonlySet<string>, overlay: Overlay): Promise<void> {
    const { folders } = this.#workspace;
    folders.expire();
    await folders.refresh(undefined);
    const wasHidden = (path: string) => levelsOf(path).some((level) => hidden.has(level));
    // Without an overlay a mount hides each file, and an editor's save by rename removes that mount.
    const wasUncovered = (path: string) => this.#overlay.lack && overlay.hasChanged(path);
    const { covers } = this.#workspace.access({ rules }).rules.protection;
    const isExposed = (path: string) => (!wasHidden(path) || wasUncovered(path)) && covers(path);
    const exposed = this.#workspace.protectedFiles(rules).find(isExposed);
    if (exposed === undefined) return;
    const reason = `The protected file ${quote(exposed)} appeared while the command ran, so the command could read it`;
    throw new ToolError("PROTECTED_PATH", reason, { hint: "Its output and its writes were dropped. Run it again." });
  }

  async #shownOf(hidden: readonly string[], job: SandboxJob): Promise<Shown> {
    const { root } = this;
    const { env, signal } = job.process;
    const paths = hidden.filter((path) => nameOf(path) !== ".git");
    const { top } = findRepository(root);
    const { own, common } = gitFoldersOf(top);
    const gitFiles = [`${own}/index`, `${own}/HEAD`, `${own}/FETCH_HEAD`, `${common}/config`];
    const versions = [...gitFiles, ...paths.map((path) => join(root, path))].map(versionOf);
    const policy = [paths.map(job.isHiddenByDefault), job.rules.protect, job.git, Object.keys(env)];
    const key = JSON.stringify([paths, versions, policy]);
    const known = this.#shown.get(key);
    if (known) return known;

    const files = readSettings(root, paths, job.isHiddenByDefault);
    const settings = await shownSettings(files, await committedAmong(root, files, signal), env);
    const shown: Shown = { ...settings, storedInGit: [] };
    // The repository around a monorepo's package also holds files outside the root, so it is never shown.
    if (job.git && top === root) {
      const altered = paths.filter((path) => !files.has(path) || shown.standIns.get(path) !== files.get(path));
      const secret = paths.filter((path) => !shown.standIns.has(path) || shown.secret.includes(path));
      try {
        const [git, stored = []] = await Promise.all([
          gitFilesOf(root, altered, signal),
          job.git === "auto" ? storedSecrets(root, secret, job, signal) : [],
        ]);
        Object.assign(shown, stored.length > 0 ? { storedInGit: stored } : { git });
      } catch (error) {
        // With "auto", a repository that git cannot read must not stop every command.
        if (job.git === true) throw error;
      }
    }
    return signal?.aborted ? shown : keepRecent(this.#shown, KEPT_VIEWS, key, shown);
  }

  async #viewByOverlay(overlay: Overlay, { hidden }: Baseline, { git, standIns }: Shown, writable: boolean) {
    const moved = git ? gitView(this.root, join(overlay.mount.scratch, "git"), git) : [];
    // Tools obey .gitignore only where they find a .git, so a file stands there. git quotes its line in the error.
    const gitDir = git ? GIT_VIEW : "/.git is hidden in the sandbox: use the git actions of run_command";
    await overlay.hide(hidden, new Map([...standIns, [".git", { bytes: `gitdir: ${gitDir}\n` }]]));
    return { moved, overlay: { ...overlay.mount, writable } };
  }

  /** A read-only workspace needs no overlay. Each hidden path then costs a mount, and stays listed but cannot be opened. */
  #viewByMounts(overlay: Overlay, { hidden }: Baseline, { standIns }: Shown): SandboxView {
    if (hidden.length > LIMITS.sandboxHiddenPaths) {
      const reason = `Without an overlay at most ${LIMITS.sandboxHiddenPaths} paths can be hidden, not ${hidden.length}`;
      throw unavailable(reason, OVERLAY_REMEDY);
    }
    const unnamed = hidden.find(({ address }) => typeof address !== "string");
    if (unnamed) throw unavailable(`${quote(unnamed.path)} cannot be hidden: its name is not UTF-8`, OVERLAY_REMEDY);
    // A mount cannot cover a link. What a protected link leads to is hidden under its own name.
    const isReal = (path: string) => realPathOf(join(this.root, path)) === join(this.root, path);
    const replaced = [...standIns].filter(([path]) => isReal(path));
    return {
      readOnly: [this.root],
      hidden: hidden.flatMap(({ path }) => (isReal(path) && !standIns.has(path) ? join(this.root, path) : [])),
      moved: replaced.map(([path, { bytes }]) => [overlay.keep(bytes), join(this.root, path)]),
    };
  }

  /** Adds the host's part to the view of the workspace. */
  async #withHost({ process: command, proxy, ...job }: SandboxJob, view: SandboxView, overlay: Overlay) {
    const programs = [command.argv[0], ...(proxy ? [process.execPath] : [])];
    const host = await this.#host.viewFor({
      readable: job.readable,
      protect: job.rules.protect,
      programs,
      env: command.env,
      showsNpmrc: job.isHiddenByDefault(".npmrc"),
    });
    const stateDir = realPathOf(this.#workspace.stateDir) ?? this.root;
    return {
      ...view,
      env: host.env,
      readOnly: [...host.readOnly, ...(view.readOnly ?? [])],
      hidden: [...host.hidden, ...(isInside(this.root, stateDir) ? [] : [stateDir]), ...(view.hidden ?? [])],
      moved: [
        ...(view.moved ?? []),
        ...host.cleaned.map(([path, text]): [string, string] => [overlay.keep(text), path]),
      ],
      temporary: host.stores,
      borrowed: view.overlay?.mounter === "bubblewrap" ? host.stores.flatMap(packagesInStore) : [],
    };
  }

  async #start(job: SandboxJob, workspaceView: SandboxView, overlay: Overlay) {
    const { env, ...view } = await this.#withHost(job, workspaceView, overlay);
    // Secrets stay out of the argv, which other users can see. But variables that steer the loader, a shell or the
    // search for programs must not reach the programs that set the sandbox up.
    const isInner = ([name]: [string, unknown]) =>
      /^(?:LD_.*|LIBMOUNT_.*|GCONV_PATH|BASH_ENV|HOME|TMPDIR|PATH)$/.test(name);
    const innerEnv = Object.fromEntries(Object.entries(env).filter(isInner)) as Record<string, string>;
    const outerEnv = Object.fromEntries(Object.entries(env).filter((variable) => !isInner(variable)));

    let { argv } = job.process;
    const ended = new AbortController();
    // A socket's path may have only 107 bytes, so the proxy reaches the scratch folder through a descriptor.
    const scratch = openSync(overlay.mount.scratch, "r");
    try {
      if (job.proxy) {
        await job.proxy.listen(`/proc/self/fd/${scratch}/proxy.sock`, ended.signal);
        view.moved.push([join(overlay.mount.scratch, "proxy.sock"), PROXY_SOCKET]);
        argv = [process.execPath, "-e", RELAY, "--", ...argv];
      }
      const backgroundMark = randomUUID();
      const request = { ...view, argv, cwd: job.process.cwd, limits: job.limits, innerEnv, backgroundMark };
      const run = await runProcess({ ...job.process, cwd: "/", env: outerEnv, argv: sandboxArgv(request) });
      this.#checkStarted(run);
      // Latin-1 keeps every byte as it is.
      const stderr = Buffer.from(run.stderr.toString("latin1").replace(backgroundMark, ""), "latin1");
      return { process: { ...run, stderr }, leftProcesses: stderr.length < run.stderr.length };
    } finally {
      ended.abort();
      closeSync(scratch);
    }
  }

  /** bubblewrap reports its own failure as exit code 1, and `mount` as 32. */
  #checkStarted({ exitCode, stdout, stderr }: ProcessResult): void {
    const said = stderr.subarray(0, 4_096).toString();
    const hasFailed = exitCode === 1 ? /^bwrap: .*\n$/.test(said) : exitCode === 32 && said.includes("/merged:");
    if (!hasFailed || stdout.length > 0) return;
    const lack = this.#overlay.lack ? undefined : blockingMounts(this.root);
    if (lack) throw unavailable(lack.reason, lack.remedy);
    throw new ToolError("SANDBOX_UNAVAILABLE", "bubblewrap did not start the command", { details: { stderr: said } });
  }
}

function unavailable(reason: string, remedy: string): ToolError {
  return new ToolError("SANDBOX_UNAVAILABLE", reason, { hint: `Nothing was run. For the user: ${remedy}` });
}
