// The loop: ask the model, run its calls, and ask again. Everything else in this package serves these few lines.
import { textOf } from "./errors.ts";
import type { AssistantMessage, Message, ToolCall, ToolMessage } from "./messages.ts";
import type { ToolSpec } from "./tools.ts";

export interface Tool extends ToolSpec {
  /** `args` is JSON text as the model wrote it. */
  run(args: string): Promise<string>;
}

/** One turn of the conversation: from the user's message to the model's answer. */
export interface Turn {
  model(request: { messages: readonly Message[]; tools: readonly Tool[] }): Promise<AssistantMessage>;
  tools: readonly Tool[];
  /** Answers a call to a name that is not among `tools`, so that the refusal can be shown and audited. */
  refuse?(name: string, args: string): Promise<string>;
  /** The conversation at the start of the turn. */
  messages: readonly Message[];
  /** The most times that the model is asked. */
  maxSteps?: number;
  /** Told of each new message as it is added. */
  onMessage?(message: Message): void;
  signal?: AbortSignal;
}

export type Stop = "answered" | "step-limit" | "aborted";

export async function runAgent(turn: Turn): Promise<{ stop: Stop; messages: Message[] }> {
  const { model, tools, refuse, maxSteps = 10, onMessage, signal } = turn;
  const messages = [...turn.messages];
  function add(message: Message): void {
    messages.push(message);
    onMessage?.(message);
  }
  for (let step = 0; step < maxSteps && !signal?.aborted; step++) {
    const reply = await model({ messages, tools });
    add(reply);
    if (!reply.tool_calls?.length) return { stop: "answered", messages };
    // Calls run one after another, because the second may test what the first one wrote.
    for (const call of reply.tool_calls) add(await answerCall(tools, call, refuse));
  }
  return { stop: signal?.aborted ? "aborted" : "step-limit", messages };
}

/** Never throws: a failure is a result too, and the model can act on it. */
export async function answerCall(
  tools: readonly Tool[],
  call: ToolCall,
  refuse?: Turn["refuse"],
): Promise<ToolMessage> {
  const { name, arguments: args } = call.function;
  const result = (content: string): ToolMessage => ({ role: "tool", tool_call_id: call.id, content });
  const tool = tools.find((tool) => tool.name === name);
  try {
    if (tool) return result(await tool.run(args));
    return result(refuse ? await refuse(name, args) : `Error: there is no tool named ${name}`);
  } catch (error) {
    return result(`Error: ${textOf(error).en}`);
  }
}
