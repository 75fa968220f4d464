import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { generateText, stepCountIs, tool } from "ai";
import { expect, test } from "vitest";
import * as z from "zod";
import { aiSdkTools, auditRejectedCalls } from "../../src/hosts/ai-sdk.ts";
import { executorOn, PNG, SECRET, sourceArgs, startNode, workspace } from "../support/fixtures.ts";
import { modelCalling, resultsSeenBy } from "../support/mock-model.ts";

const tree = { "a.txt": "one\n", ".env": SECRET };
const policy = { version: 1, tools: { read_file: "allow", search_files: "allow", edit_file: "ask" } };
const edit = { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] };
const loop = { prompt: "Go", stopWhen: stepCountIs(10) };
const endings = (records) => records.filter((r) => r.phase !== "requested").map((r) => r.error?.code ?? r.phase);

test("a generateText loop finds, is refused, corrects itself and edits with approval", async () => {
  const previews = [];
  const approve = ({ preview }) => previews.push(preview) > 0;
  const { executor, read, records } = await executorOn(tree, { policy, approve });
  const model = modelCalling(
    ["search_files", { pattern: "one" }],
    ["read_file", { path: ".env" }],
    ["read_file", { file: "a.txt" }],
    ["read_file", { path: "a.txt" }],
    ["edit_file", edit],
  );
  const { text, steps } = await generateText({ ...loop, model, tools: aiSdkTools(executor) });

  expect(text).toBe("Done");
  expect(model.doGenerateCalls[0].tools).toMatchObject(
    executor.describe().map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
  );
  expect(resultsSeenBy(model)).toEqual([
    { type: "text", value: "a.txt:1:one" },
    { type: "error-text", value: expect.stringMatching(/^PROTECTED_PATH/) },
    { type: "error-text", value: expect.stringMatching(/^INVALID_INPUT.*unknown key "file"/) },
    { type: "text", value: "one\n" },
    { type: "text", value: expect.stringMatching(/^Done\. changeId/) },
  ]);
  expect(steps[3].toolResults[0].output).toMatchObject({ ok: true, result: { bytes: 4 } });
  expect(previews).toEqual([expect.stringContaining("-one\n+two")]);
  expect(read("a.txt")).toBe("two\n");
  expect(endings(records())).toEqual(["completed", "PROTECTED_PATH", "INVALID_INPUT", "completed", "completed"]);
});

test("an image reaches the model, and strict mode is off", async () => {
  const { executor } = await executorOn({ "a.png": PNG }, { policy });
  const model = modelCalling(["read_file", { path: "a.png" }]);
  await generateText({ ...loop, model, tools: aiSdkTools(executor) });
  const image = { type: "image-data", mediaType: "image/png", data: PNG.toString("base64") };
  expect(resultsSeenBy(model)).toMatchObject([{ type: "content", value: [{ type: "text" }, image] }]);
  expect(model.doGenerateCalls[0].tools.map(({ strict }) => strict)).toEqual([false, false, false]);
});

test("the loop's abort signal withdraws a question", async () => {
  const controller = new AbortController();
  const approve = () => new Promise(() => controller.abort());
  const { executor, read, records } = await executorOn(tree, { policy, approve });
  const model = modelCalling(["edit_file", edit]);
  await Promise.allSettled([
    generateText({ ...loop, model, tools: aiSdkTools(executor), abortSignal: controller.signal }),
  ]);
  expect(endings(records())).toEqual(["ABORTED"]);
  expect(read("a.txt")).toBe("one\n");
});

test("calls that the SDK itself rejects are recorded, and never run", async () => {
  const { executor, read, records } = await executorOn(tree, { policy, approve: () => true });
  const model = modelCalling(
    ["format_disk", {}],
    ["delete_file", { path: "a.txt" }],
    ["read_file", '{"path":'],
    ["edit_file", edit],
    ["weather", { city: 7 }],
  );
  await generateText({
    ...loop,
    model,
    tools: {
      ...aiSdkTools(executor),
      weather: tool({ inputSchema: z.object({ city: z.string() }), execute: () => "" }),
    },
    activeTools: ["read_file", "weather"],
    experimental_repairToolCall: auditRejectedCalls(executor),
  });
  expect(resultsSeenBy(model).map(({ type }) => type)).toEqual(Array(5).fill("error-text"));
  expect(endings(records())).toEqual(["UNKNOWN_TOOL", "TOOL_DENIED", "INVALID_INPUT", "ABORTED"]);
  expect(read("a.txt")).toBe("one\n");
});

test("the main entry point loads no host", async () => {
  const { root } = workspace({
    "hooks.mjs": `export function resolve(name, context, next) {
      if (/^(ai|commander)$|modelcontextprotocol|\\/hosts\\//.test(name)) throw new Error("loads " + name);
      return next(name, context);
    }`,
    "load.mjs": `import { register } from "node:module";
      register("./hooks.mjs", import.meta.url);
      await import(process.argv[2]);`,
  });
  const load = (path: string) =>
    startNode([...sourceArgs(pathToFileURL(join(root, "load.mjs"))), new URL(path, import.meta.url).href]).done;
  expect(await load("../../src/index.ts")).toMatchObject({ code: 0, stderr: "" });
  expect((await load("../../src/hosts/ai-sdk.ts")).stderr).toContain("Error: loads ");
});
