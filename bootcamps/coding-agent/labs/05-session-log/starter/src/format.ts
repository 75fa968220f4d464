// The log's format: a header line, then one JSON record on each line. Nothing here is left to write.
// 日志格式：第一行是文件头，之后每行一条 JSON 记录。这个文件已经写好。
import * as z from "zod";
import type { Message } from "./messages.ts";

export const HEADER = '{"type":"session","version":1}\n';

export const MASK = "[secret]";
/** Anything shorter is a placeholder, such as the key "x" for a local server. 更短的只是占位符，比如本地服务的密钥 "x"。 */
export const MIN_SECRET_LENGTH = 8;

export const INTERRUPTED =
  "Error: the session was interrupted. This call may or may not have run: check before you repeat it.";

// The tests look for the Chinese labels. 测试匹配的是其中的中文标签。
export function notASession(): Error {
  return new Error("This is not a session log of version 1 (不是版本 1 的会话日志)");
}

/** The header is line 1. 文件头是第 1 行。 */
export function damagedLine(lineNumber: number): Error {
  return new Error(`Line ${lineNumber} of the session log is damaged (会话日志第 ${lineNumber} 行已损坏)`);
}

const content = z.string();
const call = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const messageSchema = z.union([
  z.object({ role: z.enum(["system", "user"]), content }),
  z.object({ role: z.literal("assistant"), content, tool_calls: z.array(call).optional() }),
  z.object({ role: z.literal("tool"), content, tool_call_id: z.string() }),
]);

/** A file is input like any other: check what it holds. 文件也是外来的输入，内容要先校验。 */
export function isMessage(value: unknown): value is Message {
  return messageSchema.safeParse(value).success;
}
