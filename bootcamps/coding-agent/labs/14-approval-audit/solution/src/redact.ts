import { digest } from "./log.ts";

/**
 * A tool's input as the log may hold it, with the same keys. The input has not been validated yet.
 * - `path`, if it is a string, stays as it is.
 * - `url`, if it is an HTTPS URL, keeps its scheme, host, port and path: no credentials, query or fragment.
 * - Every other value becomes its `digest`.
 *
 * 工具的输入在日志里可以保留的样子，键保持不变。此时输入还没有校验过。
 * - `path` 是字符串时，原样保留。
 * - `url` 是 HTTPS URL 时，保留协议、主机、端口和路径；不留凭据、查询串和片段。
 * - 其他所有值都换成它的 `digest`。
 */
export function redact(input: Record<string, unknown>): Record<string, unknown> {
  // #region exercise
  // TODO: decide what may stay, not what must go.
  // TODO: 列出哪些可以留下，而不是哪些必须去掉。
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, plainForm(key, value) ?? digest(value)]));
  // #endregion
}

// #region solution-only
function plainForm(key: string, value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (key === "path") return value;
  const url = key === "url" ? URL.parse(value) : null;
  return url?.protocol === "https:" ? url.origin + url.pathname : undefined;
}
// #endregion
