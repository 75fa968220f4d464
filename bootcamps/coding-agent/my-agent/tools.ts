// Your own tools. `pnpm agent --mine` offers the model each one in the list at the end. This folder is yours, and
// `pnpm lab update` keeps what you write here. See "Your own tools and tasks" in docs/agent.md.
// 你自己的工具。`pnpm agent --mine` 会把文件末尾列表里的每个工具交给模型。这个目录归你所有，`pnpm lab update` 会保留你写的内容。
// 详见 docs/agent.zh-CN.md 的“你自己的工具和任务”。
import { defineTool, readFile, type ToolDefinition } from "@coding-agent/tools";
import * as z from "zod";

/** An example. To try it, put it in the list. 一个示例，把它放进列表就能试用。 */
export const countLines: ToolDefinition = defineTool({
  name: "count_lines",
  description: "Count the lines of a text file.",
  effect: "read",
  input: z.object({ path: z.string() }),
  output: z.string(),
  // `prepare` only says what will happen. `run` does it, once the call is allowed. `prepare` 只说明要做什么，获准后才由 `run` 去做。
  prepare: ({ path }, { root, rules, signal }) => ({
    preview: `Count the lines of ${path}`,
    async run() {
      // With `rules`, the policy's limits on paths hold for this tool too. 传入 `rules`，策略对路径的限制才对这个工具生效。
      const { content } = await readFile(root, path, { rules, signal });
      return `${content.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0} lines`;
    },
  }),
});

export default [] satisfies ToolDefinition[];
