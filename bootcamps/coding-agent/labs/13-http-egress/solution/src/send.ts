import type { IncomingMessage } from "node:http";
import { get, type RequestOptions } from "node:https";

/**
 * Sends one GET and resolves when the headers have arrived. It checks no rule and follows no redirect.
 * The response is a stream of Buffers that holds the connection until you read it to its end or `destroy()` it.
 * When `signal` aborts, the connection is cut: this promise rejects or, if it is too late for that, the stream fails.
 *
 * 发出一个 GET，响应头到达时 resolve。它不检查任何规则，也不跟随重定向。
 * 响应是一个 Buffer 流；在你读完或 `destroy()` 它之前，它一直占着连接。
 * `signal` 中止时连接会被切断：这个 Promise 会 reject；如果它已经 resolve，则是流报错。
 */
export function send(url: URL, options: Pick<RequestOptions, "ca" | "signal" | "lookup">): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    get(url, { ...options, agent: false }, resolve).on("error", reject);
  });
}
