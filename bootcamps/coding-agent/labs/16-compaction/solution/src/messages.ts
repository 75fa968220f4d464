// The messages of a conversation, in the Chat Completions format that most providers speak.
// 对话里的消息，采用多数模型服务都支持的 Chat Completions 格式。

/** The model asks for a tool to be run. 模型请求运行某个工具。 */
export interface ToolCall {
  id: string;
  type: "function";
  /** `arguments` is JSON text as the model wrote it. `arguments` 是模型写出的 JSON 原文。 */
  function: { name: string; arguments: string };
  [providerField: string]: unknown;
}

/**
 * One turn of the model. A provider may add fields, such as `reasoning_content`, and want them back unchanged.
 * 模型的一次发言。服务商可能附加 `reasoning_content` 等字段，并要求原样送回。
 */
export interface AssistantMessage {
  role: "assistant";
  content: string;
  tool_calls?: ToolCall[];
  [providerField: string]: unknown;
}

/** The result of the call whose id is `tool_call_id`. id 为 `tool_call_id` 的那次调用的结果。 */
export interface ToolMessage {
  role: "tool";
  tool_call_id: string;
  content: string;
}

export type Message = { role: "system" | "user"; content: string } | AssistantMessage | ToolMessage;
