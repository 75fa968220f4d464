import { fileURLToPath } from "node:url";
import { verifyLessonMain } from "@coding-agent/course-kit/cli/verify-lesson";

process.exitCode = await verifyLessonMain(fileURLToPath(new URL("..", import.meta.url)));
