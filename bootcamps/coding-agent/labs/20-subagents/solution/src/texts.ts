// The words that a model is told. Nothing here is left to write. 告诉模型的各种说法。这个文件已经写好。

/** The most characters (code points) of a subagent's text that reach its parent. 子 Agent 的文本最多交回多少个字符（码点）。 */
export const MAX_REPORT = 4000;

export const CUT = "\n[The report is cut here]";

export const UNFINISHED = "The subagent ran out of steps, and its task is not done. Its last words:\n";

export const TOO_DEEP = "Subagents cannot be nested any deeper. Do this task yourself.";

export function notYours(tool: string): string {
  return `TOOL_DENIED: ${tool} was not given to this subagent.`;
}

export function failed(error: unknown): string {
  return `The subagent failed, and its task is not done: ${error instanceof Error ? error.message : error}`;
}

/** For the homework. 作业会用到。 */
export const PLAN_START = "[Your plan. Keep it up to date.]\n";
