import { ToolError } from "@coding-agent/tools";
import * as z from "zod";

const requestSchema = z.object({ tool: z.string(), input: z.record(z.string(), z.unknown()) });

export type Request = z.output<typeof requestSchema>;

/**
 * The request in a model's text, or undefined if that is not JSON of the form `{ "tool": "…", "input": { … } }`.
 * 取出模型文本里的请求；文本不是这种形式的 JSON 时返回 undefined。
 */
export function parseRequest(text: string): Request | undefined {
  try {
    return requestSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/**
 * Whatever was thrown, as a model may read it. Any message but a ToolError's may hold a host path.
 * 把抛出的任何东西变成模型可以读的形式。除了 ToolError，别的消息都可能含有宿主路径。
 */
export function describeError(thrown: unknown): { code: string; message: string } {
  const { code, message } = thrown instanceof ToolError ? thrown : new ToolError("TOOL_FAILED", "Unexpected error");
  return { code, message };
}
