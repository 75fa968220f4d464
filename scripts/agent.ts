import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { agentMain } from "@coding-agent/agent";
import type { Course } from "@coding-agent/agent/course";
import { requireNode } from "@coding-agent/course-kit/cli/node-version";
import { launcherOf } from "@coding-agent/course-kit/launcher";

await requireNode({ needsVite: false });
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
  course: existsSync(new URL("../bootcamps/coding-agent/agent", import.meta.url)) ? loadCourse : undefined,
});

/** Only --mine needs it, and an edition of another course does not hold it. */
async function loadCourse(): Promise<Course> {
  const { courseOf } = await import("../bootcamps/coding-agent/agent/course.ts");
  const { labStandings } = await import("@coding-agent/course-kit/cli/standings");
  return courseOf((onCheck) => labStandings(checkout, onCheck));
}
