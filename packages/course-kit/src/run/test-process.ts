// One vitest process and its scratch folder. It starts at once and gets its job later, so it can warm up meanwhile.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { PassThrough } from "node:stream";
import { fileURLToPath } from "node:url";
import { type ProcessResult, runProcess } from "@coding-agent/tools/internal";
import { onExit } from "signal-exit";
import { readSource, type SourceFiles, writeSource, writeText } from "../lab/files.ts";
import { coursePackages, type Lab } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { LAB_SETTINGS } from "./project.ts";
import { type Fault, type RunResult, readReport, resultOf } from "./report.ts";
import { type Confinement, HARMLESS_VARIABLES, sandboxed } from "./sandbox.ts";

/** One version of a lab's code, and the suite to run against it. */
export interface Variant {
  /** A folder that holds `index.ts`, or such a folder's files. A folder outside the lab is run as a copy. */
  source: string | SourceFiles;
  suite: Suite;
}

export interface RunOptions {
  /** For each variant; by default the manifest's. */
  timeoutMs?: number;
  /** Ends the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The variables to start from; by default this process's. */
  env?: NodeJS.ProcessEnv;
  /** For code that someone else wrote. Give it as files, because the sandbox shows no source folder of the lab. */
  confinement?: Confinement;
  /** Runs the variants in turn in one worker, which is far quicker. Each gets fresh modules, but not fresh globals. */
  shareWorker?: boolean;
  /** The variants are suites for one source. If it dies while loading, or loops in the first, the rest fail with it. */
  failTogether?: boolean;
}

const MAIN = fileURLToPath(new URL("vitest/main.mjs", import.meta.url));
const MAX_OUTPUT_BYTES = 1024 * 1024;
/** The longest delay that a timer takes. The real deadline starts with the job. */
const NO_DEADLINE_MS = 2 ** 31 - 1;

/** It runs one job. `discard` ends one that may have had none. */
export class TestProcess {
  /** How far the job got: loading the first variant, running its tests, or on to later ones. */
  stage: "loading" | "first" | "later" = "loading";
  readonly #lab: Lab;
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #scratch: string;
  readonly #cleanUp: () => void;
  readonly #job = new PassThrough();
  readonly #stop = new AbortController();
  readonly #ended: Promise<ProcessResult>;

  constructor(lab: Lab, options: RunOptions = {}) {
    const { timeoutMs = lab.manifest.timeoutMs, confinement } = options;
    const settings = { ...vitestSettings(options), packages: coursePackages(lab), timeoutMs };
    const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "lab-")));
    const remove = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    const forgetExit = onExit(remove, { alwaysLast: true });
    this.#lab = lab;
    this.#timeoutMs = timeoutMs;
    this.#signal = options.signal;
    this.#scratch = scratch;
    this.#cleanUp = () => {
      forgetExit();
      remove();
    };

    prepare(lab, scratch, settings);
    const argv = [process.execPath, MAIN, join(scratch, "options.json"), join(scratch, "report.json")] as const;
    this.#ended = runProcess({
      argv: confinement?.sandbox ? sandboxed(argv, lab, scratch, confinement.hidden) : argv,
      input: this.#job,
      cwd: lab.dir,
      env: environment(join(scratch, "tmp"), options),
      timeoutMs: NO_DEADLINE_MS,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal: this.#stop.signal,
    });
    // A failure to start is reported by whoever waits for the end.
    this.#ended.catch(() => {});
  }

  async run(variants: Variant[], signal: AbortSignal | undefined = this.#signal): Promise<RunResult[]> {
    const stop = () => this.#stop.abort();
    const deadline = setTimeout(stop, Math.min(this.#timeoutMs * variants.length, NO_DEADLINE_MS));
    signal?.addEventListener("abort", stop);
    try {
      signal?.throwIfAborted();
      const placed = variants.map(({ source, suite }, index) => ({
        source: place(this.#lab, source, join(this.#scratch, String(index), "src")),
        testFile: join(this.#lab.dir, "tests", `${suite}.test.ts`).replaceAll(sep, "/"),
      }));
      const key = randomUUID();
      this.#job.end(JSON.stringify({ key, variants: placed }));
      const run = await this.#ended;
      signal?.throwIfAborted();

      const stages = ["later", "first"] as const;
      this.stage = stages.find((stage) => existsSync(join(this.#scratch, `report.json.${stage}`))) ?? "loading";
      const output = variants.length === 1 ? `${run.stdout}${run.stderr}` : "";
      const report = run.ending === "exit" ? readReport(join(this.#scratch, "report.json"), key) : undefined;
      return placed.map(({ source }, index) => ({
        ...(report ? resultOf(report, index) : { tests: [], faults: [processFault(run, this.#timeoutMs)] }),
        output,
        ranFrom: source,
      }));
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", stop);
      await this.discard();
    }
  }

  async discard(): Promise<void> {
    this.#stop.abort();
    this.#job.end();
    await this.#ended.catch(() => {});
    this.#cleanUp();
  }
}

/** Output goes straight to the pipe, where it is counted, and nothing is cached. */
function vitestSettings({ shareWorker = false }: RunOptions): object {
  const workers = shareWorker ? { isolate: false, maxWorkers: 1 } : { maxWorkers: "100%" };
  return { ...LAB_SETTINGS, test: { ...LAB_SETTINGS.test, ...workers, disableConsoleIntercept: true, cache: false } };
}

function prepare(lab: Lab, scratch: string, settings: object): void {
  mkdirSync(join(scratch, "tmp"));
  // Code in the scratch folder is ESM and imports the course's packages, as it would in the lab.
  writeText(join(scratch, "package.json"), '{ "type": "module" }');
  const packages = join(lab.courseDir, "node_modules");
  if (existsSync(packages)) symlinkSync(packages, join(scratch, "node_modules"), "junction");
  const folders = { root: scratch, cacheDir: join(scratch, "cache") };
  writeText(join(scratch, "options.json"), JSON.stringify({ ...settings, ...folders }));
}

/** The folder to run: a folder of the lab itself, or else `copy`, filled with the source. */
function place(lab: Lab, source: Variant["source"], copy: string): string {
  if (typeof source === "string" && resolve(source).startsWith(lab.dir + sep)) return resolve(source);
  writeSource(copy, typeof source === "string" ? readSource(source) : source);
  return copy;
}

/** The tests' temporary files land in the scratch folder, so even a killed run leaves none behind. */
function environment(temp: string, { env = process.env, confinement }: RunOptions): NodeJS.ProcessEnv {
  // No lab uses the network, and extra certificates slow the start of every Node process.
  const inherited = Object.entries(env).filter(([name]) =>
    confinement ? HARMLESS_VARIABLES.test(name) : !/^(VITEST|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$)/.test(name),
  );
  const asUnderVitest = { NODE_ENV: "test", TEST: "true", VITEST: "true" };
  return { ...Object.fromEntries(inherited), ...asUnderVitest, NO_COLOR: "1", TMPDIR: temp, TMP: temp, TEMP: temp };
}

function processFault({ ending, exitCode, signal, stderr }: ProcessResult, timeoutMs: number): Fault {
  const fault = (kind: Fault["kind"], message: string) => ({ kind, message, frames: [] });
  if (ending === "abort" || exitCode === 124)
    return fault("timeout", `stopped after ${timeoutMs / 1000} s; is there an endless loop?`);
  if (ending === "overflow") return fault("overflow", `stopped after ${MAX_OUTPUT_BYTES} bytes of output`);
  return fault("crash", `ended (${signal ?? `exit code ${exitCode}`}) with no report\n${String(stderr).slice(-2000)}`);
}
