import type { Scene } from "@coding-agent/agent/scenes/scene";
import { inShop, SHOP } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "The model can follow AGENTS.md only if your prompt carries it. The prompt that was sent is shown at the end.",
    "只有你的提示词带上了 AGENTS.md，模型才可能照着做。最后会显示实际发出的提示词。",
    "How do I indent here?",
    [
      (_, [system]) => ({
        say: system?.content.includes("tabs") ? "With tabs, says AGENTS.md." : "Nobody has told me.",
      }),
    ],
    { files: { ...SHOP, "AGENTS.md": "Indent with tabs.\n" }, after: ({ prompt }) => prompt },
  );

export const shows: RegExp = /With tabs[\s\S]*<project_instructions/;
