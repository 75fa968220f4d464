// An executor's tools in the form that the AI SDK takes.

import { createRequire } from "node:module";
import { jsonSchema, type Tool, type ToolCallRepairFunction, type ToolSet } from "ai";
import type { Executor } from "../executor/executor.ts";
import type { ToolDescription } from "../executor/registry.ts";
import type { Outcome } from "../executor/result.ts";

/** The program gets each call's whole `Outcome`; the model reads only its text. */
export type AiSdkTools = Record<string, Tool<unknown, Outcome>>;

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;

/**
 * The permitted tools, for the `tools` option of `generateText`, `streamText` and agents.
 *
 * @example
 * await generateText({ model, prompt, tools: aiSdkTools(executor) });
 */
export function aiSdkTools(executor: Executor): AiSdkTools {
  const toTool = ({ name, description, inputSchema }: ToolDescription): Tool<unknown, Outcome> => ({
    description,
    // With no validator here, invalid input reaches the executor, which explains and records it.
    inputSchema: jsonSchema(inputSchema),
    // Left out, OpenAI's Responses API turns it on, and the model must then fill in every optional field.
    strict: false,
    execute: (input, { abortSignal }) => executor.execute({ tool: name, input }, { signal: abortSignal }),
    toModelOutput: ({ output }) => toModelOutput(output),
  });
  return Object.fromEntries(executor.describe().map((tool) => [tool.name, toTool(tool)]));
}

function toModelOutput({ ok, text, images }: Outcome): ModelOutput {
  if (!images) return { type: ok ? "text" : "error-text", value: text };
  // Version 6 lacks the form that version 7 asks for.
  const isSix = createRequire(import.meta.url)("ai/package.json").version.startsWith("6.");
  const parts = images.map(({ mediaType, data }) =>
    isSix ? { type: "image-data", mediaType, data } : { type: "file", mediaType, data: { type: "data", data } },
  );
  return { type: "content", value: [{ type: "text", text }, ...parts] } as ModelOutput;
}

/**
 * For `repairToolCall`, which version 6 calls `experimental_repairToolCall`. The SDK itself refuses a call to a tool
 * that it was not given, or whose input is not JSON. This puts such a call in the audit log, and runs nothing.
 *
 * @example
 * await generateText({ model, prompt, tools, repairToolCall: auditRejectedCalls(executor) });
 */
export function auditRejectedCalls<Tools extends ToolSet>(executor: Executor): ToolCallRepairFunction<Tools> {
  const permitted = new Set(executor.describe().map(({ name }) => name));
  return async ({ toolCall: { toolName, input }, tools }) => {
    const isProgramsOwn = Object.hasOwn(tools, toolName) && !permitted.has(toolName);
    // Cancelled from the start: the call may be a valid one that `activeTools` holds back.
    if (!isProgramsOwn) await executor.execute({ tool: toolName, input }, { signal: AbortSignal.abort() });
    return null;
  };
}
