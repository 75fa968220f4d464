// The user's policy as data, for the code that works beside the executor and must follow it too.
import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { createExecutor, type ExecutorOptions, type Policy, readFile } from "@coding-agent/tools";
import { parse } from "jsonc-parser";

/** Undefined for the default policy. The executor reads the file first, so a mistake in it gets the executor's message. */
export async function readPolicy({ root, policy, stateDir }: ExecutorOptions): Promise<Policy | undefined> {
  if (typeof policy !== "string") return policy;
  await createExecutor({ root, policy, stateDir }).then(
    (executor) => executor.close(),
    (error: Error) => {
      // An entry may name a tool that is not loaded yet, such as an MCP server's. The executor that has it checks it.
      if (!error.message.startsWith('Invalid policy: "tools.')) throw error;
    },
  );
  const file = await realpath(policy);
  return parse((await readFile(dirname(file), basename(file), { rules: { unprotect: ["*"] } })).content);
}

/** A tool's entry, if it is an object. */
export function settingsOf<Settings>(policy: Policy | undefined, tool: string): Partial<Settings> {
  const entry = policy?.tools[tool];
  return (typeof entry === "object" ? entry : {}) as Partial<Settings>;
}
