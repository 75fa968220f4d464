// Sends one request to an OpenAI-compatible endpoint, and says in plain words why one failed.
import OpenAI, { APIError } from "openai";
import { ModelError } from "../errors.ts";
import type { Message } from "../messages.ts";
import type { ToolSpec } from "../tools.ts";
import type { ModelSettings } from "./settings.ts";

export interface ModelRequest {
  messages: Message[];
  tools: ToolSpec[];
}

/** Resolves when the reply starts to stream. */
export async function send(settings: ModelSettings, request: ModelRequest, signal: AbortSignal): Promise<Response> {
  const { url, model, key } = settings;
  // Our own headers only: the library would add what it finds in OPENAI_* variables, and this may be another provider.
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const client = new OpenAI({
    baseURL: url,
    apiKey: "unused",
    // retry.ts does it, because it can also repeat a stream that was cut, and tell the user.
    maxRetries: 0,
    logLevel: "off",
    // A redirect would carry the conversation to a host that nobody chose.
    fetch: (address, init) => settings.fetch(address, { ...init, headers, signal, redirect: "manual" }),
  });
  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: inputSchema },
  }));
  const body = { model, messages: request.messages, ...(tools.length > 0 && { tools }) };
  const response = await client.chat.completions
    .create({ ...body, stream: true, stream_options: { include_usage: true } })
    .asResponse()
    .catch((error) => Promise.reject(explain(error, settings)));

  const type = response.headers.get("content-type") ?? "";
  if (response.body && !/html|application\/json/.test(type)) return response;
  await response.body?.cancel();
  throw new ModelError(
    `${url} answered with ${type}, not a stream. Is AGENT_MODEL_URL the API's address?`,
    `${url} 返回的是 ${type}，不是流式回复。AGENT_MODEL_URL 填的是 API 地址吗？`,
  );
}

/** What a server said, kept short. Some quote the key that they refuse. */
export function quoteServer(text: string, key: string | undefined): string {
  return (key ? text.replaceAll(key, "[key]") : text).replace(/\s+/g, " ").slice(0, 300);
}

function explain(error: unknown, { url, key }: ModelSettings): unknown {
  if (!(error instanceof APIError)) return error;
  const { status, code, headers } = error;
  if (status === undefined) {
    const cause = innermostCause(error);
    return new ModelError(`No answer from ${url} (${cause}).`, `连不上 ${url}（${cause}）。`, { temporary: true });
  }
  const said = quoteServer(error.message, key);
  const [en, zh] = advice(status, said);
  // An empty account is a 429 too, and waiting does not fill it.
  const temporary = status === 408 || status >= 500 || (status === 429 && code !== "insufficient_quota");
  const details = { status, temporary, retryAfter: headers?.get("retry-after") };
  return new ModelError(
    `The endpoint answered ${said}${en && `\n${en}`}`,
    `接口返回 ${said}${zh && `\n${zh}`}`,
    details,
  );
}

function advice(status: number, said: string): [en: string, zh: string] {
  if (status === 401 || status === 403) return ["Check AGENT_MODEL_KEY.", "请检查 AGENT_MODEL_KEY。"];
  if (status === 404) return ["Check AGENT_MODEL_URL and AGENT_MODEL.", "请检查 AGENT_MODEL_URL 和 AGENT_MODEL。"];
  if (status < 400)
    return ["Redirects are not followed. Check AGENT_MODEL_URL.", "不跟随重定向，请检查 AGENT_MODEL_URL。"];
  if (status === 413 || (status === 400 && /context|too long|token limit/i.test(said))) {
    return ["Set AGENT_CONTEXT_TOKENS lower, to compact sooner.", "请调低 AGENT_CONTEXT_TOKENS，让对话更早被压缩。"];
  }
  return ["", ""];
}

/** Such as ECONNREFUSED, which fetch wraps in "fetch failed". */
function innermostCause(error: Error & { code?: unknown }): string {
  return error.cause instanceof Error ? innermostCause(error.cause) : String(error.code ?? error.message);
}
