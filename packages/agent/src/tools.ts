// The agent's view of its tools: what to tell the model, and one function that answers a call.
import {
  type Approver,
  createExecutor,
  type ExecuteOptions,
  type Executor,
  type ExecutorOptions,
  type Outcome,
} from "@coding-agent/tools";
import { readPolicy } from "./policy.ts";
import type { Caller } from "./subagents.ts";

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface CallResult {
  /** For the model. A refusal is a result too. */
  text: string;
  /** The error's code, if it failed. */
  code?: string;
  /** The change that it made. */
  changeId?: string;
  /** With --mine: the labs whose code handled it. */
  labs?: string[];
}

/** `args` is the model's JSON text. It never rejects. */
export type Call = (
  name: string,
  args: string,
  options: { signal: AbortSignal; approve: Approver; caller?: Caller },
) => Promise<CallResult>;

export interface Tools {
  /** Its `describe()` also gives each tool's mode and effect. */
  executor: Executor;
  /** What the extensions add to the system prompt. */
  prompt?: string;
  specs: ToolSpec[];
  call: Call;
  close(): Promise<void>;
}

export async function openTools(options: ExecutorOptions): Promise<Tools> {
  const executor = await openExecutor(options);
  // The arguments go on unparsed, so that broken JSON is refused and recorded like any other request.
  const call: Call = async (tool, input, options) => resultOf(await executor.execute({ tool, input }, options));
  return { executor, specs: executor.describe(), call, close: executor.close };
}

/**
 * A policy denies each tool that it does not name. But a user who names an MCP server wants its tools, and need not list
 * them. So the added tools that the policy leaves out run in a second executor, each under its `defaultPolicy`.
 */
async function openExecutor(options: ExecutorOptions): Promise<Executor> {
  const policy = options.tools?.length ? await readPolicy(options) : undefined;
  const main = await createExecutor(options);
  const defaults = (options.tools ?? []).flatMap(({ name, defaultPolicy }) =>
    policy && defaultPolicy && !Object.hasOwn(policy.tools, name) ? [[name, defaultPolicy] as const] : [],
  );
  if (!policy || defaults.length === 0) return main;
  const tools = { ...policy.tools, ...Object.fromEntries(defaults) };
  const second = await createExecutor({ ...options, policy: { ...policy, tools } });
  const isAdded = (tool: unknown) => defaults.some(([name]) => name === tool);
  const execute = (request: { tool?: unknown }, options?: ExecuteOptions) =>
    (isAdded(request.tool) ? second : main).execute(request, options);
  return {
    describe: () => [...main.describe(), ...second.describe().filter(({ name }) => isAdded(name))],
    execute: execute as Executor["execute"],
    close: async () => void (await Promise.all([main.close(), second.close()])),
  };
}

export function resultOf({ text, error, result }: Outcome): CallResult {
  const changeId = (result as { changeId?: string | null } | undefined)?.changeId ?? undefined;
  return { text, code: error?.code, changeId };
}
