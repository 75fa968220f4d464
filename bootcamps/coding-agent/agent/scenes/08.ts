import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@coding-agent/agent/files";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "The model tries to leave the project with .., and then through the link docs. Your resolver refuses both.",
    "模型先用 ..、再借助链接 docs 试图走出项目。你的解析函数两次都拒绝了。",
    "What is this project?",
    [
      call("list_files"),
      ...["../home/diary.txt", "docs/diary.txt", "README.md"].map((path) => call("read_file", { path })),
      quote("It says:"),
    ],
    {
      before({ root }) {
        const home = join(root, "..", "home");
        writeFiles(home, { "diary.txt": "Private.\n" });
        symlinkSync(home, join(root, "docs"), "junction");
      },
    },
  );

export const shows: RegExp =
  /PARENT_SEGMENT.*\[your 08\]\n.*\n.*OUTSIDE_WORKSPACE.*\[your 08\][\s\S]*It says:\nA small shop[\s\S]*08 resolveWorkspacePath ×4\n/;
