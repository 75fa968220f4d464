// Runs many tasks, and adds up the results. 运行一组任务，并汇总结果。
import { proveTask, runTask } from "./run-task.ts";
import { type Agent, type Cost, type Result, type RunCheck, type Task, unsoundTask } from "./task.ts";

export interface Score extends Cost {
  passed: number;
  total: number;
  tokensPerPass?: number;
}

/**
 * Proves every task before the agent is run at all, and throws `unsoundTask(id, verdict)` for the first that is not sound.
 * Then runs the tasks one after another, and gives their results in the same order.
 *
 * 先证明所有任务，之后才运行 Agent；遇到第一个结论不是 "sound" 的任务，抛出 `unsoundTask(id, verdict)`。
 * 然后逐个运行任务（前一个结束再开始下一个），按同样的顺序返回结果。
 */
export async function runSuite(tasks: readonly Task[], agent: Agent, runCheck: RunCheck): Promise<Result[]> {
  // TODO 3: spend no token until every check is known to work.
  // TODO 3：确认每项检查都有效之前，一个 token 也不要花。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 评测");
}

/**
 * `passed` of `total` results, and the sums of their steps, tokens and refusals. Every result counts, failed or not.
 * `tokensPerPass` is all the tokens divided by `passed`, not rounded, and undefined if none passed.
 *
 * `total` 个结果里有 `passed` 个通过，以及 steps、tokens、refusals 各自的总和。每个结果都要计入，不论是否通过。
 * `tokensPerPass` 是全部 token 除以 `passed`，不取整；一个都没通过时为 undefined。
 */
export function score(results: readonly Result[]): Score {
  // TODO 4: add it up. Failures cost money too.
  // TODO 4：求和。失败的尝试也是花了钱的。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 评测");
}
