import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles, readFile, readWorkspaceFile } from "#lab";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

test("extensions: reads only the allowed extensions, in any letter case", async () => {
  const { root } = makeWorkspace({
    "a.ts": "a",
    "B.MD": "b",
    "a.mts": "k",
    "x.ts/notes": "k",
    "users.csv": "k",
    "a.ts.bak": "k",
    Makefile: "k",
  });
  const options = { rules: { extensions: [".ts", ".md"] } };

  expect(await readFile(root, "a.ts", options)).toMatchObject({ content: "a" });
  expect(await readFile(root, "B.MD", options)).toMatchObject({ content: "b" });
  for (const path of ["users.csv", "a.ts.bak", "Makefile", "a.mts", "x.ts/notes"]) {
    await expect(readFile(root, path, options), path).rejects.toThrow("文件扩展名不在白名单");
  }
  await expect(readFile(root, "a.ts", { rules: { extensions: [] } })).rejects.toThrow("文件扩展名不在白名单");
  for (const none of [undefined, { rules: {} }])
    expect(await readFile(root, "users.csv", none)).toMatchObject({ content: "k" });

  // On Windows a link to a file needs a privilege.
  if (process.platform === "win32") return;
  symlinkSync("users.csv", join(root, "notes.md"));
  await expect(readFile(root, "notes.md", options), "link to users.csv").rejects.toThrow("文件扩展名不在白名单");
});

test("binary: refuses a file with a NUL anywhere in it", async () => {
  const { root } = makeWorkspace({ "early.txt": "\0abc", "late.txt": `${"a".repeat(20_000)}\0`, "text.bin": "文本" });

  await expect(readFile(root, "early.txt")).rejects.toThrow("不支持二进制内容");
  await expect(readWorkspaceFile(root, "late.txt")).rejects.toThrow("不支持二进制内容");
  expect(await readFile(root, "text.bin")).toMatchObject({ content: "文本" });
});

test("nested-links: follows a chain of links to its end", async () => {
  const { root, outside } = makeWorkspace({ "src/a.ts": "a", "repo-secret/a.txt": "inside" });
  linkFolder(join(root, "src/in"), join(root, "src"));
  linkFolder(join(root, "src/out"), outside);
  linkFolder(join(root, "to-in"), join(root, "src/in"));
  linkFolder(join(root, "to-out"), join(root, "src/out"));

  expect(await readFile(root, "to-in/in/a.ts")).toMatchObject({ content: "a" });
  await expect(readFile(root, "to-out/secret.txt")).rejects.toThrow("超出工作区");
  await expect(readFile(root, "to-in/out/secret.txt")).rejects.toThrow("超出工作区");

  linkFolder(join(root, "up"), join(root, ".."));
  expect(await readFile(root, "repo-secret/a.txt")).toMatchObject({ content: "inside" });
  await expect(readFile(`${root}/`, "up/repo-secret/secret.txt")).rejects.toThrow("超出工作区");
  await expect(listFiles(root, "up")).rejects.toThrow("超出工作区");
});

test("spellings: reads Windows' spellings the same way on every platform", async () => {
  const { root } = makeWorkspace({ "src/lib/a.ts": "a" });

  expect(await readFile(root, "src\\lib\\a.ts")).toMatchObject({ path: "src/lib/a.ts", content: "a" });
  for (const path of ["\\x.txt", "c:x.txt", "D:", "\\\\localhost\\share\\x.txt"]) {
    await expect(readFile(root, path), path).rejects.toThrow("只允许工作区相对路径");
  }
});

test("exact-limit: reads a file of exactly the limit, counted in bytes", async () => {
  const { root } = makeWorkspace({ "six.txt": "你好", "empty.txt": "" });

  expect(await readWorkspaceFile(root, "six.txt", 6)).toMatchObject({ content: "你好", bytes: 6 });
  await expect(readWorkspaceFile(root, "six.txt", 5)).rejects.toThrow("文件过大");
  expect(await readWorkspaceFile(root, "empty.txt", 0)).toMatchObject({ content: "", bytes: 0 });
  await expect(readWorkspaceFile(root, "six.txt", 0)).rejects.toThrow("文件过大");
});
