import { expect, test } from "vitest";
import { workspace } from "../../packages/tools/test/support/fixtures.ts";
import { brokenDiagrams, brokenOutput, brokenSourceLinks } from "../../site/checks.ts";
import { joinChineseLines } from "../../site/markdown.ts";
import { findPages, pageLink } from "../../site/pages.ts";
import { tokenize } from "../../site/search.ts";

const LAB = "bootcamps/c/labs/01-a";
const course = () =>
  workspace({
    "README.md": "# Top\n\n[ok](docs/api.md#api) [no file](docs/gone.md) [no anchor](docs/api.md#gone)\n",
    "docs/api.md": "\uFEFF# API\r\n\r\n```mermaid\r\nwrong\r\n```\r\n",
    [`${LAB}/README.md`]: "# 01\n\n```mermaid\nright\n```\n",
    [`${LAB}/README.zh-CN.md`]: "# 01\n\n[没有](gone.ts)\n",
    [`${LAB}/answers.md`]: "",
    [`${LAB}/solution/README.md`]: "",
  }).root;

test("the pages are the README, the manual and the lessons, and nothing else of a lab", () => {
  expect(findPages(course())).toEqual([
    { en: "README.md", zh: "README.md" },
    { en: `${LAB}/README.md`, zh: `${LAB}/README.zh-CN.md` },
    { en: "docs/api.md", zh: "docs/api.md" },
  ]);
});

test.each([
  ["docs/api.md", "en", "/docs/api.html"],
  ["docs/api.md", "zh", "/zh/docs/api.html"],
  [`${LAB}/README.md`, "zh", `/${LAB}/`],
  [`${LAB}/README.zh-CN.md`, "en", `/zh/${LAB}/`],
  [LAB, "zh", `/zh/${LAB}/`],
  [`${LAB}/answers.md`, "en", undefined],
] as const)("a link to %s from a page in %s leads to %s", (path, locale, link) => {
  expect(pageLink(findPages(course()), path, locale)).toBe(link);
});

test("dead links and bad diagrams are named with their file", async () => {
  const root = course();
  expect(brokenSourceLinks(root, findPages(root))).toEqual([
    "README.md: dead link to docs/gone.md",
    "README.md: dead link to docs/api.md#gone",
    `${LAB}/README.zh-CN.md: dead link to gone.ts`,
  ]);
  const parse = async (source: string) => source === "right\n" || Promise.reject(new Error(source.trim()));
  expect(await brokenDiagrams(root, findPages(root), parse)).toEqual([
    "docs/api.md:3: the diagram does not parse. wrong",
  ]);
});

test("built pages may link to another host, but not load from one or leave the base", () => {
  const { root } = workspace({
    "zh/index.html": '<h2 id="原理">',
    "index.html": `<a class="x" href="/c/zh/#%E5%8E%9F%E7%90%86"><a href="https://example.com/">
      <a href="/zh/"><a href="zh/#gone"><img src="//example.com/a.png">`,
  });
  expect(brokenOutput(root, "/c/")).toEqual([
    "index.html: dead link to /zh/",
    "index.html: dead link to zh/#gone",
    "index.html: loads //example.com/a.png from another host",
  ]);
});

test("search terms are words, and overlapping pairs of Chinese characters", () => {
  expect(tokenize("read_file防止路径穿越，ok")).toEqual("read file 防止 止路 路径 径穿 穿越 越 ok".split(" "));
});

test.each([
  ["沙箱。", "Node", "text"],
  ["任何兼容", "接口", "text"],
  ["任何兼容", "OpenAI", "softbreak"],
  ["two", "words", "softbreak"],
])("the line break between %s and %s is left as a %s", (before, after, type) => {
  const text = (content: string) => ({ type: "text", content });
  const tokens = [text(before), { type: "softbreak", content: "" }, text(after)];
  joinChineseLines(tokens);
  expect(tokens[1]).toEqual({ type, content: "" });
});
