import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { checkRules, Rules } from "../../src/boundary/file-rules.ts";
import { createExecutor, type ExecutorOptions, ToolError } from "../../src/index.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { needs } from "./needs.ts";
import { plant as plantTree, programArgs, type Tree } from "./trees.ts";

export * from "./trees.ts";

export const SECRET = "OUTSIDE-SECRET-7f3a";
export const isRoot = process.getuid?.() === 0;

/** Skips the test if the tree holds a link that this account may not make. */
export function plant(folder: string, tree: Tree) {
  try {
    plantTree(folder, tree);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === "symlink") needs("file links");
    throw error;
  }
}

/** A temporary workspace `root`, its sibling `outside` (`<root>-secret`, holding secret.txt), and a state folder. */
export function workspace(tree: Tree = {}) {
  const base = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "agent-tools-")));
  onTestFinished(() => fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
  const root = join(base, "repo");
  plant(base, { "repo/": "", "repo-secret/secret.txt": SECRET });
  plant(root, tree);
  const read = (path: string) => fs.readFileSync(join(root, path), "utf8");
  return { base, root, outside: `${root}-secret`, stateDir: join(base, "state"), read };
}

/** The ToolError that a promise rejects with. It fails the test if there is none, or if it names a host path. */
export async function refusal(promise: Promise<unknown>) {
  const error = await promise.then(
    (value) => expect.fail(`expected a refusal, got ${JSON.stringify(value)?.slice(0, 200)}`),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(ToolError);
  expect(JSON.stringify([error.message, error.hint, error.details])).not.toMatch(/agent-tools-\w{6}|\/proc\/self/);
  return error as ToolError;
}

export const codeOf = async (promise: Promise<unknown>) => (await refusal(promise)).code;

/** An executor on a fresh workspace, logging to a real file. */
export async function executorOn(tree: Tree = {}, options: Partial<ExecutorOptions> = {}) {
  const place = workspace(tree);
  const executor = await createExecutor({ root: place.root, stateDir: place.stateDir, ...options });
  onTestFinished(() => executor.close());
  const call = (tool: string, input?: unknown) => executor.execute({ tool, input });
  const log = () => fs.readFileSync(join(place.stateDir, "audit.ndjson"), "utf8");
  return { ...place, executor, call, log, records: () => parseLog(log()) };
}

export const parseLog = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

export const CLI_ARGS = programArgs("cli", new URL("../../src/hosts/cli/main.ts", import.meta.url));

/** Starts Node. `done` gives its exit code and output. */
export function startNode(args: string[], env: NodeJS.ProcessEnv = {}, input: string | Uint8Array = "") {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    child.on("close", (code) => resolve({ code, ...output }));
  });
  return { child, output, done };
}

/** Permissions do not bind root, so root hands `folder` to "nobody" and does the work as that user. */
export async function asOrdinaryUser<T>(folder: string, work: () => Promise<T>) {
  if (!isRoot) return work();
  const nobody = 65_534;
  for (const name of ["", ...fs.readdirSync(folder, { recursive: true, encoding: "utf8" })]) {
    if (fs.existsSync(join(folder, name))) fs.lchownSync(join(folder, name), nobody, nobody);
  }
  process.seteuid?.(nobody);
  try {
    return await work();
  } finally {
    process.seteuid?.(0);
  }
}

/** Rules that judge by name alone, with no workspace behind them. */
export function compileRules(rules?: unknown): Rules {
  const none = () => [];
  const disk = { reserved: [], targetsOf: none, ownCode: none, programs: none, isHarmless: () => false };
  return new Rules(checkRules(rules), disk);
}

/** `openAccess` without the wait. It checks every folder, so it sees what a test has just written. */
export function accessTo(root: string, options: Parameters<Workspace["access"]>[0] = {}) {
  const found = Workspace.at(root, options.stateDir);
  found.folders.expire();
  return found.access(options);
}
