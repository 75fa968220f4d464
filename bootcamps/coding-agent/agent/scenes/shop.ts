// What the scenes of `pnpm agent --mine --show NN` share. Each lab has one file here, NN.ts, with two exports:
// `scene()`, whose script gives that lab's part something to do, and `shows`, which a test matches against the screen.
import type { Files } from "@coding-agent/agent/files";
import type { Move } from "@coding-agent/agent/model/scripted";
import type { Scene } from "@coding-agent/agent/scenes/scene";

/** The model calls one tool. */
export const call = (tool: string, input: object = {}): Move => ({ calls: [[tool, input]] });
/** The closing words quote the last result, so they show what the part really gave the model. */
export const quote =
  (lead: string) =>
  (last: string): Move => ({ say: `${lead}\n${last.trimEnd()}` });

export const SHOP: Files = {
  "README.md": "A small shop. 一家小店。\n",
  "notes/release.md": "Tag the commit.\nThen publish.\n",
  "src/cart.js": "export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n",
  "src/tax.js": "// The tax is rounded once, on the total.\nexport const tax = (total) => Math.round(total * 0.13);\n",
};

/** A scene in that project. `en` and `zh` say what to look for. */
export const inShop = (
  en: string,
  zh: string,
  task: string,
  script: Scene["script"],
  more: Partial<Scene> = {},
): Scene => ({
  about: { en, zh },
  files: SHOP,
  task,
  script,
  ...more,
});
