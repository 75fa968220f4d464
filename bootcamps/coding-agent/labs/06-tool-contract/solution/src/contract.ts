import type * as z from "zod";

/**
 * What the author of a tool writes.
 * 工具作者要写的内容。
 */
export interface Definition<Input extends z.ZodObject, Result> {
  name: string;
  description: string;
  input: Input;
  run(input: z.output<Input>): Result | Promise<Result>;
}

/**
 * What an agent gets.
 * Agent 拿到的内容。
 */
export interface Tool<Result = unknown> {
  name: string;
  description: string;
  /**
   * JSON Schema of what the model may send.
   * 模型可以发送什么，用 JSON Schema 表示。
   */
  inputSchema: Record<string, unknown>;
  /**
   * Always resolves. An unexpected error goes to `report`, which is the host's log and not the model.
   * 永远不会 reject。意外错误交给 `report`，那是宿主的日志，不是模型。
   */
  call(input: unknown, report?: (error: unknown) => void): Promise<Outcome<Result>>;
}

/**
 * Plain data, because it travels to the model as JSON.
 * 必须是普通数据，因为它要以 JSON 的形式发给模型。
 */
export type Outcome<Result = unknown> = { ok: true; result: Result } | Failure;

export interface Failure {
  ok: false;
  error: { code: string; message: string; hint?: string };
}

export function failure(code: string, message: string, hint?: string): Failure {
  return { ok: false, error: hint === undefined ? { code, message } : { code, message, hint } };
}

/**
 * A failure that the tool's author foresaw, and worded for the model.
 * 工具作者预料到的失败，措辞是写给模型看的。
 */
export class ToolError extends Error {
  readonly code: string;
  /**
   * What to send instead.
   * 应该改发什么。
   */
  readonly hint: string | undefined;

  constructor(code: string, message: string, hint?: string) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}
