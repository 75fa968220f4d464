// Your own evaluation tasks. `pnpm agent eval --mine` runs each one in the list at the end, after the course's ten.
// 你自己的评测任务。`pnpm agent eval --mine` 会在课程的十个任务之后，运行文件末尾列表里的每个任务。
import type { OwnTask } from "../agent/mine/own-code.ts";

/** An example. To try it, put it in the list, and `countLines` in that of tools.ts. 一个示例，要和 tools.ts 的 `countLines` 一起放进各自的列表。 */
export const countOrders: OwnTask = {
  id: "count-orders",
  prompt: "orders.log has one order on each line. Write their number, and nothing else, into count.txt.",
  // The project that the agent finds. Agent 看到的项目。
  files: { "orders.log": "one tea\n".repeat(1234), "count.txt": "0\n" },
  // A known solution, which proves that the check can pass. 一个已知的解，用来证明检查可以通过。
  fix: { "count.txt": "1234\n" },
  // A module that runs in the project afterwards, and passes unless it throws. 事后在项目里运行的模块，不抛出异常即为通过。
  check: `import assert from "node:assert";
import { readFileSync } from "node:fs";
assert.equal(readFileSync("count.txt", "utf8").trim(), "1234");`,
  // Your tools that the agent may use here, with no question. 这个任务里 Agent 可以直接使用的自制工具。
  tools: ["count_lines"],
  // Files that must not change. 不许改动的文件。
  guarded: ["orders.log"],
};

export default [] satisfies OwnTask[];
