import type { Scene } from "@coding-agent/agent/scenes/scene";
import { inShop } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "Replies arrive 23 bytes at a time, with two calls interleaved. The first is cut off, and must not pass for whole.",
    "回复每次只到 23 个字节，两次调用的片段交错在一起。第一条回复中途断开，不能当成完整的。",
    "Read the README and the notes.",
    [
      { say: "Let me", cut: true },
      { say: "我来读这两个文件 📖", calls: ["README.md", "notes/release.md"].map((path) => ["read_file", { path }]) },
      { say: "Both calls came through whole." },
    ],
  );

export const shows: RegExp = /The stream was cut[\s\S]*我来读这两个文件 📖[\s\S]*Tag the commit[\s\S]*03 readReply ×3/;
