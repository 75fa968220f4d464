import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote, SHOP } from "./shop.ts";

const files = {
  ...SHOP,
  ".agents/skills/migrate/SKILL.md":
    "---\nname: migrate\ndescription: Use when a table changes.\n---\nBack up first.\n",
  ".agents/skills/release/SKILL.md":
    "---\nname: release\ndescription: Use when asked to release.\nallowed-tools: run_shell\n---\nFollow checklist.md.\n",
  ".agents/skills/release/checklist.md": "1. Raise the version.\n2. Tag the commit.\n",
};

export const scene = (): Scene =>
  inShop(
    "Your code refuses a name that is no skill, loads one skill, and grants it no shell. Your catalog is shown at the end.",
    "你的代码拒绝了一个不是技能的名字，加载了一个技能，但没有给它 shell。最后会显示你生成的清单。",
    "How do I release 2.0?",
    [
      call("load_skill", { name: "../../notes" }),
      call("load_skill", { name: "release" }),
      call("run_shell", { script: "echo released" }),
      call("load_skill", { name: "release", file: "checklist.md" }),
      quote("The skill says:"),
    ],
    { files, after: ({ prompt }) => prompt.slice(prompt.indexOf("The project has these skills")) },
  );

export const shows: RegExp =
  /没有这个技能.*\[your 21\][\s\S]*run_shell, which it is not granted[\s\S]*✗ .*run_shell[\s\S]*2\. Tag[\s\S]*- migrate: Use/;
