// Judges one attempt at one task, and proves that the task can judge. 评判一次尝试，并证明这个任务确实能用来评判。
import { makeFolder, putFiles, readText, removeFolder } from "./folder.ts";
import type { Agent, Result, RunCheck, Task, Verdict } from "./task.ts";

/**
 * Lets `agent` try `task` once, in a new folder that holds exactly `task.files`. It is told only `root` and `prompt`.
 * Once it has ended:
 * 1. `tampered` lists the guarded paths, in their order, that no longer hold their text from `task.files`.
 * 2. `task.check` is put into the folder, in place of anything by those names, and `runCheck` is run there once.
 *    You may skip this if something was tampered with.
 * 3. The task is `passed` if the check passed and nothing was tampered with. The answer counts for nothing.
 * The result has the agent's steps, tokens and refusals, and only the fields of a Result.
 *
 * If the agent throws an Error, the task is not passed and the check is not run. The result has the `error`, costs of 0,
 * and `tampered` as above. An error of `runCheck` is the harness's fault and not the agent's, so it is thrown on.
 * However it ends, the folder is gone afterwards.
 *
 * 让 `agent` 尝试一次 `task`：在一个只含 `task.files` 的新目录里进行，只告诉它 `root` 和 `prompt`。它结束之后：
 * 1. `tampered` 按 guarded 里的顺序，列出内容已不同于 `task.files` 的路径。
 * 2. 把 `task.check` 放进目录（同名的东西一律换掉），在那里运行一次 `runCheck`。已经发现篡改时，这一步可以省略。
 * 3. 检查通过且没有任何篡改，`passed` 才为真。Agent 的回答不作数。
 * 结果里带上 Agent 的 steps、tokens 和 refusals，且只含 Result 的字段。
 *
 * Agent 抛出 Error 时，任务不通过，也不运行检查；结果里带上 `error`，各项开销记为 0，`tampered` 照常计算。
 * `runCheck` 抛出异常是评测程序自己的问题，不怪 Agent，所以照常向外抛。不论怎样结束，目录都要删掉。
 */
export async function runTask(task: Task, agent: Agent, runCheck: RunCheck): Promise<Result> {
  const { id, prompt, files, check, guarded = [] } = task;
  // TODO 1: set up, let the agent work, and only then bring in the check.
  // TODO 1：先布置好目录，让 Agent 干活，之后才把检查放进来。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 评测");
}

/**
 * Tries the task twice, each time as `runTask` would judge it. The verdict is "passes-unfixed" if it is passed with nothing
 * done; otherwise "fails-fixed" if it is not passed with `task.fix` put into the folder; otherwise "sound".
 *
 * 把任务试两次，每次都按 `runTask` 的标准评判。什么都不做就能通过，结论是 "passes-unfixed"；
 * 否则，放入 `task.fix` 后仍不能通过，结论是 "fails-fixed"；再否则是 "sound"。
 */
export async function proveTask(task: Task, runCheck: RunCheck): Promise<Verdict> {
  // TODO 2: an agent is only a function, so you can write one that does nothing, and one that knows the fix.
  // TODO 2：Agent 不过是一个函数，你可以写一个什么都不做的，再写一个知道答案的。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 评测");
}
