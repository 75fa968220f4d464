// The capstone: a brief and a rubric in the course's `capstone/`, the student's report in its `work/`, and their
// code in `my-agent/`.
import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { MIB } from "./archive.ts";
import type { TreeNode } from "./file-tree.ts";
import { CourseError, LITTER, readJson, type SourceFiles } from "./files.ts";
import type { Localized, RubricRow } from "./manifest.ts";

export interface Capstone {
  title: Localized;
  rubric: (RubricRow & { points?: number })[];
  /** The folder in which the student works. */
  workDir: string;
  agentDir: string;
}

/** The name of its folder, and what people type for it in the place of a lesson. */
export const CAPSTONE = "capstone";

/** Beside `capstone/` in the course, and inside `capstone/work/` in a submission. */
export const MY_AGENT = "my-agent";

const MAX_ENTRIES = 500;
const localized = z.object({ en: z.string().min(1), zh: z.string().min(1) });
const row = z.object({
  dimension: localized,
  pass: localized,
  commonLoss: localized,
  points: z.number().positive().optional(),
});
const schema = z.object({ version: z.literal(1), title: localized, rubric: z.array(row).min(1) });

/** Undefined if the course has none. */
export function loadCapstone(courseDir: string): Capstone | undefined {
  const file = join(courseDir, CAPSTONE, "capstone.json");
  return existsSync(file)
    ? { ...readJson(file, schema), workDir: join(courseDir, CAPSTONE, "work"), agentDir: join(courseDir, MY_AGENT) }
    : undefined;
}

/** The UTF-8 text files of a `work` folder and of the agent. `leftOut` names the others, such as pictures and links. */
export async function readCapstoneWork(
  work: TreeNode,
  agent?: TreeNode,
): Promise<{ files: SourceFiles; leftOut: string[] }> {
  const files: SourceFiles = new Map();
  const leftOut: string[] = [];
  const folders: [string, TreeNode][] = [["", work]];
  if (agent) folders.push([`${MY_AGENT}/`, agent]);
  let [seen, bytes] = [0, 0];
  for (const [parent, folder] of folders) {
    for (const node of folder.children().filter(({ name }) => !LITTER.test(name) && name !== "node_modules")) {
      const path = parent + node.name;
      if (++seen > MAX_ENTRIES) throw tooLarge(path);
      if (node.kind === "folder") {
        folders.push([`${path}/`, node]);
        continue;
      }
      const content = node.kind === "file" && node.size <= MIB ? await node.read() : undefined;
      if (!content || !isUtf8(content) || content.includes(0)) leftOut.push(path);
      else if ((bytes += content.length) > MIB) throw tooLarge(path);
      else files.set(path, new TextDecoder().decode(content).replace(/\r\n?/g, "\n"));
    }
  }
  return { files: new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1))), leftOut };
}

function tooLarge(path: string): CourseError {
  return new CourseError({
    en: `${path} takes the capstone past its limit of ${MAX_ENTRIES} files and 1 MiB of text.`,
    zh: `加上 ${path} 之后，结课项目超过了 ${MAX_ENTRIES} 个文件、1 MiB 文本的上限。`,
  });
}
