// Sends one request, for every protocol, and gives the bytes of the reply as they arrive.
import { text as readText } from "node:stream/consumers";
import { ModelError, RequestError } from "../errors.ts";
import { type Message, parseJson } from "../messages.ts";
import type { ToolSpec } from "../tools.ts";
import { cutStream, refusal, wordsOf } from "./failures.ts";
import type { ModelSettings } from "./settings.ts";

export interface ModelRequest {
  messages: Message[];
  tools: ToolSpec[];
}

export type Body = AsyncIterable<Uint8Array>;

/** Far above any real reply. It stops a server that never ends from filling the memory. */
const MAX_REPLY_BYTES = 128 * 1024 * 1024;

/** Starts a reply over Chat Completions. stream.ts reads it. */
export function sendChat(settings: ModelSettings, request: ModelRequest, signal: AbortSignal): Promise<Body> {
  const { url, model, key } = settings;
  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
  const body = JSON.stringify({
    model,
    messages: request.messages,
    ...(tools.length > 0 && { tools }),
    stream: true,
    stream_options: { include_usage: true },
  });
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return post(settings, `${url}/chat/completions`, { headers, body, signal });
}

/** Resolves when the reply starts to stream. It and the body fail only with a ModelError. */
export async function post(settings: ModelSettings, ...request: Parameters<ModelSettings["fetch"]>): Promise<Body> {
  const { url } = settings;
  const response = await settings.fetch(...request).catch((error) => {
    const cause = causeOf(error);
    const text = { en: `No answer from ${url} (${cause}).`, zh: `连不上 ${url}（${cause}）。` };
    throw cause === "UND_ERR_HEADERS_TIMEOUT" ? silence(settings) : new RequestError(text);
  });
  const body = limitBytes(bytesOf(response, settings), MAX_REPLY_BYTES);
  const type = response.headers.get("content-type") ?? "";
  if (response.ok && !/html|application\/json/.test(type)) return body;

  const said = await readText(body).catch(() => "");
  if (!response.ok) throw refusal(response, said);
  const words = wordsOf(parseJson(said));
  throw new ModelError(
    `${url} answered with ${type}, not a stream. Is AGENT_MODEL_URL the API's address? ${words}`,
    `${url} 返回的是 ${type}，不是流式回复。AGENT_MODEL_URL 填的是 API 地址吗？${words}`,
  );
}

export async function* limitBytes(body: Body, maxBytes: number): Body {
  let total = 0;
  for await (const bytes of body) {
    total += bytes.length;
    if (total > maxBytes) {
      throw new ModelError(`The reply is too large: over ${maxBytes} bytes.`, `回复过大，超过了 ${maxBytes} 字节。`);
    }
    yield bytes;
  }
}

async function* bytesOf(response: Response, settings: ModelSettings): Body {
  try {
    yield* response.body ?? [];
  } catch (error) {
    const cause = causeOf(error as Error);
    throw cause === "UND_ERR_BODY_TIMEOUT" ? silence(settings) : cutStream(cause);
  }
}

function silence({ url, silenceSeconds }: ModelSettings): RequestError {
  return new RequestError({
    en: `${url} sent nothing for ${silenceSeconds} s. For a slow model, raise AGENT_SILENCE_SECONDS.`,
    zh: `${url} 已有 ${silenceSeconds} 秒没有响应。如果模型较慢，请调高 AGENT_SILENCE_SECONDS。`,
  });
}

/** The innermost cause, such as ECONNREFUSED, which fetch wraps in "fetch failed". */
function causeOf(error: Error & { code?: unknown }): string {
  if (error.cause instanceof Error) return causeOf(error.cause);
  // A proxy's refusal has the code of an abort, and only its message tells what happened.
  return typeof error.code === "string" && error.code !== "UND_ERR_ABORTED" ? error.code : error.message;
}
