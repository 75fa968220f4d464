// The three protocols as their providers document them: the events of a reply, and what a strict server refuses.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { KEY } from "./stand-in.ts";

export const APIS = ["chat", "responses", "anthropic"];
const PATHS = { chat: "/v1/chat/completions", responses: "/v1/responses", anthropic: "/v1/messages" };

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const sse = (events) =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");
export const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });

/** `calls` are `[id, name, arguments]`. Each reply has reasoning, whose signature is `signed <think>`. */
export const EVENTS = {
  chat: ({ think = "hm", say = "", calls = [], finish = calls.length > 0 ? "tool_calls" : "stop" }) => [
    delta({ role: "assistant", reasoning_content: think }),
    ...halves(say).map((content) => delta({ content })),
    ...calls.flatMap(([id, name, args], index) => [
      delta({ tool_calls: [{ index, id, type: "function", function: { name } }] }),
      ...halves(args).map((part) => delta({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
    { ...delta({}, finish), usage: { prompt_tokens: 100, completion_tokens: 7 } },
  ],

  responses({ think = "hm", say = "", calls = [], finish = undefined }) {
    const reasoning = { type: "reasoning", id: `rs_${think}`, summary: [], encrypted_content: `signed ${think}` };
    const items = [
      reasoning,
      ...(say ? [{ type: "message", id: `msg_${think}`, role: "assistant", phase: "commentary" }] : []),
      ...calls.map(([call_id, name, args], n) => ({
        type: "function_call",
        id: `fc_${n}`,
        call_id,
        name,
        arguments: args,
      })),
    ];
    const usage = { input_tokens: 100, output_tokens: 7 };
    return [
      { type: "response.created", response: { id: "resp", created_at: 1, model: "m" } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, arguments: "", encrypted_content: null } },
        ...(item.type === "message" ? halves(say) : []).map((delta) => {
          return { type: "response.output_text.delta", item_id: item.id, output_index, delta };
        }),
        { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
      ]),
      finish
        ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: finish } } }
        : { type: "response.completed", response: { usage } },
    ];
  },

  anthropic({ think = "hm", say = "", calls = [], finish = calls.length > 0 ? "tool_use" : "end_turn" }) {
    const signed = [
      { type: "thinking_delta", thinking: think },
      { type: "signature_delta", signature: `signed ${think}` },
    ];
    const blocks = [
      [{ type: "thinking", thinking: "" }, signed],
      [{ type: "redacted_thinking", data: "opaque" }, []],
      [{ type: "text", text: "" }, halves(say).map((text) => ({ type: "text_delta", text }))],
      ...calls.map(([id, name, args]) => [
        { type: "tool_use", id, name, input: {} },
        halves(args).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ];
    return [
      { type: "message_start", message: { id: "msg", usage: { input_tokens: 10, cache_read_input_tokens: 90 } } },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: finish }, usage: { output_tokens: 7 } },
      { type: "message_stop" },
    ];
  },
};

/** An error in the middle of a stream. */
export const STREAM_ERROR = {
  chat: (message) => ({ error: { message } }),
  responses: (message) => ({
    type: "response.failed",
    sequence_number: 1,
    response: { error: { code: "x", message } },
  }),
  anthropic: (message) => ({ type: "error", error: { type: "api_error", message } }),
};

/** Each protocol's history as one list of calls, results and texts. */
const ENTRIES = {
  chat: ({ messages }) =>
    messages.flatMap(({ role, content, tool_calls, tool_call_id }) => {
      if (role === "tool") return { result: tool_call_id };
      const calls = tool_calls?.map(({ id, function: call }) => ({
        id,
        name: call.name,
        input: JSON.parse(call.arguments),
      }));
      return calls?.length ? calls : { text: content };
    }),
  responses: ({ input }) =>
    input.flatMap((item) => {
      if (item.type === "function_call")
        return { id: item.call_id, name: item.name, input: JSON.parse(item.arguments) };
      if (item.type === "function_call_output") return { result: item.call_id };
      if (item.type === "reasoning") return item.encrypted_content ? [] : { text: "" };
      return { text: item.content[0].text ?? item.content, beside: item.role === "assistant" };
    }),
  anthropic: ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      content.flatMap((block) => {
        if (block.type === "tool_use") return /^[\w-]+$/.test(block.id) ? block : { text: "" };
        if (block.type === "tool_result") return { result: block.tool_use_id };
        return block.type === "text" ? { text: block.text, beside: role === "assistant" } : [];
      }),
    ),
};

/** Why a strict server would refuse this request, if it would. */
export function objection(api: string, body): string | undefined {
  let entries: { id?: string; name?: string; input?: object; result?: string; text?: string; beside?: boolean }[];
  try {
    entries = ENTRIES[api](body);
  } catch {
    return "Failed to parse tool call arguments as JSON";
  }
  if (/(?<!\\)\\ud[89a-f]/i.test(JSON.stringify([body, entries]))) return "half of a surrogate pair";
  if (JSON.stringify(body).includes("provider_parts")) return "an unknown field";
  const [ids, open] = [new Set(), []];
  for (const { id, name, input, result, text, beside } of entries) {
    if (text !== undefined) {
      if (!text.trim()) return "an empty block";
      if (open.length > 0 && !beside) return "a call has no result";
    } else if (result !== undefined) {
      if (open.shift() !== result) return "a result answers no call";
    } else {
      if (!id || ids.has(id)) return "ids must be unique";
      if (!/^[\w-]{1,64}$/.test(name)) return "a bad name";
      if (input?.constructor !== Object) return "arguments must be an object";
      ids.add(id);
      open.push(id);
    }
  }
  return open.length > 0 ? "a call has no result" : undefined;
}

/**
 * A strict server on a loopback port. A move is a reply for EVENTS, `{ events }`, `{ status, body }`, or a function of
 * the request's body and the response that gives one, or nothing. The last move is repeated.
 */
export async function serve(api: string, ...moves) {
  const seen = { requests: [], headers: [], refused: [] };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const refusal = request.url.endsWith(PATHS[api]) ? objection(api, body) : "no such path";
    if (refusal) return seen.refused.push(refusal) && response.writeHead(400).end(refusal);
    seen.requests.push(body);
    seen.headers.push(request.headers);
    const next = moves.length > 1 ? moves.shift() : moves[0];
    const move = typeof next === "function" ? await next(body, response) : next;
    if (move?.status) response.writeHead(move.status, { "retry-after": "0" }).end(move.body);
    else if (move) response.end(sse(move.events ?? EVENTS[api](move)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const env = { AGENT_MODEL_API: api, AGENT_MODEL_URL: `${origin}/v1`, AGENT_MODEL: "m", AGENT_MODEL_KEY: KEY };
  return { ...seen, origin, env };
}
