// Measures, with no model, what an agent must read to count the codes in the log. 不用模型，测量 Agent 为统计日志里的 code 要读多少内容。
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createExecutor, type ReadResult } from "@coding-agent/tools";
import { LOG } from "./tasks.ts";
import tools from "./tools.ts";

const base = mkdtempSync(join(tmpdir(), "capstone-"));
const root = join(base, "project");
mkdirSync(root);
writeFileSync(join(root, "app.jsonl"), LOG);
const executor = await createExecutor({ root, stateDir: join(base, "state"), tools });

/** Calls a tool, and goes on for as long as its result names a next line. 调用工具；只要结果里还有下一行，就接着调。 */
async function measure(tool: string, input: object): Promise<void> {
  let [calls, bytes] = [0, 0];
  let startLine: number | undefined;
  do {
    const { text, result, error } = await executor.execute({ tool, input: { ...input, startLine } });
    if (error) throw new Error(text);
    calls++;
    bytes += Buffer.byteLength(text);
    startLine = (result as ReadResult).nextLine;
  } while (startLine);
  console.log(`${tool}: calls ${calls}, about ${Number(bytes.toPrecision(2))} bytes`);
}

try {
  await measure("read_file", { path: "app.jsonl" });
  await measure("count_values", { path: "app.jsonl", field: "code" });
} finally {
  await executor.close();
  rmSync(base, { recursive: true, force: true });
}
