import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

const edit = (oldText: string, newText: string) =>
  call("edit_file", { path: "shop.ini", edits: [{ oldText, newText }] });

export const scene = (): Scene =>
  inShop(
    "The first edit fits two lines, and your code says which. The second lands with its $$ whole, and the file keeps its CRLF.",
    "第一次修改匹配到了两行，你的代码指出了是哪两行。第二次改对了：$$ 原样写入，文件的 CRLF 也没有变。",
    "Make the price label $$.",
    [
      edit("label = none", "label = $$"),
      edit("[price]\nlabel = none", "[price]\nlabel = $$"),
      quote("The last result:"),
    ],
    {
      files: { "shop.ini": "[size]\r\nlabel = none\r\n[price]\r\nlabel = none\r\n" },
      after: ({ root }) => JSON.stringify(readFileSync(join(root, "shop.ini"), "utf8")),
    },
  );

export const shows: RegExp =
  /AMBIGUOUS_MATCH.*lines 2, 4.*\[your 18\][\s\S]*none\\r\\n\[price\]\\r\\nlabel = \$\$\\r\\n"/;
