import { ToolError } from "@coding-agent/tools";

const REASONS = {
  INVALID_INPUT: "does not end in a plain file name",
  TARGET_IS_LINK: "is a link",
  NOT_A_FILE: "is not a regular file",
  ALREADY_EXISTS: "already exists",
  // For the homework. 供作业使用。
  PERMISSION_DENIED: "is read-only",
  STALE_CONTENT: "has changed since it was read",
};

/**
 * ToolError adds the code's Chinese label, which the tests look for.
 * ToolError 会附上错误码的中文标签，测试匹配的就是它。
 */
export function refusal(input: string, code: keyof typeof REASONS): ToolError {
  return new ToolError(code, `${JSON.stringify(input)} ${REASONS[code]}`);
}
