// OpenAI's Responses and Anthropic's Messages, through the AI SDK's providers. This file translates our messages to and
// from theirs. The requests still go through client.ts, so all protocols share its proxy, limits and errors.
import { ReadableStream } from "node:stream/web";
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { ModelError } from "../errors.ts";
import { type AssistantMessage, type Message, parseJson, type ToolCall } from "../messages.ts";
import { type ModelRequest, post } from "./client.ts";
import { badChunk, brokenStream, checkFinish, cutStream } from "./failures.ts";
import { NATIVE_FIELD } from "./history.ts";
import { completeEvents, completeRequest } from "./responses-dialect.ts";
import type { Api, ModelSettings } from "./settings.ts";
import type { Reply } from "./stream.ts";

/** A part of a reply, with what the provider wants back with it, such as a signature. Calls are in `tool_calls`. */
interface Part {
  type: "reasoning" | "text" | "call";
  text: string;
  providerOptions?: SharedV3ProviderOptions;
}

const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };

export async function askProvider(
  settings: ModelSettings,
  request: ModelRequest,
  signal: AbortSignal,
  onText?: (text: string) => void,
): Promise<Reply> {
  const { api, model, key } = settings;
  const ended = new AbortController();

  async function send(url: unknown, init?: RequestInit): Promise<Response> {
    const headers = Object.fromEntries(new Headers(init?.headers));
    if (!key) for (const name of ["authorization", "x-api-key"]) delete headers[name];
    const json = api === "responses" ? completeRequest(String(init?.body)) : String(init?.body);
    const stop = AbortSignal.any([signal, ended.signal]);
    const body = await post(settings, String(url), { headers, body: json, signal: stop });
    // Response takes an iterable too, but on Node 20 that throws an uncaught error when the reader cancels.
    return new Response(ReadableStream.from(api === "responses" ? completeEvents(body) : body));
  }

  try {
    const provider = await load(settings, send);
    const { stream } = await provider.doStream(callFor(request, api, model));
    return await readParts(stream, api, onText);
  } catch (error) {
    throw explain(error);
  } finally {
    // After an error in the stream, the server may still be generating.
    ended.abort();
  }
}

/** The key is always given, or the library would look in OPENAI_API_KEY, which may be for another provider. */
async function load({ api, url, model, key }: ModelSettings, fetch: typeof globalThis.fetch): Promise<LanguageModelV3> {
  const options = { baseURL: url, apiKey: key ?? "none", fetch };
  if (api === "anthropic") return (await import("@ai-sdk/anthropic")).createAnthropic(options)(model);
  return (await import("@ai-sdk/openai")).createOpenAI(options).responses(model);
}

function callFor({ messages, tools }: ModelRequest, api: Api, model: string): LanguageModelV3CallOptions {
  const prompt = messages.map((message) => toProvider(message, api));
  const functions = tools.map((tool) => ({ type: "function" as const, ...tool }));
  if (api === "responses") {
    // With nothing stored, reasoning can only come back encrypted. Models before GPT-5 have none, and refuse to be asked.
    const include = /^gpt-[34]/.test(model) ? undefined : ["reasoning.encrypted_content"];
    // Strict mode is on unless it is turned off, and would make every optional argument a required one.
    const loose = functions.map((tool) => ({ ...tool, strict: false }));
    return { prompt, tools: loose, providerOptions: { openai: { store: false, include } } };
  }
  // Anthropic caches everything up to a mark. The first covers the tools and the system prompt. The other two cover
  // the previous request, which is read from the cache, and this one, which is written to it.
  const previous = prompt.findLastIndex(({ role }) => role === "assistant") - 1;
  for (const message of [prompt[0], prompt[previous], prompt.at(-1)]) if (message) message.providerOptions = CACHED;
  // The library knows the output limits of Claude models. For others it would allow 4,096 tokens, too few for a file.
  return { prompt, tools: functions, maxOutputTokens: model.includes("claude") ? undefined : 16_384 };
}

