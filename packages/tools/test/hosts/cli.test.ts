import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI_ARGS, parseLog, plant, snapshot, startNode, type Tree, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

function cliOn(tree: Tree, tools?: object) {
  const place = workspace(tree);
  plant(place.base, { "policy.json": JSON.stringify({ version: 1, tools }) });
  const env = {
    AGENT_ROOT: place.root,
    AGENT_STATE_DIR: place.stateDir,
    ...(tools && { AGENT_POLICY: join(place.base, "policy.json") }),
  };
  const start = (args: string[], input?: string | Uint8Array) => startNode([...CLI_ARGS, ...args], env, input);
  return { ...place, start, log: join(place.stateDir, "audit.ndjson"), run: (...args: string[]) => start(args).done };
}

const request = (tool: string, input: object) => JSON.stringify({ tool, input });

test("a result goes to standard output as JSON that is safe for a terminal, from an argument or standard input", async () => {
  const content = "你好\u009b2J\u202E\n";
  const { run, start } = cliOn({ "hello.txt": content });
  const read = request("read_file", { path: "hello.txt" });
  for (const { code, stdout, stderr } of await Promise.all([
    run(read),
    start(["-"], Buffer.from(`\uFEFF${read}\r\n`, "utf16le")).done,
  ])) {
    expect([code, stderr, JSON.parse(stdout).content]).toEqual([0, "", content]);
    expect(stdout).not.toMatch(/[\u009b\u202E]/);
  }
});

test("a failure goes to standard error, is recorded, and can be found in the audit table", async () => {
  const { run, start, root, log } = cliOn({ a: "" });
  const write = request("write_file", { path: "b", content: "" });
  const [malformed, piped] = await Promise.all([
    run("{"),
    start([write], "y\n").done,
    run(request("read_file", { path: "a" })),
  ]);
  expect(malformed).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("INVALID_INPUT") });
  expect(piped).toMatchObject({ code: 1, stderr: expect.stringContaining("no terminal") });
  expect(snapshot(root)).toEqual({ a: "" });

  fs.appendFileSync(
    log,
    '{"v":1,"time":"2020-01-01T00:00:00.000Z","id":"x","phase":"requested","tool":"\\u001b[2J","input":{}}\n{"v',
  );
  const rows = async (...filters: string[]) => (await run("audit", ...filters)).stdout.trimEnd().split("\n").slice(1);
  const [failed, byTool, old, whole] = await Promise.all([
    rows("--outcome", "failed", "--since", "1h"),
    rows("--tool", "read_file"),
    rows("--until", "2021-01-01"),
    run("audit"),
  ]);
  expect(failed).toHaveLength(2);
  expect(byTool).toEqual([expect.stringMatching(/read_file +completed +\d+ +path="a"$/)]);
  expect(old).toEqual([expect.stringMatching(/^2020-01-01 00:00:00 +\\u001b\[2J +NO OUTCOME$/)]);
  expect(whole.stderr).toContain("1 torn or unknown line(s), the first at line 8");
});

test.each([
  [[], 1, "Usage: agent-tools"],
  [["--version"], 0, JSON.parse(fs.readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version],
  [["tools"], 0, '"name": "read_file"'],
  [["audti"], 1, 'Unknown command "audti"'],
  [["audit", "--since", "2026-02-30"], 1, "--since takes"],
  [["--policy", "", "tools"], 1, "INVALID_POLICY"],
])("agent-tools %j exits %i", async (args, code, text) => {
  const result = await cliOn({}).run(...args);
  expect([result.code, code === 0 ? result.stdout : result.stderr]).toEqual([code, expect.stringContaining(text)]);
});

test("undo lists changes and reverts one", async () => {
  const { run, read } = cliOn({ a: "old" }, { read_file: "allow", edit_file: "allow", undo_change: "allow" });
  const { changeId } = JSON.parse(
    (await run(request("edit_file", { path: "a", edits: [{ oldText: "old", newText: "new" }] }))).stdout,
  );
  expect((await run("undo")).stdout).toMatch(new RegExp(`${changeId} .* Change a\n`));
  expect(read("a")).toBe("new");
  expect((await run("undo", "last")).code).toBe(0);
  expect(read("a")).toBe("old");
});

test("Ctrl-C aborts the request, and that is recorded", async () => {
  needs("signals");
  const wait = { argv: [process.execPath, "-e", "setInterval(() => {}, 1000)"], timeoutMs: 60_000 };
  const { start, log } = cliOn({}, { run_command: { mode: "allow", actions: { wait } } });
  const { child, done } = start([request("run_command", { command: "wait" })]);
  await expect.poll(() => fs.existsSync(log), { timeout: 50_000 }).toBe(true);
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("ABORTED") });
  expect(parseLog(fs.readFileSync(log, "utf8")).at(-1)).toMatchObject({ phase: "failed", error: { code: "ABORTED" } });
});

// util-linux's `script` gives the command a real terminal device, and types its own standard input into it.
test.each([
  ["y\n", true],
  ["YES\n", true],
  ["n\n", false],
  ["\n", false],
  ["yes please\n", false],
  ["\x04", false],
])("the answer %j on a terminal approves: %s", async (answer, approves) => {
  needs("script");
  const { root, stateDir, log } = cliOn({});
  const words = [process.execPath, ...CLI_ARGS, request("write_file", { path: "a", content: "new\n" })];
  // `script` takes only a command line, so the words reach it through variables and are never parsed.
  const line = words.map((_, index) => `"$WORD${index}"`).join(" ");
  const variables = Object.fromEntries(words.map((word, index) => [`WORD${index}`, word]));
  const env = { ...process.env, ...variables, SHELL: "/bin/sh", AGENT_ROOT: root, AGENT_STATE_DIR: stateDir };
  const child = spawn("script", ["--quiet", "--return", "--command", line, devNull], { env });
  onTestFinished(() => void child.kill());
  const closed = once(child, "close");
  let screen = "";
  child.stdout.on("data", (chunk) => (screen += chunk));
  await expect.poll(() => screen, { timeout: 50_000 }).toContain("Allow write_file? [y/N]");
  expect([screen.includes("+new"), snapshot(root)]).toEqual([true, {}]);

  child.stdin.write(answer);
  expect((await closed)[0]).toBe(approves ? 0 : 1);
  expect(snapshot(root)).toEqual(approves ? { a: "new\n" } : {});
  const record = parseLog(fs.readFileSync(log, "utf8")).at(-1);
  expect(record).toMatchObject({ phase: approves ? "completed" : "failed", approver: "terminal" });
});
