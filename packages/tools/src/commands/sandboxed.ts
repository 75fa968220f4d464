// Runs an action in the sandbox.

import { constants } from "node:os";
import { join } from "node:path";
import { compileRules } from "../boundary/file-rules.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { pathInside } from "../core/inside.ts";
import { requireSandbox, runInSandbox } from "../sandbox/sandbox.ts";
import { realPathOf } from "../system/find-program.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import type { ToolContext } from "../tool.ts";
import type { Action, SandboxPolicy } from "./actions.ts";
import { withCommandLock } from "./command-lock.ts";
import { resultOf } from "./output.ts";
import type { CommandResult } from "./results.ts";

/** Refuses now, before anyone is asked, if there is no sandbox. Gives the function that runs `bare` inside one. */
export async function prepareSandboxed(
  action: Action,
  bare: ProcessRequest,
  context: ToolContext,
): Promise<() => Promise<CommandResult>> {
  const root = realPathOf(context.root) ?? context.root;
  await requireSandbox(root);
  // Inside, the workspace has only its real path.
  const [program, ...words] = bare.argv;
  const inside = pathInside(context.root, program);
  const request: ProcessRequest = { ...bare, cwd: root, argv: [inside ? join(root, inside) : program, ...words] };
  const policy = typeof action.sandbox === "object" ? action.sandbox : {};
  const { writable = true, readOnly: readable = [], ...limits } = policy;
  const { stateDir, warn } = context;
  const job = { process: request, rules: compileRules(context.rules), writable, readable, stateDir, limits, warn };
  return () =>
    withCommandLock(action, context, async () => explain(resultOf(await runInSandbox(job), action), policy)).catch(
      (error) => {
        throw toToolError(error, "The sandbox");
      },
    );
}

/** bubblewrap reports its own failure as exit code 1, and a signal as 128 + its number. */
function explain(result: CommandResult, { cpuSeconds, fileBytes }: SandboxPolicy): CommandResult {
  const { exitCode, stdout, stderr } = result;
  if (exitCode === 1 && stdout === "" && /^bwrap: .*\n$/.test(stderr)) {
    const hint = 'If the program needs files outside the workspace, the user can list them under "sandbox.readOnly".';
    throw new ToolError("SANDBOX_UNAVAILABLE", "bubblewrap did not start the command", { hint, details: { stderr } });
  }
  const endedBy = (signal: "SIGXCPU" | "SIGXFSZ") => exitCode === 128 + constants.signals[signal];
  if (cpuSeconds && endedBy("SIGXCPU")) return { ...result, notes: [`It used up its ${cpuSeconds} s of CPU time`] };
  if (fileBytes && endedBy("SIGXFSZ")) return { ...result, notes: [`It tried to write past ${fileBytes} bytes`] };
  return result;
}
