import { expect, test } from "vitest";
import { lessonProblems } from "../../src/gate/lessons.ts";
import { type Changes, LESSON, makeLab } from "../support/fixture-lab.ts";

const OBSERVED = {
  starter: { passed: 0, failed: 2, skipped: 0 },
  solution: { passed: 2, failed: 0, skipped: 0 },
  homework: { passed: 1, failed: 0, skipped: 0 },
  pitfalls: { caught: 1, total: 1 },
  observedTests: 2,
  covers: { en: ["add", "double"], zh: ["加法", "加倍"] },
};

const problemsOf = (changes: Changes) => lessonProblems(makeLab(changes).load(), OBSERVED);
const withText = (text: string) =>
  problemsOf({ "README.md": `${LESSON}\n${text}\n`, "我的 笔记 (1).md": "# 第一节：`relative` 的用法\n" });

test("both lessons must be there", () => {
  expect(problemsOf({ "README.md": " \n", "README.zh-CN.md": null })).toEqual([
    "README.md: the lesson is missing or empty",
    "README.zh-CN.md: the lesson is missing or empty",
  ]);
});

test("each pitfall needs its failure case in each lesson", () => {
  expect(problemsOf({ "README.zh-CN.md": '# 算术\n```\n<a id="pitfall"></a>\n```\n' })).toEqual([
    'README.zh-CN.md: pitfall subtracts has no failure case; mark it with <a id="pitfall"></a>',
  ]);
});

test.for([
  '[a](starter) [b](lab.json "title") [c](#arithmetic) [d](README.zh-CN.md#pitfall) [e](solution/src/index.ts#L2)',
  "[a](https://example.com/none) [b](mailto:a@example.com)",
  "[a](<我的 笔记 (1).md#第一节relative-的用法>)",
  "[a](我的%20笔记%20(1).md)",
  "[a](lab.json?plain=1)",
  "## Fix\n## Fix\n[second](#fix-1)",
  "## See [the manifest](lab.json)\n[a](#see-the-manifest)",
  "## Beside `<root>`\n[a](#beside-root)",
  "`tools[name](input)` and ``a ` b[c](d)``",
  "```ts\ntools[name](input);\n```",
  "[^1]: A footnote.",
  "pnpm --dir labs/01/starter test\npnpm lab diff 01    # compare with src/solution",
  "starter: 2 failed, 0 passed\ncovers: add / double\n      Tests  1 failed | 1 passed (2)",
  "2 tests, 1 homework tests, 2 个测试, 第 7 个测试, 第 12 个测试",
])("accepts %j", (text) => {
  expect(withText(text)).toEqual([]);
});

test.for([
  ["[a](none.md)", "dead link to none.md"],
  ["![a](none.png)", "dead link to none.png"],
  ["[a]: none.md", "dead link to none.md"],
  ['<img src="none.png">', "dead link to none.png"],
  ["[a](#none)", "dead link to #none"],
  ["## Fix\n[a](#fix-1)", "dead link to #fix-1"],
  ["[a](README.zh-CN.md#none)", "dead link to README.zh-CN.md#none"],
  ["```sh\n# comment\n```\n[a](#comment)", "dead link to #comment"],
  ["$ pnpm --dir labs/01/solution test", "cannot run in a students' edition"],
  ["pnpm exec tsx labs/01/homework-solution/src/main.ts", "cannot run in a students' edition"],
  ["starter: 3 failed, 0 passed", 'but the gate observed "starter: 2 failed, 0 passed"'],
  ["   pitfalls: 2 of 2 caught", 'but the gate observed "pitfalls: 1 of 1 caught"'],
  ["覆盖: 加法 / 减法", 'but the gate observed "覆盖: 加法 / 加倍"'],
  ["      Tests  3 passed (3)", 'quotes "Tests  3 passed (3)"'],
  ["Make 3 tests pass.", 'quotes "3 tests", but the lab has 2 tests and the homework 1'],
  ["There are 2 homework tests.", 'quotes "2 homework tests"'],
  ["共有3个测试", 'quotes "3个测试"'],
  ["共有 3 项测试", 'quotes "3 项测试"'],
  ["共有 2 个作业测试", 'quotes "2 个作业测试"'],
] as const)("refuses %j", ([text, problem]) => {
  expect(withText(text)).toEqual([expect.stringContaining(problem)]);
});
