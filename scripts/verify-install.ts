// Installs the package in every way that the README offers, outside the checkout, and uses each copy.
// Usage: pnpm verify:install [CHECK...], such as npm-git or newest-pnpm-tarball
import { deepEqual, equal, ok } from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runProcess } from "@coding-agent/tools/internal";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { deadLinks } from "../packages/course-kit/src/gate/links.ts";
import { PNG } from "../packages/tools/test/support/trees.ts";
import { runMcpJob } from "./install-check/mcp-job.ts";
import { countDefinitionTokens } from "./install-check/tokens.ts";

type Argv = [string, ...string[]];

/** npm 12 and `ai` 7 need a newer Node than the package does. */
const NEWEST = { node: "24", npm: "12", pnpm: "12" };

const checkout = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(checkout, "packages/tools/package.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "install-"));
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const isChosen = (name: string) => process.argv.length === 2 || process.argv.includes(name);

// pnpm passes its own settings down as variables. A user's shell has none of them.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_registry)|pnpm_|NODE_PATH$|PATH$)/i.test(name),
);
const env = { ...Object.fromEntries(inherited), PATH: process.env.PATH, AGENT_STATE_DIR: join(scratch, "state") };

async function run(cwd: string, ...argv: Argv): Promise<string> {
  const limits = { timeoutMs: 900_000, maxOutputBytes: 2 ** 24 };
  const { exitCode, stdout, stderr } = await runProcess({ argv, cwd, env, ...limits });
  equal(exitCode, 0, `${argv.join(" ")}\n${stdout}${stderr}`);
  return String(stdout);
}

function newProject(name: string, fields: object = {}): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module", ...fields }));
  return project;
}

const sourceOf = (name: string) => readFileSync(new URL(`install-check/${name}.ts`, import.meta.url), "utf8");

async function compileAndRun(project: string, source: string, flags: string[], ...args: string[]): Promise<void> {
  writeFileSync(join(project, "main.ts"), source);
  await run(project, "node", tsc, "--strict", "--module", "nodenext", "--types", "node", ...flags, "main.ts");
  await run(project, "node", "main.js", ...args);
}

async function checkInstall(name: string, ...install: Argv): Promise<void> {
  if (!isChosen(name)) return;
  const project = newProject(name);
  await run(project, ...install, "zod@4", "@types/node@20");
  await compileAndRun(project, sourceOf("consumer"), [], checkout, join(project, "state"));

  const command = (...args: string[]) => run(project, "npx", "--no", "--", "agent-tools", ...args);
  equal((await command("--version")).trim(), manifest.version);
  const request = JSON.stringify({ tool: "search_files", input: { pattern: "MIT", path: "LICENSE" } });
  ok(JSON.parse(await command("--root", checkout, request)).matches.length > 0);

  const installed = dirname(createRequire(join(project, "main.js")).resolve(`${manifest.name}/package.json`));
  checkManual(installed);
  await command("--root", checkout, "--policy", join(installed, "examples/policies/everyday.jsonc"), request);
  // The MCP page's own way of finding the command.
  const [, finder = ""] = /^node -p "(.+)"$/m.exec(readFileSync(join(installed, "docs/mcp.md"), "utf8")) ?? [];
  const server = (await run(project, "node", "-p", finder)).trim();
  equal((await run(scratch, "node", server, "--version")).trim(), manifest.version);
  if (name === "npm-tarball") await runMcpJob(server, join(project, "job"));
  console.log(`${name}: types, library, command and manual work`);
}

function checkManual(installed: string): void {
  const pages = readdirSync(join(installed, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(installed, "docs", name));
  ok(pages.some((page) => page.endsWith("api.md")));
  for (const page of pages) deepEqual(deadLinks(page, readFileSync(page, "utf8")), [], page);
  const policies = join(installed, "examples/policies");
  for (const name of readdirSync(policies)) {
    const [, schema = "none"] = /"\$schema": "(.+?)"/.exec(readFileSync(join(policies, name), "utf8")) ?? [];
    ok(existsSync(join(policies, schema)), name);
  }
}

async function checkAiSdk(major: number, tarball: string): Promise<void> {
  if (!isChosen(`ai-${major}`)) return;
  const project = newProject(`ai-${major}`);
  await run(project, "npm", "install", tarball, `ai@${major}`, "@types/node@20");
  const hook = major === 6 ? "experimental_repairToolCall" : "repairToolCall";
  const source = sourceOf("ai-consumer").replace("experimental_repairToolCall", hook);
  // The SDK's own declarations need type packages that it does not install.
  await compileAndRun(project, source, ["--skipLibCheck"], PNG.toString("base64"));
  console.log(`ai-${major}: types, a tool loop and an image work`);
}

async function checkInstalls(prefix: string, tarball: string): Promise<void> {
  await checkInstall(`${prefix}npm-tarball`, "npm", "install", tarball);
  await checkInstall(`${prefix}pnpm-tarball`, "pnpm", "add", tarball);
  // A git install sees only what is committed.
  const url = `git+${pathToFileURL(checkout).href.replace(/\/$/, "")}`;
  await checkInstall(`${prefix}npm-git`, "npm", "install", "--allow-git=root", `${manifest.name}@${url}`);
  const commit = (await run(checkout, "git", "rev-parse", "HEAD")).trim();
  const source = `${url}#${commit}&path:/packages/tools`;
  await checkInstall(`${prefix}pnpm-git`, "pnpm", "add", `--allow-build=${manifest.name}@${source}`, source);
}

async function switchToNewest(): Promise<void> {
  const folder = newProject("newest", { dependencies: NEWEST, allowScripts: { node: true, pnpm: true } });
  await run(folder, "npm", "install", "--ignore-scripts=false");
  env.PATH = [join(folder, "node_modules", ".bin"), env.PATH].join(delimiter);
  for (const [program, major] of Object.entries(NEWEST)) {
    const version = (await run(scratch, program, "--version")).trim().replace(/^v/, "");
    ok(version.startsWith(`${major}.`), `${program} is ${version}`);
    console.log(`From here on: ${program} ${version}`);
  }
}

try {
  console.log(`The tool definitions take ${await countDefinitionTokens(checkout, env.AGENT_STATE_DIR)} tokens`);
  const tarball = join(scratch, "tools.tgz");
  await run(join(checkout, "packages/tools"), "pnpm", "pack", "--out", tarball);
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  const { messages, pkg } = await publint({ pack, strict: true });
  const complaints = messages.map((message) => formatMessage(message, pkg));
  deepEqual(complaints, []);
  console.log("publint: clean");

  await checkInstalls("", tarball);
  await checkAiSdk(6, tarball);
  if (process.argv.length === 2 || process.argv.some((name) => /^(?:newest-|ai-7$)/.test(name))) await switchToNewest();
  await checkInstalls("newest-", tarball);
  await checkAiSdk(7, tarball);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
