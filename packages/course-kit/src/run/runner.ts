import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type ProcessResult, runProcess } from "@coding-agent/tools/internal";
import { onExit } from "signal-exit";
import { readSource, type SourceFiles, writeSource, writeText } from "../lab/files.ts";
import type { Lab } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { labProject } from "./project.ts";
import { type Fault, type Report, type RunResult, readReport } from "./report.ts";
import { type Confinement, HARMLESS_VARIABLES, sandboxed } from "./sandbox.ts";

/** One version of a lab's code, and the suite to run against it. */
export interface Variant {
  /** A folder that holds `index.ts`, or such a folder's files. A folder outside the lab is run as a copy. */
  source: string | SourceFiles;
  suite: Suite;
}

export interface RunOptions {
  /** For each process; by default the manifest's. */
  timeoutMs?: number;
  /** Ends the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The variables to start from; by default this process's. */
  env?: NodeJS.ProcessEnv;
  /** For code that someone else wrote. Give it as files, because the sandbox shows no source folder of the lab. */
  confinement?: Confinement;
}

const MAIN = fileURLToPath(new URL("vitest-main.mjs", import.meta.url));
const MAX_OUTPUT_BYTES = 1024 * 1024;

/** Runs one suite against one source. Whatever the code does, the result says so and its processes are ended. */
export async function runTests(lab: Lab, variant: Variant, options: RunOptions = {}): Promise<RunResult> {
  const [result] = await runTogether(lab, [variant], options);
  return result as RunResult;
}

/** Runs several variants for the price of one vitest start-up. Results are in the order given. */
export async function runVariants(lab: Lab, variants: Variant[], options: RunOptions = {}): Promise<RunResult[]> {
  const together = await runTogether(lab, variants, options);
  // Only a load error names its variant. Any other fault is the whole process's, so find its owner by running apart.
  if (together.every(({ faults }) => faults.every(({ kind }) => kind === "load"))) return together;
  const apart: RunResult[] = [];
  for (const variant of variants) apart.push(await runTests(lab, variant, options));
  return apart;
}

async function runTogether(lab: Lab, variants: Variant[], options: RunOptions): Promise<RunResult[]> {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "lab-")));
  const cleanUp = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  const forgetExit = onExit(cleanUp, { alwaysLast: true });
  try {
    const { timeoutMs = lab.manifest.timeoutMs, signal, confinement } = options;
    const reportFile = join(scratch, "report.json");
    const placed = variants.map(({ source, suite }, index) => ({
      source: place(lab, source, join(scratch, String(index), "src")),
      suite,
    }));
    const key = randomBytes(32);
    const argv = [process.execPath, MAIN, prepare(lab, placed, scratch), reportFile] as const;
    const run = await runProcess({
      argv: confinement?.sandbox ? sandboxed(argv, lab, scratch, confinement.hidden) : argv,
      input: [key],
      cwd: lab.dir,
      env: environment(join(scratch, "tmp"), options),
      timeoutMs,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal,
    });
    signal?.throwIfAborted();
    const output = variants.length === 1 ? `${run.stdout}${run.stderr}` : "";
    const report = run.ending === "exit" ? readReport(reportFile, key) : undefined;
    return placed.map(({ source }, index) => ({
      ...(report ? resultOf(report, index) : { tests: [], faults: [processFault(run, timeoutMs)] }),
      output,
      ranFrom: source,
    }));
  } finally {
    forgetExit();
    cleanUp();
  }
}

/** Fills the scratch folder, and returns the file that holds vitest's options. */
function prepare(lab: Lab, variants: { source: string; suite: Suite }[], scratch: string): string {
  mkdirSync(join(scratch, "tmp"));
  // Code in the scratch folder is ESM and imports the course's packages, as it would in the lab.
  writeText(join(scratch, "package.json"), '{ "type": "module" }');
  const packages = join(lab.courseDir, "node_modules");
  if (existsSync(packages)) symlinkSync(packages, join(scratch, "node_modules"), "junction");

  const projects = variants.map(({ source, suite }, index) => {
    const project = labProject(lab.dir, source, suite);
    return { ...project, cacheDir: join(scratch, "cache"), test: { ...project.test, ...QUIET, name: String(index) } };
  });
  const maxWorkers = availableParallelism();
  const file = join(scratch, "options.json");
  writeText(file, JSON.stringify({ ...QUIET, config: false, root: scratch, watch: false, maxWorkers, projects }));
  return file;
}

/** Output goes straight to the pipe, where it is counted, and nothing is cached in the lab. */
const QUIET = { disableConsoleIntercept: true, cache: false };

/** The folder to run: a folder of the lab itself, or else `copy`, filled with the source. */
function place(lab: Lab, source: Variant["source"], copy: string): string {
  if (typeof source === "string" && resolve(source).startsWith(lab.dir + sep)) return resolve(source);
  writeSource(copy, typeof source === "string" ? readSource(source) : source);
  return copy;
}

/** The tests' temporary files land in the scratch folder, so even a killed run leaves none behind. */
function environment(temp: string, { env = process.env, confinement }: RunOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).filter(([name]) =>
    confinement ? HARMLESS_VARIABLES.test(name) : !/^(VITEST|FORCE_COLOR$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), NO_COLOR: "1", TMPDIR: temp, TMP: temp, TEMP: temp };
}

function resultOf(report: Report, index: number): Pick<RunResult, "tests" | "faults"> {
  const file = report.files.find(({ project }) => project === String(index));
  return {
    tests: file?.tests ?? [],
    faults: [
      ...(file?.errors ?? []).map((failure): Fault => ({ ...failure, kind: "load" })),
      ...report.unhandled.map((failure): Fault => ({ ...failure, kind: "unhandled" })),
    ],
  };
}

function processFault({ ending, exitCode, signal, stderr }: ProcessResult, timeoutMs: number): Fault {
  const fault = (kind: Fault["kind"], message: string) => ({ kind, message, frames: [] });
  if (ending === "timeout") return fault("timeout", `stopped after ${timeoutMs / 1000} s; is there an endless loop?`);
  if (ending === "overflow") return fault("overflow", `stopped after ${MAX_OUTPUT_BYTES} bytes of output`);
  return fault("crash", `ended (${signal ?? `exit code ${exitCode}`}) with no report\n${String(stderr).slice(-2000)}`);
}
