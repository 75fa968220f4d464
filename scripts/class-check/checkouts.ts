// The instructor's and the students' checkouts, and how commands are run in them.
import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { labMain } from "@coding-agent/course-kit/cli/lab";
import { runProcess } from "@coding-agent/tools/internal";
import { coursePackages } from "../../packages/course-kit/src/lab/lab.ts";

export const CHECKOUT: string = fileURLToPath(new URL("../..", import.meta.url));
export const COURSE: string = join("bootcamps", "coding-agent");

const LAB_SCRIPT = ["--import", "tsx", "--conditions=coding-agent-source", "scripts/lab.ts"];

// pnpm passes its own settings down as variables. A user's shell has none of them.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_registry)|pnpm_|NODE_PATH$|INIT_CWD$)/i.test(name),
);

export async function run(
  cwd: string,
  argv: [string, ...string[]],
  { env = {}, mayFail = false } = {},
): Promise<string> {
  const variables = { ...Object.fromEntries(inherited), LC_ALL: "C", ...env };
  const { exitCode, stdout, stderr } = await runProcess({
    argv,
    cwd,
    env: variables,
    timeoutMs: 900_000,
    maxOutputBytes: 2 ** 24,
  });
  if (!mayFail) equal(exitCode, 0, `${argv.join(" ")} in ${cwd}\n${stdout}${stderr}`);
  return String(stdout);
}

/** `pnpm lab`, without the time that pnpm takes to start. */
export function lab(root: string, args: string[], options: { mayFail?: boolean } = {}): Promise<string> {
  return run(root, [process.execPath, ...LAB_SCRIPT, ...args], options);
}

/** `pnpm lab desk`. `kill` ends it as a crash would, with no time to tidy up. */
export async function startDesk(root: string, dir: string): Promise<{ url: string; kill: () => Promise<unknown> }> {
  const env = { ...Object.fromEntries(inherited), LC_ALL: "C" };
  const child = spawn(process.execPath, [...LAB_SCRIPT, "desk", dir], {
    cwd: root,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const kill = () => {
    child.kill("SIGKILL");
    return ended;
  };
  for await (const line of createInterface(child.stdout))
    if (line.includes("http://")) return { url: line.trim(), kill };
  throw new Error("The desk did not start.");
}

export async function labInProcess(root: string, args: string[], { mayFail = false } = {}): Promise<string> {
  const output = new PassThrough();
  const printed = text(output);
  const env = { ...Object.fromEntries(inherited), LC_ALL: "C" };
  const code = await labMain(root, { args, cwd: root, env, stdin: new PassThrough(), stdout: output, stderr: output });
  output.end();
  if (!mayFail) equal(code, 0, `lab ${args.join(" ")} in ${root}\n${await printed}`);
  return printed;
}

/** A copy of this checkout, in which a lab can be changed. */
export async function copyCheckout(root: string): Promise<void> {
  const paths = (await run(CHECKOUT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split(
    "\0",
  );
  for (const path of paths.filter((each) => each && existsSync(join(CHECKOUT, each))))
    cpSync(join(CHECKOUT, path), join(root, path));
  sharePackages(CHECKOUT, root);
}

/** One install serves many checkouts. */
export function sharePackages(installed: string, root: string): void {
  const link = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(realpathSync(join(installed, path)), join(root, path), "junction");
  };
  for (const dir of ["", "scripts"]) link(join(dir, "node_modules"));
  // pnpm's own links are relative, and would lead nowhere in the sandbox, so each of these gets an absolute one.
  for (const name of coursePackages({ courseDir: join(installed, COURSE) })) link(join(COURSE, "node_modules", name));
}
