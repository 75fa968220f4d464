import { ToolError } from "@coding-agent/tools";
import { send } from "./send.ts";
import { checkUrl } from "./url-rule.ts";

export interface HttpPolicy {
  hosts: readonly string[];
  maxBytes: number;
  timeoutMs: number;
  /**
   * The certificate to trust, for `send`. The tests' server has one of its own.
   * 要信任的证书，传给 `send`。测试的服务器有自己的证书。
   */
  ca?: string;
  /**
   * For the homework.
   * 作业里才用到。
   */
  allowPrivateAddresses?: boolean;
}

export interface Page {
  status: number;
  /**
   * The content-type header, or "".
   * content-type 响应头，没有则为 ""。
   */
  contentType: string;
  /**
   * Decoded as UTF-8.
   * 按 UTF-8 解码。
   */
  body: string;
}

/**
 * Gets the page at a model's URL. A status such as 404 is a result. No connection outlives the call.
 *
 * Throws what `checkUrl` and `readBody` throw, or a ToolError whose code is:
 * - REDIRECT_REFUSED for a status from 300 to 399, with `{ hint }` quoting the location header;
 * - TIMEOUT if the whole exchange, body included, takes longer than `timeoutMs`.
 * Any other failure, such as a cut connection, is an error too, and never TIMEOUT.
 *
 * 获取模型给的 URL 上的页面。404 这样的状态也是正常结果。调用结束后不留下任何连接。
 *
 * `checkUrl` 和 `readBody` 的错误原样抛出；此外还会抛出这两种 ToolError：
 * - REDIRECT_REFUSED：状态码在 300 到 399 之间，`{ hint }` 里要带上 location 响应头；
 * - TIMEOUT：整个过程（包括响应体）超过了 `timeoutMs`。
 * 连接中断等其他故障同样是错误，但不能报成 TIMEOUT。
 */
export async function httpGet(text: string, policy: HttpPolicy): Promise<Page> {
  // TODO: check the URL, send the request under a deadline, look at the status, and only then read the body.
  // TODO: 检查 URL，带着截止时间发出请求，先看状态码，再读响应体。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 HTTPS 出站规则");
}

/**
 * All the bytes of a stream. As soon as there are more than `maxBytes`, it stops and throws RESPONSE_TOO_LARGE.
 * 读出流的全部字节。一旦超过 `maxBytes`，立即停止并抛出 RESPONSE_TOO_LARGE。
 */
export async function readBody(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  // TODO: the stream may be far larger than your memory.
  // TODO: 这个流可能比你的内存大得多。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 HTTPS 出站规则");
}
