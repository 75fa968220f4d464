// The scene of `pnpm agent --demo`: run a failing test, find the bug, mend it, and run the test again.
import type { Scene } from "./scene.ts";

export const DEMO: Scene = {
  about: { en: "The agent mends a failing test.", zh: "Agent 修好一个失败的测试。" },
  files: {
    "src/price.mjs": "export function discounted(cents, percent) {\n  return cents - percent;\n}\n",
    "test.mjs": `import { discounted } from "./src/price.mjs";

const price = discounted(2000, 10);
console.log(price === 1800 ? "PASS" : "FAIL: 10% off 2000 is 1800, not " + price);
process.exitCode = price === 1800 ? 0 : 1;
`,
  },
  policy: {
    version: 1,
    tools: {
      read_file: "allow",
      search_files: "allow",
      edit_file: { mode: "ask", paths: ["src/**"] },
      run_command: { mode: "allow", actions: { test: { argv: [process.execPath, "test.mjs"], timeoutMs: 30_000 } } },
    },
  },
  task: "The test fails. Find the bug and mend it.",
  script: [
    { say: "I will run the test first.", calls: [["run_command", { command: "test" }]] },
    { calls: [["search_files", { pattern: "function discounted" }]] },
    { calls: [["read_file", { path: "src/price.mjs" }]] },
    {
      say: "It takes off cents, not a percentage.",
      calls: [
        ["edit_file", { path: "src/price.mjs", edits: [{ oldText: "- percent", newText: "* (1 - percent / 100)" }] }],
      ],
    },
    { calls: [["run_command", { command: "test" }]] },
    (last) => ({ say: last.includes("PASS") ? "Mended: the test passes now." : "The test still fails." }),
  ],
};
