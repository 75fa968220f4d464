import { expect, test } from "vitest";
import { countCharacters, cutToFit, packEvidence, rank } from "#lab";

const piece = (path: string, score: number, text = "x", line = 1) => ({ path, line, text, score });

test("other-cuts: cuts mixed text rightly at each budget", () => {
  const lines = ["𠮷e\u0301 中\r\n", "\n", "a\u2028b\n", `${"😀".repeat(70)}\n`];
  const text = lines.join("");
  expect(countCharacters(text)).toBe(83);

  for (let room = 1; room <= 22; room++) {
    const count = [7, 8, 12].filter((end) => end <= room).length;
    const expected =
      count > 0
        ? `${lines.slice(0, count).join("")}[cut: go on at line ${100 + count}, column 1]`
        : `${[...text].slice(0, room).join("")}\n[cut: go on at line 100, column ${room + 1}]`;
    expect(cutToFit(text, 60 + room, 100), `room for ${room}`).toBe(expected);
  }
  expect(cutToFit(text, 83)).toBe(text);
  expect(() => cutToFit("ab", 1)).toThrow("预算过小");
});

test("other-ranks: orders other scores, paths and lines", () => {
  const ranked = [
    piece("z", 100),
    piece("z", 0.25),
    piece("z", 0.2),
    piece("a", 0, "x", 9),
    piece("a", 0, "x", 100),
    piece("a-b", 0),
    piece("a/b", 0),
    piece("a0", 0),
    piece("a", -0.5),
    piece("a", -10),
  ];
  for (const turn of [0, 3, 7]) {
    expect(rank(Object.freeze([...ranked.slice(turn), ...ranked.slice(0, turn)].reverse()))).toEqual(ranked);
  }
  expect(rank([])).toEqual([]);
});

test("other-packs: skips several pieces, and cuts a best piece by its own lines", () => {
  // Rendered, each takes as many characters as its size.
  const sizes = [30, 90, 10, 50, 10, 10];
  const evidence = sizes.map((size, n) => piece("abcdef"[n], -n, "中".repeat(size - 8))).reverse();
  const shown = (budget: number) => packEvidence(evidence, budget).replace(/## |:1\n中+\n/g, "");

  expect([200, 199, 180, 170, 110, 90].map(shown)).toEqual([
    "abcdef",
    "abc[left out: 3 more]",
    "ab[left out: 4 more]",
    "acdef[left out: 1 more]",
    "ace[left out: 3 more]",
    "a[left out: 5 more]",
  ]);
  expect(() => shown(89)).toThrow("预算过小");
  expect(packEvidence([piece("文.md", 1, "好\n".repeat(99), 998), ...evidence], 138)).toBe(
    "## 文.md:998\n好\n好\n[cut: go on at line 1000, column 1]\n[left out: 6 more]",
  );
});
