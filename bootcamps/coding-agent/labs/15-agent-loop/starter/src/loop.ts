import type { Executor } from "@coding-agent/tools";
import type { Message, Model, ToolCall, ToolResult } from "./model.ts";

export interface AgentOptions {
  model: Model;
  executor: Executor;
  task: string;
  /**
   * The most times that the model is asked.
   * 最多询问模型多少次。
   */
  maxSteps?: number;
  signal?: AbortSignal;
  /**
   * Told of each reply and each tool result as it is added.
   * 每加入一条回复或工具结果，就通知一次。
   */
  onMessage?: (message: Message) => void;
}

export interface AgentRun {
  stop: "answered" | "step-limit" | "aborted";
  /**
   * The whole conversation. However the run stopped, every call in it has its result.
   * 完整的对话。无论因何停止，其中每次调用都有结果。
   */
  messages: Message[];
}

const SYSTEM_PROMPT =
  "You are a coding agent. Work through the tools, with paths relative to the workspace. If a tool refuses, read why. " +
  "Run the tests after a change. When you are done or cannot go on, say so without calling a tool.";

/**
 * Asks the model, runs its calls one after another, and asks again, until it replies with no call.
 * `signal` goes to the model and to every call. Once it has aborted the model is asked no more, and the run stops as
 * "aborted", even if the model throws because of it. Any other error of the model's is thrown on.
 *
 * 询问模型，逐个执行它的调用，再次询问，直到它的回复不含调用。
 * `signal` 要传给模型和每次调用。一旦取消就不再询问模型，并以 "aborted" 结束，即使模型因此抛出异常也一样。
 * 模型的其他错误继续向外抛出。
 */
export async function runAgent(options: AgentOptions): Promise<AgentRun> {
  const { model, executor, task, maxSteps = 20, signal, onMessage } = options;
  const messages: Message[] = [
    { role: "system", content: SYSTEM_PROMPT },
    { role: "user", content: task },
  ];
  function add(message: Message): void {
    messages.push(message);
    onMessage?.(message);
  }
  // TODO 1: the loop.
  // TODO 1：主循环。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 循环");
}

/**
 * Has the executor judge one call, and gives its outcome as the model should read it. A refusal is a result too.
 * 把一次调用交给执行器判定，再把结果整理成给模型读的消息。拒绝也是一种结果。
 */
async function answerCall(executor: Executor, call: ToolCall, signal?: AbortSignal): Promise<ToolResult> {
  // TODO 2: one call in, one result out.
  // TODO 2：一次调用，对应一条结果。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 循环");
}
