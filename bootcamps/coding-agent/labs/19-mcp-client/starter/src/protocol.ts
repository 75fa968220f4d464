// The protocol's constants and types, and the errors. Nothing here is left to write.
// 协议的常量、类型和几种错误。这个文件已经写好。

/** The revisions of MCP that this client speaks, newest first. 本客户端支持的 MCP 版本，从新到旧。 */
export const VERSIONS: readonly string[] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/** The params of `initialize`. `initialize` 请求的 params。 */
export const HELLO = { protocolVersion: VERSIONS[0], capabilities: {}, clientInfo: { name: "lab-19", version: "1" } };

/** The `error` of a reply to a request that this client does not serve. 对不支持的请求，回复里的 `error`。 */
export const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

/** A tool as its server lists it. All of it is the server's own claim. 服务器列出的一个工具，内容全是它的一面之词。 */
export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean };
}

/** The result of `tools/list`. `tools/list` 的结果。 */
export interface Page {
  tools: ListedTool[];
  nextCursor?: string | null;
}

/** The result of `tools/call`. `tools/call` 的结果。 */
export interface CallReply {
  content: { type: string; text?: string }[];
  isError?: boolean;
}

// The tests look for the Chinese labels. 测试匹配的是其中的中文标签。
export function serverError({ code, message }: { code: number; message: string }): Error {
  return new Error(`The server answered with error ${code}: ${message} (服务器报错)`);
}

export function serverGone(reason: string): Error {
  return new Error(`The server has gone: ${reason} (服务器已退出)`);
}

export function unknownVersion(version: unknown): Error {
  return new Error(`The server speaks MCP ${version}, which this client does not (协议版本不受支持)`);
}

/** For the homework. 作业会用到。 */
export function endlessPages(): Error {
  return new Error("The server's list of tools has no end (分页没有尽头)");
}
