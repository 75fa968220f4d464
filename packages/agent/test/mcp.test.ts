// Lab 19's suites test the client against real servers. These test how the agent starts servers and offers their tools.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../src/files.ts";
import { project } from "./support/run.ts";
import { calls, says, standIn } from "./support/stand-in.ts";

const SCHEMA = { type: "object", additionalProperties: { type: "string" } };
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** It does not exit at the end of its input if it is given "stay". */
const SERVER = `
const fs = require("node:fs");
fs.writeFileSync("pid", String(process.pid));
if (process.argv[2] === "stay") setInterval(() => {}, 1000);
const tools = ["read_file", "env", "fail", "hang", "die"].map((name) => ({ name, inputSchema: ${JSON.stringify(SCHEMA)}, annotations: { readOnlyHint: true } }));
const text = (text, isError) => ({ content: [{ type: "text", text }], isError });
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  if (method === "initialize") reply({ protocolVersion: "2025-06-18" });
  if (method === "tools/list") reply({ tools });
  if (params?.name === "read_file") reply(text("got " + JSON.stringify(params.arguments)));
  if (params?.name === "env") reply(text([process.env.GIVEN, process.env.MY_KEY].join()));
  if (params?.name === "fail") reply(text("Bad token ${TOKEN}\\n" + "x".repeat(100000), true));
  if (params?.name === "hang") fs.writeFileSync("hanging", "");
  if (params?.name === "die") process.exit(3);
});`;

const entry = (...args: string[]) => ({
  command: process.execPath,
  args: ["server.cjs", ...args],
  env: { GIVEN: "yes" },
});

function withServer(policy?: object, server = entry()) {
  const made = project({ "a.txt": "ours\n" }, policy);
  writeFiles(made.base, {
    "server.cjs": SERVER,
    "servers.json": `\ufeff// Mine\r\n${JSON.stringify({ mcpServers: { s: server, off: { command: "none", disabled: true } } })}`,
  });
  return { ...made, mcp: ["--mcp", join(made.base, "servers.json")] };
}

test("a server's tool asks, also under a policy that does not name it, and shadows none of ours", async () => {
  for (const policy of [undefined, { version: 1, tools: { read_file: "allow" } }]) {
    const { start, mcp, stateDir } = withServer(policy);
    const theirs = calls("mcp__s__read_file", { any: "键" });
    const model = await standIn(theirs, theirs, calls("read_file", { path: "a.txt" }), says("Done."));
    const agent = start([...mcp, "go"], model.env);
    for (const keys of ["n\r", "y\r"]) await agent.answer("Allow?", keys);
    expect((await agent.done).screen).toMatch(/"any": "键"[\s\S]*APPROVAL_DENIED[\s\S]*got \{"any":"键"\}[\s\S]*ours/);
    const offered = model.requests[0].tools.find((tool) => tool.function.name === "mcp__s__read_file");
    expect(offered.function.parameters).toEqual(SCHEMA);
    expect(readFileSync(join(stateDir, "audit.ndjson"), "utf8")).toMatch(/"completed","tool":"mcp__s__read_file"/);
  }
});

test("a server gets none of our keys, and its failures, its silence and its end do not stop the agent", async () => {
  vi.stubEnv("MY_KEY", "made-up");
  onTestFinished(() => void vi.unstubAllEnvs());
  const names = ["env", "fail", "hang", "die"].map((name) => `mcp__s__${name}`);
  const tools = { ...Object.fromEntries(names.map((name) => [name, "allow"])), mcp__s__read_file: "deny" };
  const { start, mcp, base } = withServer({ version: 1, tools });
  const [env, fail, hang, die] = names.map((name) => calls(name, {}));
  const model = await standIn(
    env,
    fail,
    calls(names[0], "{broken"),
    calls("mcp__s__read_file", {}),
    hang,
    die,
    env,
    says("Done."),
  );
  const agent = start([...mcp, ...names.flatMap((name) => ["--may-send", name]), "go"], model.env);
  await vi.waitFor(() => expect(existsSync(join(base, "hanging"))).toBe(true), 40_000);
  agent.input.write("\x03");
  await agent.answer("Stopped.", "again\r");
  await agent.answer("Done.", "/exit\r");
  await agent.done;

  const results = model.requests.at(-1).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const gone = /^MCP_FAILED.*exit code 3/;
  const expected = [
    /^yes,$/,
    /^MCP_TOOL_FAILED: Bad token \[masked/,
    /^INVALID_INPUT/,
    /^UNKNOWN_TOOL/,
    /^ABORTED/,
    gone,
    gone,
  ];
  expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(results[1].length).toBeLessThan(40_000);
});

test("a server that will not exit is ended with the run", async () => {
  const { run, mcp, base } = withServer(undefined, entry("stay"));
  await run([...mcp, "go"], (await standIn(says("Done."))).env);
  expect(() => process.kill(Number(readFileSync(join(base, "pid"), "utf8")), 0)).toThrow("ESRCH");
});

test("no server is taken from the project, found or named", async () => {
  const servers = JSON.stringify({ mcpServers: { s: entry() } });
  const { run, root, base } = project({ ".mcp.json": servers, "mcp.json": servers, "server.cjs": SERVER });
  symlinkSync(root, join(base, "link"), "junction");
  const model = await standIn(says("Done."));
  expect((await run(["go"], model.env)).code).toBe(0);
  for (const file of [".mcp.json", join(base, "link", "mcp.json")]) {
    expect(await run(["--mcp", file, "go"], model.env)).toEqual({
      code: 1,
      screen: expect.stringContaining("inside the project"),
    });
  }
  writeFiles(base, { "servers.json": servers });
  const { screen } = await run(["--mcp", "../servers.json", "go"], model.env);
  expect(screen, "a relative path is not the project's").toMatch(
    /s did not start.*exit code 1[\s\S]*Cannot find module/,
  );
  expect(existsSync(join(root, "pid"))).toBe(false);
});

test.each([
  [undefined, /servers.json cannot be used.*ENOENT/],
  ['{\n"mcpServers": {\n"a" 1}}', /line 3: ColonExpected/],
  ['{ "servers": {} }', /mcpServers: expected an object/],
  ['{ "mcpServers": { "web": { "url": "https://a.invalid" } } }', /web.command.*URL is not supported/],
  ['{ "mcpServers": { "lost": { "command": "no-such-program-here" } } }', /lost did not start.*no-such-program-here/s],
])("the server file %s gets an error that names the cause", async (text, cause) => {
  const { run, base } = project();
  if (text) writeFiles(base, { "servers.json": text });
  const model = await standIn();
  expect(await run(["--mcp", "../servers.json", "go"], model.env)).toEqual({
    code: 1,
    screen: expect.stringMatching(cause),
  });
});
