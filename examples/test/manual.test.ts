import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createExecutor } from "@coding-agent/tools";
import { expect, test } from "vitest";
import { buildEdition } from "../../packages/course-kit/src/author/edition/build.ts";
import { deadLinks } from "../../packages/course-kit/src/gate/links.ts";
import { sourceArgs, startNode, workspace } from "../../packages/tools/test/support/fixtures.ts";

const inCheckout = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const textOf = (page: string) => readFileSync(inCheckout(page), "utf8");
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const manual = readdirSync(inCheckout("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = [
  "README.md",
  "README.zh-CN.md",
  "CONTRIBUTING.md",
  "bootcamps/coding-agent/README.md",
  "bootcamps/coding-agent/README.zh-CN.md",
  ...manual,
];

test.each(PAGES)("%s has no dead link", (page) => {
  expect(deadLinks(inCheckout(page), textOf(page))).toEqual([]);
});

test("the README leads to every page", () => {
  expect(manual.filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});

test.each([
  ["README.md", 0, '"name": "sample"'],
  ["README.zh-CN.md", 0, '"name": "sample"'],
  ["packages/tools/README.md", 0, '"name": "sample"'],
  ["docs/api.md", 0, "text: '# Sample'"],
  ["docs/changes.md", 0, "-two\r\n+2\r\n"],
  ["docs/changes.md", 1, "+a draft"],
  ["docs/executor.md", 0, "+hello\n\nAPPROVAL_DENIED"],
  ["docs/executor.md", 1, "39"],
  ["docs/executor.md", 2, "1 lines"],
])("%s: example %i runs", async (page, index, output) => {
  const { root, stateDir } = workspace({
    "package.json": '{ "name": "sample", "type": "module" }\n',
    "README.md": "# Sample\n",
    "example.ts": `process.chdir(import.meta.dirname);\n${blocksOf(page, "ts")[index]}`,
    node_modules: { link: inCheckout("examples/node_modules") },
  });
  const { done } = startNode(sourceArgs(pathToFileURL(join(root, "example.ts"))), {
    AGENT_STATE_DIR: stateDir,
    NO_COLOR: "1",
  });
  expect(await done).toEqual({ code: 0, stderr: "", stdout: expect.stringContaining(output) });
});

test.each(["docs/policy.md", "docs/commands.md", "docs/http.md"])("%s: the policy loads", async (page) => {
  const { root, stateDir } = workspace({ "policy.json": blocksOf(page, "jsonc")[0] });
  expect((await createExecutor({ root, stateDir, policy: join(root, "policy.json") })).describe()).not.toEqual([]);
});

test("`pnpm agent-tools` works with no build, in the folder where it was typed", async () => {
  const { root, stateDir } = workspace({ "a.txt": "hello", "tsconfig.json": '{ "extends": "./gone.json" }' });
  const [, script] = JSON.parse(textOf("package.json")).scripts["agent-tools"].split(" ");
  const { done } = startNode([inCheckout(script), '{"tool":"read_file","input":{"path":"a.txt"}}'], {
    AGENT_STATE_DIR: stateDir,
    npm_lifecycle_event: "agent-tools",
    INIT_CWD: root,
  });
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining("hello") });
});

test("an edition that releases everything tells students to wait for nothing", () => {
  const lessons = readdirSync(inCheckout("bootcamps/coding-agent/labs"));
  const files = buildEdition(inCheckout(""), { course: "coding-agent", lessons, solutions: lessons });
  const waiting = [...files].filter(
    ([path, text]) => /\.md$/.test(path) && /not released yet|尚未发布/.test(`${text}`),
  );
  expect(waiting.map(([path]) => path)).toEqual([]);
});
