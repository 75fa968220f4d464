import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Every call goes through your registry. It turns away a tool that does not exist, and names those that do.",
    "每次调用都经过你的注册表。它挡下了不存在的工具，并告诉模型有哪些可用。",
    "Show me the README.",
    [
      call("bash", { line: "cat README.md" }),
      (last) => ({ ...quote("I was told:")(last), ...call("read_file", { path: "README.md" }) }),
      quote("It says:"),
    ],
  );

export const shows: RegExp = /UNKNOWN_TOOL.*\[your 07\][\s\S]*The tools are: .*read_file[\s\S]*It says:\nA small shop/;
