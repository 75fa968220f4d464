import * as fs from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, onTestFinished, test, vi } from "vitest";
import { installAction } from "../../src/hosts/cli/init/install.ts";
import { CLI_ARGS, executorOn, snapshot, startNode, type Tree, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { MADE_UP_TOKENS } from "../support/made-up-secrets.ts";
import { compareWithTerminal, PACKAGE, policyFromInit, QUICK_PROJECT, startRegistry } from "../support/parity.ts";
import { describeInSandbox } from "../support/sandbox.ts";

function cliOn(tree: Tree) {
  const place = workspace(tree);
  const run = (args: string[], env = {}) =>
    startNode([...CLI_ARGS, ...args], { AGENT_ROOT: place.root, AGENT_STATE_DIR: place.stateDir, ...env }).done;
  return { ...place, run };
}

const scripts = JSON.stringify({ scripts: { test: "node --test", build: "exit 1" } });
const venv = process.platform === "win32" ? ".venv/Scripts" : ".venv/bin";

test.each([
  [{ "package.json": `\uFEFF${scripts}` }, { test: "npm run test --", build: "npm run build --" }],
  [
    { "package.json": scripts, "pnpm-lock.yaml": "", "Cargo.toml": "" },
    {
      test: "pnpm run test",
      build: "pnpm run build",
      "cargo:test": "cargo test --offline",
      lint: "cargo clippy --offline",
      "cargo:build": "cargo build --offline",
    },
  ],
  [
    { ".venv/pyvenv.cfg": "", [`${venv}/pytest`]: "", [`${venv}/pytest.exe`]: "" },
    { test: `${venv}/python -m pytest` },
  ],
  [
    { ".venv/pyvenv.cfg": "include-system-site-packages = true", "pyproject.toml": "[tool.pytest.ini_options]" },
    { test: `${venv}/python -m pytest` },
  ],
  [{ "go.mod": "" }, { test: "go test ./...", lint: "go vet ./...", build: "go build ./..." }],
  [
    { "CMakeLists.txt": "", Makefile: "test:" },
    {
      configure: "cmake -S . -B build",
      build: "cmake --build build",
      test: "ctest --test-dir build --output-on-failure",
    },
  ],
  [{ Makefile: "lint := x\r\ncheck: all\r\n" }, { test: "make check", build: "make" }],
  [{}, {}],
])("with no sandbox, init gives a valid policy whose actions ask: %j", async (tree, expected) => {
  const { run, root } = cliOn(tree);
  const before = snapshot(root);
  const policy = parse((await run(["init", "--print"], { PATH: "" })).stdout);
  const own = Object.entries<{ argv: string[]; mode: string }>(policy.tools.run_command.actions).filter(
    ([, action]) => action.argv,
  );
  expect(Object.fromEntries(own.map(([name, { argv }]) => [name, argv.join(" ")]))).toEqual(expected);
  expect(own.filter(([, { mode }]) => mode !== "ask")).toEqual([]);
  expect((await executorOn({}, { policy })).executor.describe().map(({ name }) => name)).not.toContain("run_shell");
  expect(snapshot(root)).toEqual(before);
});

test("init never overwrites, keeps out of the workspace, and names a broken package.json", async () => {
  const { run, root, base } = cliOn({});
  const file = join(base, "mine.jsonc");
  fs.writeFileSync(file, "mine");
  expect(await run(["init", "--policy", file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already exists"),
  });
  expect(await run(["init", "--policy", join(root, "p.jsonc")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("in the workspace"),
  });
  expect([fs.readFileSync(file, "utf8"), snapshot(root)]).toEqual(["mine", {}]);
  expect((await cliOn({ "package.json": "{" }).run(["init"])).stderr).toContain("package.json is not valid JSON");
});

test("an install reaches each index of a list in pip.conf", async () => {
  const hosts = ["127.0.0.1:1", "127.0.0.1:2"];
  const conf = `[global]\r\nextra-index-url =\r\n${hosts.map((host) => `  https://${host}/simple\r\n`).join("")}`;
  const { root } = workspace({ "venv/pip.conf": conf });
  vi.stubEnv("PIP_INDEX_URL", `https://${hosts[0]}/simple`);
  vi.stubEnv("PIP_EXTRA_INDEX_URL", "");
  vi.stubEnv("PIP_CONFIG_FILE", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await installAction({ name: "pip", argv: [], venv: "venv" }, root)).toMatchObject({ sandbox: { hosts } });
});

test("doctor names what the policy permits but this machine cannot do", async () => {
  const { run, base } = cliOn({});
  const actions = {
    here: { argv: [process.execPath] },
    absent: { argv: ["no-such-program"] },
    boxed: { argv: [process.execPath], sandbox: true },
  };
  fs.writeFileSync(
    join(base, "p.json"),
    JSON.stringify({ version: 1, tools: { run_command: { mode: "ask", actions } } }),
  );
  const { code, stdout } = await run(["doctor", "--policy", join(base, "p.json")], { PATH: "" });
  expect(code).toBe(1);
  for (const line of [
    /- read_file: denied/,
    /✓ run_command here: asks first, not sandboxed/,
    /✗ run_command absent: .+not on the PATH/,
    /✗ run_command boxed: .+(AppArmor|WSL)/,
  ])
    expect(stdout).toMatch(line);
});

describeInSandbox("from init, with no hand edit", () => {
  test("a failing test is found, mended in the shell, run again and undone", async () => {
    const { run, root, stateDir } = cliOn({
      "package.json": scripts,
      "sum.js": "exports.sum = (a, b) => a - b;",
      "sum.test.js": 'require("node:test")("adds", () => require("node:assert").equal(require("./sum").sum(1, 2), 3));',
    });
    const before = snapshot(root);
    const { args } = JSON.parse(/\{"mcpServers.+/.exec((await run(["init"])).stdout)?.[0] ?? "").mcpServers[
      "agent-tools"
    ];
    const policy = args.at(-1);
    expect((await run(["doctor", "--policy", policy])).code).toBe(0);
    const { call } = await executorOn({}, { root, stateDir, policy });
    expect((await call("run_command", { command: "test", args: ["sum.test.js"] })).result).toMatchObject({
      exitCode: 1,
    });
    await call("run_shell", { script: "sed -i 's/a - b/a + b/' sum.js" });
    expect((await call("run_command", { command: "test" })).result).toMatchObject({ exitCode: 0 });
    await call("undo_change", { changeId: "last" });
    expect(snapshot(root)).toEqual(before);
  });

  test("a dependency is added from the user's registry after a question, and undo takes it back", async () => {
    const registry = await startRegistry();
    onTestFinished(registry.close);
    const { root, stateDir } = workspace({ "package.json": scripts });
    const before = snapshot(root);
    const policy = policyFromInit(root, { ...process.env, ...registry.env, AGENT_STATE_DIR: stateDir });
    const approve = vi.fn(() => true);
    const { call } = await executorOn({}, { root, stateDir, policy, approve });
    const installed = await call("run_command", { command: "install", args: [PACKAGE] });
    expect(installed.result, installed.text).toMatchObject({ exitCode: 0, changeId: expect.any(String) });
    expect(approve.mock.calls[0]).toMatchObject([{ summary: expect.stringContaining(registry.host) }]);
    const used = await call("run_shell", { script: `node -p 'require("${PACKAGE}")'; echo "$HTTPS_PROXY"` });
    expect(used.result).toMatchObject({ stdout: "42\n\n" });
    await call("undo_change", { changeId: "last" });
    expect(snapshot(root)).toEqual(before);
  });

  test("git is turned on unless the history holds a withheld file, and then init says which", async () => {
    const { run, root } = cliOn({ "test/.env": "MODE=test\n" });
    const commit = () => git(root, ["add", "-A"]) + git(root, ["commit", "-qm", "x"]);
    git(root, ["init", "-q"]);
    commit();
    expect(parse((await run(["init", "--print"])).stdout).tools.run_shell.sandbox).toEqual({ git: "auto" });
    fs.writeFileSync(join(root, "test/.env"), `KEY=${MADE_UP_TOKENS.github}\n`);
    commit();
    fs.rmSync(join(root, "test/.env"));
    commit();
    const { stdout } = await run(["init", "--print"]);
    expect([parse(stdout).tools.run_shell.sandbox, stdout]).toEqual([
      true,
      expect.stringContaining('holds "test/.env"'),
    ]);
  });

  test("scripts give the terminal's exit codes, output and files", async () => {
    expect(await compareWithTerminal(QUICK_PROJECT)).toEqual([]);
  });
});
