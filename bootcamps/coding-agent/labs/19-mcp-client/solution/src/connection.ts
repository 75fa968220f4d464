// JSON-RPC over a channel: requests go out, and each reply finds its request.
// 通道之上的 JSON-RPC：发出请求，让每条回复找到自己的请求。
import type { Channel } from "./channel.ts";
import { METHOD_NOT_FOUND, serverError, serverGone } from "./protocol.ts";

/** The two ends of a promise that waits for a reply. 等待回复的那个 Promise 的两个出口。 */
interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export class Connection {
  readonly #channel: Channel;
  /** The requests that have no reply yet, by id. 还没有收到回复的请求，以 id 为键。 */
  readonly #waiting = new Map<number, Waiting>();
  #nextId = 1;
  /** Why the server has gone, once it has. 服务器退出的原因；退出之前是 undefined。 */
  #gone: string | undefined;

  constructor(channel: Channel) {
    this.#channel = channel;
    channel.listen(
      (line) => this.#receive(line),
      (reason) => this.#end(reason),
    );
  }

  /** A message with no id, to which no reply comes. 不带 id 的消息，对方不会回复。 */
  notify(method: string, params?: object): void {
    this.#send({ method, params });
  }

  /**
   * Sends `{ id, method, params }`, with an id that this connection has not used before, and settles when `#receive` sees
   * the reply. It does not wait for earlier requests.
   *
   * If `signal` aborts while it waits, it rejects with `signal.reason`, and notifies "notifications/cancelled" with
   * `{ requestId: id }`. An abort after it has settled sends nothing.
   *
   * It rejects at once, and sends nothing, if `signal` has aborted already (with `signal.reason`), or if the server has
   * gone already (with `serverGone(reason)`).
   *
   * 发送 `{ id, method, params }`，id 必须是这条连接没用过的；`#receive` 收到回复时，它才有结果。它不等待更早的请求。
   *
   * 等待期间 `signal` 被中止：以 `signal.reason` 拒绝，并发出通知 "notifications/cancelled"，params 是 `{ requestId: id }`。
   * 已经有结果之后再中止，什么也不发送。
   *
   * 调用时 `signal` 已经中止（以 `signal.reason` 拒绝），或服务器已经退出（以 `serverGone(reason)` 拒绝）：立即拒绝，什么也不发送。
   */
  async request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    // #region exercise
    // TODO 1: make a promise, keep its two ends in #waiting, and send. Leave `signal` and #gone until `replies` passes.
    // TODO 1：新建一个 Promise，把它的两个出口存进 #waiting，再发送。`signal` 和 #gone 可以等 `replies` 通过之后再处理。
    signal?.throwIfAborted();
    if (this.#gone !== undefined) throw serverGone(this.#gone);
    const id = this.#nextId++;
    const cancel = () => {
      this.#waiting.get(id)?.reject(signal?.reason);
      if (this.#waiting.delete(id)) this.notify("notifications/cancelled", { requestId: id });
    };
    signal?.addEventListener("abort", cancel);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#send({ id, method, params });
    }).finally(() => signal?.removeEventListener("abort", cancel));
    // #endregion
  }

  /**
   * Takes one line from the server, and never throws. The line is one of:
   * - A reply: it has no `method`. The request with its `id` resolves to its `result`, or, if it has an `error`, rejects
   *   with `serverError(error)`. A reply that nobody waits for is ignored.
   * - The server's own request: it has a `method` and an `id`, which may be a string, or 0, or equal to one of ours.
   *   Answer "ping" with `{ id, result: {} }`, and any other with `{ id, error: METHOD_NOT_FOUND }`.
   * - A notification: it has a `method` and no `id`. Ignore it.
   * - Anything that is no JSON object, such as a line of the server's log. Ignore it.
   *
   * 处理服务器发来的一行，不抛出异常。这一行是以下四种之一：
   * - 回复：没有 `method`。`id` 相同的那个请求得到它的 `result`；它带有 `error` 时，则以 `serverError(error)` 拒绝。没人等待的回复，忽略。
   * - 服务器自己的请求：有 `method` 也有 `id`。这个 `id` 可能是字符串、0，也可能和我们的某个 id 相同。
   *   对 "ping" 回答 `{ id, result: {} }`，对其他请求回答 `{ id, error: METHOD_NOT_FOUND }`。
   * - 通知：有 `method`，没有 `id`。忽略。
   * - 不是 JSON 对象的任何内容，比如服务器的一行日志。忽略。
   */
  #receive(line: string): void {
    // #region exercise
    // TODO 2: find out which of the four it is. Look at `method` before you look at `id`.
    // TODO 2：判断它是四种里的哪一种。先看 `method`，再看 `id`。
    const { id, method, result, error } = parse(line) ?? {};
    if (method !== undefined) {
      if (id !== undefined) this.#send(method === "ping" ? { id, result: {} } : { id, error: METHOD_NOT_FOUND });
      return;
    }
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(serverError(error));
    else waiting?.resolve(result);
    // #endregion
  }

  /**
   * The server has gone. Every request that waits rejects with `serverGone(reason)`, and so does every later one.
   *
   * 服务器已经退出。所有还在等待的请求都以 `serverGone(reason)` 拒绝，之后的请求也一样。
   */
  #end(reason: string): void {
    // #region exercise
    // TODO 3: no reply will ever come. Tell those who wait, and remember it for `request`.
    // TODO 3：不会再有回复了。通知还在等待的请求，并记下来供 `request` 使用。
    this.#gone = reason;
    for (const { reject } of this.#waiting.values()) reject(serverGone(reason));
    this.#waiting.clear();
    // #endregion
  }

  #send(message: object): void {
    this.#channel.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}

// #region solution-only
function parse(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
// #endregion
