// JSON-RPC over a channel. A request ends with its reply, with an abort, or with the end of the server.
import * as z from "zod";
import { parseJson } from "../messages.ts";
import type { Channel } from "./channel.ts";

const messageSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  result: z.unknown().optional(),
  // A malformed error must still end its request.
  error: z.looseObject({}).nullish().catch({}),
});

type Ending = { result: unknown } | { error: unknown };

export class Connection {
  readonly #channel: Channel;
  /** By id: the function that ends each request that still waits. */
  readonly #waiting = new Map<unknown, (ending: Ending) => void>();
  #lastId = 0;
  #gone?: Error;

  constructor(channel: Channel) {
    this.#channel = channel;
    channel.listen(
      (line) => this.#receive(line),
      (reason) => {
        this.#gone = new Error(`The server has gone: ${reason} (服务器已退出)`);
        for (const finish of this.#waiting.values()) finish({ error: this.#gone });
      },
    );
  }

  notify(method: string, params?: object): void {
    this.#send({ method, params });
  }

  request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#gone) throw this.#gone;
      const id = ++this.#lastId;
      // All three endings come through here, so whichever is first also switches off the other two.
      const finish = (ending: Ending) => {
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        if ("error" in ending) reject(ending.error);
        else resolve(ending.result);
      };
      const cancel = () => {
        finish({ error: signal?.reason });
        // MCP does not allow the handshake to be cancelled.
        if (method !== "initialize") this.notify("notifications/cancelled", { requestId: id });
      };
      this.#waiting.set(id, finish);
      signal?.addEventListener("abort", cancel);
      this.#send({ id, method, params });
    });
  }

  #receive(line: string): void {
    // Many servers print a greeting or a log among their messages. Such a line has no id.
    const { id, method, result, error } = messageSchema.safeParse(parseJson(line)).data ?? {};
    if (id === undefined) return;
    // The server numbers its own requests, so a line with a method is no reply, even if its id equals one of ours.
    if (method === "ping") this.#send({ id, result: {} });
    else if (method !== undefined) this.#send({ id, error: { code: -32601, message: "Method not found" } });
    else if (!error) this.#waiting.get(id)?.({ result });
    else this.#waiting.get(id)?.({ error: new Error(`Error ${error.code}: ${error.message} (服务器报错)`) });
  }

  #send(message: object): void {
    this.#channel.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}
