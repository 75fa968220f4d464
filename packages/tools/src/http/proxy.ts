// The proxy that gives a sandboxed command HTTPS to some hosts, under the host and address rules of `http_get`.

import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { addAbortSignal, type Duplex, pipeline } from "node:stream";
import { quote, ToolError } from "../core/errors.ts";
import { checkedRoute, hostnameOf, networkError } from "./address-rule.ts";
import { hostSchema } from "./url-rule.ts";

const CONNECTIONS = 512;
const RECORDED_HOSTS = 100;
const HOST_CHARACTERS = 260;

/** Serves one command. It passes bytes on and never opens the TLS, so the command checks certificates itself. */
export class HostProxy {
  /** Each host that was asked for, and whether the rules allowed it. */
  readonly asked: Map<string, boolean> = new Map();
  /** Why a connection was refused, or failed. */
  readonly problems: Set<string> = new Set();
  readonly #hosts: readonly string[];
  readonly #allowPrivateAddresses: boolean;

  constructor(hosts: readonly string[], allowPrivateAddresses: boolean) {
    this.#hosts = hosts;
    this.#allowPrivateAddresses = allowPrivateAddresses;
  }

  /** Listens on a Unix socket until `signal` aborts, which also ends every connection. */
  async listen(socketPath: string, signal: AbortSignal): Promise<void> {
    setMaxListeners(0, signal);
    const server = createServer((request, response) => {
      const host = URL.parse(request.url ?? "")?.host;
      if (host) this.#record(host, false, `${quote(host)} was refused: only HTTPS is allowed`);
      response.writeHead(403, { connection: "close" }).end();
    });
    server.maxConnections = CONNECTIONS;
    server.on("connection", (client) => addAbortSignal(signal, client).on("error", () => {}));
    server.on("connect", (request, client, head) => void this.#tunnel(request.url, client, head, signal));
    await once(server.listen({ path: socketPath, signal }), "listening");
  }

  async #tunnel(target: string | undefined, client: Duplex, head: Buffer, signal: AbortSignal): Promise<void> {
    const host = hostSchema.safeParse(target).data;
    if (!host || !this.#hosts.includes(host)) {
      if (host)
        this.#record(host, false, `${quote(host)} was refused: it is not among the "sandbox.hosts" of the policy`);
      return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }
    const url = new URL(`https://${host}`);
    this.#record(host, true);
    try {
      const route = await checkedRoute(url, this.#allowPrivateAddresses, signal);
      const server = connect({ ...route, host: hostnameOf(url), port: Number(url.port || 443), noDelay: true, signal });
      await once(server, "connect");
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      server.write(head);
      pipeline(client, server, client, () => server.destroy());
    } catch (thrown) {
      if (signal.aborted) return;
      const isRefused = thrown instanceof ToolError && thrown.code === "ADDRESS_NOT_ALLOWED";
      const { reason, hint } = networkError(thrown, host);
      this.#record(host, !isRefused, hint ? `${reason}. ${hint}` : reason);
      client.end(`HTTP/1.1 ${isRefused ? "403 Forbidden" : "502 Bad Gateway"}\r\n\r\n`);
    }
  }

  /** The command chooses these names, so there is a limit on how much it can put in the log. */
  #record(host: string, isAllowed: boolean, problem?: string): void {
    const isTooMuch = host.length > HOST_CHARACTERS || this.asked.size >= RECORDED_HOSTS;
    if (isTooMuch && !this.#hosts.includes(host)) return void this.asked.set("(more)", false);
    this.asked.set(host, isAllowed);
    if (problem) this.problems.add(problem);
  }
}
