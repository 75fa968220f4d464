import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

const node = (code: string, timeoutMs = 30_000) => ({ argv: [process.execPath, "-e", code], timeoutMs });

export const scene = (): Scene =>
  inShop(
    "Your runner stops a command that hangs and one that floods, and brings back the output of one that ends.",
    "你的执行函数终止了一条卡住的命令和一条狂刷输出的命令，并带回了正常结束的那条命令的输出。",
    "Run the three commands.",
    [...["hang", "flood", "test"].map((command) => call("run_command", { command })), quote("The test gave:")],
    {
      policy: {
        version: 1,
        tools: {
          run_command: {
            mode: "allow",
            actions: {
              hang: node("setTimeout(() => {}, 20000)", 500),
              flood: { ...node("console.log('y'.repeat(5000))"), maxOutputBytes: 100 },
              test: node("console.log('3 passed')"),
            },
          },
        },
      },
    },
  );

export const shows: RegExp = /COMMAND_TIMEOUT.*\[your 12\][\s\S]*OUTPUT_TOO_LARGE[\s\S]*3 passed/;
