import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "The model tries a path that leaves the project. Your resolver refuses it, and lets the ordinary ones through.",
    "模型试了一条通往项目之外的路径。你的解析函数拒绝了它，正常的路径则照常放行。",
    "What is this project?",
    [
      call("list_files"),
      call("read_file", { path: "../state/audit.ndjson" }),
      call("read_file", { path: "README.md" }),
      quote("It says:"),
    ],
  );

export const shows: RegExp = /PARENT_SEGMENT.*路径不得包含上跳段.*\[your 08\][\s\S]*It says:\nA small shop/;
