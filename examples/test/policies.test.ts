import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { executorOn } from "../../packages/tools/test/support/fixtures.ts";

const tree = { "a.md": "a", "a.ts": "a", "big.txt": "a".repeat(2 ** 20 + 1) };
const edits = [{ oldText: "a", newText: "b" }];

// No one is there to approve, so APPROVAL_DENIED shows that a request would ask. Nothing is fetched.
test.each<[string, [tool: string, input: object, outcome: string][]]>([
  [
    "read-only",
    [
      ["read_file", { path: "a.ts" }, "ok"],
      ["search_files", { pattern: "a", path: "a.ts" }, "ok"],
      ["edit_file", { path: "a.ts", edits }, "TOOL_DENIED"],
      ["run_command", { command: "node-version" }, "COMMAND_NOT_ALLOWED"],
    ],
  ],
  [
    "everyday",
    [
      ["edit_file", { path: "a.ts", edits }, "ok"],
      ["write_file", { path: "a.ts", content: "", overwrite: true }, "ALREADY_EXISTS"],
      ["write_file", { path: ".github/workflows/ci.yml", content: "" }, "APPROVAL_DENIED"],
      ["apply_patch", { patch: "--- a/a.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n" }, "APPROVAL_DENIED"],
      ["run_command", { command: "node-version" }, "ok"],
      ["run_command", { command: "test" }, "APPROVAL_DENIED"],
    ],
  ],
  [
    "minimal",
    [
      ["read_file", { path: "a.md" }, "ok"],
      ["read_file", { path: "a.ts" }, "EXTENSION_NOT_ALLOWED"],
      ["read_file", { path: "big.txt" }, "FILE_TOO_LARGE"],
      ["run_command", { command: "node-version" }, "APPROVAL_DENIED"],
      ["run_command", { command: "git-status" }, "COMMAND_NOT_ALLOWED"],
      ["http_get", { url: "https://example.com/" }, "APPROVAL_DENIED"],
      ["http_get", { url: "https://localhost/" }, "HOST_NOT_ALLOWED"],
    ],
  ],
])("the %s policy does what it says", async (name, requests) => {
  const { call } = await executorOn(tree, {
    policy: fileURLToPath(new URL(`../policies/${name}.jsonc`, import.meta.url)),
  });
  for (const [tool, input, outcome] of requests)
    expect((await call(tool, input)).error?.code ?? "ok", `${tool} ${JSON.stringify(input)}`).toBe(outcome);
});
