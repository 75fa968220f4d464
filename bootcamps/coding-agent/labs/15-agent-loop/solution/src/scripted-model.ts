import type { ModelRequest, Reply } from "./model.ts";

/**
 * Plays a model that knows one kind of bug. Each move depends on the last tool result, so it needs a sound loop.
 * 扮演一个只认识一种 bug 的模型。每一步都取决于上一条工具结果，所以循环必须写对。
 */
export async function scriptedModel({ messages }: ModelRequest): Promise<Reply> {
  const results = messages.flatMap((message) => (message.role === "tool" ? [message.content] : []));
  const last = results.at(-1) ?? "";
  const say = (content: string): Reply => ({ role: "assistant", content, calls: [] });
  const call = (name: string, input: object): Reply => ({
    ...say(""),
    calls: [{ id: `call-${results.length + 1}`, name, arguments: JSON.stringify(input) }],
  });

  const failing = /^FAIL (\w+)/m.exec(last)?.[1];
  const path = /^(\S+):\d+:/m.exec(results[1] ?? "")?.[1];
  if (results.length === 0) return call("run_command", { command: "test" });
  if (results.length === 1 && failing) return call("search_files", { pattern: `function ${failing}` });
  if (results.length === 2 && path) return call("read_file", { path });
  if (results.length === 3 && last.includes("Math.floor")) {
    return call("edit_file", { path, edits: [{ oldText: "Math.floor", newText: "Math.ceil" }] });
  }
  if (results.length === 4 && last.includes("Math.ceil")) return call("run_command", { command: "test" });
  if (/^PASS /m.test(last)) return say("The count was rounded down. It is now rounded up, and the test passes.");
  return say(`I cannot go on. The last result was: ${last}`);
}
