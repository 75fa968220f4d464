import { readdirSync } from "node:fs";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Your write refuses to replace a file by accident, and creates a new one with nothing left beside it.",
    "你的写入函数拒绝了一次无意的覆盖，随后新建了文件，没有留下任何临时文件。",
    "Start a to-do list.",
    [
      ...["README.md", "TODO.md"].map((path) => call("write_file", { path, content: "- Add tests\n" })),
      quote("The last result:"),
    ],
    {
      policy: { version: 1, tools: { read_file: "allow", write_file: "allow" } },
      after: ({ root }) => readdirSync(root).sort().join("  "),
    },
  );

export const shows: RegExp = /ALREADY_EXISTS.*\[your 11\][\s\S]*README.md {2}TODO.md {2}notes {2}src/;
