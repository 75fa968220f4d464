// What the built-in tools share: their context, their input fields, and a few checks.

import * as z from "zod";
import type { FileRules, Rules } from "./boundary/file-rules.ts";
import { globSchema } from "./boundary/globs.ts";
import { listSome } from "./core/cut.ts";
import { escapeLine, quote, ToolError, unlessFailing } from "./core/errors.ts";
import { LIMITS } from "./core/limits.ts";
import { parsePath } from "./core/paths.ts";
import type { Masker } from "./secrets/masker.ts";
import type { Grant, MustAsk, Prepared, ToolContext, ToolDefinition } from "./tool.ts";
import type { Access, Workspace } from "./workspace/workspace.ts";

/** Each feature keeps its memory in a class of its own, so the session need not know any of them. */
export class Session {
  /** The journal records it with each change, so that two tasks are never confused. */
  readonly id: string;
  readonly startedMs: number = Date.now();
  readonly #parts = new Map<new () => unknown, unknown>();

  constructor(id: string) {
    this.id = id;
  }

  /** This session's one instance of `Part`, made on first use. */
  get<T>(Part: new () => T): T {
    if (!this.#parts.has(Part)) this.#parts.set(Part, new Part());
    return this.#parts.get(Part) as T;
  }
}

/** What a built-in tool gets beside the public `ToolContext`. */
export interface BuiltInContext<Settings = Record<string, unknown>> extends ToolContext<Settings> {
  workspace: Workspace;
  session: Session;
  /** Undefined if the policy turns masking off. */
  masker: Masker | undefined;
  /** Adds to the record that closes this request in the audit log. */
  audit(facts: ChangeFacts): void;
  /** Asks for approval while the tool runs. Throws unless it may go ahead, and tells whether a person was asked. */
  authorize(question: Question): Promise<boolean>;
}

/** What the executor needs in order to decide on a request, or to put it to a person. */
export type Question = Omit<Prepared<unknown>, "run">;

export interface ChangeFacts {
  /** The change that the request made. */
  changeId?: string;
  /** The interrupted change that the request dealt with first. */
  recovered?: { changeId: string; wasComplete: boolean; reverted: string[]; leftAlone: string[]; keptAs?: string };
  /** Each host that a sandboxed command asked its proxy for. */
  hosts?: { host: string; allowed: boolean }[];
}

/** `defineTool` for a built-in tool, whose `prepare` gets the larger context. */
export function defineBuiltIn<Input extends z.ZodObject, Output extends z.ZodType, Settings extends z.ZodObject>(
  definition: Omit<ToolDefinition<Input, Output, Settings>, "prepare"> & {
    prepare(
      input: z.output<Input>,
      context: BuiltInContext<z.output<Settings>>,
    ): Prepared<z.output<Output>> | Promise<Prepared<z.output<Output>>>;
  },
): ToolDefinition<Input, Output, Settings> {
  return definition;
}

/** A request's way into the workspace, under its own rules or those of another tool's grant. */
export function accessOf(context: BuiltInContext<unknown>, rules: FileRules = context.rules): Access {
  return context.workspace.access({ rules, signal: context.signal });
}

/** Marks the input fields in which the executor turns an absolute path inside the root into a relative one. */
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
  const path = unlessFailing(() => parsePath(value, ".").path);
  // A URL sent where a path belongs may hold credentials or a query.
  return path !== undefined && !/:\/|[?\n]/.test(path);
}

/** A request that also does another tool's work, as a search reads files, needs that tool's grant too. */
export function requireGrant(context: Pick<ToolContext, "grantOf">, tool: string): Grant {
  const grant = context.grantOf(tool);
  if (grant) return grant;
  throw new ToolError("TOOL_DENIED", `This request also needs ${quote(tool)}, which the policy denies`);
}

/** The grant for work that the user or the host chose. No tool's mode, paths or extensions limit it. */
export function freeGrant(rules: FileRules | undefined): Grant {
  const shared = { ...rules, paths: undefined, extensions: undefined };
  return { mode: "allow", rules: shared, settings: {}, maxBytes: LIMITS.maxBytes };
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
  const run = [...new Set(paths)].filter((path) => rules.isRunByOthers(path));
  if (run.length === 0) return undefined;
  const reason = `other programs run ${listSome(run.map(quote), 1)}`;
  const remedy = 'The user can make the change, or name the path under "files.skipAsk" in the policy.';
  return { reason, hint: `A person must approve this, since ${reason}, and no one can be asked. ${remedy}` };
}
