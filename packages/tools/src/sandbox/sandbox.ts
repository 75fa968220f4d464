// The sandbox interface: run a program, given what is readable and hidden, and get back what it wrote.
// The workspace itself never changes here, and nothing outside this folder knows of mounts.

import { randomUUID } from "node:crypto";
import { openSync } from "node:fs";
import { join } from "node:path";
import type { FileRules } from "../boundary/file-rules.ts";
import type { PathTest } from "../boundary/globs.ts";
import { defer, Queue } from "../core/async.ts";
import { keepRecent } from "../core/collections.ts";
import { quote, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { isInside, levelsOf, nameOf } from "../core/paths.ts";
import { findRepository, gitFoldersOf } from "../git/repository.ts";
import { closing, realPathOf, versionOf } from "../system/files.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";
import { type Baseline, type Hides, takeBaseline } from "../workspace/baseline.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type SandboxLimits, type SandboxView, sandboxArgv } from "./bubblewrap.ts";
import { committedAmong, GIT_VIEW, gitView, prepareView, type ShownGit } from "./git-view.ts";
import { Host, withHostVariables } from "./host.ts";
import { Overlay, type OverlayPlace, type StandIn } from "./overlay.ts";
import { blockingMounts, type OverlaySupport, probeOverlay, probeSandbox, unavailable } from "./probe.ts";
import { readSettings, type ShownFile, shownSettings } from "./settings.ts";
import { type Write, writesOf } from "./writes.ts";

export interface SandboxJob {
  /** With real paths: inside, the workspace has no other. */
  process: ProcessRequest;
  hides: Hides;
  rules: FileRules;
  /** Whether the file rules protect this name. */
  isProtected: PathTest;
  /** Whether nothing but a default name hides this file. If it holds settings, it may be shown after all. */
  isHiddenByDefault: PathTest;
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
type Shown = ShownGit & { standIns: Map<string, ShownFile> };

/** A view that is being put together. */
export type View = SandboxView & { readOnly: string[]; hidden: string[]; moved: [source: string, inside: string][] };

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
  readonly #host = new Host();
  readonly #landings = new Queue<Sandbox>();
  readonly #shown = new Map<string, Shown>();

  private constructor(root: string, workspace: Workspace, overlay: OverlaySupport) {
    this.root = root;
    this.#workspace = workspace;
    this.#overlay = overlay;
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
    if (this.#overlay.lack) throw this.#overlay.lack;
  }

  /** Runs the job and calls `use`. The written files exist until `use` ends, so it must move or copy what it wants. */
  async run<T>(job: SandboxJob, use: (run: SandboxRun) => Promise<T>): Promise<T> {
    const { place, lack } = this.#overlay;
    if (job.writable || job.git || !place) this.requireOverlay();
    await using overlay = await Overlay.create(this.root, place as OverlayPlace);
    const { signal } = job.process;
    const before = await takeBaseline(this.#workspace, job.hides, signal);
    const hidden = [...before.hidden].filter((path) => nameOf(path) !== ".git").sort();
    const shown = await this.#shownOf(hidden, job);
    const view = lack ? viewByMounts(overlay, before, shown) : await viewByOverlay(overlay, before, shown, job);
    await this.#host.addTo(view, job, overlay);
    const stateDir = realPathOf(this.#workspace.stateDir);
    if (stateDir && !isInside(this.root, stateDir)) view.hidden.push(stateDir);

    const ended = await this.#start(job, view, overlay);
    await this.#refuseIfExposed(job, before, overlay);
    const run = {
      ...ended,
      withheld: hidden.filter((path) => !shown.standIns.has(path)),
      stripped: hidden.filter((path) => shown.standIns.get(path)?.isStripped),
      storedInGit: shown.storedInGit ?? [],
      changedMeanwhile: ended.process.exitCode ? overlay.changedAmong(before) : [],
      writes: [],
    };
    if (run.process.ending !== "exit" || !overlay.hasWrites()) return await use(run);
    // Commands run side by side, but each one's writes are judged against what the one before has landed.
    return await this.#landings.run(this, signal, async () =>
      use({ ...run, writes: await writesOf(overlay, before, signal) }),
    );
  }

  /**
   * The overlay shows the live workspace, so a protected file that is created while a program runs is not hidden from
   * it. The program could have encoded that secret in its output or its writes, so neither is passed on.
   */
  async #refuseIfExposed({ rules }: SandboxJob, { hidden }: Baseline, overlay: Overlay): Promise<void> {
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

  async #shownOf(paths: string[], job: SandboxJob): Promise<Shown> {
    const { root } = this;
    const { env, signal } = job.process;
    const { top } = findRepository(root);
    const { own, common } = gitFoldersOf(top);
    const gitFiles = [`${own}/index`, `${own}/HEAD`, `${own}/FETCH_HEAD`, `${common}/config`];
    const versions = [...gitFiles, ...paths.map((path) => join(root, path))].map(versionOf);
    const policy = [paths.map(job.isHiddenByDefault), job.rules.protect, job.git, Object.keys(env)];
    const key = JSON.stringify([paths, versions, policy]);
    const known = this.#shown.get(key);
    if (known) return known;

    const files = readSettings(root, paths, job.isHiddenByDefault);
    const standIns = await shownSettings(files, await committedAmong(root, files, signal), env);
    const altered = paths.filter((path) => !standIns.get(path)?.isAsCommitted);
    const secret = paths.filter((path) => !standIns.has(path) || standIns.get(path)?.isSecret);
    let shown: Shown = { standIns };
    try {
      // The repository around a monorepo's package also holds files outside the root, so it is never shown.
      if (job.git && top === root) shown = { standIns, ...(await prepareView(root, altered, secret, job)) };
    } catch (error) {
      // With "auto", a repository that git cannot read must not stop every command.
      if (job.git === true) throw error;
    }
    return signal?.aborted ? shown : keepRecent(this.#shown, KEPT_VIEWS, key, shown);
  }

  async #start(job: SandboxJob, view: View, overlay: Overlay) {
    const variables = Object.entries(withHostVariables(job.process.env));
    // Secrets stay out of the argv, which other users can see. But variables that steer the loader, a shell or the
    // search for programs must not reach the programs that set the sandbox up.
    const isInner = ([name]: [string, unknown]) =>
      /^(?:LD_.*|LIBMOUNT_.*|GCONV_PATH|BASH_ENV|HOME|TMPDIR|PATH)$/.test(name);
    const innerEnv = Object.fromEntries(variables.filter(isInner)) as Record<string, string>;
    const outerEnv = Object.fromEntries(variables.filter((variable) => !isInner(variable)));

    let { argv } = job.process;
    const ended = new AbortController();
    // A socket's path may have only 107 bytes, so the proxy reaches the scratch folder through a descriptor.
    using scratch = closing(openSync(overlay.mount.scratch, "r"));
    using _stopProxy = defer(() => ended.abort());
    if (job.proxy) {
      await job.proxy.listen(`/proc/self/fd/${scratch.descriptor}/proxy.sock`, ended.signal);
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
  }

  /** bubblewrap reports its own failure as exit code 1, and `mount` as 32. */
  #checkStarted({ exitCode, stdout, stderr }: ProcessResult): void {
    const said = stderr.subarray(0, 4_096).toString();
    const hasFailed = exitCode === 1 ? /^bwrap: .*\n$/.test(said) : exitCode === 32 && said.includes("/merged:");
    if (!hasFailed || stdout.length > 0) return;
    const lack = this.#overlay.lack ? undefined : blockingMounts(this.root);
    if (lack) throw lack;
    throw new ToolError("SANDBOX_UNAVAILABLE", "bubblewrap did not start the command", { details: { stderr: said } });
  }
}

async function viewByOverlay(
  overlay: Overlay,
  before: Baseline,
  shown: Shown,
  { writable }: SandboxJob,
): Promise<View> {
  const { root, scratch } = overlay.mount;
  const moved = shown.git ? gitView(root, join(scratch, "git"), shown.git) : [];
  // Tools obey .gitignore only where they find a .git, so a file stands there. git quotes its line in the error.
  const gitDir = shown.git ? GIT_VIEW : "/.git is hidden in the sandbox: use the git actions of run_command";
  await overlay.hide(before, new Map<string, StandIn>([...shown.standIns, [".git", { bytes: `gitdir: ${gitDir}\n` }]]));
  return { readOnly: [], hidden: [], moved, overlay: { ...overlay.mount, writable } };
}

/** A read-only workspace needs no overlay. Each hidden path then costs a mount, and stays listed but cannot be opened. */
function viewByMounts(overlay: Overlay, { hidden, notUtf8 }: Baseline, { standIns }: Shown): View {
  const { root } = overlay.mount;
  if (hidden.size > LIMITS.sandboxHiddenPaths) {
    throw unavailable(
      `Without an overlay at most ${LIMITS.sandboxHiddenPaths} paths can be hidden, not ${hidden.size}`,
    );
  }
  if (notUtf8[0]) throw unavailable(`${quote(notUtf8[0].toString())} cannot be hidden: its name is not UTF-8`);
  const view: View = { readOnly: [root], hidden: [], moved: [] };
  // A mount cannot cover a link. What a protected link leads to is hidden under its own name.
  for (const path of [...hidden].filter((path) => realPathOf(join(root, path)) === join(root, path))) {
    const standIn = standIns.get(path);
    if (standIn) view.moved.push([overlay.keep(standIn.bytes), join(root, path)]);
    else view.hidden.push(join(root, path));
  }
  return view;
}
