import { readFileSync } from "node:fs";
import { ERROR_LABELS } from "@coding-agent/tools";
import { expect, test } from "vitest";
import { contentHash } from "../../packages/course-kit/src/lab/edition.ts";
import { workspace } from "../../packages/tools/test/support/fixtures.ts";
import { brokenOutput, brokenSourceLinks } from "../../site/checks.ts";
import { commandsOf } from "../../site/commands.ts";
import { coursePath } from "../../site/course-path.ts";
import { drawDiagrams } from "../../site/diagrams.ts";
import { joinChineseLines } from "../../site/markdown.ts";
import { findPages, pageLink, textsOf } from "../../site/pages.ts";
import { publishedFiles, publishedText } from "../../site/published.ts";
import { publicAddress, repositoryOf } from "../../site/repository.ts";
import { tokenize } from "../../site/search.ts";
import { sharedIds, unmatchedSections } from "../../site/sections.ts";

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
  const draw = async (_: string, source: string) =>
    source === "right\n" ? "<svg></svg>" : Promise.reject(new Error(source.trim()));
  await expect(drawDiagrams(textsOf(root, findPages(root)), draw)).rejects.toThrow(
    /^✗ docs\/api.md:3: the diagram cannot be drawn. wrong$/,
  );
});

test("a translation takes the English ids, and must have every heading and anchor", () => {
  const english = '# Top\n<a id="x"></a>\n## Fix\n```sh\n# no heading\n```\n## Fix\n### Why\n';
  const problems = (zh: string) =>
    unmatchedSections(
      [{ en: "a.md", zh: "zh.md" }],
      new Map([
        ["a.md", english],
        ["zh.md", zh],
      ]),
    );
  const whole = '# 顶\n<a id="x"></a>\n## 甲\n## 乙\n### 丙\n';
  expect(Object.fromEntries(sharedIds(english, whole))).toEqual({ 顶: "top", 甲: "fix", 乙: "fix-1", 丙: "why" });
  expect(problems(whole)).toEqual([]);
  expect(problems(whole.replace("## 乙\n", ""))).toEqual([
    expect.stringMatching(/^zh.md: its 3 .* ### 丙 against ## Fix/),
  ]);
  expect(problems(`${whole}## 丁\n`)).toEqual([expect.stringContaining("## 丁 against nothing")]);
  expect(problems(whole.replace('id="x"', ""))).toEqual(['zh.md: lacks the anchor "x"']);
});

test.each([
  ["console", '$ node -p "1 # 2"\n1\n\n$ ls \\\n  -l\ntotal 0\n', ['node -p "1 # 2"', "ls \\\n  -l"]],
  ["sh", "# With npm\nnpm i a#b\n\npnpm lab   # it's a comment\n", ["npm i a#b", "pnpm lab"]],
  ["sh", "cat <<END\nwords\nEND\n", undefined],
  ["sh", "curl \\\n--fail url\n", undefined],
  ["sh", 'echo "two\nlines"\n', undefined],
  ["ts", "run();\n", undefined],
])("the commands of the %s block %j", (language, text, commands) => {
  expect(commandsOf(language, text)?.map(({ command }) => command)).toEqual(commands);
});

test.each([
  ["https://user:token@example.org/a/b.git?key=1", "https://example.org/a/b.git"],
  ["git@example.org:a/b.git", "https://example.org/a/b.git"],
  ["ssh://git@example.org:2222/a/b", "https://example.org/a/b"],
  ["https://example.org/a;b", undefined],
  ["/home/me/course", undefined],
  ["C:/course", undefined],
  ["file:///home/me/course", undefined],
])("the remote %s is published as %s", (remote, address) => {
  expect(publicAddress(remote)).toBe(address);
});

test.each(["https://token@example.org/a", "a b", "--upload-pack=x", ""])("--repository %j is refused", (option) => {
  expect(() => repositoryOf(".", option)).toThrow("--repository takes");
});

test("the path has the map's parts, its unreleased lessons, and lessons that the map leaves out", () => {
  const { root } = workspace({
    "bootcamps/c/README.md":
      "## One\n| Lesson | You build |\n| [01 A](labs/01-a/README.md) | a |\n| 02 B (later) | b |\n",
    [`${LAB}/README.md`]: "# 01 A",
    "bootcamps/c/labs/03-c/README.md": "# 03 C",
  });
  const pages = findPages(root);
  const parts = coursePath(root, pages, pages[0], "en");
  expect(parts.map(({ title, stops }) => [title, ...stops.map(({ title, link }) => [title, link])])).toEqual([
    ["One", ["01 A", `/${LAB}/`], ["02 B (later)", undefined]],
    ["Lessons", ["03 C", "/bootcamps/c/labs/03-c/"]],
  ]);
});

test("work done in an edition is not published", () => {
  const [starter, tools, tasks] = [
    `${LAB}/starter/src/index.ts`,
    "bootcamps/c/my-agent/tools.ts",
    "bootcamps/c/my-agent/tasks.ts",
  ];
  const files = Object.fromEntries([starter, tools, tasks].map((path) => [path, contentHash(Buffer.from("gap"))]));
  const { root } = workspace({
    "edition.json": JSON.stringify({
      version: 1,
      course: "c",
      lessons: [],
      solutions: [],
      published: new Date(0),
      files,
    }),
    [`${LAB}/lab.json`]: readFileSync(new URL("../../packages/course-kit/template/lab.json", import.meta.url), "utf8"),
    [`${LAB}/.shipped.json`]: JSON.stringify({
      version: 1,
      files: { "index.ts": "gap" },
      questions: "Why?",
      productImports: [],
    }),
    [starter]: "answer",
    [`${LAB}/starter/src/helper.ts`]: "answer",
    [`${LAB}/starter/ANSWERS.md`]: "Why? Because.",
    [tools]: "answer",
    [tasks]: "gap",
  });
  const texts = [starter, `${LAB}/starter/ANSWERS.md`, tools, tasks].map((path) => publishedText(root, path));
  expect(texts).toEqual(["gap", "Why?", undefined, "gap"]);
  expect(publishedFiles(root, `${LAB}/starter`)).toEqual([starter]);
});

test("every error code has a section in the manual", () => {
  const sections = readFileSync(new URL("../../docs/errors.md", import.meta.url), "utf8").match(/(?<=^### )\w+/gm);
  expect(sections?.sort()).toEqual(Object.keys(ERROR_LABELS).sort());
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

test("search terms are whole names, and overlapping pairs of Chinese characters", () => {
  expect(tokenize("read_file防止越界，ok")).toEqual("read_file 防止 止越 越界 界 ok".split(" "));
  expect(tokenize("read_file", "text")).toEqual(["read_file", "read", "file"]);
});

test.each(["symbolic link", "Symlinks", "软链接"])("a search for %s finds a page that says 符号链接", (query) => {
  expect(tokenize(query)).toEqual(["symlink"]);
  expect(tokenize("指向符号链接", "text")).toEqual(expect.arrayContaining(["symlink", "符号"]));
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
