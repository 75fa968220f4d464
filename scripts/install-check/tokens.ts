// Counts the tokens of the tool definitions, which a model is sent with every request.
import { ok } from "node:assert/strict";
import { createExecutor, type Policy } from "@coding-agent/tools";
import { BUILT_IN_TOOLS } from "../../packages/tools/src/executor/calls.ts";
import { importOnDemand } from "../on-demand.ts";

const MOST_TOKENS = 2_500;

interface Tiktoken {
  getEncoding(name: string): { encode(text: string): number[] };
}

/** Every built-in tool, with its default settings, as compact JSON in OpenAI's o200k_base. Throws if over the limit. */
export async function countDefinitionTokens(root: string, stateDir: string): Promise<number> {
  const tokenizer = (await importOnDemand<Tiktoken>("js-tiktoken", "1.0.21")).getEncoding("o200k_base");
  const entries = BUILT_IN_TOOLS.map(({ name, defaultPolicy = "ask" }) => [
    name,
    defaultPolicy === "deny" ? "ask" : defaultPolicy,
  ]);
  const policy = { version: 1, tools: Object.fromEntries(entries) } as Policy;
  const tools = (await createExecutor({ root, stateDir, policy })).describe();
  const definitions = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const count = (value: unknown) => tokenizer.encode(JSON.stringify(value)).length;
  const tokens = count(definitions);
  const each = definitions.map((definition) => `${definition.name} ${count(definition)}`).join(", ");
  ok(tools.length === BUILT_IN_TOOLS.length && tokens < MOST_TOKENS, `The definitions take ${tokens} tokens: ${each}`);
  return tokens;
}
