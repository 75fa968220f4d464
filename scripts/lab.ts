// pnpm lab: the commands of students, instructors and lab authors.
import { fileURLToPath } from "node:url";
import { requireNode } from "@coding-agent/course-kit/cli/node-version";

await requireNode();
const { labMain } = await import("@coding-agent/course-kit/cli/lab");
process.exitCode = await labMain(fileURLToPath(new URL("..", import.meta.url)));
