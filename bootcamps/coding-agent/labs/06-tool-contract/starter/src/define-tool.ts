import * as z from "zod";
import { type Definition, failure, type Tool, ToolError } from "./contract.ts";

/**
 * Makes a tool whose `inputSchema` and whose validation both come from `definition.input`.
 *
 * `call` runs the definition on the parsed input, with defaults filled in. It never rejects. It fails with:
 * - "INVALID_INPUT", before anything runs, naming every wrong key (`range.from`) and every unknown top-level key;
 * - the code, message and hint of a ToolError that `run` throws;
 * - "TOOL_FAILED" for anything else that is thrown. That goes to `report`, and none of its text to the model.
 *
 * 创建一个工具，它的 `inputSchema` 和输入校验都来自 `definition.input`。
 *
 * `call` 用解析后的输入（已补上默认值）运行工具，永远不会 reject。失败有三种：
 * - "INVALID_INPUT"：此时什么都还没运行；消息里点出每个出错的字段（如 `range.from`）和每个未知的顶层字段；
 * - `run` 抛出 ToolError：原样给出它的错误码、消息和提示；
 * - "TOOL_FAILED"：抛出的是别的东西。把它交给 `report`，它的文字一点也不能给模型。
 */
export function defineTool<Input extends z.ZodObject, Result>(definition: Definition<Input, Result>): Tool<Result> {
  // TODO: return a Tool. Get its schema and a valid call working first, then each way to fail.
  // TODO: 返回一个 Tool。先让 schema 和合法调用跑通，再逐个处理失败的情况。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现工具契约");
}
