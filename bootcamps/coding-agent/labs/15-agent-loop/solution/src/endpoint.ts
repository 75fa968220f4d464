import type { Message, Model } from "./model.ts";
import { fromWire, toWire, type WireMessage } from "./wire.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/**
 * The model behind an OpenAI-compatible endpoint. There is no default: your code goes only where you say.
 * OpenAI 兼容接口背后的模型。没有默认地址：你的代码只会发往你指定的地方。
 */
export function endpointModel(env: NodeJS.ProcessEnv, timeoutMs = 120_000): Model {
  const { url, model, key } = readSettings(env);
  return async ({ messages, tools, signal }) => {
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
    // noAnswer keeps the deadline alive: Node 20 collects a timeout that only AbortSignal.any refers to.
    // noAnswer 保住了截止时间：只被 AbortSignal.any 引用的超时信号，会被 Node 20 回收。
    const deadline = AbortSignal.timeout(timeoutMs);
    const noAnswer = (error: Error & { cause?: { code?: string; message?: string } }): never => {
      const cause = error.cause?.code ?? error.cause?.message ?? error.message;
      throw new Error(`No answer from ${url.origin}: ${deadline.aborted ? `waited ${timeoutMs} ms` : cause}`);
    };
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, messages: messages.map(toRequestMessage), tools: functions }),
      // A redirect would carry the conversation to a host that nobody chose. 重定向会把对话带到一个没人指定过的主机。
      redirect: "manual",
      signal: AbortSignal.any(signal ? [deadline, signal] : [deadline]),
    }).catch(noAnswer);
    const body = await response.text().catch(noAnswer);
    // Some servers quote the key that they refuse. 有的服务端拒绝密钥时，会把它原样写进报错。
    const excerpt = (key ? body.replaceAll(key, "[key]") : body).slice(0, 300);
    if (!response.ok) throw new Error(`The endpoint answered ${response.status}: ${excerpt}`);
    return fromWire(parseJson(body, excerpt));
  };
}

/**
 * `toWire`'s message, with the fields that the provider wants back, each where it came from.
 * `toWire` 生成的消息，再把服务商要求送回的字段各自放回原处。
 */
export function toRequestMessage(message: Message): WireMessage {
  if (message.role !== "assistant") return toWire(message);
  const { providerFields, ...reply } = message;
  const wire = { ...toWire(reply), ...providerFields?.message };
  if (wire.role !== "assistant" || !wire.tool_calls) return wire;
  return { ...wire, tool_calls: wire.tool_calls.map((call, index) => ({ ...call, ...providerFields?.calls[index] })) };
}

function readSettings(env: NodeJS.ProcessEnv): { url: URL; model: string; key?: string } {
  const [base, model, key] = [env.AGENT_MODEL_URL, env.AGENT_MODEL, env.AGENT_MODEL_KEY].map((value) => value?.trim());
  if (!base || !model) throw new Error("Set AGENT_MODEL_URL and AGENT_MODEL (请先设置这两个环境变量)");
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error("AGENT_MODEL_URL must be an http or https URL with no user name or password");
  }
  if (key && url.protocol === "http:" && !LOOPBACK.includes(url.hostname)) {
    throw new Error("AGENT_MODEL_KEY is sent only over https, or to this machine");
  }
  // Checked here because fetch's own complaint would quote the key. 在这里检查，是因为 fetch 自己的报错会带出密钥。
  if (key && /[^!-~]/.test(key)) throw new Error("AGENT_MODEL_KEY holds a space or a character that is not ASCII");
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return { url, model, key };
}

function parseJson(body: string, excerpt: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Error(`The response is not JSON. Is AGENT_MODEL_URL the API's address? It began: ${excerpt}`);
  }
}
