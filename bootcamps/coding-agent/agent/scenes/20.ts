import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop } from "./shop.ts";

const QUIET = "all is well\n".repeat(300);
const LOGS = { "day-1.log": QUIET, "day-2.log": QUIET, "day-3.log": `${QUIET}ERROR: the disk is full\n` };

export const scene = (): Scene =>
  inShop(
    "Your subagent reads three long logs, and is refused a tool that it was not given. Its parent receives one line.",
    "你的子 Agent 读了三份很长的日志，想用没有给它的工具时被拒绝了。父 Agent 只收到一行。",
    "What went wrong this week?",
    [
      call("delegate", { task: "Find the error in day-1.log to day-3.log.", tools: ["read_file"] }),
      // From here the script plays the subagent, until it answers.
      { calls: Object.keys(LOGS).map((path) => ["read_file", { path }]) },
      call("delete_file", { path: "day-3.log" }),
      (last) => ({ say: `Day 3: the disk is full. I tried to delete that log: ${last}` }),
      (last, messages) => ({ say: `I have ${messages.length} messages, and no log. The report:\n${last}` }),
    ],
    { files: LOGS, policy: { version: 1, tools: { read_file: "allow", delete_file: "allow" } } },
  );

export const shows: RegExp =
  /│ → read_file.*day-3[\s\S]*\[your 20\]\nI have 4 messages[\s\S]*delete_file was not given[\s\S]*20 delegate ×1/;
