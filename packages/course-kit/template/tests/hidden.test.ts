import { expect, test } from "vitest";
import { countLines } from "#lab";

test("other-texts: counts empty lines, and drops only the last break", () => {
  expect(countLines("\n")).toBe(1);
  expect(countLines("one\n\n\n")).toBe(3);
});
