import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { type ApprovalRequest, createExecutor, defineTool, LIMITS, readFile, ToolError } from "../../src/index.ts";
import { codeOf, executorOn, refusal, workspace } from "../support/fixtures.ts";

const countWords = defineTool({
  name: "count_words",
  description: ({ settings }) => `Count up to ${settings.most} words.`,
  effect: "read",
  input: z.object({ path: z.string(), note: z.string().optional() }),
  output: z.object({ words: z.int() }),
  settings: z.object({ most: z.int().default(100) }),
  redact: ({ path }) => ({ path }),
  toText: ({ words }) => `${words} words`,
  prepare: ({ path }, { root, rules, settings }) => ({
    preview: `Count the words of ${path}`,
    run: async () => ({
      words: Math.min(settings.most, (await readFile(root, path, { rules })).content.split(" ").length),
    }),
  }),
});

const toolThat = (name: string, run: (signal: AbortSignal) => unknown) =>
  defineTool({
    name,
    description: name,
    effect: "run",
    defaultPolicy: "allow",
    input: z.object({}),
    output: z.string(),
    prepare: (_, { signal }) => ({ preview: name, run: () => run(signal) as string }),
  });

describe("a custom tool", () => {
  test("gets policy, approval and audit", async () => {
    const asked: ApprovalRequest[] = [];
    const { executor, call, records } = await executorOn(
      { "a.md": "one two three", "b.ts": "" },
      {
        tools: [countWords],
        policy: { version: 1, tools: { count_words: { mode: "ask", most: 2, extensions: [".md"] } } },
        approve: (request) => ({ approved: asked.push(request) > 0, by: "lead" }),
        context: { caller: "test", model: "scripted" },
      },
    );
    expect(executor.describe()).toMatchObject([
      {
        name: "count_words",
        description: "Count up to 2 words.",
        inputSchema: { required: ["path"], additionalProperties: false },
      },
    ]);
    const outcome = await call("count_words", { path: "a.md", note: "private" });
    expect(outcome).toMatchObject({ ok: true, result: { words: 2 }, text: "2 words", warnings: [] });
    expect(asked).toMatchObject([{ id: outcome.id, tool: "count_words", preview: "Count the words of a.md" }]);
    expect(records()).toMatchObject([
      {
        v: 1,
        id: outcome.id,
        phase: "requested",
        input: { path: "a.md", note: { bytes: 7 } },
        context: { model: "scripted" },
      },
      { v: 1, id: outcome.id, phase: "completed", approver: "lead", result: { bytes: 11 } },
    ]);
    expect((await call("count_words", { path: "b.ts" })).error?.code).toBe("EXTENSION_NOT_ALLOWED");
  });

  test("is denied until a policy names it", async () => {
    const { call, executor } = await executorOn({}, { tools: [countWords] });
    expect((await call("count_words", { path: "a" })).error?.code).toBe("TOOL_DENIED");
    expect(executor.describe().map(({ name }) => name)).not.toContain("count_words");
  });

  test("may not take a name twice, or be half defined", async () => {
    const { root } = workspace();
    const error = await refusal(createExecutor({ root, tools: [{ ...countWords, name: "read_file" }] }));
    expect(error.message).toContain('Two tools are named "read_file"');
    for (const key of ["name", "description", "effect", "input", "output", "settings", "prepare"]) {
      expect(() => defineTool({ ...countWords, [key]: 7 })).toThrow(`"${key}": expected`);
    }
  });

  test("keeps its own error code; anything else that it throws is told to the host, not the model", async () => {
    const unexpected: unknown[] = [];
    const tools = [
      toolThat("coded", () => Promise.reject(new ToolError("QUOTA", "No credit", { hint: "Wait." }))),
      toolThat("crashing", () => Promise.reject(new Error("/home/private"))),
      toolThat("misshapen", () => 7),
      toolThat("endless", () => "line\n".repeat(10_000)),
    ];
    const { call } = await executorOn({}, { tools, onUnexpectedError: (error) => unexpected.push(error) });
    expect((await call("coded")).text).toBe("QUOTA: No credit\nHint: Wait.");
    const crashed = await call("crashing");
    expect([crashed.error?.code, JSON.stringify(crashed).includes("private")]).toEqual(["TOOL_FAILED", false]);
    expect(String(unexpected)).toContain("/home/private");
    expect((await call("misshapen")).error?.message).toContain("output schema");
    const lines = (await call("endless")).text.split("\n");
    expect(lines.length).toBeLessThanOrEqual(LIMITS.resultLines);
    expect(lines.at(-1)).toMatch(/^\[Cut: /);
  });
});

const circular: Record<string, unknown> = { tool: "read_file" };
circular.input = circular;

test.each([
  ["INVALID_INPUT", "not valid JSON", '{"tool":'],
  ["INVALID_INPUT", "expected object", null],
  ["INVALID_INPUT", "expected object", undefined],
  ["INVALID_INPUT", "not plain JSON", circular],
  ["INVALID_INPUT", 'unknown key "arguments"', { tool: "read_file", arguments: {} }],
  [
    "INVALID_INPUT",
    'unknown key "rules"',
    { tool: "read_file", input: { path: ".env", rules: { unprotect: ["**"] } } },
  ],
  ["INVALID_INPUT", '"path": expected string', { tool: "read_file", input: { path: 1 } }],
  [
    "INVALID_INPUT",
    "larger than",
    { tool: "write_file", input: { path: "a", content: "x".repeat(LIMITS.requestBytes) } },
  ],
  ["INVALID_INPUT", "expected object", { tool: "read_file", input: "[".repeat(50_000) + "]".repeat(50_000) }],
  ["UNKNOWN_TOOL", "未知工具", { tool: "constructor" }],
  ["APPROVAL_DENIED", "人工确认未通过", { tool: "write_file", input: { path: "a", content: "" } }],
])("%s (%s) is an outcome with two records", async (code, cause, request) => {
  const { executor, records } = await executorOn();
  const { id, error } = await executor.execute(request);
  expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
  expect(records()).toMatchObject([
    { id, phase: "requested" },
    { id, phase: "failed" },
  ]);
  expect(records()[1].error).toEqual({ code });
});

test("a request or its input may be JSON text, and can lower a limit but not raise it", async () => {
  const policy = { version: 1, tools: { read_file: "allow" }, files: { maxBytes: 4 } } as const;
  const { executor, call } = await executorOn({ four: "1234", five: "12345" }, { policy });
  expect((await executor.execute('{"tool":"read_file","input":{"path":"four"}}')).text).toBe("1234");
  expect((await call("read_file", '{"path":"four","maxBytes":3}')).error?.code).toBe("FILE_TOO_LARGE");
  expect((await call("read_file", { path: "five", maxBytes: 99 })).error?.code).toBe("FILE_TOO_LARGE");
  expect(executor.describe()[0]?.description).toContain("over 4 bytes");
});

test("cancelling a request, or closing the executor, ends it with its record", async () => {
  const tools = [toolThat("wait", (signal) => setTimeout(3_600_000, "", { signal }))];
  const { executor, records } = await executorOn({}, { tools });
  expect((await executor.execute({ tool: "wait" }, { signal: AbortSignal.timeout(10) })).error?.code).toBe("ABORTED");
  const underWay = executor.execute({ tool: "wait" });
  await executor.close();
  expect(records().map(({ phase }) => phase)).toEqual(["requested", "failed", "requested", "failed"]);
  expect((await underWay).error?.code).toBe("ABORTED");
  expect((await executor.execute({ tool: "list_files" })).error?.message).toContain("closed");
});

test("bad options are refused by name", async () => {
  const { root } = workspace();
  expect(await codeOf(createExecutor({ root: `${root}-missing` }))).toBe("NOT_FOUND");
  expect((await refusal(createExecutor({ root, polcy: {} } as never))).message).toContain('unknown key "polcy"');
  expect((await refusal(createExecutor({ root, stateDir: root }))).message).toContain("must not be the workspace root");
});

test("no request makes execute throw, or puts a planted secret or a host path in the log", async () => {
  const secret = "sk-PLANTED-91c2";
  const { executor, root, base, log, records } = await executorOn(
    { "a.txt": `key ${secret}\n`, ".env": secret },
    { approve: () => true },
  );
  const planted = fc.constantFrom(
    secret,
    `https://user:${secret}@localhost/?key=${secret}`,
    `--- a/a.txt\n+++ b/a.txt\n@@ -1 +1,2 @@\n key ${secret}\n+${secret}\n`,
  );
  // A workspace path is logged by design, so the secret is planted only in paths that are refused.
  const path = fc.constantFrom(
    "a.txt",
    "b.txt",
    ".",
    ".env",
    `${root}-secret/${secret}`,
    `../${secret}`,
    `https://h/.git/?k=${secret}`,
  );
  const junk = fc.anything({
    values: [planted, fc.integer(), fc.boolean()],
    key: fc.oneof(planted, fc.string()),
    withBigInt: true,
    withMap: true,
  });
  const valueFor = (key: string) => {
    if (["path", "from", "to", "after"].includes(key)) return path;
    if (key === "edits")
      return fc.array(fc.record({ oldText: planted, newText: planted }), { minLength: 1, maxLength: 1 });
    if (key === "command") return fc.constantFrom("node-version", secret);
    return key === "args" ? fc.array(planted, { maxLength: 1 }) : planted;
  };
  const requests = executor.describe().map(({ name, inputSchema }) => {
    const required = (inputSchema.required ?? []) as string[];
    const valid = fc.record(Object.fromEntries(required.map((key) => [key, valueFor(key)])));
    const extra = fc
      .constantFrom("unknown", ...Object.keys(inputSchema.properties as object))
      .chain((key) => fc.record({ [key]: valueFor(key) }));
    const extended = fc.tuple(valid, extra).map((parts) => Object.assign({}, ...parts));
    return fc.record({ tool: fc.constant(name), input: fc.oneof(valid, valid, extended, junk) });
  });
  const odd = [
    junk,
    fc.record({ tool: fc.oneof(planted, fc.constant("http_get")), input: fc.oneof(junk, fc.record({ url: planted })) }),
  ];
  const numRuns = 500;
  const property = fc.asyncProperty(fc.oneof(...requests, ...odd), async (request) => {
    const outcome = await executor.execute(request);
    expect(outcome.error?.code).not.toBe("TOOL_FAILED");
    expect(JSON.stringify(outcome.error ?? "")).not.toContain(base);
  });
  await fc.assert(property, { seed: 3, numRuns });
  expect(
    log()
      .split("\n")
      .filter((line) => line.includes(secret) || line.includes(base)),
  ).toEqual([]);
  expect(records()).toHaveLength(2 * numRuns);
  expect(records().filter(({ phase }) => phase === "completed").length).toBeGreaterThan(30);
});
