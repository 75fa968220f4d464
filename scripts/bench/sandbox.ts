// What the sandbox costs: beside the same work without it, and beside `cp -r`.

import { equal } from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ActionPolicy, type CommandResult, createExecutor } from "@coding-agent/tools";
import { CHECKOUT, compare, median, printHeader, printRow, runToEnd, showMs, timed, verdict } from "./measure.ts";

const OUTPUT_FILES = 20_000;
const EMPTY_TARGET_MS = 150;

async function actionsIn(root: string, stateDir: string, actions: Record<string, ActionPolicy>) {
  const patient = Object.entries(actions).map(([name, action]) => [name, { ...action, timeoutMs: 600_000 }]);
  const tools = { run_command: { mode: "allow" as const, actions: Object.fromEntries(patient) } };
  const executor = await createExecutor({ root, stateDir, policy: { version: 1, tools } });
  return async (command: string) => {
    const outcome = await executor.execute({ tool: "run_command", input: { command } });
    const result = outcome.result as CommandResult | undefined;
    equal(result?.exitCode, 0, outcome.text);
    return result;
  };
}

export async function benchSandbox(scratch: string): Promise<void> {
  const stateDir = join(scratch, "state");
  const suite = [
    "node",
    "node_modules/vitest/vitest.mjs",
    "run",
    "--root=packages/tools",
    "test/boundary",
    "test/http",
  ];
  const run = await actionsIn(CHECKOUT, stateDir, {
    bare: { argv: suite },
    boxed: { argv: suite, sandbox: true },
    empty: { argv: ["true"], sandbox: true },
  });
  const first = await timed(() => run("empty"));
  const times: number[] = [];
  for (let round = 0; round < 21; round++) times.push(await timed(() => run("empty")));

  printHeader("Work", "Beside", "Ours", "Peer", "Ratio", "Target", "");
  const empty = median(times);
  const work = `An empty command in this repository (an executor's first takes ${showMs(first)})`;
  printRow(work, "", showMs(empty), "", "", `≤ ${EMPTY_TARGET_MS} ms`, verdict(empty <= EMPTY_TARGET_MS));
  const sides = { ours: () => run("boxed"), peer: () => run("bare") };
  await compare({
    work: "A vitest suite, sandboxed",
    beside: "the same, unsandboxed",
    target: 1.1,
    rounds: 5,
    ...sides,
  });
  await benchLanding(scratch, stateDir);
}

/** The command prints the time as its last act. Landing is all that follows. */
async function benchLanding(scratch: string, stateDir: string): Promise<void> {
  const [root, source, copy] = [join(scratch, "repo"), join(scratch, "source"), join(scratch, "copy")];
  for (let file = 0; file < OUTPUT_FILES; file++) {
    const folder = join(source, String(file % 200));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${file}.js`), "x".repeat(4_096));
  }
  runToEnd(["git", "init", "--quiet", root]);
  writeFileSync(join(root, ".gitignore"), "dist/\n");
  const argv = ["sh", "-c", 'cp -r "$0" dist && date +%s%3N', source];
  const run = await actionsIn(root, stateDir, { build: { argv, sandbox: { readOnly: [source] } } });
  const [ours, peer]: [number[], number[]] = [[], []];
  for (let round = 0; round < 5; round++) {
    const { stdout } = await run("build");
    ours.push(Date.now() - Number(stdout));
    equal(readdirSync(join(root, "dist"), { recursive: true }).length, OUTPUT_FILES + 200);
    peer.push(await timed(() => runToEnd(["cp", "-r", source, copy])));
    for (const folder of [copy, join(root, "dist")]) rmSync(folder, { recursive: true });
  }
  const ratio = median(ours) / median(peer);
  const figures = [showMs(median(ours)), showMs(median(peer)), `${ratio.toFixed(2)}×`];
  printRow("Landing 20,000 output files", "`cp -r`", ...figures, "≤ 3×", verdict(ratio <= 3));
}
