// What every action needs before it starts: its program, its environment, and a line for a person to approve.
import { devNull } from "node:os";
import { delimiter } from "node:path";
import { ToolError, toToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { findProgram, programAt, trustedFolders } from "../system/find-program.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";
import type { ActionPolicy } from "./actions.ts";

/** PATH, and what the action names. The host's other variables hold its keys. */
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

/** The absolute path of a program. Only a name with a slash, which the policy spelled out, can be in the workspace. */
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
  return runProcess(request).catch((error) => Promise.reject(toToolError(error, "The program, or its interpreter,")));
}

/** An argv on one line, with quotes wherever the eye could not tell where a word ends. */
export function showArgv(argv: readonly string[]): string {
  return argv.map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : JSON.stringify(word))).join(" ");
}
