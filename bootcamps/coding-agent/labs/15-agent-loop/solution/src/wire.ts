import { randomBytes } from "node:crypto";
import * as z from "zod";
import type { Message, Reply } from "./model.ts";

/**
 * A message in the Chat Completions format. An empty `tool_calls` must be left out.
 * Chat Completions 格式的一条消息。`tool_calls` 为空时必须省略。
 */
export type WireMessage =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; tool_calls?: WireCall[] }
  | { role: "tool"; tool_call_id: string; content: string };

interface WireCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/**
 * Gives exactly the fields of a WireMessage, and leaves `message` as it is. endpoint.ts adds the provider's own fields.
 * 返回值只含 WireMessage 的字段，且不修改 `message`。服务商自己的字段由 endpoint.ts 补上。
 */
export function toWire(message: Message): WireMessage {
  // #region exercise
  // TODO 4: translate one of our messages.
  // TODO 4：把我们的消息翻译成接口格式。
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.content };
  if (message.role !== "assistant") return message;
  const calls = message.calls.map(({ id, ...rest }): WireCall => ({ id, type: "function", function: rest }));
  return { role: "assistant", content: message.content, ...(calls.length > 0 && { tool_calls: calls }) };
  // #endregion
}

// Providers refuse the next request unless these come back: DeepSeek's reasoning, and Gemini's thought signature.
// 这些字段不送回去，服务商就会拒绝下一次请求：DeepSeek 的思考内容，以及 Gemini 的思考签名。
const wantedBack = { reasoning_content: z.string().nullish(), extra_content: z.unknown().optional() };
const callSchema = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.union([z.string(), z.looseObject({})]).nullish() }),
  ...wantedBack,
});
const choiceSchema = z.object({
  message: z.object({ content: z.string().nullish(), tool_calls: z.array(callSchema).nullish(), ...wantedBack }),
  finish_reason: z.string().nullish(),
});
const completionSchema = z.object({ choices: z.tuple([choiceSchema], z.unknown()) });

/**
 * The reply in a response's body, which is input like any other.
 * 从响应正文中取出回复。正文和其他输入一样，不可轻信。
 */
export function fromWire(body: unknown): Reply {
  const parsed = completionSchema.safeParse(body);
  if (!parsed.success) throw new Error(`The response is not a chat completion:\n${z.prettifyError(parsed.error)}`);
  const [{ message, finish_reason }] = parsed.data.choices;
  // A reply that was cut off would otherwise pass for the final answer. 否则，被截断的回复会被当成最终答案。
  if (finish_reason === "length" || finish_reason === "content_filter") {
    throw new Error(`The model's reply was cut off (${finish_reason})`);
  }
  // So would one that ended in an error, and its calls would run. 以错误结束的回复也一样，而且其中的调用会被执行。
  if (finish_reason && !/^(stop|tool_calls|function_call|end_turn|eos)$/i.test(finish_reason)) {
    throw new Error(`The model's reply did not end well (${finish_reason})`);
  }
  const wireCalls = message.tool_calls ?? [];
  // Some servers send no id, or the arguments as an object. 有的服务端不给 id，或者把参数作为对象发来。
  const calls = wireCalls.map(({ id, function: { name, arguments: input } }) => ({
    id: id || `call_${randomBytes(12).toString("hex")}`,
    name,
    arguments: typeof input === "string" ? input : JSON.stringify(input ?? {}),
  }));
  const providerFields = { message: pickWantedBack(message), calls: wireCalls.map(pickWantedBack) };
  const hasFields = [providerFields.message, ...providerFields.calls].some((fields) => Object.keys(fields).length > 0);
  return { role: "assistant", content: message.content ?? "", calls, ...(hasFields && { providerFields }) };
}

function pickWantedBack(part: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(part).filter(([key, value]) => key in wantedBack && value != null));
}
