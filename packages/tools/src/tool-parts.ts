// Pieces that the built-in tool definitions share.
import * as z from "zod";
import type { FileRules, Rules } from "./boundary/file-rules.ts";
import { globSchema } from "./boundary/globs.ts";
import { parsePath } from "./boundary/path-syntax.ts";
import { ToolError } from "./core/errors.ts";
import { escapeLine, quote } from "./core/escape.ts";
import type { Grant, MustAsk, ToolContext } from "./tool.ts";

/** The fields in which the executor takes an absolute path inside the root as the relative one. */
export const hostPathFields: z.core.$ZodRegistry<{ kind: "path" | "glob" }> = z.registry();

export const pathField: z.ZodString = z
  .string()
  .describe("From the workspace root")
  .register(hostPathFields, { kind: "path" });

export const globField: z.ZodString = globSchema.clone().register(hostPathFields, { kind: "glob" });

export const excludeField: z.ZodOptional<z.ZodArray<z.ZodString>> = z.array(globField).max(100).optional();

export const positiveInteger: z.ZodOptional<z.ZodInt> = z.int().positive().optional();

/** A request can lower a limit, never raise it. */
export function lowered(limit: number, requested: number | undefined): number {
  return Math.min(limit, requested ?? limit);
}

/** For `redact`: numbers and booleans, and those of `pathKeys` that are workspace paths and so name nothing on the host. */
export function loggable(input: Record<string, unknown>, ...pathKeys: string[]): Record<string, unknown> {
  const isPlain = ([key, value]: [string, unknown]) =>
    typeof value === "number" || typeof value === "boolean" || (pathKeys.includes(key) && isWorkspacePath(value));
  return Object.fromEntries(Object.entries(input).filter(isPlain));
}

function isWorkspacePath(value: unknown): boolean {
  try {
    // A URL sent where a path belongs may hold credentials or a query.
    return !/:\/|[?\n]/.test(parsePath(value, ".").path);
  } catch {
    return false;
  }
}

/** The grant of a tool whose work a request also does. */
export function requireGrant(context: Pick<ToolContext, "grantOf">, tool: string): Grant {
  const grant = context.grantOf(tool);
  if (grant) return grant;
  throw new ToolError("TOOL_DENIED", `This request also needs ${quote(tool)}, which the policy denies`);
}

/** For a description: the paths and extensions in force, with a leading space; or nothing. */
export function describeRules({ paths, extensions }: FileRules): string {
  const only = (what: string, list?: readonly string[]) =>
    list ? ` Only these ${what}: ${JSON.stringify(list)}.` : "";
  return only("paths", paths) + only("extensions", extensions);
}

/** A path on a line of its own. One with a line feed in it could otherwise pass for two. */
export function showPath(path: string): string {
  return escapeLine(path) === path ? path : escapeLine(JSON.stringify(path));
}

/** For `Prepared.mustAsk`: the question that a change to these files raises, if other programs run any of them. */
export function mustAskAbout(rules: Rules, paths: readonly string[]): MustAsk | undefined {
  const [first, ...more] = [...new Set(paths)].filter((path) => rules.isRunByOthers(path));
  if (first === undefined) return undefined;
  const reason = `other programs run ${quote(first)}${more.length > 0 ? ` and ${more.length} more` : ""}`;
  const remedy = 'The user can make the change, or name the path under "files.skipAsk" in the policy.';
  return { reason, hint: `A person must approve this, since ${reason}, and no one can be asked. ${remedy}` };
}
