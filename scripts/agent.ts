import { fileURLToPath } from "node:url";
import { agentMain } from "@coding-agent/agent";
import { launcherOf } from "@coding-agent/course-kit/launcher";

const { env } = process;
const checkout = fileURLToPath(new URL("..", import.meta.url));

// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", () => process.exit(1));

process.exitCode = await agentMain({
  args: process.argv.slice(2),
  env,
  launcher: launcherOf({ env, cwd: env.INIT_CWD ?? process.cwd() }, checkout),
  input: process.stdin,
  output: process.stdout,
  async standings(onCheck) {
    const { labStandings } = await import("@coding-agent/course-kit/cli/standings");
    return labStandings(checkout, onCheck);
  },
});
