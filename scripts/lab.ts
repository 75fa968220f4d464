import { fileURLToPath } from "node:url";
import { labMain } from "@coding-agent/course-kit/cli/lab";

process.exitCode = await labMain(fileURLToPath(new URL("..", import.meta.url)));
