// Starts an action that names a program, in the sandbox or outside it: its path, its environment, and what a person is asked.

import { devNull } from "node:os";
import { delimiter, join } from "node:path";
import { failingAs, quote, ToolError } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import {
  findProgram,
  type ProcessRequest,
  type ProcessResult,
  programAt,
  runProcess,
  trustedFolders,
} from "../system/run-process.ts";
import type { MustAsk, Preview } from "../tool.ts";
import type { BuiltInContext } from "../tool-parts.ts";
import { type Action, type ActionPolicy, alwaysAsks, describeNetwork, isInstall, policyOf } from "./actions.ts";
import { type CommandResult, resultOf } from "./output.ts";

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
  args: string[],
  context: BuiltInContext,
): Promise<PreparedCommand> {
  const { root, signal } = context;
  const [name = "", ...fixed] = action.argv ?? [];
  const words = [...fixed, ...args];
  const env = environmentOf(action, root);
  const program = locate(name, env, root);
  if (process.platform === "win32") checkBatchArguments(program, args);

  const { timeoutMs, maxOutputBytes } = action;
  const request: ProcessRequest = { argv: [program, ...words], cwd: root, env, timeoutMs, maxOutputBytes, signal };
  const preview = { summary: `Run ${showArgv([name, ...words])}`, detail: describeConditions(action) };
  if (!action.sandbox) return { preview, run: async () => resultOf(await start(request), action) };

  const { openSandbox, runSandboxed } = await import("./sandboxed.ts");
  const sandbox = await openSandbox(action, context);
  // The root may have been given through a link, which does not exist in the sandbox.
  const inside = pathInside(root, program);
  const argv = [inside ? join(sandbox.root, inside) : program, ...words] as const;
  const command = { argv, cwd: sandbox.root, env };
  const reason = `it gets ${describeNetwork(action)}${isInstall(action) ? ", and changes installed dependencies" : ""}`;
  const hint = `A person must approve this, since ${reason}, and no one can be asked.`;
  const mustAsk = alwaysAsks(action) ? { reason, hint } : undefined;
  return { preview, mustAsk, run: () => runSandboxed(sandbox, action, command, context) };
}

/** Windows runs .cmd and .bat files through cmd.exe, which parses the arguments again. No quoting makes that safe. */
export function checkBatchArguments(program: string, args: readonly string[]): void {
  if (/\.(?:cmd|bat)$/i.test(program) && args.some((word) => /["%!^&|<>\r\n]/.test(word))) {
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

/** PATH, and what the action names. The host's other variables are left out, since they may hold API keys. */
export function environmentOf({ env, passEnv = [] }: ActionPolicy, root: string): Record<string, string> {
  const passed = passEnv.flatMap((name) => (typeof process.env[name] === "string" ? [[name, process.env[name]]] : []));
  return {
    // An empty PATH would mean the working folder.
    PATH: trustedFolders(process.env.PATH, root).join(delimiter) || devNull,
    // Windows would otherwise look in the working folder first.
    ...(process.platform === "win32" && { NoDefaultCurrentDirectoryInExePath: "1" }),
    ...Object.fromEntries(passed),
    ...env,
  };
}

/** The absolute path of a program. It can lie in the workspace only if the policy gave it as a path. */
export function locate(name: string, env: Record<string, string>, root: string): string {
  const isPath = /[/\\]/.test(name);
  const program = isPath ? programAt(name, root) : findProgram(name, trustedFolders(env.PATH, root), root);
  if (program) return program;
  const shortName = quote(name.split(/[/\\]/).at(-1) as string);
  if (isPath) throw new ToolError("NOT_FOUND", `The program ${shortName} does not exist, or is not executable`);
  throw new ToolError("NOT_FOUND", `The program ${shortName} is not on the PATH`, {
    hint: 'The workspace is never searched. The user can install it, or give its path as the first word of "argv".',
  });
}

/** `runProcess`, with a failure to start restated so that it names no host path. */
export function start(request: ProcessRequest): Promise<ProcessResult> {
  return failingAs("The program, or its interpreter,", () => runProcess(request));
}

/** An argv on one line, with quotes around any word that holds spaces or special characters. */
export function showArgv(argv: readonly string[]): string {
  return argv.map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : JSON.stringify(word))).join(" ");
}
