import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "More is found than fits in 200 characters. Your code puts the best first, and says what it left out.",
    "找到的内容超过了 200 个字符。你的代码把最相关的排在前面，并说明省略了多少。",
    "How is the tax on the total rounded?",
    [call("find_evidence", { terms: ["total", "tax", "round"], budget: 200 }), quote("The evidence:")],
  );

export const shows: RegExp = /The evidence:\n## src\/tax.js:1[\s\S]*left out: 2 more/;
