// Writes submissions for lab 08: make-class.ts <folder> <size>. A process of its own, since it runs on the source.
import { fileURLToPath } from "node:url";
import { generateClass } from "../../packages/course-kit/test/grade/class.ts";

const [folder, size] = process.argv.slice(2) as [string, string];
generateClass(fileURLToPath(new URL("../../bootcamps/coding-agent", import.meta.url)), folder, Number(size));