function toProvider(message: Message, api: Api): LanguageModelV3Message {
  const { content } = message;
  if (message.role === "tool") {
    const output = { type: "text" as const, value: content };
    return { role: "tool", content: [{ type: "tool-result", toolCallId: message.tool_call_id, toolName: "", output }] };
  }
  if (message.role === "system") return { role: "system", content };
  if (message.role !== "assistant") return { role: "user", content: [{ type: "text", text: content }] };

  const calls = [...(message.tool_calls ?? [])];
  const plain: Part[] = [{ type: "text", text: content }, ...calls.map(() => ({ type: "call" as const, text: "" }))];
  // Reasoning is signed or encrypted for one protocol. After a change of protocol, only the text and calls go on.
  const native = (message[NATIVE_FIELD] as Partial<Record<Api, Part[]>> | undefined)?.[api];
  const parts = (Array.isArray(native) ? native : plain).filter(({ type, text }) => type !== "text" || text.trim());
  return {
    role: "assistant",
    content: parts.map(({ type, text, providerOptions }) => {
      if (type !== "call") return { type, text, providerOptions };
      const { id, function: called } = calls.shift() as ToolCall;
      return {
        type: "tool-call",
        toolCallId: id,
        toolName: called.name,
        input: parseJson(called.arguments),
        providerOptions,
      };
    }),
  };
}

async function readParts(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
  api: Api,
  onText?: (text: string) => void,
): Promise<Reply> {
  const parts = new Map<string, Part>();
  // An entry is undefined from the start of a call until its end.
  const calls = new Map<string, ToolCall | undefined>();
  function update(type: Part["type"], id: string, text: string, providerOptions?: SharedV3ProviderOptions): void {
    const part = parts.get(type + id) ?? { type, text: "" };
    parts.set(type + id, { type, text: part.text + text, providerOptions: providerOptions ?? part.providerOptions });
  }

  for await (const event of stream) {
    switch (event.type) {
      case "text-delta":
        onText?.(event.delta);
        update("text", event.id, event.delta, event.providerMetadata);
        break;
      case "text-start":
      case "text-end":
        update("text", event.id, "", event.providerMetadata);
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        update("reasoning", event.id, "delta" in event ? event.delta : "", event.providerMetadata);
        break;
      case "tool-input-start":
        calls.set(event.id, calls.get(event.id));
        break;
      case "tool-call": {
        const { toolCallId: id, toolName: name, input } = event;
        const call: ToolCall = { id, type: "function", function: { name, arguments: input } };
        // A repeated event is the same call, but two different calls may have been given one id.
        const key = calls.get(id) && JSON.stringify(calls.get(id)) !== JSON.stringify(call) ? id + name + input : id;
        calls.set(key, call);
        update("call", key, "", event.providerMetadata);
        break;
      }
      case "error":
        throw event.error;
      case "finish": {
        const { finishReason, usage } = event;
        const { raw, unified } = finishReason;
        checkFinish(raw ?? (unified === "other" ? undefined : unified.replace("-", "_")));
        const tool_calls = [...calls.values()].filter((call) => call !== undefined);
        if (tool_calls.length < calls.size) throw cutStream();
        const counts = { prompt_tokens: usage.inputTokens.total, completion_tokens: usage.outputTokens.total };
        return { message: messageOf([...parts.values()], tool_calls, api), usage: counts };
      }
    }
  }
  throw cutStream();
}

function messageOf(parts: Part[], tool_calls: ToolCall[], api: Api): AssistantMessage {
  const content = parts.map(({ type, text }) => (type === "text" ? text : "")).join("");
  return {
    role: "assistant",
    content,
    ...(tool_calls.length > 0 && { tool_calls }),
    ...(parts.some(({ providerOptions }) => providerOptions) && { [NATIVE_FIELD]: { [api]: parts } }),
  };
}

/** The library wraps our errors in its own, and gives the server's errors in several shapes. */
function explain(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (!(error instanceof Error)) return brokenStream(error);
  if (/JSONParse|TypeValidation/.test(error.name)) return badChunk();
  if (error.cause instanceof Error) return explain(error.cause);
  return brokenStream({ message: error.message, body: "responseBody" in error && error.responseBody });
}
