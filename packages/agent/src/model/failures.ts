// Says in plain words why a request failed, as the kind of error that tells the agent what to do next.
import { CutOffError, type ModelError, OverflowError, RequestError, type Text } from "../errors.ts";
import { isObject, parseJson } from "../messages.ts";

/** Finish reasons of a whole reply. Providers keep inventing reasons for failure, so we list the good ones. */
const ENDED_WELL = /^(stop|tool_calls?|function_call|end_turn|tool_use|stop_sequence|eos|eos_token|complete)$/i;
const CUT_OFF = /^(length|max_tokens|max_output_tokens|content.filter|refusal|sensitive|safety)$/i;
const WINDOW_FULL = /^(model_length|model_context_window_exceeded)$/i;

/** No status or code is common to all providers, so an overflow is known by its wording. */
const OVERFLOW =
  /context.{0,20}(length|window|size|limit|overflow)|(prompt|input|request|messages?)[\w ]{0,30}too.(long|large)|token.limit|too many tokens|(input|prompt) (token count|length)|reduce the length|exceeds max length|上下文|超长/i;
const RATE_LIMIT = /rate.?limit|per.min|throttl|quota|please wait/i;

/** Throws unless `reason` says that the reply is whole. */
export function checkFinish(reason: string | undefined): void {
  if (!reason) throw cutStream();
  if (ENDED_WELL.test(reason)) return;
  if (WINDOW_FULL.test(reason)) throw overflow(reason);
  if (!CUT_OFF.test(reason)) throw brokenStream(`finish_reason ${reason}`);
  throw new CutOffError(
    `The provider stopped the reply half way (${reason}), so none of it was used. Ask for a smaller step.`,
    `回复被截断（${reason}），这条回复没有采用。请把任务拆小一些。`,
  );
}

export function cutStream(cause?: string): RequestError {
  const [en, zh] = cause ? [` (${cause})`, `（${cause}）`] : ["", ""];
  return new RequestError({ en: `The stream was cut before the reply ended${en}.`, zh: `响应流中途断开${zh}。` });
}

export function badChunk(): RequestError {
  return new RequestError({ en: "The stream broke off: not a chunk.", zh: "响应流出错：无法解析的数据块。" });
}

/** An error that arrived inside a stream, after the status 200. */
export function brokenStream(error: unknown): ModelError {
  const said = wordsOf(error);
  if (isOverflow(`${said} ${JSON.stringify(error)}`)) return overflow(said);
  return new RequestError({ en: `The stream broke off: ${said}`, zh: `服务端在流中报错：${said}` });
}

/** A response whose status is not a success. `body` is its text. */
export function refusal({ status, headers }: Response, body: string): ModelError {
  const said = `${status} ${wordsOf(parseJson(body) ?? body) || "(no body)"}`;
  if (status === 413 || ([400, 422, 500].includes(status) && isOverflow(body))) return overflow(said);
  const { en, zh } = advice(status, body);
  const text = { en: `The endpoint answered ${said}${en && `\n${en}`}`, zh: `接口返回 ${said}${zh && `\n${zh}`}` };
  return new RequestError(text, { status, retryAfter: headers.get("retry-after") });
}

/** The message in an error of any provider's shape, on one short line. */
export function wordsOf(error: unknown): string {
  const inner = Array.isArray(error) ? error[0] : isObject(error) && (error.error ?? error.message ?? error.detail);
  if (inner) return wordsOf(inner);
  const text = (typeof error === "string" ? error : (JSON.stringify(error) ?? "")).replace(/\s+/g, " ").trim();
  // The cut falls before a word, so that it cannot leave half of a key, which masking would miss.
  return text.length <= 400 ? text : `${text.slice(0, 400).replace(/[!-~]{1,200}$/, "")}…`;
}

const isOverflow = (text: string) => OVERFLOW.test(text) && !RATE_LIMIT.test(text);

function overflow(said: string): OverflowError {
  return new OverflowError(
    `The request does not fit the model's context: ${said}\nShorten it, or give the server a larger context. Keep AGENT_CONTEXT_TOKENS below that.`,
    `请求超出了模型的上下文：${said}\n请精简请求，或调大服务端的上下文，并让 AGENT_CONTEXT_TOKENS 低于它。`,
  );
}

function advice(status: number, body: string): Text {
  const check = (what: string) => ({ en: `Check ${what}.`, zh: `请检查 ${what}。` });
  if (status < 400) {
    return { en: "Redirects are not followed. Check AGENT_MODEL_URL.", zh: "不跟随重定向，请检查 AGENT_MODEL_URL。" };
  }
  if (status < 500 && /v1\/responses|responses api/i.test(body)) {
    return { en: "This model may need AGENT_MODEL_API=responses.", zh: "这个模型可能需要 AGENT_MODEL_API=responses。" };
  }
  if (status === 401 || status === 403) return check("AGENT_MODEL_KEY");
  if (status === 404) return check("AGENT_MODEL_URL, AGENT_MODEL, AGENT_MODEL_API");
  if (status === 429 && /quota/i.test(body)) {
    // OpenAI sends insufficient_quota for an empty account, and Qwen sends the same for a limit per minute.
    return {
      en: "A limit per minute will pass; an empty account will not.",
      zh: "若是每分钟限额，稍后即可恢复；若是余额不足，需要充值。",
    };
  }
  return { en: "", zh: "" };
}
