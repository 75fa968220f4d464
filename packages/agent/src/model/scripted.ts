// A stand-in for a model that plays a script. It speaks the real protocol, so everything but the network is at work.
import type { Message } from "../messages.ts";
import { DEFAULT_CONTEXT_TOKENS, DEFAULT_SILENCE_SECONDS, type ModelSettings } from "./settings.ts";

export interface Move {
  say?: string;
  calls?: [tool: string, input: object][];
  /** Answers with this HTTP error instead. */
  status?: number;
  /** Hangs up before the reply is finished. */
  cut?: boolean;
}

/** A move may depend on the request: `last` is the text of its last message. */
export type Script = (Move | ((last: string, messages: Message[]) => Move))[];

/** Small, so that pieces end inside events and inside characters. */
const PIECE_BYTES = 23;

/** A request with no tools asks for a summary, and gets `summary`. */
export function scriptedModel(script: Script, summary = "(a scripted summary)"): ModelSettings {
  let played = 0;
  async function answer(_url: string, request: { body: string }): Promise<Response> {
    const { messages, tools } = JSON.parse(request.body) as { messages: Message[]; tools?: unknown };
    const next = tools ? (script[played++] ?? { say: "The script has ended." }) : { say: summary };
    const move = typeof next === "function" ? next(messages.at(-1)?.content ?? "", messages) : next;
    if (move.status) {
      return Response.json({ error: { message: move.say } }, { status: move.status, headers: { "retry-after": "1" } });
    }
    const bytes = Buffer.from(eventsOf(move, played).join(""));
    const body = new ReadableStream({
      start(stream) {
        for (let at = 0; at < bytes.length; at += PIECE_BYTES) stream.enqueue(bytes.subarray(at, at + PIECE_BYTES));
        stream.close();
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  }
  return {
    api: "chat",
    url: "http://scripted.invalid",
    model: "scripted",
    contextTokens: DEFAULT_CONTEXT_TOKENS,
    silenceSeconds: DEFAULT_SILENCE_SECONDS,
    fetch: answer,
  };
}

function eventsOf({ say = "", calls = [], cut }: Move, step: number): string[] {
  const event = (delta: object, finish_reason?: string) =>
    `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
  const piece = (index: number, fields: object) => event({ tool_calls: [{ index, ...fields }] });
  const halves = calls.map(([, input]) => JSON.stringify(input)).map((json) => [json.slice(0, 5), json.slice(5)]);
  return [
    ...say.split(/(?<= )/).map((content) => event({ content })),
    // The pieces of several calls alternate, as they may from a real server.
    ...calls.map(([name], n) => piece(n, { id: `call_${step}_${n}`, function: { name, arguments: halves[n]?.[0] } })),
    ...halves.map(([, rest], n) => piece(n, { function: { arguments: rest } })),
    ...(cut ? [] : [event({}, calls.length > 0 ? "tool_calls" : "stop"), "data: [DONE]\n\n"]),
  ];
}
