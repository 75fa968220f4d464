// What one event of a streamed reply holds. Nothing here is left to write.
// 流式回复的一个事件里有什么。这个文件已经写好。
import * as z from "zod";

// The tests look for the Chinese labels. 测试匹配的是其中的中文标签。
export const CUT_STREAM = "The stream ended before the reply did (响应流中途断开)";
export const CUT_REPLY = "The model was stopped before it had finished (回复被截断)";
export const BAD_CHUNK = "The stream holds something that is no chunk (无法解析的数据块)";
export const SERVER_ERROR = "The server reported an error in the stream (服务端在流中报错)";

/** Fields that only some providers send, such as `reasoning_content`. 只有部分服务商才发送的字段，如 `reasoning_content`。 */
export type Extras = Record<string, unknown>;

/** The tokens that a request used. 一次请求用掉的 token 数。 */
export interface Usage {
  prompt_tokens?: number;
  completion_tokens?: number;
  [providerField: string]: unknown;
}

/** A piece of a tool call. What the server left out is "". 工具调用的一个片段；服务端没给的字段是 ""。 */
export interface CallPiece {
  /** Which call this is a piece of. 它属于哪一次调用。 */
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
  /** Why the reply ended, in the one chunk that says so. 回复结束的原因，只出现在宣告结束的那个数据块里。 */
  finishReason?: string;
  usage?: Usage;
}

const text = z.string().nullish();
const pieceSchema = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});
const deltaSchema = z.looseObject({ content: text, tool_calls: z.array(pieceSchema).nullish() });
const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: text })).nullish(),
  usage: z.looseObject({ prompt_tokens: z.number().optional(), completion_tokens: z.number().optional() }).nullish(),
  error: z.unknown().optional(),
});

/** Checks one event's JSON, and flattens it. Throws BAD_CHUNK or SERVER_ERROR. 校验一个事件的 JSON 并整理成 Chunk，否则抛出异常。 */
export function parseChunk(data: string): Chunk {
  let parsed: z.infer<typeof chunkSchema>;
  try {
    parsed = chunkSchema.parse(JSON.parse(data));
  } catch (cause) {
    throw new Error(BAD_CHUNK, { cause });
  }
  if (parsed.error) throw new Error(`${SERVER_ERROR}: ${JSON.stringify(parsed.error)}`);

  const choice = parsed.choices?.[0];
  const { role: _role, content, tool_calls, ...extras } = choice?.delta ?? {};
  const calls = (tool_calls ?? []).map(({ index, id, type: _type, function: called, ...extras }) => ({
    // Some servers send each call whole, with no index. 有的服务端把每次调用整个发来，不带 index。
    index: index ?? id ?? 0,
    id: id ?? "",
    name: called?.name ?? "",
    arguments: called?.arguments ?? "",
    extras,
  }));
  const finishReason = choice?.finish_reason || undefined;
  return { text: content ?? "", calls, extras, finishReason, usage: parsed.usage ?? undefined };
}

/**
 * Adds `extras` to a message or a call. Text and lists grow piece by piece, null adds nothing, and the rest is replaced.
 * 把 `extras` 并入一条消息或一次调用：文本和数组逐段接上，null 忽略，其他值直接覆盖。
 */
export function addExtras(target: Extras, extras: Extras): void {
  for (const [name, value] of Object.entries(extras)) {
    const old = target[name];
    if (typeof old === "string" && typeof value === "string") target[name] = old + value;
    else if (Array.isArray(old) && Array.isArray(value)) target[name] = [...old, ...value];
    else if (value !== null) target[name] = value;
  }
}
