import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
// "#lab" is the code under test: src/index.ts of the starter or the solution.
import { createReadNote, defineTool, ToolError } from "#lab";
import { makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";

/** A tool that notes each input that it is run on. */
function makeRepeat() {
  const runs: unknown[] = [];
  const tool = defineTool({
    name: "repeat",
    description: "Repeats a word.",
    input: z.object({
      word: z.string().describe("What to repeat"),
      times: z.int().min(1).max(5).default(2),
      style: z.object({ separator: z.string() }).optional(),
    }),
    async run(input) {
      runs.push(input);
      return Array(input.times)
        .fill(input.word)
        .join(input.style?.separator ?? " ");
    },
  });
  return { tool, runs };
}

const toolThatRuns = (run: () => unknown) =>
  defineTool({ name: "try", description: "Tries.", input: z.object({}), run });
const invalid = (key: string) => ({
  ok: false,
  error: { code: "INVALID_INPUT", message: expect.stringContaining(key) },
});
/** The wording is yours, but there must be some. */
const SOME_WORDS = expect.stringMatching(/\S/);

test("schema: tells the model what it may send", () => {
  const { tool } = makeRepeat();

  expect(tool).toMatchObject({ name: "repeat", description: "Repeats a word." });
  expect(tool.inputSchema).toMatchObject({
    type: "object",
    properties: { word: { type: "string", description: "What to repeat" }, times: { maximum: 5, default: 2 } },
  });
  expect(tool.inputSchema.required, "a key with a default is not required").toEqual(["word"]);
});

test("valid-input: runs on the parsed input, with defaults filled in", async () => {
  const { tool, runs } = makeRepeat();

  expect(await tool.call({ word: "好", times: 3 })).toEqual({ ok: true, result: "好 好 好" });
  await tool.call({ word: "go" });
  expect(runs[1], "the default is filled in").toEqual({ word: "go", times: 2 });
  expect(runs, "one run for each call").toHaveLength(2);

  for (const result of [0, "", false, null, undefined, { ok: false }]) {
    expect(await toolThatRuns(() => result).call({}), `the result ${JSON.stringify(result)}`).toEqual({
      ok: true,
      result,
    });
  }

  const sent = Object.freeze({ word: "go" });
  expect(await tool.call(sent), "the caller's input is left alone").toEqual({ ok: true, result: "go go" });
  const input = z.object({ word: z.string().trim() });
  const trimming = defineTool({ name: "trim", description: "Trims.", input, run: ({ word }) => word });
  expect(await trimming.call({ word: " go " }), "what the schema makes of it").toEqual({ ok: true, result: "go" });
});

test("invalid-input: names every wrong key, and runs nothing", async () => {
  const { tool, runs } = makeRepeat();

  const outcome = await tool.call({ times: "3", style: { separator: 0 } });
  for (const key of ["word", "times", "style.separator"]) expect(outcome, key).toMatchObject(invalid(key));
  expect(await tool.call({ word: "go", times: 6 })).toMatchObject(invalid("times"));
  for (const input of [null, undefined, "go", ["go"]]) {
    expect(await tool.call(input), `${JSON.stringify(input)}`).toMatchObject(invalid("object"));
  }
  expect(runs).toEqual([]);

  const keys = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"];
  const input = z.object({
    outer: z.object({ inner: z.object(Object.fromEntries(keys.map((key) => [key, z.int()]))) }),
  });
  const reported: unknown[] = [];
  const deep = defineTool({ name: "deep", description: "Is nested.", input, run: () => 0 });
  const many = await deep.call({ outer: { inner: {} } }, (error: unknown) => reported.push(error));
  // As a word of its own, not run together with the message before it.
  for (const key of keys) expect(many.error?.message).toMatch(new RegExp(`\\bouter\\.inner\\.${key}\\b`));
  expect(reported, "the model's mistake is not reported to the host").toEqual([]);
  expect(await toolThatRuns(() => 0).call(undefined), "no input at all").toMatchObject(invalid("object"));

  // A rule about two keys is part of the schema too.
  const ordered = z.object({ from: z.int(), to: z.int() }).refine(({ from, to }) => from <= to, { path: ["to"] });
  const range = defineTool({ name: "range", description: "Is ordered.", input: ordered, run: () => 0 });
  expect(await range.call({ from: 2, to: 1 }), "a refinement of the whole input").toMatchObject(invalid("to"));
});

test("unknown-key: refuses a key that the schema lacks, and says so in the schema", async () => {
  const { tool, runs } = makeRepeat();

  expect(await tool.call({ word: "go", dryRun: true })).toMatchObject(invalid("dryRun"));
  const outcome = await tool.call({ word: 7, force: false, toString: null });
  for (const key of ["word", "force", "toString"]) expect(outcome, key).toMatchObject(invalid(key));
  expect(runs).toEqual([]);
  expect(tool.inputSchema).toMatchObject({ additionalProperties: false });
});

test("coded-failure: turns a ToolError into data", async () => {
  const reported: unknown[] = [];
  const refuse = () => {
    throw new ToolError("LOCKED", "The note is locked", "Try another");
  };

  for (const run of [refuse, async () => refuse()]) {
    const calling = toolThatRuns(run).call({}, (error: unknown) => reported.push(error));
    const outcome = await calling.catch((error) => expect.fail(`call rejected with ${error}`));
    // Through JSON, as the model gets it. An Error would lose its message on the way.
    expect(JSON.parse(JSON.stringify(outcome))).toEqual({
      ok: false,
      error: { code: "LOCKED", message: "The note is locked", hint: "Try another" },
    });
  }
  class Busy extends ToolError {}
  expect(await toolThatRuns(() => Promise.reject(new Busy("BUSY", "Wait"))).call({})).toEqual({
    ok: false,
    error: { code: "BUSY", message: "Wait" },
  });
  expect(reported, "a foreseen failure is not reported").toEqual([]);
});

test("unexpected-error: tells the host everything and the model only that it failed", async () => {
  const { root } = makeWorkspace();
  const reported: unknown[] = [];
  const report = (error: unknown) => reported.push(error);

  // Node's errors have a code too, and their messages hold host paths.
  const outcome = await toolThatRuns(() => readFile(join(root, "payroll.csv"))).call({}, report);
  expect(outcome).toMatchObject({ ok: false, error: { code: "TOOL_FAILED" } });
  expect(JSON.stringify(outcome), "a host path reaches the model").not.toContain("payroll.csv");
  expect(reported).toMatchObject([{ code: "ENOENT" }]);

  // Anything can be thrown. Even zod's own error, from inside `run`, is no fault of the model's input.
  const lookalike = { name: "ToolError", code: "hunter2", message: "hunter2", hint: "hunter2" };
  const zodError = z.strictObject({}).safeParse({ hunter2: 1 }).error;
  for (const thrown of [null, undefined, "hunter2", new TypeError("hunter2"), lookalike, zodError]) {
    const tool = toolThatRuns(() => {
      throw thrown;
    });
    reported.length = 0;
    // `report` is optional.
    for (const failed of [await tool.call({}, report), await tool.call({})]) {
      expect(failed).toMatchObject({ ok: false, error: { code: "TOOL_FAILED", message: SOME_WORDS } });
      expect(JSON.stringify(failed), "the error's text reaches the model").not.toContain("hunter2");
    }
    expect(reported, "reported once").toHaveLength(1);
    expect(reported[0], "the very thing that was thrown").toBe(thrown);
  }
});

test("read-note: is a real tool on the contract", async () => {
  const { root } = makeWorkspace({ "deploy.md": "一\n二\n三\n", "on-call.md": "x\n".repeat(21), "todo.txt": "" });
  const tool = createReadNote(root);

  expect(tool).toMatchObject({ name: "read_note", description: expect.stringContaining("200") });
  expect(await tool.call({ name: "deploy", maxLines: 2 })).toEqual({
    ok: true,
    result: { text: "一\n二\n", truncated: true },
  });
  expect(await tool.call({ name: "on-call" })).toMatchObject({ result: { text: "x\n".repeat(20) } });
  expect(await tool.call({ name: "on-call", maxLines: 200 })).toMatchObject({ result: { truncated: false } });

  for (const name of [
    "../deploy",
    "deploy/../deploy",
    "a\\b",
    "deploy.md",
    "Deploy",
    "on_call",
    "on call",
    "a\nb",
    "",
    undefined,
  ]) {
    expect(await tool.call({ name }), `name ${JSON.stringify(name)}`).toMatchObject(invalid("name"));
  }
  for (const maxLines of [0, -1, 1.5, 201, "2"]) {
    expect(await tool.call({ name: "deploy", maxLines }), `maxLines ${maxLines}`).toMatchObject(invalid("maxLines"));
  }
  const missing = await tool.call({ name: "call" });
  expect(missing).toMatchObject({ ok: false, error: { code: "NOT_FOUND", message: SOME_WORDS } });
  for (const name of [/\bdeploy\b/, /\bon-call\b/]) expect(missing.error.hint).toMatch(name);
  expect(missing.error.hint, "only notes").not.toContain("todo");
  expect(JSON.stringify(missing), "the folder's path").not.toContain(basename(dirname(root)));

  // Notes come and go while the agent runs. One that cannot be read is not one that does not exist.
  writeFiles(root, { "2nd-try.md": "a\nb\n", "folder.md/inside": "" });
  expect(await tool.call({ name: "2nd-try", maxLines: 1 })).toMatchObject({ result: { text: "a\n" } });
  const unreadable = await tool.call({ name: "folder" });
  expect(unreadable.ok).toBe(false);
  expect(unreadable.error.code).not.toBe("NOT_FOUND");

  expect(
    await createReadNote(makeWorkspace().root).call({ name: "deploy" }),
    "another folder, with no notes",
  ).toMatchObject({ error: { code: "NOT_FOUND" } });
  for (const name of ["-", "a--b-", "n".repeat(100)]) {
    expect(await tool.call({ name }), `the name ${name} is valid`).toMatchObject({ error: { code: "NOT_FOUND" } });
  }
});
