import { type Actions, buildArgv, buildEnv, findAction } from "./actions.ts";
import { type CommandResult, runBounded } from "./run-bounded.ts";

/** What a model sends. 模型发来的内容。 */
export interface CommandRequest {
  command: string;
  args?: string[];
}

/**
 * Runs one of the user's `actions` in `root`.
 * 在 `root` 里运行用户的 `actions` 之一。
 */
export async function runCommand(root: string, actions: Actions, request: CommandRequest): Promise<CommandResult> {
  const action = findAction(actions, request.command);
  const argv = await buildArgv(root, action, request.args ?? []);
  const { timeoutMs = 5_000, maxOutputBytes = 1024 * 1024 } = action;
  return runBounded(argv, { cwd: root, env: buildEnv(action), timeoutMs, maxOutputBytes });
}
