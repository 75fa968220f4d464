// The lab, and a second tool that takes an argument. 在实验的基础上，增加一个带参数的工具。
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tool } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

export function countLinesTool(folder: string): Tool {
  return {
    name: "count_lines",
    description: "Counts the lines of one file that list_folder has named.",
    inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
    async run(args) {
      const name: unknown = JSON.parse(args)?.name;
      // The model only picks from the listing. Its own text never becomes part of a path.
      const entries = await readdir(folder, { withFileTypes: true });
      const file = entries.find((entry) => entry.isFile() && entry.name === name);
      if (!file) throw new Error("no such file in the folder");

      const lines = (await readFile(join(folder, file.name), "utf8")).split("\n");
      return String(lines.at(-1) === "" ? lines.length - 1 : lines.length);
    },
  };
}
