import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Your loop asks the model, runs your tool, and asks again.",
    "你的循环询问模型，运行你的工具，然后再问一次。",
    "What is in this folder?",
    [{ say: "I will look.", ...call("list_folder") }, quote("It holds:")],
  );

export const shows: RegExp = /\[your 01\][\s\S]*It holds:[\s\S]*src\/[\s\S]*01 .*runAgent ×1/;
