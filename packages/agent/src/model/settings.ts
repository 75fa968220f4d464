// Which model to talk to. There is no default: your code goes only where you say.
import { AgentError } from "../errors.ts";
import { connect, isLoopback } from "./connection.ts";

export const APIS = ["chat", "responses", "anthropic"] as const;
export type Api = (typeof APIS)[number];

export interface ModelSettings {
  /** The protocol: Chat Completions, OpenAI's Responses, or Anthropic's Messages. */
  api: Api;
  /** The API's address, without the last part, such as /chat/completions. */
  url: string;
  model: string;
  key?: string;
  /** A conversation that outgrows this is compacted. */
  contextTokens: number;
  /** How long the server may send nothing. */
  silenceSeconds: number;
  /** A scripted model puts its own function here. */
  fetch(
    url: string,
    request: { headers: Record<string, string>; body: string; signal: AbortSignal },
  ): Promise<Response>;
}

export const DEFAULT_CONTEXT_TOKENS = 60_000;
export const DEFAULT_SILENCE_SECONDS = 600;

/** Undefined if no model is set. */
export function readSettings(env: NodeJS.ProcessEnv): ModelSettings | undefined {
  const [address, model, key] = [env.AGENT_MODEL_URL, env.AGENT_MODEL, env.AGENT_MODEL_KEY].map((text) => text?.trim());
  if (!address && !model) return undefined;
  if (!address || !model) {
    const missing = address ? "AGENT_MODEL" : "AGENT_MODEL_URL";
    throw new AgentError(`Set ${missing} too. See docs/agent.md.`, `还需要设置 ${missing}，见 docs/agent.zh-CN.md。`);
  }
  const url = URL.parse(address);
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search) {
    throw new AgentError(
      "AGENT_MODEL_URL must start with https:// or http://, and hold no password and no query.",
      "AGENT_MODEL_URL 必须以 https:// 或 http:// 开头，且不能带密码或查询参数。",
    );
  }
  if (key && url.protocol === "http:" && !isLoopback(url)) {
    throw new AgentError("The key is sent only over https, or to this machine.", "密钥只通过 https 发送，或发给本机。");
  }
  // Checked here because fetch's own complaint would quote the key.
  if (key && !/^[!-~]+$/.test(key)) {
    throw new AgentError(
      "AGENT_MODEL_KEY holds a space or a character that is not ASCII. Copy it again.",
      "AGENT_MODEL_KEY 里有空格或非 ASCII 字符，请重新复制。",
    );
  }
  const api = APIS.find((name) => name === (env.AGENT_MODEL_API?.trim().toLowerCase() || "chat"));
  if (!api) {
    const names = APIS.join(", ");
    throw new AgentError(`AGENT_MODEL_API must be one of ${names}.`, `AGENT_MODEL_API 只能是 ${names} 之一。`);
  }
  const contextTokens = wholeNumber(env, "AGENT_CONTEXT_TOKENS", 8000, 100_000_000) ?? DEFAULT_CONTEXT_TOKENS;
  const silenceSeconds = wholeNumber(env, "AGENT_SILENCE_SECONDS", 1, 86_400) ?? DEFAULT_SILENCE_SECONDS;
  const fetch = connect(url, silenceSeconds, env);
  return { api, url: baseOf(url, api), model, key: key || undefined, contextTokens, silenceSeconds, fetch };
}

function baseOf(url: URL, api: Api): string {
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  // Providers publish their Anthropic address without /v1, because Anthropic's own client adds it.
  return url.origin + path + (api === "anthropic" && !/\/v\d+$/.test(path) ? "/v1" : "");
}

function wholeNumber(env: NodeJS.ProcessEnv, name: string, min: number, max: number): number | undefined {
  if (!env[name]?.trim()) return undefined;
  const value = Number(env[name]);
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new AgentError(
    `${name} must be a whole number, at least ${min} and at most ${max}.`,
    `${name} 必须是 ${min} 到 ${max} 之间的整数。`,
  );
}
