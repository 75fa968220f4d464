import * as fs from "node:fs";
import { expect, test } from "vitest";
import { fitStructured } from "../../src/hosts/mcp/server.ts";
import { CLI_ARGS, startNode, workspace } from "../support/fixtures.ts";
import { connectRaw, eventually, onNewest } from "../support/mcp-clients.ts";
import { needs } from "../support/needs.ts";

const write = (path: string) => ({ name: "write_file", arguments: { path, content: "x" } });
const inputResponses = { approval: { action: "accept", content: { allow: true } } };

test("serves the first revision, records malformed calls, and writes only the protocol", async () => {
  const { send, child, exited, lines, errors, outcomes } = connectRaw({
    tree: { "a.txt": "one" },
    policy: { tools: { read_file: "allow" } },
    flags: ["--allow", "write_file"],
  });
  const hello = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "raw", version: "1" } };
  expect((await send("initialize", hello)).result.protocolVersion).toBe("2024-11-05");
  child.stdin.write('not JSON\n{"jsonrpc":"1.0"}\n');
  for (const params of [{ name: "read_file", arguments: ["a.txt"] }, { name: 7 }, {}]) {
    expect((await send("tools/call", params)).result.content[0].text).toMatch(/^INVALID_INPUT/);
  }
  expect((await send("resources/list", {})).error.code).toBe(-32601);
  const read = await send("tools/call", { name: "read_file", arguments: { path: "a.txt" } });
  expect(read.result.content).toEqual([{ type: "text", text: "one" }]);

  child.stdin.end();
  expect(await exited).toEqual([0, null]);
  expect(lines.map((line) => JSON.parse(line).id)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(errors[0]).toBe("agent-tools: The policy denies write_file, and --allow does not change that.");
  expect(outcomes()).toEqual([
    "read_file INVALID_INPUT",
    "null INVALID_INPUT",
    "null INVALID_INPUT",
    "read_file completed",
  ]);
});

test("on the newest revision an answer counts once, and only for the question that was put", async () => {
  const { callNewest, root } = connectRaw();
  const { requestState } = await callNewest(write("a"));
  for (const retry of [
    { ...write("a"), inputResponses },
    { ...write("a"), inputResponses, requestState: "made up" },
    { ...write("b"), inputResponses, requestState },
  ]) {
    expect((await callNewest(retry)).resultType).toBe("input_required");
  }
  expect(fs.readdirSync(root)).toEqual([]);

  const answered = { ...write("a"), inputResponses, requestState };
  expect((await callNewest(answered)).content[0].text).toMatch(/^Done/);
  fs.rmSync(`${root}/a`);
  expect((await callNewest(answered)).resultType).toBe("input_required");

  const withoutYes = { approval: { action: "accept", content: {} } };
  const automatic = {
    ...write("d"),
    inputResponses: withoutYes,
    requestState: (await callNewest(write("d"))).requestState,
  };
  expect((await callNewest(automatic)).content[0].text).toMatch(/^APPROVAL_DENIED/);
  const unanswered = { ...write("c"), requestState: (await callNewest(write("c"))).requestState };
  expect((await callNewest(unanswered)).content[0].text).toMatch(/^APPROVAL_DENIED/);
  expect(fs.readdirSync(root)).toEqual([]);
});

test("a yes to a question that has expired is asked for again", async () => {
  const { callNewest, outcomes, root } = connectRaw({ flags: ["--approval-timeout", "0.1"] });
  const { requestState } = await callNewest(write("a"));
  await eventually(() => expect(outcomes()).toEqual(["write_file APPROVAL_DENIED nobody"]));
  expect((await callNewest({ ...write("a"), inputResponses, requestState })).resultType).toBe("input_required");
  expect(fs.readdirSync(root)).toEqual([]);
});

test.each(["SIGTERM", "the end of input", "a dead client"])(
  "%s ends a running command and an open question, and records both",
  async (ending) => {
    needs("signals");
    const code = "fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)";
    const actions = { wait: { argv: [process.execPath, "-e", code], timeoutMs: 50_000 } };
    const { callNewest, post, child, exited, outcomes, read } = connectRaw({
      policy: { tools: { write_file: "ask", run_command: { mode: "allow", actions } } },
    });
    await callNewest(write("a"));
    post("tools/call", onNewest({ name: "run_command", arguments: { command: "wait" } }));
    await eventually(() => expect(read("pid")).toMatch(/^\d+$/));
    if (ending === "SIGTERM") child.kill("SIGTERM");
    else if (ending === "the end of input") child.stdin.end();
    else {
      child.stdout.destroy();
      post("tools/list", onNewest({}));
    }
    expect(await exited).toEqual([0, null]);
    expect(outcomes().sort()).toEqual(["run_command ABORTED", "write_file ABORTED"]);
    expect(() => process.kill(Number(read("pid")), 0)).toThrow("ESRCH");
  },
);

test.each([
  [[], undefined, /needs --root DIR or AGENT_ROOT/],
  [["--allow", "edit_files"], ".", /"edit_files".*"edit_file"/],
  [["--approval-timeout", "soon"], ".", /takes seconds/],
  [[], "missing", /NOT_FOUND/],
])("does not start with %j and AGENT_ROOT %j", async (flags, folder, message) => {
  const { root, stateDir } = workspace();
  const env = { AGENT_ROOT: folder && `${root}/${folder}`, AGENT_STATE_DIR: stateDir };
  const ended = await startNode([...CLI_ARGS, "mcp", ...flags], env).done;
  expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
});

test("a result of very many parts is cut to fewer, each of them whole", () => {
  const files = Array.from({ length: 5_000 }, (_, index) => ({ path: `${"p".repeat(4_000)}${index}`, sha256: null }));
  const fitted = fitStructured({ changeId: "c1", diff: `a${"😀".repeat(1_000_000)}`, files });
  expect(JSON.stringify(fitted).length).toBeLessThanOrEqual(1_000_000);
  expect(fitted.changeId).toBe("c1");
  expect(fitted.diff.isWellFormed()).toBe(true);
  expect(fitted.files.length).toBeGreaterThan(100);
  expect(fitted.files).toEqual(files.slice(0, fitted.files.length));
});
