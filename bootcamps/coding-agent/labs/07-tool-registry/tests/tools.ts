import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Registry } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

export function makeTool(name: string, call: (input: unknown) => Promise<unknown>) {
  return { name, description: `The tool ${name}.`, inputSchema: { type: "object" }, call };
}

/** A registry of tools that each leave a file of their name, so that `ran()` shows which really ran. */
export function makeRegistry(policy: Record<string, unknown>, names: string[]) {
  const { root } = makeWorkspace();
  const registry = new Registry(policy);
  for (const name of names) {
    const call = async (input: unknown) => {
      writeFileSync(join(root, name), "");
      return { ok: true, result: { by: name, input } };
    };
    registry.register(makeTool(name, call));
  }
  return { registry, ran: () => readdirSync(root).sort() };
}

/** The wording is yours, but there must be some. */
export const refused = (code: string) => ({ ok: false, error: { code, message: expect.stringMatching(/\S/) } });
