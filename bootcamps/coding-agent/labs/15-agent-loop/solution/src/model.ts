import type { ToolDescription } from "@coding-agent/tools";

export interface ToolCall {
  id: string;
  name: string;
  /**
   * JSON text as the model wrote it, so perhaps not valid.
   * 模型写出的 JSON 文本，不一定合法。
   */
  arguments: string;
}

/**
 * One turn of the model. With no calls, it is the final answer.
 * 模型的一轮回复。不含调用时就是最终回答。
 */
export interface Reply {
  role: "assistant";
  content: string;
  calls: ToolCall[];
  /** What the provider wants back with this turn. Keep it with the reply. 服务商要求随这一轮原样带回的字段，要和回复一起保留。 */
  providerFields?: ProviderFields;
}

export interface ProviderFields {
  message: Record<string, unknown>;
  /** One entry for each call, in their order. 每次调用一项，顺序与 calls 相同。 */
  calls: Record<string, unknown>[];
}

export interface ToolResult {
  role: "tool";
  /**
   * The id of the call that this answers.
   * 它所回答的那次调用的 id。
   */
  callId: string;
  content: string;
}

export type Message = { role: "system" | "user"; content: string } | Reply | ToolResult;

export interface ModelRequest {
  messages: readonly Message[];
  tools: ToolDescription[];
  signal?: AbortSignal;
}

/**
 * A model remembers nothing. All that it knows is in the request.
 * 模型没有记忆，它知道的一切都在请求里。
 */
export type Model = (request: ModelRequest) => Promise<Reply>;
