// The four providers' wire formats, as far as a stand-in model needs them: find a tool, call it, and read its result.

// biome-ignore lint/suspicious/noExplicitAny: a client's request, of which only a few fields are read
export type Json = any;

export interface Call {
  id: string;
  /** As `tools` gave it. */
  tool: { name: string; namespace?: string };
  input: object;
}

export interface Protocol {
  /** The tools that a request offers. */
  tools(request: Json): Call["tool"][];
  /** What a request holds as the result of its last call. */
  lastResult(request: Json): unknown;
  /** The server-sent events of a turn that makes `call`, or without one says "Done". */
  events(call?: Call): Json[];
}

export const ANTHROPIC: Protocol = {
  tools: ({ tools = [] }) => tools,
  lastResult: ({ messages }) =>
    messages.flatMap(({ content }: Json) => content).findLast((block: Json) => block.type === "tool_result")?.content,
  events: (call) => [
    {
      type: "message_start",
      message: {
        id: `m${call?.id}`,
        type: "message",
        role: "assistant",
        model: "m",
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id: call.id, name: call.tool.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text: "Done" },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ],
};

export const RESPONSES: Protocol = {
  // Tools that a search found come back among the input.
  tools: ({ tools = [], input }) =>
    [...tools, ...input.flatMap((item: Json) => item.tools ?? [])].flatMap(
      (tool: Json) =>
        tool.tools?.map(({ name }: Json) => ({ name, namespace: tool.name })) ?? { name: tool.name ?? tool.type },
    ),
  lastResult: ({ input }) => input.findLast((item: Json) => item.type === "function_call_output")?.output,
  events: (call) => [
    { type: "response.created", response: { id: "r" } },
    { type: "response.output_item.done", item: responseItem(call) },
    { type: "response.completed", response: { id: "r" } },
  ],
};

function responseItem(call: Call | undefined): Json {
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
  const { id, tool, input } = call;
  if (tool.name === "tool_search")
    return { type: "tool_search_call", call_id: id, execution: "client", arguments: input };
  return { type: "function_call", call_id: id, ...tool, arguments: JSON.stringify(input) };
}

export const GEMINI: Protocol = {
  tools: ({ tools = [] }) => tools.flatMap((tool: Json) => tool.functionDeclarations ?? []),
  lastResult: ({ contents }) =>
    contents.flatMap(({ parts }: Json) => parts).findLast((part: Json) => part.functionResponse)?.functionResponse
      .response,
  events(call) {
    const part = call ? { functionCall: { id: call.id, name: call.tool.name, args: call.input } } : { text: "Done" };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export const CHAT: Protocol = {
  tools: ({ tools = [] }) => tools.map((tool: Json) => tool.function),
  lastResult: ({ messages }) => messages.findLast(({ role }: Json) => role === "tool")?.content,
  events(call) {
    const made = call && {
      index: 0,
      id: call.id,
      type: "function",
      function: { name: call.tool.name, arguments: JSON.stringify(call.input) },
    };
    return [
      { choices: [{ index: 0, delta: made ? { role: "assistant", tool_calls: [made] } : { content: "Done" } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: made ? "tool_calls" : "stop" }] },
    ];
  },
};
