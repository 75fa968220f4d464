import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editFile, findPlaces } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";
import { editsOf, outcome, type Pair } from "./support.ts";

test("other-text: takes every character literally", () => {
  expect(findPlaces("abababa", "aba")).toEqual([0, 2, 4]);
  expect(findPlaces("f(x[0]) \\d+ f(x[0])", "(x[0]")).toEqual([1, 13]);
  expect(outcome("1 \\d+ 2", ["\\d+", "$`$1\\n"])).toBe("1 $`$1\\n 2");
  expect(outcome("😀 é e\u0301 😀\t", ["e\u0301", "文"])).toBe("😀 é 文 😀\t");
});

test("other-refusals: names the edit and each line", () => {
  const text = "start\r\nend\r\n\r\nend\r\nend\r\n";
  expect(outcome(text, ["start", ""], ["end\n", ""])).toContain("Edit 2: oldText fits at lines 2, 4, 5 (");
  expect(outcome(text, ["start", ""], ["", ""], ["end", ""])).toContain("Edit 2: oldText is empty");
  expect(outcome(text, ["Start", ""], ["end", ""])).toContain("Edit 1: oldText was not found");
  expect(outcome("xy x", ["xy", ""], ["x", ""])).toContain("Edit 2: oldText fits at lines 1, 1 (");
  expect(outcome("a\r\nb\r\ncd", ["d", ""], ["a\nb\nc", ""], ["c", ""])).toContain("Edits 2 and 3 overlap");
});

test("other-orders: many edits give one result in any order", () => {
  const words = Array.from({ length: 13 }, (_, index) => `<${index}>`);
  const pairs = words.map((word, index): Pair => [`${word}\n`, `${words[(index + 1) % 13]}\n`.repeat(index % 3)]);
  const expected = pairs.map(([, newText]) => newText.replaceAll("\n", "\r\n")).join("");
  for (const step of [1, 5, 12]) {
    const shuffled = pairs.map((_, index) => pairs[(index * step) % 13]);
    expect(outcome(`${words.join("\r\n")}\r\nx\ny\r`, ...shuffled)).toBe(`${expected}x\ny\r`);
  }
});

test("other-files: writes the whole result or nothing", async () => {
  const { root } = makeWorkspace({ "src/a.bat": "set A\r\nset B\r\n" });
  const onDisk = () => readFileSync(join(root, "src/a.bat"), "utf8");
  await editFile(root, "src/a.bat", editsOf(["A", "B"], ["B", "A"]));
  expect(onDisk()).toBe("set B\r\nset A\r\n");
  await expect(editFile(root, "src/a.bat", editsOf(["B\ns", "s"], ["set A", ""]))).rejects.toThrow("overlap");
  await expect(editFile(root, "src/missing", editsOf(["A", ""]))).rejects.toThrow();
  expect([onDisk(), readdirSync(join(root, "src"))]).toEqual(["set B\r\nset A\r\n", ["a.bat"]]);
  await editFile(root, "src/a.bat", editsOf(["set B\nset A\n", ""]));
  expect(onDisk()).toBe("");
});
