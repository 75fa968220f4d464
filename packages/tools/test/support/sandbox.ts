import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished } from "vitest";
import type { CommandResult, ExecutorOptions, Policy, SandboxPolicy } from "../../src/index.ts";
import { probeSandbox } from "../../src/internal.ts";
import { PATIENT } from "./commands.ts";
import { executorOn, type Tree } from "./fixtures.ts";
import { has, needs } from "./needs.ts";

const status = await probeSandbox();
const isSkipped = has("sandbox") && !status.available && process.env.REQUIRE_SANDBOX !== "1";

export function describeInSandbox(title: string, suite: () => void) {
  describe.skipIf(isSkipped)(status.available ? title : `${title} (no sandbox: ${status.reason})`, () => {
    beforeEach(() => needs("sandbox"));
    suite();
  });
}

/** An action that runs the shell script in its argument, as a project's own test script would. */
export const shell = (sandbox: boolean | SandboxPolicy = true) => ({
  argv: ["sh", "-c"],
  args: [{ type: "text", pattern: "[^]*" }],
  sandbox,
  ...PATIENT,
});

const FILE_TOOLS = ["read_file", "write_file", "edit_file", "delete_file", "move_file", "undo_change", "list_changes"];

/** An executor that allows the shell and the file tools, but for what `tools` says. */
export async function shellOn(tree: Tree, extras: Partial<Policy> & Partial<ExecutorOptions> = {}) {
  const { tools, files, ...options } = extras;
  const allowed = Object.fromEntries([...FILE_TOOLS, "run_shell"].map((name) => [name, "allow"]));
  const place = await executorOn(tree, {
    policy: { version: 1, tools: { ...allowed, ...tools }, files } as Policy,
    ...options,
  });
  async function sh(script: string, input: object = {}) {
    const outcome = await place.call("run_shell", { script, ...input });
    return { ...outcome, ...(outcome.result as CommandResult) };
  }
  return { ...place, sh };
}

/**
 * Lets a test act while a command runs. The command cannot write to the host, so it shows that it has got as far as
 * `pause` by the name of a process, and goes on when a file appears in a folder that it can read.
 */
export function pausePoint(folder: string) {
  const mark = `paused-${Math.random()}`;
  const commandLine = (pid: string) => fs.promises.readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
  const paused = async () =>
    (await Promise.all(fs.readdirSync("/proc").map(commandLine))).filter((line) => line.endsWith(`\0${mark}\0`)).length;
  const resume = () => fs.existsSync(folder) && fs.writeFileSync(join(folder, mark), "");
  onTestFinished(() => void resume());
  return {
    pause: `sh -c 'for n in $(seq 1000); do [ -e "${folder}/$0" ] && break; sleep 0.05; done' ${mark}`,
    reached: () => expect.poll(paused, { timeout: 40_000 }).toBeGreaterThan(0),
    ended: () => expect.poll(paused, { timeout: 40_000 }).toBe(0),
    resume,
  };
}
