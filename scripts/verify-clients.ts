// Drives real MCP clients through one job, against a stand-in model, and checks what that model received.
// Usage: pnpm verify:clients [--latest] [--from DIR] [claude codex gemini opencode]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import spawn from "cross-spawn";
import { CLIENTS } from "./clients/clients.ts";

const { values, positionals } = parseArgs({
  options: { latest: { type: "boolean" }, from: { type: "string" } },
  allowPositionals: true,
});
const chosen = CLIENTS.filter(({ name }) => positionals.length === 0 || positionals.includes(name));
if (process.platform !== "linux") throw new Error("This check needs Linux, for a network namespace");
if (chosen.length < positionals.length) throw new Error(`The clients are: ${CLIENTS.map(({ name }) => name)}`);

const scratch = mkdtempSync(join(tmpdir(), "clients-"));
if (!values.from) {
  writeFileSync(join(scratch, "package.json"), '{ "private": true }');
  const packages = chosen.map(({ npm, version }) => `${npm}@${values.latest ? "latest" : version}`);
  console.log(`Installing ${packages.join(", ")}`);
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  if (spawn.sync("npm", ["install", ...flags, ...packages], { cwd: scratch, stdio: "inherit" }).status !== 0) {
    throw new Error("npm could not install the clients");
  }
}

// In a network namespace of its own, a client can reach the stand-in and nothing else.
const drive = [...process.execArgv, fileURLToPath(new URL("clients/drive.ts", import.meta.url))];
const args = [resolve(values.from ?? scratch), scratch, ...chosen.map(({ name }) => name)];
const { status, error } = spawn.sync("unshare", ["--map-root-user", "--net", process.execPath, ...drive, ...args], {
  stdio: "inherit",
});
if (error) throw error;
rmSync(status === 0 ? scratch : join(scratch, "node_modules"), { recursive: true, force: true });
if (status !== 0) console.error(`Each client's output, and every request to the model, is in ${scratch}`);
process.exitCode = status ?? 1;
