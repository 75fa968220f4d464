// Runs inside the network namespace: starts each client on a fresh project, with an empty home and environment.
import { equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { runProcess } from "@coding-agent/tools/internal";
import { plant } from "../../packages/tools/test/support/trees.ts";
import { CLIENTS, type Client } from "./clients.ts";
import { doJob, POLICY, PROJECT } from "./job.ts";
import { startStandIn } from "./stand-in.ts";

const BIN = fileURLToPath(new URL("../../packages/tools/bin/agent-tools.js", import.meta.url));
const [installed, scratch, ...names] = process.argv.slice(2) as [string, string, ...string[]];
const modules = join(installed, "node_modules");

async function drive({ name, protocol, launch }: Client): Promise<number> {
  const folder = join(scratch, name);
  const [root, home] = [join(folder, "project"), join(folder, "home")];
  plant(folder, { "policy.json": JSON.stringify(POLICY), "home/": "", "temporary/": "" });
  plant(root, PROJECT);
  const model = await startStandIn(protocol, doJob(root), folder);
  const server = {
    command: process.execPath,
    args: [BIN, "mcp", "--root", root, "--policy", join(folder, "policy.json")],
    env: { AGENT_STATE_DIR: join(folder, "state") },
  };
  const { argv, env, files } = launch({ modules, home, modelUrl: model.url, server });
  plant(home, files);
  const { exitCode, stdout, stderr } = await runProcess({
    argv,
    cwd: root,
    env: { ...env, HOME: home, TMPDIR: join(folder, "temporary"), PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
    timeoutMs: 280_000,
    maxOutputBytes: 2 ** 24,
  });
  writeFileSync(join(folder, "output.txt"), `${stdout}${stderr}`);
  const calls = model.finish();
  equal(exitCode, 0, "The client failed");
  const records = readFileSync(join(folder, "state", "audit.ndjson"), "utf8")
    .trimEnd()
    .split("\n");
  equal(records.length, 2 * calls, "Each call has two audit records");
  return calls;
}

execFileSync("ip", ["link", "set", "lo", "up"]);
for (const client of CLIENTS.filter(({ name }) => names.includes(name))) {
  const { version } = JSON.parse(readFileSync(join(modules, client.npm, "package.json"), "utf8"));
  try {
    console.log(`${client.npm} ${version}: passed, ${await drive(client)} calls`);
  } catch (error) {
    console.log(`${client.npm} ${version}: FAILED\n${String(error).slice(0, 2_000)}`);
    process.exitCode = 1;
  }
}
