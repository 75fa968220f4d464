import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { withRelativeHeaders } from "../../src/changes/patch/file-patch.ts";
import { relativeTo } from "../../src/executor/repair.ts";
import { createExecutor, defineTool, readFile } from "../../src/index.ts";
import { codeOf, executorOn, workspace } from "../support/fixtures.ts";

const tree = { "a.txt": "one\ntwo\nthree\n", "src/b.txt": "two\n", ".env": "" };
const approve = () => true;

const echo = defineTool({
  name: "echo",
  description: "Gives its input back.",
  effect: "read",
  defaultPolicy: "allow",
  input: z
    .object({
      cwd: z.string().min(1),
      note: z.string(),
      maybe: z.string().nullable(),
      count: z.int(),
      flag: z.boolean(),
      level: z.enum(["low", "high"]),
      words: z.array(z.string()),
      pairs: z.array(z.object({ n: z.number() })),
    })
    .partial(),
  output: z.unknown(),
  prepare: (input) => ({ preview: "", run: () => input }),
});

test.each([
  ["", {}],
  ["null", {}],
  [{ cwd: "", note: null, count: "", flag: null, level: "", words: "", pairs: null }, {}],
  [
    { note: "", maybe: null },
    { note: "", maybe: null },
  ],
  [
    { count: "280", flag: "False", note: "280" },
    { count: 280, flag: false, note: "280" },
  ],
  [
    { words: '["a","b"]', pairs: '[{"n":"1.5"}]' },
    { words: ["a", "b"], pairs: [{ n: 1.5 }] },
  ],
  [
    { words: "[id].tsx", pairs: { n: 1 } },
    { words: ["[id].tsx"], pairs: [{ n: 1 }] },
  ],
  [{ pairs: '{"n":1}' }, { pairs: [{ n: 1 }] }],
  [JSON.stringify('{"count":1}'), { count: 1 }],
])("any tool takes %j as %j", async (sent, meant) => {
  const { call } = await executorOn({}, { tools: [echo] });
  expect((await call("echo", sent)).result).toEqual(meant);
});

