import { createInterface } from "node:readline/promises";
import { parseArgs } from "node:util";
import type { ApprovalRequest } from "@coding-agent/tools";
import { endpointModel, type Message, mendProject, scriptedModel } from "./index.ts";

const interrupt = new AbortController();
process.once("SIGINT", () => interrupt.abort());

/**
 * A model's text could move the cursor or hide a line, so control characters are spelled out.
 * 模型的文本可能移动光标或藏起一行，所以控制字符要转义后再显示。
 */
function print(label: string, text: string): void {
  const spell = (found: string) => (found === "\n" ? "\n      " : `\\u{${found.codePointAt(0)?.toString(16)}}`);
  console.log(label.padEnd(6) + text.trimEnd().replace(/[\p{Cc}\p{Cf}]/gu, spell));
}

function show(message: Message): void {
  if (message.content) print(message.role === "tool" ? "tool" : "model", message.content);
  if (message.role === "assistant") for (const call of message.calls) print("call", `${call.name} ${call.arguments}`);
}

async function askOnTerminal({ preview, signal }: ApprovalRequest): Promise<boolean> {
  print("ask", preview);
  if (!process.stdin.isTTY) {
    print("", "There is no terminal to ask on, so the answer is no.");
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // While it asks, readline keeps Ctrl+C to itself. 提问期间，Ctrl+C 会被 readline 截下。
  terminal.on("SIGINT", () => interrupt.abort());
  return new Promise<boolean>((resolve) => {
    terminal.on("close", () => resolve(false));
    terminal.question("Allow? [y/N] ", { signal }).then(
      (answer) => resolve(/^y(es)?$/i.test(answer.trim())),
      () => resolve(false),
    );
  }).finally(() => terminal.close());
}

try {
  const { endpoint } = parseArgs({ options: { endpoint: { type: "boolean" } } }).values;
  // The script's one edit is known beforehand. A real model's is not, and the test will run it.
  // 脚本唯一的那处修改是事先知道的；真实模型的修改则不然，而测试会运行它。
  const players = endpoint
    ? { model: endpointModel(process.env), approve: askOnTerminal }
    : { model: scriptedModel, approve: () => true };
  const { stop, passes } = await mendProject({ ...players, signal: interrupt.signal, onMessage: show });
  print("end", stop === "aborted" ? stop : `${stop}; the test ${passes ? "passes" : "fails"}`);
  process.exitCode = passes ? 0 : 1;
} catch (error) {
  print("error", error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
