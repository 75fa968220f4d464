// The capstone's worked example: one tool. 结课项目的示例：一个工具。
import { defineTool, readFile, ToolError } from "@coding-agent/tools";
import * as z from "zod";

const MOST_SHOWN = 20;
const LONGEST_VALUE = 100;

const countValues = defineTool({
  name: "count_values",
  description:
    "Count how often each value of one top-level field occurs in a JSON Lines file, most frequent first. " +
    "Use it instead of reading a long log and counting.",
  effect: "read",
  defaultPolicy: "allow",
  input: z.object({ path: z.string(), field: z.string() }),
  output: z.string(),
  prepare({ path, field }, { root, signal, grantOf }) {
    // It shows what is in a file, so it takes read_file's rules and must not be a way round them.
    // 它会透露文件的内容，所以沿用 read_file 的规则，不能成为绕过它的后门。
    const grant = grantOf("read_file");
    if (!grant) throw new ToolError("TOOL_DENIED", "count_values needs read_file, which the policy denies");
    return {
      preview: `Count the values of ${field} in ${path}`,
      needs: ["read_file"],
      async run() {
        const { content } = await readFile(root, path, { rules: grant.rules, maxBytes: grant.maxBytes, signal });
        return summarize(count(content, field));
      },
    };
  },
});

function count(text: string, field: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const record = parseLine(line, index + 1);
    if (!Object.hasOwn(record, field)) continue;
    const value = JSON.stringify(record[field]);
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.size > 0) return counts;
  throw new ToolError("NO_MATCH", `No record has the field ${JSON.stringify(field)}`, {
    hint: "Read the first line to see the names of the fields.",
  });
}

/** A skipped line would make the counts wrong in silence, so it is refused. 悄悄跳过坏行会让计数出错，所以直接拒绝。 */
function parseLine(line: string, number: number): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(line));
  } catch {
    throw new ToolError("INVALID_INPUT", `Line ${number} is not a JSON object`);
  }
}

/** The result is bounded, and says what it leaves out. 结果的长度有上限，略去了什么也会说明。 */
function summarize(counts: Map<string, number>): string {
  const rows = [...counts].sort(([, a], [, b]) => b - a);
  // Half of a secret could not be recognised and masked, so a long value is left out whole.
  // 密钥被截成一半就认不出来、也遮蔽不了，所以过长的值整个略去。
  const shown = (value: string) => (value.length > LONGEST_VALUE ? "[a long value]" : value);
  const lines = rows.slice(0, MOST_SHOWN).map(([value, times]) => `${times} × ${shown(value)}`);
  if (rows.length > MOST_SHOWN) lines.push(`[${rows.length - MOST_SHOWN} more values are not shown]`);
  return lines.join("\n");
}

export default [countValues];