test.each([
  { count: "12 lines" },
  { count: "1.5" },
  { count: "0x10" },
  { flag: "yes" },
  { flag: 1 },
  { words: '["a"' + ",1]" },
])("%j has no one meaning", async (sent) => {
  const { call } = await executorOn({}, { tools: [echo] });
  expect((await call("echo", sent)).text).toMatch(/^INVALID_INPUT.*\nHint: .*echo takes \{cwd\?, /);
});

test("an absolute path inside the root is the relative one, to the policy, the approver and the log", async () => {
  const asked = [];
  const { call, root, base, outside, read, log, records } = await executorOn(tree, {
    tools: [echo],
    approve: ({ input }) => asked.push(input) > 0,
  });
  const at = (path: string) => join(root, path);
  expect((await call("read_file", { path: at("src/b.txt") })).text).toBe("two\n");
  expect(records()[0].input).toEqual({ path: "src/b.txt" });
  expect((await call("list_files", { path: root, glob: at("*.txt") })).result.entries).toMatchObject([
    { path: "a.txt" },
  ]);
  expect((await call("echo", { cwd: at("src"), note: root })).result).toEqual({ cwd: "src", note: root });
  await call("move_file", { from: at("a.txt"), to: at("c.txt") });
  await call("edit_file", { path: at("c.txt"), edits: { oldText: "two\n", newText: "" }, expectedSha256: "" });
  expect([asked[0], read("c.txt")]).toEqual([{ from: "a.txt", to: "c.txt" }, "one\nthree\n"]);

  expect((await call("read_file", { path: at(".env") })).error.code).toBe("PROTECTED_PATH");
  for (const path of [join(outside, "secret.txt"), `${at("src")}/../c.txt`]) {
    expect((await call("read_file", { path })).error.code).toBe("ABSOLUTE_PATH");
  }
  expect(await codeOf(readFile(root, at("c.txt")))).toBe("ABSOLUTE_PATH");
  expect(log()).not.toContain(JSON.stringify(base).slice(1, -1));
});

test("so is one in a patch's header, and never one in its text", async () => {
  const { call, root, read } = await executorOn(tree, { approve });
  const file = join(root, "a.txt");
  await call("apply_patch", { patch: `--- ${file}\n+++ ${file}\n@@ -1,2 +1,2 @@\n-one\n+++ ${file}\n two\n` });
  expect(read("a.txt")).toBe(`++ ${file}\ntwo\nthree\n`);
  const named = `*** Begin Patch\n*** Update File: ${file}\n*** Move to: ${join(root, "b")}\n+*** Add File: ${file}\n`;
  expect(withRelativeHeaders(named, relativeTo(root))).toBe(
    `*** Begin Patch\n*** Update File: a.txt\n*** Move to: b\n+*** Add File: ${file}\n`,
  );
});

test("so is one by the root's real name, and an action's path argument", async () => {
  const { root, base, stateDir } = workspace(tree);
  fs.symlinkSync(root, join(base, "alias"), "junction");
  const show = {
    argv: [process.execPath, "-p", "process.argv.slice(1).join()"],
    args: [{ type: "path" }, { type: "text", pattern: ".*" }],
    timeoutMs: 60_000,
  };
  const policy = { version: 1, tools: { run_command: { mode: "allow", actions: { show } } } };
  const executor = await createExecutor({ root: join(base, "alias"), stateDir, policy });
  const file = join(root, "a.txt");
  const { result } = await executor.execute({ tool: "run_command", input: { command: "show", args: [file, file] } });
  expect(result.stdout.trim()).toBe(`a.txt,${file}`);
});

test.each([
  ["read_file", { file_path: "a.txt", offset: 2, limit: "1" }, { path: "a.txt", startLine: 2, lineCount: 1 }],
  ["read_file", { filePath: "a.txt", start_line: 2, end_line: 3 }, { path: "a.txt", startLine: 2, lineCount: 2 }],
  ["read_file", { path: "a.txt", view_range: [2, -1] }, { path: "a.txt", startLine: 2 }],
  ["list_files", { pattern: "*.txt", explanation: "to see" }, { glob: "*.txt" }],
  ["search_files", { query: "two", include: "*.txt", "-i": true }, { pattern: "two", glob: "*.txt", ignoreCase: true }],
  ["search_files", { pattern: "two", output_mode: "files_with_matches" }, { pattern: "two", mode: "files" }],
  ["read_file", { file_path: "a.txt", offset: 0, limit: 2 }, { path: "a.txt", lineCount: 2 }],
  ["move_file", { source: "a.txt", destination: "b.txt" }, { from: "a.txt", to: "b.txt" }],
  [
    "edit_file",
    { file_path: "a.txt", old_string: "one", new_string: "", replace_all: true },
    { path: "a.txt", edits: [{ oldText: "one", newText: "", replaceAll: true }] },
  ],
  [
    "edit_file",
    { path: "a.txt", edits: [{ old_str: "one", new_str: "1" }] },
    { path: "a.txt", edits: [{ oldText: "one", newText: "1" }] },
  ],
])("%s refuses %j, with a call that works", async (tool, sent, working) => {
  const { call } = await executorOn(tree, { approve });
  const { error } = await call(tool, sent);
  expect(error.code).toBe("INVALID_INPUT");
  expect(JSON.parse(/^Send (\{.*?\})(?: |$)/.exec(error.hint)[1])).toEqual(working);
  expect((await call(tool, working)).ok).toBe(true);
});

test("a hint never turns a dry run into a change", async () => {
  const { call } = await executorOn(tree);
  expect((await call("delete_file", { path: "a.txt", dryRun: "yes" })).error.hint).toMatch(/^delete_file takes/);
});

test("a hint repeats neither long text nor a host path", async () => {
  const { call, outside } = await executorOn(tree);
  const { error } = await call("write_file", { file_path: outside, content: "x".repeat(9_999) });
  expect(error.hint).toBe('Send {"path":"…","content":"…"} Put your own text in place of "…".');
});
