// Runs an action that names a program, in the sandbox or outside it.

import { join } from "node:path";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { pathInside } from "../core/paths.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import type { MustAsk, Preview } from "../tool.ts";
import type { BuiltInContext } from "../tool-parts.ts";
import { type Action, describeNetwork, policyOf } from "./actions.ts";
import type { Argument } from "./arguments.ts";
import { environmentOf, locate, showArgv, start } from "./launch.ts";
import { resultOf } from "./output.ts";
import type { CommandResult } from "./results.ts";

/** A command that has been checked and has not started. */
export interface PreparedCommand {
  preview: Preview;
  needs?: string[];
  mustAsk?: MustAsk;
  run(): Promise<CommandResult>;
}

/** An action with an `argv`: one program, in the sandbox if the policy says so. */
export async function prepareProgram(
  action: Action,
  args: Argument[],
  context: BuiltInContext,
): Promise<PreparedCommand> {
  const { root, signal } = context;
  const [name = "", ...fixed] = action.argv ?? [];
  const words = [...fixed, ...args.map(({ word }) => word)];
  const env = environmentOf(action, root);
  const program = locate(name, env, root);
  if (process.platform === "win32") checkBatchArguments(program, args);

  const { timeoutMs, maxOutputBytes } = action;
  const request: ProcessRequest = { argv: [program, ...words], cwd: root, env, timeoutMs, maxOutputBytes, signal };
  const preview = { summary: `Run ${showArgv([name, ...words])}`, detail: describeConditions(action) };
  if (!action.sandbox) return { preview, run: async () => resultOf(await start(request), action) };

  const { openSandbox, runSandboxed } = await import("./sandboxed.ts");
  const sandbox = await openSandbox(action, context);
  // Inside, the workspace has only its real path.
  const inside = pathInside(root, program);
  const argv = [inside ? join(sandbox.root, inside) : program, ...words] as const;
  const command = { action, process: { argv, cwd: sandbox.root, env }, isShell: false };
  // No earlier "always" or --allow answers for a command that is set to ask and can reach the network.
  const reason = `it gets ${describeNetwork(action)}`;
  const hint = `A person must approve this, since ${reason}, and no one can be asked.`;
  const mustAsk = action.mode === "ask" && policyOf(action).hosts?.length ? { reason, hint } : undefined;
  return { preview, mustAsk, run: () => runSandboxed(sandbox, command, context) };
}

/** Windows runs .cmd and .bat files through its shell, and no quoting survives what the file then does with them. */
export function checkBatchArguments(program: string, args: readonly Pick<Argument, "word">[]): void {
  if (/\.(?:cmd|bat)$/i.test(program) && args.some(({ word }) => /["%!^&|<>\r\n]/.test(word))) {
    throw new ToolError("COMMAND_NOT_ALLOWED", 'An argument for a batch file holds a line break or one of "%!^&|<>');
  }
}

function describeConditions({ name, sandbox, timeoutMs, env = {}, passEnv = [] }: Action): string {
  const workspace = policyOf({ sandbox }).writable === false ? "read-only" : "writable";
  const where = sandbox ? `in the sandbox, workspace ${workspace}, ${describeNetwork({ sandbox })}` : "not sandboxed";
  const variables = [...passEnv, ...Object.keys(env)];
  const given = variables.length > 0 ? `, with ${variables.join(", ")}` : "";
  return `Action ${quote(name)}: ${where}, for up to ${timeoutMs} ms${given}`;
}
