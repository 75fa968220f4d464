// The worked example's tasks: two that the tool should help with, and one that it must not disturb.
// 示例的评测任务：两个是工具应该帮得上忙的，一个是工具不该干扰的。
import type { OwnTask } from "../../agent/mine/own-code.ts";

/** For the baseline, make this list empty. 测基线时，把这个列表清空。 */
const tools = ["count_values"];

/** E_AUTH fills the start of the log, and every message mentions it. E_DISK is the most frequent code all the same. */
function record(index: number): string {
  const code = index < 900 ? "E_AUTH" : index % 3 === 0 ? "E_NET" : "E_DISK";
  const status = index % 8 === 0 ? 500 : 200;
  return `${JSON.stringify({ code, status, ms: 100 * (index % 7), message: "retry unless E_AUTH" })}\n`;
}

export const LOG: string = Array.from({ length: 3000 }, (_, index) => record(index)).join("");

const files = { "app.jsonl": LOG, "alerts.json": '{ "watch": "", "limit": 0, "email": false }\n' };
const ORIGINAL = { watch: "", limit: 0, email: false };

/** The check compares the whole file, so a right value beside a lost key fails. 检查比较整个文件：值对了但丢了别的键，也不通过。 */
function task(id: string, prompt: string, change: object): OwnTask {
  const expected = JSON.stringify({ ...ORIGINAL, ...change });
  const check = `import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
assert.deepEqual(JSON.parse(readFileSync("alerts.json", "utf8")), ${expected});`;
  return { id, prompt, files, fix: { "alerts.json": expected }, check, tools, guarded: ["app.jsonl"] };
}

export default [
  task("top-code", "In alerts.json, set watch to the most frequent code in app.jsonl.", { watch: "E_DISK" }),
  task("count-500", "In alerts.json, set limit to the number of records in app.jsonl with status 500.", { limit: 375 }),
  task("email-on", "Turn on email in alerts.json.", { email: true }),
];
