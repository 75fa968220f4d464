// The agent: a loop between a model and its tools. Agent 就是模型与工具之间的一个循环。
import type { AssistantMessage, Message, ToolCall, ToolMessage } from "./messages.ts";
import type { Tool } from "./tool.ts";

/** A model remembers nothing. All that it knows is in the request. 模型没有记忆，它知道的一切都在这次请求里。 */
export type Model = (request: { messages: readonly Message[]; tools: readonly Tool[] }) => Promise<AssistantMessage>;

export interface AgentOptions {
  model: Model;
  tools: readonly Tool[];
  /** The conversation so far, ending in the user's question. 已有的对话，最后一条是用户的问题。 */
  messages: readonly Message[];
  /** The most times that the model is asked. 最多询问模型几次。 */
  maxSteps?: number;
  /** Told of each new message as it is added. 每加入一条新消息，就通知它一次。 */
  onMessage?: (message: Message) => void;
}

export interface AgentRun {
  stop: "answered" | "step-limit";
  /** The whole conversation, old messages and new. 完整的对话，包括原有的和新增的消息。 */
  messages: Message[];
}

/**
 * Runs the tool that `call` names, once, on the call's arguments, and gives its text under the call's id.
 * It never throws. If no tool has that name, the text starts with "Error: " and holds the name. If the tool throws, the
 * text starts with "Error: " and holds the error's message.
 *
 * 用调用里的参数运行 `call` 点名的工具，只运行一次，返回工具给出的文本，并带上这次调用的 id。
 * 它从不抛出异常：没有这个工具时，文本以 "Error: " 开头并包含工具名；工具抛出异常时，文本以 "Error: " 开头并包含异常的 message。
 */
export async function answerCall(tools: readonly Tool[], call: ToolCall): Promise<ToolMessage> {
  // #region exercise
  // TODO 2: one call in, one result out.
  // TODO 2：一次调用，对应一条结果。
  const result = (content: string): ToolMessage => ({ role: "tool", tool_call_id: call.id, content });
  const tool = tools.find(({ name }) => name === call.function.name);
  if (!tool) return result(`Error: there is no tool named ${call.function.name}`);
  try {
    return result(await tool.run(call.function.arguments));
  } catch (error) {
    return result(`Error: ${error instanceof Error ? error.message : error}`);
  }
  // #endregion
}

/**
 * Asks the model, with the whole conversation and the tools, and adds its reply unchanged. A reply with no calls ends
 * the run as "answered". Otherwise it answers the calls one after another, adds each result, and asks again.
 * After `maxSteps` replies it stops as "step-limit", with the last reply's calls answered too.
 * An error of the model's is thrown on.
 *
 * 带着完整的对话和工具询问模型，把回复原样加入对话。回复里没有调用，就以 "answered" 结束；
 * 否则逐个运行这些调用（前一个结束再开始下一个），加入每条结果，然后再问。
 * 得到 `maxSteps` 次回复后以 "step-limit" 结束，最后一次回复里的调用也要有结果。模型抛出的异常照常向外抛。
 */
export async function runAgent(options: AgentOptions): Promise<AgentRun> {
  const { model, tools, maxSteps = 10, onMessage } = options;
  const messages = [...options.messages];
  function add(message: Message): void {
    messages.push(message);
    onMessage?.(message);
  }
  // #region exercise
  // TODO 3: the loop. Put each new message into the conversation with add().
  // TODO 3：主循环。每条新消息都用 add() 加入对话。
  for (let step = 0; step < maxSteps; step++) {
    const reply = await model({ messages, tools });
    add(reply);
    const calls = reply.tool_calls ?? [];
    if (calls.length === 0) return { stop: "answered", messages };
    for (const call of calls) add(await answerCall(tools, call));
  }
  return { stop: "step-limit", messages };
  // #endregion
}
