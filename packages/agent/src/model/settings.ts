// Which model to talk to. There is no default: your code goes only where you say.
import { AgentError } from "../errors.ts";

export interface ModelSettings {
  /** The API's address, without /chat/completions. */
  url: string;
  model: string;
  key?: string;
  /** A conversation that outgrows this is compacted. */
  contextTokens: number;
  /** A scripted model puts its own here. */
  fetch: typeof fetch;
}

export const DEFAULT_CONTEXT_TOKENS = 60_000;
const MIN_CONTEXT_TOKENS = 8000;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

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
  if (key && url.protocol === "http:" && !LOOPBACK.includes(url.hostname)) {
    throw new AgentError("The key is sent only over https, or to this machine.", "密钥只通过 https 发送，或发给本机。");
  }
  // Checked here because fetch's own complaint would quote the key.
  if (key && !/^[!-~]+$/.test(key)) {
    throw new AgentError(
      "AGENT_MODEL_KEY holds a space or a character that is not ASCII. Copy it again.",
      "AGENT_MODEL_KEY 里有空格或非 ASCII 字符，请重新复制。",
    );
  }
  const contextTokens = Number(env.AGENT_CONTEXT_TOKENS?.trim() || DEFAULT_CONTEXT_TOKENS);
  if (!Number.isInteger(contextTokens) || contextTokens < MIN_CONTEXT_TOKENS) {
    throw new AgentError(
      `AGENT_CONTEXT_TOKENS must be a whole number, at least ${MIN_CONTEXT_TOKENS}.`,
      `AGENT_CONTEXT_TOKENS 必须是不小于 ${MIN_CONTEXT_TOKENS} 的整数。`,
    );
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  return { url: url.origin + path, model, key: key || undefined, contextTokens, fetch };
}
