import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { labMain } from "../../src/cli/lab.ts";
import { toJson, writeSource, writeText } from "../../src/lab/files.ts";
import { coursePackages, loadLab, sourceDir } from "../../src/lab/lab.ts";
import { deriveStarter } from "../../src/lab/starter.ts";
import { follow, type StartOptions, startInProcess } from "./terminal.ts";

const REAL = fileURLToPath(new URL("../../../..", import.meta.url));
const COURSE = join("bootcamps", "coding-agent");
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
export const LAB = "08-safe-file-tools";

/** A temporary checkout with lab 08, less its hidden tests, so that no test touches the real starters or progress. */
export function makeCheckout() {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "checkout-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  for (const path of ["scripts/lab.ts", "scripts/package.json"]) copy(path, root);
  for (const path of ["package.json", "test-support", `labs/${LAB}`]) copy(join(COURSE, path), root);
  const courseDir = join(root, COURSE);
  rmSync(join(courseDir, "labs", LAB, "tests", "hidden.test.ts"));
  const manifest = { ...loadLab(courseDir, LAB).manifest, hidden: [] };
  const setTimeoutMs = (timeoutMs: number) =>
    writeText(join(courseDir, "labs", LAB, "lab.json"), toJson({ ...manifest, timeoutMs }));
  // No run may time out merely because the machine is busy.
  setTimeoutMs(PATIENT.timeout);
  const lab = loadLab(courseDir, LAB);
  for (const name of coursePackages(lab)) link(join(COURSE, "node_modules", name), root);
  link(join("scripts", "node_modules"), root);
  const src = sourceDir(lab, "starter");
  rmSync(src, { recursive: true });
  writeSource(src, deriveStarter(lab));

  const start = (args: string[], options: StartOptions = {}) => startInProcess(labMain, root, args, options);
  const toEnd = ({ stdin, ended }, input?: string) => {
    stdin.end(input);
    return ended;
  };
  return {
    root,
    courseDir,
    lab,
    src,
    progressFile: join(root, ".lab", "progress.json"),
    start,
    setTimeoutMs,
    /** Runs `pnpm lab` to its end, in this process. */
    run: (args: string[], options: StartOptions = {}) => toEnd(start(args, options), options.input),
    /** As `run`, in a process of its own, for what depends on the process's PATH. */
    runProcess: (args: string[], options: StartOptions = {}) => toEnd(spawnLab(root, args, options.env), options.input),
    /** Changes one file of the starter. */
    edit(path: string, change: (text: string) => string) {
      writeText(join(src, path), change(readFileSync(join(src, path), "utf8")));
    },
  };
}

function spawnLab(root: string, args: string[], env?: NodeJS.ProcessEnv) {
  const argv = ["--import", TSX, "--conditions=coding-agent-source", join(root, "scripts", "lab.ts"), ...args];
  const child = spawn(process.execPath, argv, {
    cwd: root,
    env: {
      ...process.env,
      INIT_CWD: root,
      LC_ALL: "C",
      npm_config_user_agent: undefined,
      npm_execpath: undefined,
      ...env,
    },
  });
  const { ended } = follow(
    child.stdout,
    child.stderr,
    once(child, "close").then(([code]) => code),
  );
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  return { stdin: child.stdin, ended };
}

function copy(path: string, root: string): void {
  cpSync(join(REAL, path), join(root, path), { recursive: true, filter: (each) => basename(each) !== "node_modules" });
}

function link(path: string, root: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(realpathSync(join(REAL, path)), join(root, path), "junction");
}

/** Every name under `dir`, with the bytes of each file. */
export function snapshot(dir: string) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(dir, path), entry.isFile() ? readFileSync(path, "latin1") : null];
  });
  return Object.fromEntries(entries);
}

/** Tests that start several runs of vitest need time on a busy machine. */
export const PATIENT = { timeout: 600_000 };
