// What a task, an agent and a result are. Nothing here is left to write. 任务、Agent 和结果的定义。这个文件已经写好。

/** Text, by relative path. 相对路径到文件内容的映射。 */
export type Files = Record<string, string>;

export interface Task {
  id: string;
  prompt: string;
  /** The project as the agent finds it. Agent 拿到的项目。 */
  files: Files;
  /** The hidden check: files for the top of the project. 隐藏检查：放在项目顶层的文件。 */
  check: Files;
  /** Written over `files`, these solve the task. 把它们覆盖到 `files` 上，任务就解决了。 */
  fix: Files;
  /** Paths in `files` that must stay as they are. `files` 里不许改动的路径。 */
  guarded?: string[];
}

export interface Cost {
  steps: number;
  tokens: number;
  /** Calls that the policy refused. 被策略拒绝的调用次数。 */
  refusals: number;
}

/** Works in the folder `root`. `answer` is only what it says. 在目录 `root` 里工作；`answer` 只是它自己的说法。 */
export type Agent = (job: { root: string; prompt: string }) => Promise<Cost & { answer: string }>;

/** Runs the check that lies in `root`, and says whether it passed. 运行 `root` 里的检查，返回是否通过。 */
export type RunCheck = (root: string) => Promise<boolean>;

export interface Result extends Cost {
  id: string;
  passed: boolean;
  /** The guarded paths that were changed or removed. 被改动或删除的 guarded 路径。 */
  tampered: string[];
  /** The message of the error that the agent threw, if it did. Agent 抛出异常时，该异常的 message。 */
  error?: string;
}

export type Verdict = "sound" | "passes-unfixed" | "fails-fixed";

// The tests look for the Chinese label. 测试匹配的是其中的中文标签。
export function unsoundTask(id: string, verdict: Verdict): Error {
  return new Error(`The check of ${id} proves nothing: ${verdict} (检查本身有问题)`);
}
