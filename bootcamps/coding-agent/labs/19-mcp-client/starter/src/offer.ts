// Decides under which name, and on what terms, the model gets a server's tools.
// 决定服务器的工具以什么名字、按什么条件交给模型。
import type { ListedTool } from "./protocol.ts";

/** The user's choices, by the name that the model sees. 用户的决定，以模型看到的名字为键。 */
export type Modes = Record<string, "allow" | "ask" | "deny">;

export interface Offer {
  /** What the model calls it. 模型用的名字。 */
  name: string;
  mode: "allow" | "ask";
  /** As it was listed, with the name that the server knows. 服务器列出的原样，其中是服务器认得的名字。 */
  tool: ListedTool;
}

/**
 * An offer for each of `listed`, in order.
 * - Its name is `mcp__<server>__<tool's name>`. In that whole text, each character but A-Z, a-z, 0-9, "_" and "-" becomes
 *   "_", and only the first 64 characters are kept: providers refuse other names.
 * - If `taken` or an earlier offer has that name, the tool is left out. No tool ever takes the place of another.
 * - Its mode is what `modes` gives for that name, and otherwise "ask", whatever the server says of the tool.
 *   A tool whose mode is "deny" is left out.
 * None of the arguments is changed.
 *
 * 按顺序为 `listed` 里的每个工具给出一个 Offer。
 * - 名字是 `mcp__<server>__<工具名>`。整个名字里，A-Z、a-z、0-9、"_" 和 "-" 之外的字符都换成 "_"，并且只保留前 64 个字符：
 *   别的名字服务商不接受。
 * - `taken` 里或前面的 Offer 已经有这个名字，就略过这个工具。任何工具都不能顶替另一个。
 * - mode 取 `modes` 里这个名字对应的值，没有就是 "ask"，不管服务器怎样描述这个工具。mode 为 "deny" 的工具略过。
 * 不修改任何参数。
 */
export function offerTools(
  server: string,
  listed: readonly ListedTool[],
  taken: readonly string[],
  modes: Modes,
): Offer[] {
  // TODO 7: finish the name first. Only then see whether it is free, and what the user said of it.
  // TODO 7：先把名字完全定下来，再看它是否已被占用、用户对它有什么决定。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 MCP 客户端");
}
