// A strict stand-in for a provider, on a loopback port. It shares no code with the agent's own scripted model.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setImmediate as tick } from "node:timers/promises";
import { onTestFinished } from "vitest";

export const KEY = "made-up-key-0123456789";

export const calls = (name: string, input: object | string) => ({ calls: [[name, input]] });
export const says = (say: string) => ({ say });

/** Why a real provider would answer 400. `sent` holds the reasoning of each reply, by its text or first call. */
function objection({ messages, stream, tools }, sent: Map<string, string>) {
  if (stream !== true || tools?.length === 0) return "bad stream or tools";
  if (messages.findLastIndex(({ role }) => role === "system") !== 0) return "one system message must come first";
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      if (open.shift() !== message.tool_call_id) return "a tool message answers no call";
      continue;
    }
    if (open.length > 0) return "a call has no result";
    if (message.role !== "assistant") continue;
    if (message.tool_calls?.length === 0) return "tool_calls is empty";
    open = (message.tool_calls ?? []).map(({ id }) => id);
    if (!message.reasoning_content || message.reasoning_content !== sent.get(open[0] ?? message.content)) {
      return "reasoning_content must be passed back";
    }
    const isSigned = (call) => call.extra_content?.google?.thought_signature === `signed-${call.id}`;
    if (!(message.tool_calls ?? []).every(isSigned)) return "thought_signature is missing";
  }
  return open.length > 0 ? "a call has no result" : undefined;
}

function eventsOf({ say = "", calls = [], finish }, step: number, sent: Map<string, string>): string[] {
  const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }], usage: null });
  const piece = (index, fields) => chunk({ content: null, tool_calls: [{ index, ...fields }] });
  const reasoning = ["想一想 ", `step ${step} 🤔`];
  sent.set(calls.length > 0 ? `c${step}-0` : say, reasoning.join(""));
  const texts = calls.map(([, input]) => (typeof input === "string" ? input : JSON.stringify(input)));
  const chunks = [
    ...reasoning.map((reasoning_content) => chunk({ role: "assistant", content: null, reasoning_content })),
    ...(say.match(/.{1,4}/gsu) ?? []).map((content) => chunk({ content, reasoning_content: null })),
    ...calls.map(([name], n) => {
      const [id, extra_content] = [`c${step}-${n}`, { google: { thought_signature: `signed-c${step}-${n}` } }];
      return piece(n, { id, type: "function", function: { name, arguments: "" }, extra_content });
    }),
    ...texts.map((text, n) => piece(n, { id: "", function: { arguments: text.slice(0, 3) } })),
    ...texts.map((text, n) => piece(n, { function: { arguments: text.slice(3) } })),
    chunk({}, finish ?? (calls.length > 0 ? "tool_calls" : "stop")),
    { choices: [], usage: { prompt_tokens: 100, completion_tokens: 7 } },
  ];
  return [": keep-alive\n\n", ...chunks.map((data) => `data: ${JSON.stringify(data)}\r\n\r\n`), "data: [DONE]\n\n"];
}

/**
 * Gives `moves` in turn. A move is `{ say, calls, finish, cut, hang }`, `{ status, headers, body }`, or a function of
 * the last message's text that gives one. A request with no tools gets a summary.
 */
export async function listen(moves, port = 0) {
  const seen = { requests: [], headers: [], refused: [], summaries: [] };
  const sent = new Map<string, string>();
  const server = createServer(async (request, response) => {
    const fail = (status, message, headers = {}) =>
      response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
    const body = await json(request);
    seen.headers.push(request.headers);
    if (request.url !== "/v1/chat/completions") return fail(404, "no such path");
    if (request.headers.authorization !== `Bearer ${KEY}`) return fail(401, `Bad ${request.headers.authorization}`);
    const refusal = objection(body, sent);
    if (refusal) return seen.refused.push(refusal) && fail(400, refusal);

    (body.tools ? seen.requests : seen.summaries).push(body);
    const next = body.tools ? (moves.shift() ?? { status: 400, body: "no move left" }) : says("SUMMARY so far");
    const move = typeof next === "function" ? next(body.messages.at(-1).content, body) : next;
    if (move.status) return response.writeHead(move.status, { "retry-after": "0", ...move.headers }).end(move.body);

    const events = eventsOf(move, seen.headers.length, sent);
    const bytes = Buffer.from((move.cut || move.hang ? events.slice(0, -3) : events).join(""));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (let at = 0, size = 1; at < bytes.length; at += size, size = ((size * 7) % 61) + 1) {
      response.write(bytes.subarray(at, at + size));
      await tick();
    }
    if (move.cut === "reset") response.destroy();
    else if (!move.hang) response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const close = () => void server.close().closeAllConnections();
  return { ...seen, moves, close, env: { AGENT_MODEL_URL: url, AGENT_MODEL: "stand-in", AGENT_MODEL_KEY: KEY } };
}

export async function standIn(...moves) {
  const model = await listen(moves);
  onTestFinished(model.close);
  return model;
}
