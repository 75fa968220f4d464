// Puts a streamed reply together. The client library turns bytes into chunks; this turns chunks into a message.
import { APIError } from "openai";
import { Stream } from "openai/streaming";
import * as z from "zod";
import { ModelError } from "../errors.ts";
import type { AssistantMessage, ToolCall } from "../messages.ts";

export interface Reply {
  message: AssistantMessage;
  usage?: { prompt_tokens?: number; completion_tokens?: number };
}

const text = z.string().nullish();
const usage = z.object({ prompt_tokens: z.number().optional(), completion_tokens: z.number().optional() }).nullish();
const callPiece = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.union([text, z.looseObject({})]).optional() }).nullish(),
});
const delta = z.looseObject({ content: text, tool_calls: z.array(callPiece).nullish() });
const chunkSchema = z.object({
  // Kimi reports the usage inside the choice.
  choices: z.array(z.object({ delta: delta.nullish(), finish_reason: text, usage })).nullish(),
  usage,
});

/** Gives each piece of text to `onText` as it comes. Only a reply that says that it is finished is whole. */
export async function readReply(response: Response, onText: (text: string) => void): Promise<Reply> {
  const reply: Reply = { message: { role: "assistant", content: "" } };
  const calls = new Map<number | undefined, ToolCall>();
  let finishReason: string | undefined;
  for await (const chunk of chunksOf(response)) {
    const [choice] = chunk.choices ?? [];
    const { role: _, content, tool_calls: pieces, ...providerFields } = choice?.delta ?? {};
    if (content) onText(content);
    reply.message.content += content ?? "";
    addFields(reply.message, providerFields);
    for (const piece of pieces ?? []) {
      const call = addPiece(calls, piece);
      if (!reply.message.tool_calls?.includes(call)) (reply.message.tool_calls ??= []).push(call);
    }
    finishReason = choice?.finish_reason || finishReason;
    reply.usage = chunk.usage ?? choice?.usage ?? reply.usage;
  }
  if (!finishReason) throw cutStream();
  if (finishReason === "length" || finishReason === "content_filter") throw cutReply(finishReason);
  return reply;
}

export function cutStream(): ModelError {
  return new ModelError("The stream was cut before the reply ended.", "回复还没结束，响应流就断了。", {
    temporary: true,
  });
}

export function cutReply(reason: string): ModelError {
  return new ModelError(
    `The provider stopped the reply half way (${reason}), so none of it was used. Ask for a smaller step.`,
    `服务商中途截断了回复（${reason}），这条回复没有采用。请把任务拆小一些。`,
    { cutOff: true },
  );
}

export function brokenStream(said: string): ModelError {
  return new ModelError(`The stream broke off: ${said}`, `响应流出错：${said}`, { temporary: true });
}

async function* chunksOf(response: Response): AsyncGenerator<z.infer<typeof chunkSchema>> {
  try {
    // Without a client, the library would print a broken chunk to the console, unescaped.
    const quiet = { logLevel: "off" } as Parameters<typeof Stream.fromSSEResponse>[2];
    for await (const chunk of Stream.fromSSEResponse(response, new AbortController(), quiet)) {
      yield chunkSchema.parse(chunk);
    }
  } catch (error) {
    if (error instanceof APIError) throw brokenStream(error.message);
    throw error instanceof SyntaxError || error instanceof z.ZodError ? brokenStream("not a chunk") : cutStream();
  }
}

/** `calls` holds the call that each index is at. Some servers give every call the same index, so a new id starts one too. */
function addPiece(calls: Map<number | undefined, ToolCall>, piece: z.infer<typeof callPiece>): ToolCall {
  const { index, id, type: _, function: part, ...providerFields } = piece;
  let call = calls.get(index ?? undefined);
  const isAnother = id && call?.id ? id !== call.id : index == null && part?.name;
  if (!call || isAnother) call = { id: "", type: "function", function: { name: "", arguments: "" } };
  calls.set(index ?? undefined, call);
  call.id ||= id ?? "";
  call.function.name ||= part?.name ?? "";
  const args = part?.arguments ?? "";
  call.function.arguments += typeof args === "string" ? args : JSON.stringify(args);
  addFields(call, providerFields);
  return call;
}

/** Fields that we do not know go back as they came. Text and lists arrive in pieces. */
function addFields(target: Record<string, unknown>, fields: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(fields).filter(([, value]) => value !== null)) {
    const before = target[name];
    if (typeof value === "string") target[name] = (before ?? "") + value;
    else target[name] = Array.isArray(before) ? before.concat(value) : value;
  }
}
