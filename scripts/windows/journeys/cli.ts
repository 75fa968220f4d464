// The built `agent-tools` command on Windows, under the policy that `init` writes there.
import { equal, match } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { plant } from "../../../packages/tools/test/support/trees.ts";
import { CHECKOUT, NODE, windowsPath } from "../machine.ts";
import { node, type RunOptions, script } from "../wine.ts";

const COMMAND = windowsPath(join(CHECKOUT, "packages", "tools", "bin", "agent-tools.js"));

export async function cli(scratch: string): Promise<void> {
  const cwd = join(scratch, "it's mine");
  plant(scratch, { "outside/key.txt": "secret" });
  plant(cwd, {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "src/Notes.txt": "first\r\n第二行\r\n",
    ".env": "KEY=secret",
    out: { link: "../outside" },
  });
  await script("build", []);
  const flags = ["--policy", windowsPath(join(scratch, "policy.jsonc"))];
  const run = (args: string[], options?: RunOptions) => node([COMMAND, ...args, ...flags], { cwd, ...options });
  const call = (tool: string, input: object, exitCode = 0) =>
    run(["-"], { input: JSON.stringify({ tool, input }), exitCode });

  const advice = await run(["init"]);
  match(advice, /Its actions ask first, and there is no shell/);
  // In PowerShell's quoting.
  match(advice, /mcp add agent-tools '--' 'C:\\.*--root 'C:\\[^']*it''s mine'/);
  // `doctor` only looks these up. Neither is installed under Wine.
  plant(scratch, { "bin/npm.cmd": "", "bin/git.cmd": "" });
  const WINEPATH = [dirname(NODE), join(scratch, "bin")].map(windowsPath).join(";");
  match(await run(["doctor"], { env: { WINEPATH } }), /✓ run_command test: asks first, not sandboxed/);

  match(await call("read_file", { path: "SRC\\notes.TXT" }), /第二行/);
  match(await call("search_files", { pattern: "第二" }), /"src\/Notes\.txt"/);
  await call("edit_file", { path: "src/Notes.txt", edits: [{ oldText: "first", newText: "one\ntwo" }] });
  equal(readFileSync(join(cwd, "src", "Notes.txt"), "utf8"), "one\r\ntwo\r\n第二行\r\n");
  const refusals = { ".ENV": /PROTECTED_PATH/, ".env::$DATA": /INVALID_INPUT/, "out/key.txt": /OUTSIDE_WORKSPACE/ };
  for (const [path, code] of Object.entries(refusals)) match(await call("read_file", { path }, 1), code);
}
