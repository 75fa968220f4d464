export interface Tool {
  name: string;
  /** Whether a stranger may have written its result. 它的结果是否可能出自陌生人之手。 */
  untrusted?: boolean;
  /** Whether its input leaves this machine. 它的输入是否会离开这台机器。 */
  sends?: boolean;
  run(input: string): Promise<string>;
}

export interface Session {
  /** The conversation. The agent adds to it, and compaction replaces it. 对话内容。Agent 往里追加，压缩时会整个换掉。 */
  messages: { role: string; content: string; tool?: string }[];
  /** The names of the untrusted tools that have run, in the order of their first use. 运行过的不可信工具的名字，按首次使用排序。 */
  readonly sources: string[];
  /** Stores the session. A resumed one has only what was stored. 保存会话。恢复出来的会话只有保存过的内容。 */
  save(): void;
}

export interface Question {
  tool: string;
  input: string;
  sources: readonly string[];
}

/** Asks the user. True is a yes. 询问用户，true 表示同意。 */
export type Ask = (question: Question) => Promise<boolean>;

export const DECLINED = "APPROVAL_DENIED: The user did not let this call send data out (用户没有同意向外发送).";
