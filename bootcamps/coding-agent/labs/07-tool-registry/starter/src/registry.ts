import * as z from "zod";
import { type Description, failure, type Outcome, type Tool } from "./contract.ts";

/**
 * By tool name. A person writes it, so it may hold anything; only exactly "allow" allows.
 * 以工具名为键。它是人写的，里面什么都可能有；只有一字不差的 "allow" 才算允许。
 */
export type Policy = Record<string, unknown>;

export class Registry {
  readonly #policy: Policy;

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  /**
   * Adds a tool. Throws an Error that quotes the name if it is taken, or is not an ASCII letter followed by up to 63
   * ASCII letters, digits, "_" or "-".
   *
   * 添加一个工具。名字已被占用，或者不是“一个 ASCII 字母，后跟至多 63 个 ASCII 字母、数字、"_" 或 "-"”时，
   * 抛出 Error，消息里要带上这个名字。
   */
  register(tool: Tool): void {
    // TODO: check the name, and keep the tool in a field of your own.
    // TODO: 检查名字，再把工具存进你自己添加的字段。
    throw new Error("EXERCISE_NOT_IMPLEMENTED：实现工具注册表");
  }

  /**
   * The allowed tools, sorted by name as `<` compares strings, each with only the fields of a Description.
   * 获准使用的工具，按名字排序（以 `<` 比较字符串为准），每项只含 Description 的字段。
   */
  describe(): Description[] {
    // TODO: list what the model may use.
    // TODO: 列出模型可以使用的工具。
    throw new Error("EXERCISE_NOT_IMPLEMENTED：实现工具注册表");
  }

  /**
   * Hands a model's `{ tool, input }` to that tool, and returns its outcome. A missing input is `{}`; any other
   * goes on as it is. It never rejects. It fails with, in this order:
   * - "INVALID_INPUT" unless the request is an object with a string `tool` and no other key but `input`;
   * - "UNKNOWN_TOOL", with a hint that names the allowed tools and no others;
   * - "TOOL_DENIED";
   * - "TOOL_FAILED" if the tool breaks its contract and throws. None of that error's text is passed on.
   *
   * 把模型的 `{ tool, input }` 交给对应的工具，并返回它的结果。没有 input 时按 `{}` 处理，有则原样传入。
   * 永远不会 reject。按以下顺序判定失败：
   * - "INVALID_INPUT"：请求不是对象，`tool` 不是字符串，或者含有 `input` 之外的其他字段；
   * - "UNKNOWN_TOOL"：提示里列出获准使用的工具，不提其他工具；
   * - "TOOL_DENIED"；
   * - "TOOL_FAILED"：工具违反契约抛出了异常。异常的文字一点也不能传出去。
   */
  async dispatch(request: unknown): Promise<Outcome> {
    // TODO: check the request, find the tool, ask the policy, and only then call.
    // TODO: 检查请求、查找工具、核对策略，最后才调用。
    throw new Error("EXERCISE_NOT_IMPLEMENTED：实现工具注册表");
  }
}
