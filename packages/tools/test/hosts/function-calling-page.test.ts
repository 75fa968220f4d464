import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { workspace } from "../support/fixtures.ts";
import { modelCalling, resultsSeenBy } from "../support/mock-model.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const page = fs.readFileSync(here("../../../../docs/function-calling.md"), "utf8");
const blocks = [...page.matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code);
const edit = { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] };

/** Every code block of the page as a module of a user's project, and the executor that the first one makes. */
async function loadPage() {
  const project = workspace({
    ...Object.fromEntries(blocks.map((code, index) => [`${index}.ts`, code])),
    "node_modules/@coding-agent/tools": { link: here("../..") },
    "node_modules/ai": { link: here("../../node_modules/ai") },
  });
  const modules = await Promise.all(blocks.map((_, index) => import(join(project.root, `${index}.ts`))));
  const examples = Object.assign({}, ...modules);
  const { root, stateDir, read } = workspace({ "a.txt": "one\n" });
  vi.stubEnv("AGENT_STATE_DIR", stateDir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const executor = await examples.openProject(root, () => true);
  onTestFinished(() => executor.close());
  return { ...examples, executor, read };
}

/** Stands in for a provider's `create`: gives the replies in turn, and keeps the requests. */
function scripted(...replies: object[]) {
  const requests = [];
  return { requests, create: async (request) => replies[requests.push(structuredClone(request)) - 1] };
}

test("the AI SDK example", async () => {
  const { runWithAiSdk, executor, read } = await loadPage();
  const model = modelCalling(["read_file", { path: "a.txt" }], ["edit_file", edit]);
  expect(await runWithAiSdk(executor, model, "Go")).toBe("Done");
  expect(resultsSeenBy(model)[0].value).toBe("one\n");
  expect(read("a.txt")).toBe("two\n");
});

test("the OpenAI example", async () => {
  const { runWithOpenAi, executor, read } = await loadPage();
  const call = (id, text) => ({ id, type: "function", function: { name: "edit_file", arguments: text } });
  const asking = { role: "assistant", tool_calls: [call("1", '{"path'), call("2", JSON.stringify(edit))] };
  const completions = scripted({ choices: [{ message: asking }] }, { choices: [{ message: { content: "Done" } }] });
  expect(await runWithOpenAi(executor, { chat: { completions } }, "model", "Go")).toBe("Done");

  const { tools, messages } = completions.requests[1];
  expect(tools[0]).toMatchObject({ function: { name: "read_file", parameters: { required: ["path"] } } });
  expect(messages.slice(1)).toEqual([
    asking,
    { role: "tool", tool_call_id: "1", content: expect.stringMatching(/^INVALID_INPUT.*not valid JSON/) },
    { role: "tool", tool_call_id: "2", content: expect.stringMatching(/^Done/) },
  ]);
  expect(read("a.txt")).toBe("two\n");
});

test("the Anthropic example", async () => {
  const { runWithAnthropic, executor, read } = await loadPage();
  const content = [
    { type: "tool_use", id: "1", name: "delete_file", input: { path: "a.txt" } },
    { type: "tool_use", id: "2", name: "edit_file", input: edit },
  ];
  const messages = scripted({ content }, { content: [{ type: "text", text: "Done" }] });
  expect(await runWithAnthropic(executor, { messages }, "model", "Go")).toBe("Done");

  const request = messages.requests[1];
  expect(request.tools[0]).toMatchObject({ name: "read_file", input_schema: { type: "object", required: ["path"] } });
  expect(request.messages[2].content).toMatchObject([
    { tool_use_id: "1", is_error: true, content: expect.stringMatching(/^TOOL_DENIED/) },
    { tool_use_id: "2", is_error: false },
  ]);
  expect(read("a.txt")).toBe("two\n");
});
