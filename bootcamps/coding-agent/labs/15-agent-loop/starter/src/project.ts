export const TASK = "The test fails. Find the bug and mend it.";

export const TEST_ARGV: string[] = [process.execPath, "test/pages.mjs"];

/** A project with one bug. 带有一个 bug 的项目。 */
export const PROJECT: Record<string, string> = {
  "src/pages.mjs": `export function pageCount(items, perPage) {
  return Math.floor(items / perPage);
}
`,
  "test/pages.mjs": `import { pageCount } from "../src/pages.mjs";

const pages = pageCount(21, 10);
console.log(pages === 3 ? "PASS pageCount" : "FAIL pageCount: 21 items at 10 a page need 3 pages, not " + pages);
process.exitCode = pages === 3 ? 0 : 1;
`,
};
