import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Your search reports a broken pattern, takes one that looks like an option as text, and finds the lines.",
    "你的搜索报告了写错的正则，把形似选项的内容当作普通文本，并找到了要找的行。",
    "Where is the total used?",
    [...["total(", "--version", "total"].map((pattern) => call("search_files", { pattern })), quote("Here:")],
  );

export const shows: RegExp = /搜索出错[\s\S]*No matches[\s\S]*Here:\nsrc\/cart.js:1:/;
