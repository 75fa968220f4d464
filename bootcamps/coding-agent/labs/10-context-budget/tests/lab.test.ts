import { readFile } from "@coding-agent/tools";
import { expect, test } from "vitest";
import { countCharacters, cutToFit, gatherEvidence, packEvidence, rank } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

// The budgets here allow for NOTE_ROOM, which is 60.
const piece = (path: string, score: number, text = "x", line = 1) => ({ path, line, text, score });
const headings = (packed: string) => packed.match(/^## .*/gm);

test("characters: a budget counts characters", () => {
  expect(countCharacters("")).toBe(0);
  expect(countCharacters("a\r\n")).toBe(3);
  expect(countCharacters("你好"), "Chinese").toBe(2);
  expect(countCharacters("😀𠮷"), "beyond 16 bits").toBe(2);
  expect(countCharacters("e\u0301🇨🇳"), "code points, not signs").toBe(4);

  for (const text of ["a".repeat(100), "中".repeat(100), "😀".repeat(100)]) expect(cutToFit(text, 100)).toBe(text);
});

test("marked-cut: keeps whole lines, and says where to go on", () => {
  const lines = "123456789\n".repeat(20);

  expect(cutToFit(lines, 80), "a cut must be marked").toContain("[");
  expect(cutToFit(lines, 80)).toBe("123456789\n123456789\n[cut: go on at line 3, column 1]");
  expect(cutToFit(lines, 79)).toBe("123456789\n[cut: go on at line 2, column 1]");
  expect(cutToFit(lines, 80, 41)).toBe("123456789\n123456789\n[cut: go on at line 43, column 1]");
  expect(cutToFit("12345678\r\n".repeat(20), 79)).toBe("12345678\r\n[cut: go on at line 2, column 1]");
  expect(cutToFit("a".repeat(200), 65, 7)).toBe("aaaaa\n[cut: go on at line 7, column 6]");
  expect(cutToFit(`\n\n${"a".repeat(200)}`, 70), "empty lines").toBe("\n\n[cut: go on at line 3, column 1]");
  expect(cutToFit(`\n${"a".repeat(200)}`, 70), "one empty line").toBe("\n[cut: go on at line 2, column 1]");
  expect(cutToFit(lines, 69), "a line without its LF").toBe("123456789\n[cut: go on at line 1, column 10]");
  expect(cutToFit(`a\rb\n${lines}`, 65), "a CR ends no line").toBe("a\rb\n[cut: go on at line 2, column 1]");
  expect(cutToFit(`a\n${"b".repeat(99)}\nc\n`, 70), "no line is skipped").toBe("a\n[cut: go on at line 2, column 1]");
  expect(cutToFit("a".repeat(62), 61), "one character too many").toBe("a\n[cut: go on at line 1, column 2]");

  expect(cutToFit("short", 5)).toBe("short");
  expect(cutToFit("", 0)).toBe("");
  for (const budget of [60, 59, 0]) expect(() => cutToFit(lines, budget), `budget ${budget}`).toThrow("预算过小");
});

test("whole-characters: a cut inside a line splits no character", async () => {
  const line = "a😀𠮷中".repeat(40);
  const { root } = makeWorkspace({ "one-line.txt": line });

  for (let budget = 61; budget < 70; budget++) {
    const [shown = "", note = ""] = cutToFit(line, budget).split("\n");
    expect(shown.isWellFormed(), `half a character in ${JSON.stringify(shown)}`).toBe(true);

    // Do as the note says, with the real reader. Nothing may be lost or repeated.
    const startColumn = Number(/column (\d+)/.exec(note)?.[1]);
    const rest = await readFile(root, "one-line.txt", { startLine: 1, startColumn });
    expect(shown + rest.content).toBe(line);
    expect(startColumn, "as much as fits").toBe(budget - 60 + 1);
  }
  expect(cutToFit("😀中😀\n".repeat(30), 69).split("[")[0], "whole lines").toBe("😀中😀\n😀中😀\n");
});

test("ranking: best first, and one order whatever order it came in", () => {
  const ranked = [
    piece("z.ts", 10),
    piece("y.ts", 9.5),
    piece("B.ts", 9, "x", 30),
    piece("a.ts", 9, "x", 2),
    piece("a.ts", 9, "x", 10),
    piece("a.ts.bak", 9),
    piece("a10.ts", 9),
    piece("a2.ts", 9),
    piece("A.ts", 0),
    piece("0.ts", -1),
  ];
  const reversed = ranked.toReversed();

  expect(rank(ranked)).toEqual(ranked);
  expect(rank(reversed)).toEqual(ranked);
  expect(reversed, "the caller's array was reordered").toEqual(ranked.toReversed());
  expect(rank([...ranked.slice(4), ...ranked.slice(0, 4)])).toEqual(ranked);
  expect(rank(ranked), "a new array").not.toBe(ranked);
});

test("packing: skips what does not fit, and counts it", () => {
  // Rendered, these take 50, 200 and 20 characters.
  const evidence = [piece("c", 1, "c".repeat(12)), piece("b", 2, "b".repeat(192)), piece("a", 3, "a".repeat(42))];
  const [c, b, a] = evidence.map(({ path, text }) => `## ${path}:1\n${text}\n`);

  expect(packEvidence(evidence, 270)).toBe(`${a}${b}${c}`);
  expect(packEvidence(evidence, 130), "a small piece after a large one").toBe(`${a}${c}[left out: 1 more]`);
  expect(packEvidence(evidence, 129)).toBe(`${a}[left out: 2 more]`);
  expect(packEvidence([], 0)).toBe("");
  expect(packEvidence(evidence, 269), "one character too many").toBe(`${a}${c}[left out: 1 more]`);
  expect(packEvidence(evidence, 110), "the best piece fits exactly").toBe(`${a}[left out: 2 more]`);
  const withLineFeed = piece("a", 3, `${"a".repeat(42)}\n`);
  expect(packEvidence([withLineFeed, evidence[1]], 110), "its own last line feed").toBe(`${a}[left out: 1 more]`);
  expect(packEvidence([evidence[0]], 20), "no note, so no room for one").toBe(c);
  expect(
    evidence.map(({ path }) => path),
    "the caller's array",
  ).toEqual(["c", "b", "a"]);

  // Rank decides, though two smaller pieces would fit in the place of the second.
  const sized = [20, 40, 20, 20, 200].map((size, index) => piece("abcde"[index], 9 - index, "x".repeat(size - 8)));
  expect(headings(packEvidence(sized, 120))).toEqual(["## a:1", "## b:1"]);

  // A piece is shown whatever its score, and as often as it was given.
  const poor = [piece("p", 0), piece("p", 0), piece("q", -1)];
  expect(headings(packEvidence(poor, 27)), "low scores and equal pieces").toEqual(["## p:1", "## p:1", "## q:1"]);
});

test("oversized: cuts the best piece rather than losing it", () => {
  const best = piece("a", 2, "123456789\n".repeat(50), 11);
  const cut = "## a:11\n123456789\n123456789\n[cut: go on at line 13, column 1]\n";

  // 149 = 60 for each of two notes, 9 for the heading and the last line feed, and 20 for text.
  expect(packEvidence([piece("b", 1), best], 149)).toBe(`${cut}[left out: 1 more]`);
  expect(packEvidence([best], 149)).toBe(cut);
  expect(packEvidence([best], 148)).toContain("go on at line 12,");
  expect(() => packEvidence([best], 100)).toThrow("预算过小");

  expect(packEvidence([piece("b", 1), piece("c", 0), best], 149), "only the best").toBe(`${cut}[left out: 2 more]`);
  expect(best.text, "the caller's piece").toHaveLength(500);
  // This piece is within the budget, but not within what the note leaves of it.
  const line = piece("a", 2, "x".repeat(83));
  expect(packEvidence([line, piece("b", 1, "x".repeat(99))], 150)).toBe(
    `## a:1\n${"x".repeat(22)}\n[cut: go on at line 1, column 23]\n[left out: 1 more]`,
  );
});

test("real-search: packs a real search within every budget", async () => {
  const callers = Array.from({ length: 9 }, (_, n) => [`src/page${n}.ts`, `// 第 ${n} 页 😀\nshow(total(cart));\n`]);
  const { root } = makeWorkspace({
    ...Object.fromEntries(callers),
    "src/total.ts": "// 含税\nexport function total(cart) {\n  return sum(cart) * (1 + tax);\n}\n",
  });
  const { evidence } = await gatherEvidence(root, ["total(", "tax"]);

  const results = Array.from({ length: 441 }, (_, n) => ({ budget: 160 + n, packed: packEvidence(evidence, 160 + n) }));
  const tooLong = results.filter(({ budget, packed }) => Array.from(packed).length > budget);
  const fitsWithoutNote = ({ budget, packed }) => Array.from(packed.replace(/\[left out.*$/, "")).length <= budget;
  const fault = tooLong.every(fitsWithoutNote) ? "too long by the note alone" : "too long";
  expect(tooLong[0]?.budget, `the first budget whose result is ${fault}`).toBeUndefined();

  for (const { packed } of results) {
    const leftOut = Number(/\[left out: (\d+) more\]$/.exec(packed)?.[1] ?? 0);

    expect(headings(packed)?.[0]).toBe("## src/total.ts:1");
    expect(headings(packed), "each piece is shown or counted").toHaveLength(10 - leftOut);
  }

  // Headings and pieces are measured in characters too. Rendered, these take 20, 20 and 100.
  const wide = [piece("😀", 3, "😀".repeat(12)), piece("𠮷", 2, "😀".repeat(12)), piece("c", 1, "😀".repeat(92))];
  expect(headings(packEvidence(wide, 140))).toHaveLength(3);
  expect(headings(packEvidence(wide, 100))).toHaveLength(2);
  expect(packEvidence([piece("😀", 1, "x".repeat(200))], 130)).toBe("## 😀:1\nxx\n[cut: go on at line 1, column 3]\n");
});
