import { resolveWorkspacePath, ToolError } from "@coding-agent/tools";

/**
 * What one argument from the model may be.
 * 模型给的一个参数可以是什么。
 */
export type Slot = "path" | "text";

/**
 * A command that the user allows. The model chooses only its name, and what goes into its slots.
 * 用户允许的一条命令。模型只能选它的名字，以及往槽位里填什么。
 */
export interface Action {
  argv: string[];
  slots?: Slot[];
  env?: Record<string, string>;
  timeoutMs?: number;
  maxOutputBytes?: number;
}

export type Actions = Record<string, Action>;

/**
 * The action of exactly this name. Otherwise throws `notAllowed(…)`.
 * 名字恰好相同的那个动作。没有就抛出 `notAllowed(…)`。
 */
export function findAction(actions: Actions, command: string): Action {
  // #region exercise
  // TODO: find the action, or refuse.
  // TODO: 找到对应的动作，找不到就拒绝。
  const action = Object.hasOwn(actions, command) ? actions[command] : undefined;
  if (!action) throw notAllowed(`The actions are: ${JSON.stringify(Object.keys(actions))}`);
  return action;
  // #endregion
}

/**
 * The action's argv, followed by one word for each slot: a path as `resolveWorkspacePath` gives it, a text as it is.
 * Throws `notAllowed(…)` unless there is one argument for each slot and none starts with "-".
 * The errors of `resolveWorkspacePath` pass through.
 *
 * 动作的 argv，后面为每个槽位加一个词：路径用 `resolveWorkspacePath` 给出的结果，文本保持原样。
 * 参数必须与槽位一一对应，且都不以 "-" 开头，否则抛出 `notAllowed(…)`。
 * `resolveWorkspacePath` 的错误原样抛出。
 */
export async function buildArgv(root: string, action: Action, args: string[]): Promise<string[]> {
  // #region exercise
  // TODO: check each argument against its slot.
  // TODO: 按槽位逐个检查参数。
  const { slots = [] } = action;
  if (args.length !== slots.length) throw notAllowed(`The action takes these arguments: ${JSON.stringify(slots)}`);
  const argv = [...action.argv];
  for (const [index, arg] of args.entries()) {
    // No shell is needed for --output=x to do harm: the program itself obeys it.
    if (arg.startsWith("-")) throw notAllowed(`${JSON.stringify(arg)} looks like an option`);
    argv.push(slots[index] === "path" ? await resolveWorkspacePath(root, arg) : arg);
  }
  return argv;
  // #endregion
}

/**
 * The child's whole environment: the host's PATH, then whatever the action sets, which may be another PATH.
 * 子进程的全部环境变量：宿主的 PATH，再加上动作自己设置的变量（可以覆盖 PATH）。
 */
export function buildEnv(action: Action): NodeJS.ProcessEnv {
  // #region exercise
  // TODO: decide what the child may know.
  // TODO: 决定子进程能看到哪些环境变量。
  return { PATH: process.env.PATH, ...action.env };
  // #endregion
}

/**
 * ToolError adds the code's Chinese label, which the tests look for.
 * ToolError 会附上错误码的中文标签，测试匹配的就是它。
 */
export function notAllowed(reason: string): ToolError {
  return new ToolError("COMMAND_NOT_ALLOWED", reason);
}
