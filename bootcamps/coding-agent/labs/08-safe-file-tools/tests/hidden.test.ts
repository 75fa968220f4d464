import { mkdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { expect, test } from "vitest";
import { listFiles, readFile, resolveWorkspacePath } from "#lab";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

test("other-paths: accepts other names, links and roots that stay inside", async () => {
  const { root, outside } = makeWorkspace({ "..data/...x/~a.txt": "a", "lib/deep/b.txt": "b" });
  linkFolder(join(root, "lib", "top"), root);
  linkFolder(join(root, "dots"), join(root, "..data"));
  linkFolder(join(outside, "parent"), dirname(root));

  for (const spelling of [root, root + sep, join(outside, "parent", "repo")]) {
    for (const path of [".", "..data/...x/~a.txt", "dots", "dots/...x/~a.txt", "lib/top", "lib/./deep//b.txt"]) {
      expect(await resolveWorkspacePath(spelling, path), path).toBe(join(spelling, path).replace(/[\\/]$/, ""));
    }
  }
  expect(await readFile(root, "lib/top/lib/deep/b.txt")).toMatchObject({ content: "b" });
});

test("other-spellings: refuses other absolute paths and .. segments", async () => {
  const { root } = makeWorkspace({ "a/b/c.txt": "c" });

  for (const path of ["./..", "a/b/../b/c.txt", "a\\b\\..", "a\\../a/b", "a//..//a", "../repo/a", "../"]) {
    await expect(resolveWorkspacePath(root, path), path).rejects.toThrow("路径不得包含上跳段");
  }
  for (const path of ["/", "//a/b", root, "d:\\", "D:/a/b/c.txt"]) {
    await expect(resolveWorkspacePath(root, path), path).rejects.toThrow("只允许工作区相对路径");
  }
});

test("other-escapes: refuses links that lead out from deeper down, or from a linked root", async () => {
  const { root, outside } = makeWorkspace({ "a/b/c.txt": "c" });
  const [longer, shorter] = [`${root}2`, root.slice(0, -1)];
  for (const folder of [longer, shorter]) mkdirSync(folder);
  linkFolder(join(root, "a", "b", "out"), outside);
  linkFolder(join(root, "a", "longer"), longer);
  linkFolder(join(root, "a", "shorter"), shorter);
  linkFolder(join(root, "hop"), join(root, "a", "b", "out"));
  const linkedRoot = join(outside, "linked");
  linkFolder(linkedRoot, root);

  for (const spelling of [root, linkedRoot]) {
    for (const path of ["a/b/out/secret.txt", "a/b/out/", "a/longer", "a/shorter", "hop/secret.txt"]) {
      const ending = await resolveWorkspacePath(spelling, path).catch(String);
      expect(ending, path).toContain("超出工作区");
      expect(ending, path).not.toContain(basename(dirname(root)));
    }
  }
  // What is inside one root is outside another.
  linkFolder(join(root, "a", "top"), root);
  expect(await resolveWorkspacePath(root, "a/top")).toBe(join(root, "a", "top"));
  await expect(listFiles(join(root, "a"), "top")).rejects.toThrow("超出工作区");
});
