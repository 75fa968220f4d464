// An action is a command that the policy names: a fixed argv, and slots for what a request may add.

import { isAbsolute } from "node:path";
import * as z from "zod";
import { encodingSchema } from "../core/decode.ts";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { hostSchema } from "../http/url-rule.ts";
import type { SandboxLimits } from "../sandbox/bubblewrap.ts";
import type { Mode } from "../tool.ts";
import { lowered } from "../tool-parts.ts";
import { describeSlots, type Slot, slotsSchema, wordSchema } from "./slots.ts";

/** git/request.ts checks the arguments of the git actions. These slots only tell the executor how to repair and log them. */
const args: Slot[] = [{ type: "path", optional: true, repeat: true, mustExist: false }];
const message: Slot[] = [{ type: "text", pattern: "[^]*", repeat: true }];
/** The user's hooks may run a whole test suite. */
const WRITING = { mode: "ask", timeoutMs: 600_000 } as const;

export const BUILT_IN_ACTIONS: ReadonlyMap<string, Partial<Action>> = new Map([
  ["node-version", { argv: ["node", "--version"] }],
  ["git-status", { args, usage: "[path]..." }],
  ["git-diff", { args, usage: "[--staged] [--stat] [revision]... [path]..." }],
  ["git-log", { args, usage: "[count] [revision] [path]..." }],
  ["git-show", { args, usage: "[--stat] [revision | revision:path] [path]..." }],
  ["git-blame", { args, usage: "[-L first,last] [revision] <path>" }],
  ["git-add", { ...WRITING, args, usage: "<path>..." }],
  ["git-commit", { ...WRITING, args: message, usage: "<message>" }],
]);

