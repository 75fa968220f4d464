import { unlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { searchCode } from "#lab";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

test("literal: searches for plain text when asked to", async () => {
  const { root } = makeWorkspace({ "a.ts": "add(a.b)\naxb\n--version\n" });

  expect((await searchCode(root, "add(", { literal: true })).matches).toMatchObject([{ line: 1 }]);
  expect((await searchCode(root, "a.b", { literal: true })).matches).toMatchObject([{ line: 1 }]);
  expect((await searchCode(root, "a.b")).matches).toHaveLength(2);
  expect((await searchCode(root, "a.b", { literal: false })).matches).toHaveLength(2);
  expect((await searchCode(root, "--version", { literal: true })).matches).toEqual([
    { path: "a.ts", line: 3, text: "--version" },
  ]);
});

test("subfolder: searches only the given path", async () => {
  const { root } = makeWorkspace({ "a.ts": "needle\n", "src/lib/b.ts": "needle\n", "-/c.ts": "needle\n" });

  for (const path of ["src", "./src/", "src\\lib", "src/lib/b.ts"]) {
    expect((await searchCode(root, "needle", { path })).matches, path).toMatchObject([{ path: "src/lib/b.ts" }]);
  }
  // To ripgrep a lone dash means standard input, even after "--".
  expect((await searchCode(root, "needle", { path: "-" })).matches).toMatchObject([{ path: "-/c.ts" }]);
  expect(await searchCode(root, "needle", { path: ".", maxMatches: 2 }), "the other options").toMatchObject({
    truncated: true,
  });
});

test("confined: refuses a path that leaves the workspace", async () => {
  const { root, outside } = makeWorkspace({ ".env": "KEY=secret\n" });
  linkFolder(join(root, "far"), outside);

  await expect(searchCode(root, "secret", { path: "../outside" })).rejects.toThrow("路径不得包含上跳段");
  await expect(searchCode(root, "secret", { path: outside })).rejects.toThrow("只允许工作区相对路径");
  await expect(searchCode(root, "secret", { path: "far" })).rejects.toThrow("超出工作区");
  await expect(searchCode(root, "secret", { path: ".env" })).rejects.toThrow("路径受保护");
  // Wine, where the course is tried as on Windows, shows ripgrep a link as a plain folder.
  if ("WINELOADER" in process.env) unlinkSync(join(root, "far"));
  expect((await searchCode(root, "secret")).matches).toEqual([]);
});
