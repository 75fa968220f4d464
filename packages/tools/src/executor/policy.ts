// Checks a policy, and works out what it grants each tool.

import * as z from "zod";
import { commonExtensions, type FileRules, ruleFields } from "../boundary/file-rules.ts";
import { quote, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import type { Grant, Mode } from "../tool.ts";
import type { Registry } from "./registry.ts";

/** A tool's entry: its mode, its own limits on files, and the settings that the tool defines. */
export interface ToolPolicy extends Pick<FileRules, "paths" | "extensions"> {
  mode: Mode;
  [setting: string]: unknown;
}

export interface Policy {
  $schema?: string;
  version: 1;
  /** A tool that is not named here is denied. */
  tools: Record<string, Mode | ToolPolicy>;
  files?: Omit<FileRules, "paths" | "reserved"> & { maxBytes?: number };
  /** False lets private keys, tokens and env files' values reach the model. */
  maskSecrets?: boolean;
}

export const modeSchema = z.enum(["allow", "ask", "deny"]);
const { paths, extensions, protect, unprotect, readOnly, skipAsk, hardLinks } = ruleFields;
const maxBytes = z.int().positive().max(LIMITS.maxBytesCeiling).optional();

export const outlineSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, { error: "expected 1, the only version that this release reads" }),
  tools: z.record(z.string(), z.unknown(), { error: "expected an object with an entry for each permitted tool" }),
  files: z.strictObject({ maxBytes, protect, unprotect, readOnly, skipAsk, extensions, hardLinks }).optional(),
  maskSecrets: z.boolean().optional(),
});
export const entrySchema = z.looseObject(
  { mode: modeSchema, paths, extensions },
  { error: 'expected "allow", "ask", "deny", or an object with a "mode"' },
);
const noSettings = z.object({});

/** The policy that was given, or that of the file that was named. With neither, each tool's own default holds. */
export async function loadPolicy(given: unknown, registry: Registry): Promise<unknown> {
  if (typeof given === "string") return (await import("./policy-file.ts")).readPolicyFile(given);
  if (given !== undefined) return given;
  const tools = [...registry.values()].filter((tool) => tool.defaultPolicy);
  return { version: 1, tools: Object.fromEntries(tools.map((tool) => [tool.name, tool.defaultPolicy])) };
}

/** Checks a policy, and gives the grant of each tool that it does not deny. */
export function grantsOf(policy: unknown, registry: Registry, reserved: readonly string[]): Map<string, Grant> {
  const { tools, files } = check(outlineSchema, policy, []);
  const { maxBytes = LIMITS.maxBytes, ...sharedRules } = { ...files };
  const grants = new Map<string, Grant>();
  for (const [name, entry] of Object.entries(tools)) {
    const key = ["tools", name];
    const longForm = typeof entry === "string" ? { mode: check(modeSchema, entry, key) } : entry;
    const { mode, paths, extensions, ...given } = check(entrySchema, longForm, key);
    // A bare denial needs no settings, and may name a tool that only another program has.
    if (mode === "deny" && Object.keys(given).length === 0) continue;
    const tool = registry.get(name);
    if (!tool) {
      const known = [...registry.keys()].join(", ");
      throw new ToolError("INVALID_POLICY", `Invalid policy: ${quote(key.join("."))}: expected one of ${known}`);
    }
    const settings = check((tool.settings ?? noSettings).strict(), given, key);
    if (mode === "deny") continue;
    const rules = { ...sharedRules, paths, extensions: commonExtensions(sharedRules.extensions, extensions), reserved };
    grants.set(name, { mode, rules, settings, maxBytes });
  }
  // read_output only shows more of what a command printed, so permitting a command permits it too, unless it is named.
  const commands = grants.get("run_command") ?? grants.get("run_shell");
  if (commands && !("read_output" in tools)) grants.set("read_output", { ...commands, mode: "allow", settings: {} });
  return grants;
}

export function masksSecrets(policy: unknown): boolean {
  return check(outlineSchema, policy, []).maskSecrets !== false;
}

function check<Schema extends z.ZodType>(schema: Schema, value: unknown, key: string[]): z.output<Schema> {
  return validate(schema, value, "policy", "INVALID_POLICY", key);
}
