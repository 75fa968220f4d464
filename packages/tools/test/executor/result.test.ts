import fc from "fast-check";
import { expect, test } from "vitest";
import { cutText, RESULT_ROOM, startOfLast, withNote } from "../../src/core/cut.ts";
import { toOutcome } from "../../src/executor/result.ts";
import { LIMITS, ToolError } from "../../src/index.ts";

const run = fc.tuple(fc.constantFrom("a", "中", "😀", "\n", "行 line\n"), fc.constantFrom(1, 1_999, 13_000, 40_000));
const anyText = fc
  .array(run, { maxLength: 3 })
  .map((runs) => runs.map(([piece, count]) => piece.repeat(count)).join(""));
const anyWarnings = fc.array(fc.tuple(fc.constantFrom("w", "警\n"), fc.constantFrom(1, 5_000)), { maxLength: 20 });

test("any text keeps to the budget with its warnings, and a page that fits keeps its closing note", () => {
  const property = fc.property(anyText, anyWarnings, (whole, parts) => {
    const warnings = parts.map(([piece, count], index) => `${index} ${piece.repeat(count)}`);
    const page = withNote(cutText(whole, RESULT_ROOM), "Go on");
    const answers = [{ result: 0, text: page }, { result: 0, text: whole }, new ToolError("X", whole)];
    const texts = answers.map((answer) => toOutcome("id", answer, warnings).text);
    expect(texts[0].startsWith(page)).toBe(true);
    for (const text of texts) {
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.resultBytes);
      expect(text.split("\n").length).toBeLessThanOrEqual(LIMITS.resultLines);
      expect(text.isWellFormed()).toBe(true);
      expect(text.match(/^\[Warning: \d+ /gm) ?? []).toHaveLength(Math.min(warnings.length, 14));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the last bytes of a text start at a whole character", () => {
  const ends = [0, 1, 4, 5, 8, 99].map((bytes) => "a中😀b".slice(startOfLast("a中😀b", bytes)));
  expect(ends).toEqual(["", "b", "b", "😀b", "中😀b", "a中😀b"]);
});
