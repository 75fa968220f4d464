// A downstream program that uses the AI SDK. It is copied beside each version of `ai`, type-checked there, and run.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { createExecutor } from "@coding-agent/tools";
import { aiSdkTools, auditRejectedCalls } from "@coding-agent/tools/ai-sdk";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";

const [png] = process.argv.slice(2) as [string];
mkdirSync("workspace");
writeFileSync("workspace/a.txt", "one\n");
writeFileSync("workspace/a.png", png, "base64");

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const step = (part: object, unified: string) => ({ content: [part], finishReason: { unified }, usage, warnings: [] });
const calls = [
  ["edit_file", { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] }],
  ["read_file", { path: "a.txt" }],
  ["read_file", { path: "a.png" }],
  ["read_file", { path: ".env" }],
  ["format_disk", {}],
].map(([toolName, input], id) =>
  step({ type: "tool-call", toolCallId: `${id}`, toolName, input: JSON.stringify(input) }, "tool-calls"),
);
const model = new MockLanguageModelV3({
  doGenerate: [...calls, step({ type: "text", text: "Done" }, "stop")] as never,
});

const warnings: string[] = [];
process.on("warning", ({ message }) => warnings.push(message));
const phases: string[] = [];
const audit = { write: ({ phase }: { phase: string }) => void phases.push(phase) };
const executor = await createExecutor({ root: "workspace", audit, approve: () => true });
const { text } = await generateText({
  model,
  prompt: "Go",
  tools: aiSdkTools(executor),
  experimental_repairToolCall: auditRejectedCalls(executor),
  stopWhen: stepCountIs(10),
});
await executor.close();

const prompt = model.doGenerateCalls.at(-1)?.prompt ?? [];
const [, read = "", image = "", refusal = ""] = prompt
  .filter(({ role }) => role === "tool")
  .map((one) => JSON.stringify(one));
equal(text, "Done");
match(read, /"type":"text","value":"two\\n"/);
ok(image.includes('"type":"content"') && image.includes(png), image);
match(refusal, /"type":"error-text","value":"PROTECTED_PATH/);
equal(phases.filter((phase) => phase === "requested").length, calls.length);
await new Promise(setImmediate);
deepEqual(
  warnings.filter((warning) => /deprecated/i.test(warning)),
  [],
);
