// What an agent may do, and what the program around it does for it. Nothing here is left to write.
// 一个 Agent 可以做什么，以及外面的程序替它做什么。这个文件已经写好。

/** The name of the tool that starts a subagent. 启动子 Agent 的那个工具的名字。 */
export const DELEGATE = "delegate";

/** The main agent has depth 0, its subagents 1, and theirs 2. 主 Agent 的深度是 0，它的子 Agent 是 1，再下一层是 2。 */
export const MAX_DEPTH = 2;

export interface Scope {
  /** The names of the tools that this agent may call. 这个 Agent 可以调用的工具的名字。 */
  tools: readonly string[];
  depth: number;
  /** How many more times a model may be asked, by all the agents together. 所有 Agent 加起来，还能询问模型多少次。 */
  budget: { steps: number };
  /** Aborts when the user presses Ctrl-C. 用户按下 Ctrl-C 时中止。 */
  signal: AbortSignal;
}

/** A reply of the model. A provider may add fields, and want them back. 模型的回复。服务商可能附加字段，并要求原样送回。 */
export interface Reply {
  role: "assistant";
  content: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  [providerField: string]: unknown;
}

export type Message =
  { role: "user"; content: string } | Reply | { role: "tool"; tool_call_id: string; content: string };

export interface Host {
  /**
   * Asks the model. The host adds the system prompt, and describes `scope.tools`. It rejects if the model cannot be reached.
   * 询问模型。系统提示词和 `scope.tools` 的说明由宿主补上。连不上模型时会拒绝。
   */
  ask(messages: readonly Message[], scope: Scope): Promise<Reply>;
  /**
   * Runs any tool under the user's policy, and gives its result or its refusal as text. It does not look at `scope.tools`.
   * For DELEGATE it calls your `delegate`, with `scope` as the parent.
   * 按用户的策略运行任意工具，结果或拒绝原因都以文本返回。它不检查 `scope.tools`。
   * 遇到 DELEGATE 时，它以 `scope` 为 parent 调用你的 `delegate`。
   */
  run(name: string, args: string, scope: Scope): Promise<string>;
}
