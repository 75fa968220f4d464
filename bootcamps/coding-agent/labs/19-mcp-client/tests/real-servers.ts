// The commands that start the two real servers.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const { resolve } = createRequire(import.meta.url);

export const SDK_SERVER = {
  command: process.execPath,
  args: [fileURLToPath(new URL("sdk-server.mjs", import.meta.url))],
};

/** `agent-tools mcp`, run from its source. */
export function courseServer(root: string, stateDir: string) {
  const main = join(dirname(resolve("@coding-agent/tools/package.json")), "src", "hosts", "cli", "main.ts");
  return {
    command: process.execPath,
    args: ["--import", pathToFileURL(resolve("tsx")).href, main, "mcp", "--root", root],
    env: { AGENT_STATE_DIR: stateDir },
  };
}
