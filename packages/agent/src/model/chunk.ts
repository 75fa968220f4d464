// One event of a Chat Completions stream. Servers differ in many small ways, and this file evens them out.
import * as z from "zod";
import { isObject, parseJson } from "../messages.ts";
import { badChunk, brokenStream } from "./failures.ts";

/** Fields that only some providers send, such as `reasoning_content`. */
export type Extras = Record<string, unknown>;

export interface Usage {
  prompt_tokens?: number;
  completion_tokens?: number;
}

/** A piece of a tool call. What the server left out is "". */
export interface CallPiece {
  index: number | string;
  id: string;
  name: string;
  arguments: string;
  extras: Extras;
}

export interface Chunk {
  text: string;
  calls: CallPiece[];
  extras: Extras;
  finishReason?: string;
  usage?: Usage;
}

const text = z.string().nullish();
// A count that makes no sense is dropped. It must not fail the reply, or get into session.json.
const count = z.int().min(0).optional().catch(undefined);
const usage = z.object({ prompt_tokens: count, completion_tokens: count }).nullish().catch(undefined);
const piece = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
});
// Mistral sends a list of parts, of which some are text and some are thinking.
const content = z.union([text, z.array(z.union([z.string(), z.looseObject({ type: text, text })]))]).optional();
const delta = z.looseObject({ content, tool_calls: z.array(piece).nullish() });
const chunkSchema = z.object({
  // Kimi reports the usage inside the choice, and OpenRouter an error.
  choices: z
    .array(z.object({ delta: delta.nullish(), finish_reason: text, usage, error: z.unknown().optional() }))
    .nullish(),
  usage,
});

export function parseChunk(data: string): Chunk {
  const json = parseJson(data);
  // Gemini wraps its errors in a list.
  const outer = Array.isArray(json) ? json[0] : json;
  if (isObject(outer) && (outer.error || outer.object === "error")) throw brokenStream(outer);
  const chunk = chunkSchema.safeParse(json).data;
  if (!chunk) throw badChunk();
  const choice = chunk.choices?.[0];
  if (choice?.error) throw brokenStream(choice.error);

  const { role: _role, content, tool_calls, ...extras } = choice?.delta ?? {};
  const calls = (tool_calls ?? []).map(({ index, id, type: _type, function: called, ...extras }) => {
    const args = called?.arguments ?? "";
    const json = typeof args === "string" ? args : JSON.stringify(args);
    return { index: index ?? 0, id: id ?? "", name: called?.name ?? "", arguments: json, extras };
  });
  const parts = Array.isArray(content) ? content : [content];
  const texts = parts.map((part) => (isObject(part) ? (part.type ?? "text") === "text" && part.text : part) || "");
  const finishReason = choice?.finish_reason || undefined;
  return { text: texts.join(""), calls, extras, finishReason, usage: chunk.usage ?? choice?.usage ?? undefined };
}

/** Adds a piece's extras to a message or a call. Text and lists grow, null adds nothing, and the rest is replaced. */
export function addExtras(target: Extras, extras: Extras): void {
  for (const [name, value] of Object.entries(extras)) {
    const before = target[name];
    if (typeof before === "string" && typeof value === "string") target[name] = before + value;
    else if (Array.isArray(before) && Array.isArray(value)) for (const item of value) before.push(item);
    else if (value !== null) target[name] = value;
  }
}
