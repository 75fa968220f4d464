// The connection to the model. Node's own fetch gives up after 300 s of silence and ignores proxies, so we use undici's.
import type { Dispatcher } from "undici";
import { AgentError } from "../errors.ts";
import type { ModelSettings } from "./settings.ts";

export function isLoopback({ hostname }: URL): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}

export function connect(url: URL, silenceSeconds: number, env: NodeJS.ProcessEnv): ModelSettings["fetch"] {
  // A proxy cannot reach a server on this machine, and over http it would see the key.
  const proxy = isLoopback(url) ? "" : proxyFor(url, env);
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? "";
  const silence = { headersTimeout: silenceSeconds * 1000, bodyTimeout: silenceSeconds * 1000 };
  let dispatcher: Dispatcher | undefined;

  return async (address, request) => {
    const { EnvHttpProxyAgent, fetch } = await import("undici");
    // Many proxies allow a tunnel only to port 443, so plain http is forwarded without one.
    dispatcher ??= new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false }).compose(
      (dispatch) => (options, handler) => dispatch({ ...options, ...silence }, handler),
    );
    // A redirect would carry the conversation to a host that nobody chose.
    return (await fetch(address, { ...request, method: "POST", redirect: "manual", dispatcher })) as Response;
  };
}

/** The proxy's address, from the variables that curl reads, or "" if none is set. */
function proxyFor({ protocol }: URL, env: NodeJS.ProcessEnv): string {
  const names = [protocol === "https:" ? "https_proxy" : "http_proxy", "all_proxy"];
  const name = names.flatMap((name) => [name, name.toUpperCase()]).find((name) => env[name]?.trim());
  const value = name && env[name]?.trim().replace(/^socks5h:/, "socks5:");
  if (!value) return "";
  const proxy = URL.parse(value.includes("://") ? value : `http://${value}`);
  if (proxy && ["http:", "https:", "socks5:"].includes(proxy.protocol)) return proxy.href;
  // The value is not quoted, because it may hold a password.
  throw new AgentError(
    `${name} must be the address of an http, https or socks5 proxy.`,
    `${name} 必须是 http、https 或 socks5 代理的地址。`,
  );
}
