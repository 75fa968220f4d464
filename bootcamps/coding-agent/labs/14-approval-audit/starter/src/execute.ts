import { randomUUID } from "node:crypto";
import { ToolError } from "@coding-agent/tools";
import { type AuditRecord, appendRecord, digest } from "./log.ts";
import { redact } from "./redact.ts";
import { describeError, parseRequest, type Request } from "./request.ts";
import type { Tool } from "./tools.ts";

export interface Setup {
  tools: ReadonlyMap<string, Tool>;
  /**
   * Each tool's mode: "allow", "ask" or "deny". A person typed it, so it may hold anything.
   * 每个工具的模式："allow"、"ask" 或 "deny"。它是人手写的，里面什么都可能有。
   */
  policy: Record<string, string>;
  /**
   * Puts a preview to a person. It is someone else's code: it may throw, or answer with anything.
   * 把预览交给人确认。这是别人写的代码：可能抛错，也可能返回任何东西。
   */
  approve?: (preview: string) => unknown;
  logFile: string;
}

export type Outcome =
  | { ok: true; result: unknown; warning?: string }
  | { ok: false; error: { code: string; message: string }; warning?: string };

/**
 * The one door between a model's text and the tools: `runRequest`, between two records. It never rejects.
 *
 * 1. "requested" has the tool's name and the redacted input. For text that is no request, or an unknown tool, it has
 *    the tool null and the digest of the whole text. If it cannot be written, nothing else happens: AUDIT_FAILED.
 * 2. "completed" has the digest of the result; "failed" has the error's code and no message. If it cannot be written,
 *    the outcome stands, success or failure, with a `warning`.
 *
 * 模型的文本通向工具的唯一入口：在两条记录之间执行 `runRequest`。永远不会 reject。
 *
 * 1. "requested" 记录工具名和脱敏后的输入。文本不是请求，或工具未知时，工具名记为 null，输入记为整段文本的摘要。
 *    这条记录写不进去，就什么都不做：AUDIT_FAILED。
 * 2. "completed" 记录结果的摘要；"failed" 只记错误码，不记消息。这条记录写不进去时，无论成败，结果都保持不变，
 *    只多一个 `warning`。
 */
export async function execute(text: string, setup: Setup): Promise<Outcome> {
  // TODO: record the request, run it, record how it ended.
  // TODO: 记录请求，执行请求，再记录结局。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现默认拒绝、人工确认与审计");
}

/**
 * Gives the tool's result, or throws a ToolError. In this order:
 * - INVALID_INPUT if there is no request; UNKNOWN_TOOL if there is no such tool;
 * - TOOL_DENIED unless the tool's mode is exactly "allow" or "ask";
 * - whatever the tool's `prepare` throws;
 * - APPROVAL_DENIED if the mode is "ask" and `approve(preview)` does not return or resolve to exactly `true`.
 *
 * 返回工具的结果，或抛出 ToolError。按以下顺序判定：
 * - 没有请求：INVALID_INPUT；没有这个工具：UNKNOWN_TOOL；
 * - 工具的模式不恰好是 "allow" 或 "ask"：TOOL_DENIED；
 * - 工具的 `prepare` 抛出什么，就抛出什么；
 * - 模式是 "ask"，而 `approve(preview)` 返回（或 resolve 为）的不恰好是 `true`：APPROVAL_DENIED。
 */
async function runRequest(request: Request | undefined, setup: Setup): Promise<unknown> {
  // TODO: ask a person last, about a request that nothing else has refused.
  // TODO: 把问人放在最后，只问那些通过了其他所有检查的请求。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现默认拒绝、人工确认与审计");
}
