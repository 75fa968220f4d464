// The user's policy as data, for the code that works beside the executor and must follow it too.
import { readFileSync } from "node:fs";
import { createExecutor, type ExecutorOptions, type Policy } from "@coding-agent/tools";
import { parse } from "jsonc-parser";
import { AgentError } from "./errors.ts";

/** Undefined for the default policy. The executor reads the file first, so a mistake in it gets the executor's message. */
export async function readPolicy({ root, policy, stateDir }: ExecutorOptions): Promise<Policy | undefined> {
  if (typeof policy !== "string") return policy;
  await (await createExecutor({ root, policy, stateDir })).close();
  const errors: Parameters<typeof parse>[1] = [];
  const parsed = parse(new TextDecoder().decode(readFileSync(policy)), errors, { allowTrailingComma: true });
  if (errors.length === 0) return parsed;
  throw new AgentError(`Save ${policy} as UTF-8.`, `请把 ${policy} 保存为 UTF-8。`);
}

/** A tool's entry, if it is an object. */
export function settingsOf<Settings>(policy: Policy | undefined, tool: string): Partial<Settings> {
  const entry = policy?.tools[tool];
  return (typeof entry === "object" ? entry : {}) as Partial<Settings>;
}