const GIT_WRITE =
  /(?:^|[\s;&|(])git(?:\s+-[cC]\s+\S+)*[\s-]+(add|commit|rm|mv|merge|rebase|cherry-pick|revert|reset|restore|checkout|switch|stash|push|pull|fetch)(?![\w-])/;

/** What to tell a model whose script or command line tries to change the repository. Undefined for any other line. */
export function gitWriteAdvice(line: string, actions: ReadonlyMap<string, Action>): string | undefined {
  if (!GIT_WRITE.test(line)) return undefined;
  return actions.has("git-add") && actions.has("git-commit")
    ? 'To stage and commit, call run_command with {"command":"git-add","args":["<path>"]}, then {"command":"git-commit","args":["<message>"]}. Only the user can change the repository in other ways.'
    : 'Only the user can change the repository. They can name "git-add" and "git-commit" among the actions of the policy.';
}

export interface SandboxPolicy extends SandboxLimits {
  /** Whether the workspace can be changed. True by default. */
  writable?: boolean;
  /** More to see but not change: absolute, from "~/", or from the root. */
  readOnly?: string[];
  /** Shows the repository's history and index, read-only and without its settings. "auto": unless it stores a withheld file. */
  git?: boolean | "auto";
  /** The only hosts that it can reach, by HTTPS: each an exact "host" (port 443) or "host:port". */
  hosts?: string[];
  /** Lets `hosts` have addresses that are not public. By default, as for `http_get`. */
  allowPrivateAddresses?: boolean;
}

/** An entry of `run_command`'s `actions`. Without `argv` it adjusts the built-in action of its name. */
export interface ActionPolicy {
  argv?: string[];
  args?: Slot[];
  description?: string;
  mode?: Mode;
  timeoutMs?: number;
  maxOutputBytes?: number;
  /** Of its output; UTF-8 by default. */
  encoding?: string;
  env?: Record<string, string>;
  /** Variables to copy from the host's environment. */
  passEnv?: string[];
  sandbox?: boolean | SandboxPolicy;
}

export type ActionsPolicy = Record<string, boolean | ActionPolicy>;

/** An action with its defaults filled in. The git actions have no `argv`: each is a small function. */
export interface Action extends ActionPolicy {
  name: string;
  args: Slot[];
  /** Its arguments, where no slots can describe them. */
  usage?: string;
  timeoutMs: number;
  maxOutputBytes: number;
  /** What `timeoutMs` was before a request lowered it. */
  policyTimeoutMs?: number;
  /** The file tools' permissions bind a shell, since the model chooses what it runs. The user chose an action's program. */
  isShell?: boolean;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const amount = z.int().positive();
const variableName = z.string().regex(/^[a-z_]\w*$/i, "expected the name of an environment variable");
const readOnlyPath = wordSchema
  .min(1)
  .refine((path) => isAbsolute(path) || !path.split("/").includes(".."), 'expected a path with no ".."');

const sandboxSchema = z.strictObject({
  writable: z.boolean(),
  readOnly: z.array(readOnlyPath),
  git: z.literal([true, false, "auto"]),
  hosts: z.array(hostSchema),
  allowPrivateAddresses: z.boolean(),
  cpuSeconds: amount,
  memoryBytes: amount,
  fileBytes: amount,
});
const actionSchema = z.strictObject({
  argv: z
    .array(wordSchema, 'expected a list such as ["npm", "test"]: there is no shell to split a string')
    .refine(([program]) => Boolean(program), "expected a program first"),
  args: slotsSchema,
  description: z.string(),
  mode: z.enum(["allow", "ask", "deny"]),
  timeoutMs: amount.max(LONGEST_TIMER_MS),
  maxOutputBytes: amount.max(LIMITS.maxBytesCeiling),
  encoding: encodingSchema,
  env: z.record(variableName, wordSchema),
  passEnv: z.array(variableName),
  sandbox: z.union([z.boolean(), sandboxSchema.partial()], "expected true, false or an object"),
});

/** The policy entry of `run_shell`. */
export type ShellSettings = Pick<ActionPolicy, "timeoutMs" | "maxOutputBytes" | "encoding" | "env" | "passEnv"> & {
  sandbox?: true | SandboxPolicy;
  /** Folders to put first on the PATH, from the root. */
  path?: string[];
};

export const shellSettingsSchema: z.ZodObject & z.ZodType<ShellSettings> = actionSchema
  .pick({ timeoutMs: true, maxOutputBytes: true, encoding: true, env: true, passEnv: true })
  .extend({
    sandbox: z.union(
      [z.literal(true), sandboxSchema.partial()],
      "expected true or an object: a shell never runs outside the sandbox",
    ),
    path: z.array(wordSchema.min(1)),
  })
  .partial();

export const actionsSchema: z.ZodType<ActionsPolicy, ActionsPolicy> = z
  .record(
    z.string().regex(/^[a-z\d][\w:.-]{0,63}$/i, "expected a name of up to 64 of a-z 0-9 _ : . -"),
    z.union([z.boolean(), actionSchema.partial()], 'expected true, false or an object with an "argv"'),
  )
  .superRefine((actions, context) => {
    for (const [name, entry] of Object.entries(actions)) {
      const message = entry && problemWith(name, entry === true ? {} : entry);
      if (message) context.addIssue({ code: "custom", path: [name], message });
    }
  });

function problemWith(name: string, entry: ActionPolicy): string | undefined {
  if (entry.argv) return undefined;
  if (!BUILT_IN_ACTIONS.has(name)) return `expected an "argv", or one of ${[...BUILT_IN_ACTIONS.keys()].join(", ")}`;
  const fixed = (["args", "env", "passEnv", "sandbox"] as const).find((key) => entry[key] !== undefined);
  return fixed && `a built-in action takes no "${fixed}"`;
}

/** The actions that exist under a policy. It is a Map, since an object would also answer to "constructor". */
export function actionsOf(policy: ActionsPolicy = {}): Map<string, Action> {
  const actions = new Map<string, Action>();
  for (const [name, entry] of Object.entries(policy)) {
    const given = entry === true ? {} : entry;
    if (!given || given.mode === "deny") continue;
    const merged = given.argv ? given : { ...BUILT_IN_ACTIONS.get(name), ...given };
    const { args = [], timeoutMs = LIMITS.commandTimeoutMs, maxOutputBytes = LIMITS.maxBytes } = merged;
    actions.set(name, { ...merged, name, args, timeoutMs, maxOutputBytes });
  }
  return actions;
}

/** The action under a request's own time limit, which can only be lower. */
export function withTimeout(action: Action, requestedMs: number | undefined): Action {
  return { ...action, timeoutMs: lowered(action.timeoutMs, requestedMs), policyTimeoutMs: action.timeoutMs };
}

export function policyOf({ sandbox }: Pick<ActionPolicy, "sandbox">): SandboxPolicy {
  return typeof sandbox === "object" ? sandbox : {};
}

/** Whether it is set to ask and can reach the network. No earlier "always" or --allow answers for such an action. */
export function alwaysAsks(action: Action): boolean {
  return action.mode === "ask" && Boolean(policyOf(action).hosts?.length);
}

/** `init` names these "install", or "python:install" beside another. Approving one also approves its dependency folders. */
export function isInstall(action: Action): boolean {
  return alwaysAsks(action) && /(?:^|:)install$/.test(action.name);
}

/** What a sandboxed command can reach, in a few words. */
export function describeNetwork(action: Pick<ActionPolicy, "sandbox">): string {
  const { hosts = [] } = policyOf(action);
  return hosts.length > 0 ? `HTTPS to ${hosts.join(", ")} only` : "no network";
}

export function usageOf({ name, args, usage }: Action): string {
  return `${name} ${usage ?? describeSlots(args)}`.trimEnd();
}

/** The error for arguments that an action does not take. */
export function refusal(action: Action, problem: string, advice = ""): ToolError {
  return new ToolError("COMMAND_NOT_ALLOWED", problem, { hint: `${advice}Usage: ${usageOf(action)}` });
}
