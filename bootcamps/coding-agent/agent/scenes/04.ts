import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "The endpoint is busy twice. Your code waits as it is told, and repeats the request but not the tool.",
    "接口两次繁忙。你的代码按要求等待，重发请求，但不重复运行工具。",
    "Read the README.",
    [
      { status: 429, say: "Slow down." },
      call("read_file", { path: "README.md" }),
      { status: 503, say: "Busy." },
      quote("It says:"),
    ],
  );

export const shows: RegExp = /429.*in 1 s[\s\S]*503.*in 1 s[\s\S]*It says:\nA small shop[\s\S]*04 withRetry ×2/;
