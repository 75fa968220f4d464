// A conversation, in the Chat Completions format. It is kept as it travels, so no field is lost in translation.

export interface ToolCall {
  id: string;
  type: "function";
  /** `arguments` is JSON text as the model wrote it, so perhaps not valid. */
  function: { name: string; arguments: string };
  [providerField: string]: unknown;
}

/** A provider may add fields, such as `reasoning_content`, and refuse the next request if they do not come back. */
export interface AssistantMessage {
  role: "assistant";
  content: string;
  tool_calls?: ToolCall[];
  [providerField: string]: unknown;
}

export interface ToolMessage {
  role: "tool";
  tool_call_id: string;
  content: string;
}

export type Message = { role: "system" | "user"; content: string } | AssistantMessage | ToolMessage;

export const INTERRUPTED =
  "Error: the session was interrupted here. Check whether this call took effect before you repeat it.";

/** Gives a result to each call that has none, as after a kill. A provider refuses a conversation with an open call. */
export function closeOpenCalls(messages: readonly Message[]): Message[] {
  const closed: Message[] = [];
  const open = new Set<string>();
  for (const message of [...messages, undefined]) {
    if (message?.role === "tool") open.delete(message.tool_call_id);
    else {
      for (const id of open) closed.push({ role: "tool", tool_call_id: id, content: INTERRUPTED });
      open.clear();
    }
    if (message?.role === "assistant") for (const { id } of message.tool_calls ?? []) open.add(id);
    if (message) closed.push(message);
  }
  return closed;
}

/** Groups messages into steps. A reply and the results of its calls are one step, and any other message is its own. */
export function splitSteps(messages: readonly Message[]): Message[][] {
  const steps: Message[][] = [];
  for (const message of messages) {
    if (message.role === "tool") steps.at(-1)?.push(message);
    else steps.push([message]);
  }
  return steps;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
