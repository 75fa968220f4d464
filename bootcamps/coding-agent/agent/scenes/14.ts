import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { LAB_14_LOG } from "../mine/layers.ts";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Your code asks before each write: one no, then one yes. The log that it wrote is shown at the end.",
    "你的代码在每次写入前都会询问：先是拒绝，再是同意。最后会显示它写下的日志。",
    "Start a to-do list.",
    [
      ...["- Rewrite it all\n", "- Add tests\n"].map((content) => call("write_file", { path: "TODO.md", content })),
      quote("The last result:"),
    ],
    { answers: [false, true], after: ({ stateDir }) => readFileSync(join(stateDir, LAB_14_LOG), "utf8") },
  );

export const shows: RegExp = /APPROVAL_DENIED.*\[your 14\][\s\S]*"phase":"failed"[\s\S]*"phase":"completed"/;
