import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Your tool refuses bad input and a wrong name, in words from which the model can correct itself.",
    "你的工具拒绝了不合法的输入和写错的名字，给出的说明足以让模型自己改正。",
    "How do we release?",
    [
      call("read_note", { name: "release", maxLines: 999 }),
      call("read_note", { name: "releases" }),
      call("read_note", { name: "release" }),
      quote("The note says:"),
    ],
  );

export const shows: RegExp = /INVALID_INPUT: maxLines[\s\S]*NOT_FOUND[\s\S]*Then publish/;
