// pnpm verify:lesson: the gate that proves a lab.
import { fileURLToPath } from "node:url";
import { requireNode } from "@coding-agent/course-kit/cli/node-version";

await requireNode();
const { verifyLessonMain } = await import("@coding-agent/course-kit/cli/verify-lesson");
process.exitCode = await verifyLessonMain(fileURLToPath(new URL("..", import.meta.url)));
