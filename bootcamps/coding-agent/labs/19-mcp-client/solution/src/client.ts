// The three things that an agent asks of an MCP server. Each passes its `signal` to every request that it makes, and lets
// the errors of those requests through.
// Agent 要向 MCP 服务器请求的三件事。每个函数都把自己的 `signal` 传给它发出的每个请求，请求的异常照常向外抛。
import type { Connection } from "./connection.ts";
import { type CallReply, HELLO, type ListedTool, type Page, unknownVersion, VERSIONS } from "./protocol.ts";

/**
 * Requests "initialize" with HELLO. If the result's `protocolVersion` is any of VERSIONS, it then notifies
 * "notifications/initialized". Otherwise it sends nothing more, and throws `unknownVersion(protocolVersion)`.
 *
 * 以 HELLO 为 params 请求 "initialize"。结果里的 `protocolVersion` 是 VERSIONS 中的任何一个，就接着发出通知
 * "notifications/initialized"；否则不再发送任何消息，抛出 `unknownVersion(protocolVersion)`。
 */
export async function initialize(connection: Connection, signal?: AbortSignal): Promise<void> {
  // #region exercise
  // TODO 4: ask, wait for the answer, check it, and only then say that you are ready.
  // TODO 4：发出请求，等到回答，检查之后，才告诉服务器你准备好了。
  const { protocolVersion } = (await connection.request("initialize", HELLO, signal)) as { protocolVersion: string };
  if (!VERSIONS.includes(protocolVersion)) throw unknownVersion(protocolVersion);
  connection.notify("notifications/initialized");
  // #endregion
}

/**
 * The tools of all pages, in order. Request "tools/list" with `{}`, and then with `{ cursor }` for as long as the `Page`
 * has a `nextCursor` that is a string. Any string counts, even "", and goes back as it came. A page may hold no tools.
 *
 * 按顺序返回所有页的工具。先以 `{}` 请求 "tools/list"；只要得到的 `Page` 里 `nextCursor` 是字符串，就再以 `{ cursor }` 请求下一页。
 * 任何字符串都算，"" 也算，而且要原样送回。某一页可能一个工具也没有。
 */
export async function listTools(connection: Connection, signal?: AbortSignal): Promise<ListedTool[]> {
  // #region exercise
  // TODO 5: only the cursor says whether there is more.
  // TODO 5：后面还有没有，只看游标。
  const tools: ListedTool[] = [];
  for (let params = {}; ; ) {
    const page = (await connection.request("tools/list", params, signal)) as Page;
    tools.push(...page.tools);
    if (typeof page.nextCursor !== "string") return tools;
    params = { cursor: page.nextCursor };
  }
  // #endregion
}

/**
 * Requests "tools/call" with `{ name, arguments: input }`, and turns the `CallReply` into text for the model: all its
 * blocks, joined by "\n". A block of type "text" gives its text, and any other gives `[<type> not shown]`, such as
 * `[image not shown]`. A tool that failed is a result too, with `isError: true`. Otherwise `isError` is `false`.
 *
 * 以 `{ name, arguments: input }` 请求 "tools/call"，把 `CallReply` 变成给模型看的文本：所有内容块用 "\n" 连接。
 * "text" 类型的块给出它的文本，其他类型给出 `[<type> not shown]`，例如 `[image not shown]`。
 * 工具执行失败也是一种结果，此时 `isError` 为 `true`，其余情况为 `false`。
 */
export async function callTool(
  connection: Connection,
  name: string,
  input: object,
  signal?: AbortSignal,
): Promise<{ text: string; isError: boolean }> {
  // #region exercise
  // TODO 6: the model must learn of every block, also of those that it cannot see.
  // TODO 6：每个内容块都要让模型知道，包括它看不到的那些。
  const reply = (await connection.request("tools/call", { name, arguments: input }, signal)) as CallReply;
  const texts = reply.content.map(({ type, text }) => (type === "text" ? text : `[${type} not shown]`));
  return { text: texts.join("\n"), isError: reply.isError === true };
  // #endregion
}
