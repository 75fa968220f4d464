import { ToolError } from "@coding-agent/tools";

/**
 * Parses a model's URL, and gives it back if it may be requested. It touches no network.
 * Each of `hosts` is in lower case: "docs.example.com" for port 443, or "docs.example.com:8443" for another port.
 *
 * Throws `new ToolError(code, reason)`, whose reason never repeats a password. The code is:
 * - URL_NOT_ALLOWED if the text is no URL, is not HTTPS, or holds a user name or a password;
 * - HOST_NOT_ALLOWED if its host and port are not exactly one of `hosts`.
 *
 * 解析模型给的 URL，允许请求就把它返回。不访问网络。
 * `hosts` 的每一项都是小写："docs.example.com" 表示 443 端口，其他端口写成 "docs.example.com:8443"。
 *
 * 拒绝时抛出 `new ToolError(code, reason)`，reason 里绝不能出现密码。错误码是：
 * - URL_NOT_ALLOWED：不是 URL，不是 HTTPS，或含有用户名、密码；
 * - HOST_NOT_ALLOWED：主机和端口不与 `hosts` 的任何一项完全相同。
 */
export function checkUrl(text: string, hosts: readonly string[]): URL {
  // TODO: parse first, then judge the parts.
  // TODO: 先解析，再逐项检查解析出的各个部分。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 HTTPS 出站规则");
}
