import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as lab from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

test("remember: adds each note once, on a line of its own", async () => {
  const { root } = makeWorkspace({ "edited.md": "# Notes\r\n- One\r\n- Two" });
  const file = join(root, "MEMORY.md");
  for (const note of ["Use pnpm 10.", " 用中文\n- 回答 ", "Use  pnpm 10.", " \n", "Use pnpm"])
    await lab.remember(file, note);
  expect(readFileSync(file, "utf8")).toBe("- Use pnpm 10.\n- 用中文 - 回答\n- Use pnpm\n");

  const edited = join(root, "edited.md");
  for (const note of ["One", "Three"]) await lab.remember(edited, note);
  expect(readFileSync(edited, "utf8"), "a file that a person edited").toBe("# Notes\r\n- One\r\n- Two\n- Three\n");
});

test("recall: gives the newest whole notes that fit", async () => {
  const { root } = makeWorkspace({
    "MEMORY.md": "# Notes\r\n---\r\n- a\r\n  - indented\r\n- a long note\r\n\r\n- 中文\r\n- b",
  });
  const file = join(root, "MEMORY.md");
  expect(await lab.recall(file, 1000)).toEqual(["a", "a long note", "中文", "b"]);
  expect(await lab.recall(file, 7), "an exact fit").toEqual(["中文", "b"]);
  expect(await lab.recall(file, 6), "bytes, not characters").toEqual(["b"]);
  expect(await lab.recall(file, 9), "stop at the first note that does not fit").toEqual(["中文", "b"]);
  expect(await lab.recall(file, 0)).toEqual([]);
  expect(await lab.recall(join(root, "missing.md"), 1000), "the first session").toEqual([]);
});
