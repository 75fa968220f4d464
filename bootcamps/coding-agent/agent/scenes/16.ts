import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop } from "./shop.ts";

/** The logs alone are over the scene's budget, however short a student's prompt and tool results are. */
const DAYS = [1, 2, 3, 4, 5, 6];

export const scene = (): Scene =>
  inShop(
    "Six long reads outgrow a small budget. Your code compacts, and the model still knows its task.",
    "六次很长的读取撑破了很小的预算。你的代码压缩了对话，而模型仍然记得任务。",
    "Find the first error in the logs.",
    [
      ...DAYS.map((day) => call("read_file", { path: `day-${day}.log` })),
      (_, messages) => {
        // Lab 02 adds the time on a later line.
        const [task] = messages[1]?.content.split("\n") ?? [];
        return { say: `I now see: ${messages.map(({ role }) => role).join(", ")}.\nMy task: ${task}` };
      },
    ],
    {
      files: Object.fromEntries(DAYS.map((day) => [`day-${day}.log`, `day ${day}: all is well\n`.repeat(200)])),
      policy: { version: 1, tools: { read_file: "allow" } },
      contextTokens: 6000,
      summary: "The first days' logs hold no error.",
    },
  );

export const shows: RegExp = /Compacted from[\s\S]*My task: Find the first error in the logs\.\n(?!\s*\(Sent)/;
