import { expect, test } from "vitest";
import * as lab from "#lab";

const all = (oldText: string, newText: string) => ({ oldText, newText, replaceAll: true });

test("replace-all: replaces every place, from left to right", () => {
  expect(lab.applyEdits("a b a", [all("a", "$&a")])).toBe("$&a b $&a");
  expect(lab.applyEdits("aaaaa", [all("aa", "b")]), "a place inside the last one is passed over").toBe("bba");
  expect(lab.applyEdits("a\r\nb a\r\n", [all("a\n", "b\n"), { oldText: "b", newText: "a" }])).toBe("b\r\na b\r\n");
  expect(() => lab.applyEdits("a", [all("b", "c")])).toThrow("Edit 1: oldText was not found");
  expect(() => lab.applyEdits("a", [all("", "c")])).toThrow("Edit 1: oldText is empty");
  expect(() => lab.applyEdits("a a", [{ ...all("a", "c"), replaceAll: false }])).toThrow("fits at lines 1, 1");
  expect(() => lab.applyEdits("a ab", [all("a", "c"), { oldText: "ab", newText: "" }])).toThrow("1 and 2 overlap");
});

test("near-miss: finds lines that differ only in the white space at their ends", () => {
  const text = "if (a) {\r\n\tgo();\r\n}\r\nif (b) {\r\n\tgo(); \r\n\tstop();\r\n}\r\n";
  expect(lab.nearMiss(text, "    go();"), "the first of two").toBe(2);
  expect(lab.nearMiss(text, "  go();\n  stop();"), "every line must fit").toBe(5);
  expect(lab.nearMiss(text, "  go();\n  stop();\n"), "a last line end starts no line").toBe(5);
  expect(lab.nearMiss("a\n\na", "\na"), "an empty first line is a line").toBe(2);
  expect(lab.nearMiss("a\na\n\nb", "a\n\n"), "only the last line end is dropped").toBe(2);
  expect(lab.nearMiss(text, " if (a) {"), "the first line").toBe(1);
  expect(lab.nearMiss(text, "if  (a) {"), "space inside a line counts").toBeUndefined();
  expect(lab.nearMiss(text, "go"), "part of a line").toBeUndefined();
  expect(lab.nearMiss("a", "a\nb"), "past the end of the text").toBeUndefined();
});
