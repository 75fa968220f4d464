// The contract of lesson 06, as much of it as a registry needs. 第 06 课的契约，只留下注册表用得到的部分。

/**
 * What the model is told of a tool.
 * 告诉模型的工具信息。
 */
export interface Description {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface Tool extends Description {
  /**
   * Validates its own input.
   * 工具自己校验输入。
   */
  call(input: unknown): Promise<Outcome>;
}

export type Outcome = { ok: true; result: unknown } | Failure;

export interface Failure {
  ok: false;
  error: { code: string; message: string; hint?: string };
}

export function failure(code: string, message: string, hint?: string): Failure {
  return { ok: false, error: hint === undefined ? { code, message } : { code, message, hint } };
}
