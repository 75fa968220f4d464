import { expect, test } from "vitest";
import { cutMiddle, dropContained, takeGraphemes } from "#lab";

test("graphemes: keeps together what a reader sees as one sign", () => {
  const coder = "👩\u200D💻";

  expect(takeGraphemes(`a${coder}b`, 3)).toBe("a");
  expect(takeGraphemes(`a${coder}b`, 4)).toBe(`a${coder}`);
  expect(takeGraphemes("cafe\u0301", 4)).toBe("caf");
  expect(takeGraphemes("🇨🇳🇬🇧", 3)).toBe("🇨🇳");
  expect(takeGraphemes("你好", 5)).toBe("你好");
  expect(takeGraphemes("你好", 0)).toBe("");
});

test("both-ends: keeps the start and the end of a log", () => {
  const log = `开始😀${".".repeat(200)}😀失败`;

  expect(cutMiddle(log, 206)).toBe(log);
  expect(cutMiddle(log, 66)).toBe("开始😀\n[left out: 200 more]\n😀失败");
  expect(cutMiddle(log, 65)).toBe("开始\n[left out: 201 more]\n😀失败");
  expect(() => cutMiddle(log, 60)).toThrow("预算过小");
  expect(cutMiddle(log, 61), "room for one character").toMatch(/^\n?\[left out: 205 more\]\n败$/);
  expect(cutMiddle("short", 5)).toBe("short");
});

test("contained: does not pay twice for the same lines", () => {
  const wide = { path: "a.ts", line: 1, text: "1\n2\n3\n4\n", score: 5 };
  const inside = { path: "a.ts", line: 3, text: "3\n4", score: 2 };
  const partly = { path: "a.ts", line: 4, text: "4\n5", score: 1 };
  const better = { path: "a.ts", line: 2, text: "2", score: 9 };
  const elsewhere = { ...inside, path: "b.ts" };

  expect(dropContained([partly, inside, wide, elsewhere, better, { ...wide }])).toEqual([
    better,
    wide,
    elsewhere,
    partly,
  ]);

  // Two pieces together may cover a third, but neither does alone.
  const [top, bottom] = [1, 3].map((line) => ({ path: "a.ts", line, text: "x\nx", score: 5 }));
  const across = { path: "a.ts", line: 2, text: "x\nx", score: 1 };
  expect(dropContained(Object.freeze([across, bottom, top]))).toEqual([top, bottom, across]);
});
