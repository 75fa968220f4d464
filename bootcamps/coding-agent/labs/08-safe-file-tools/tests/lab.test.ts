import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
// "#lab" is the code under test: src/index.ts of the starter or the solution, or the package itself.
import { listFiles, readFile, readWorkspaceFile, resolveWorkspacePath } from "#lab";
import { watchFs } from "../../../test-support/watch-fs.ts";
import { linkFolder, makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";

test("read-and-list: reads and lists what is inside the workspace", async () => {
  const { root, outside } = makeWorkspace({ "hello.txt": "你好\n", "..notes.txt": "notes", "src/a.ts": "a" });

  expect(await resolveWorkspacePath(root, "hello.txt")).toBe(join(root, "hello.txt"));
  expect(await readFile(root, "./hello.txt")).toMatchObject({ path: "hello.txt", content: "你好\n", bytes: 7 });
  expect(await readFile(root, "src/a.ts")).toMatchObject({ path: "src/a.ts", content: "a" });
  // Two dots in a name are not a ".." segment.
  expect(await readFile(root, "..notes.txt")).toMatchObject({ content: "notes" });

  const { entries } = await listFiles(root, ".");
  expect(entries.map(({ path, type }) => `${type} ${path}`).sort()).toEqual([
    "directory src",
    "file ..notes.txt",
    "file hello.txt",
    "file src/a.ts",
  ]);

  // A link that stays inside is fine, and so is a root that is itself a link.
  linkFolder(join(root, "alias"), join(root, "src"));
  expect(await readFile(root, "alias/a.ts")).toMatchObject({ path: "alias/a.ts", content: "a" });
  linkFolder(join(root, "top"), root);
  expect(await resolveWorkspacePath(root, "top"), "a link to the root itself").toBe(join(root, "top"));
  const linkedRoot = join(outside, "linked-root");
  linkFolder(linkedRoot, root);
  expect(await resolveWorkspacePath(linkedRoot, "hello.txt")).toBe(join(linkedRoot, "hello.txt"));
  expect(await resolveWorkspacePath(relative(".", root), "hello.txt"), "a relative root").toBe(join(root, "hello.txt"));

  // Names are taken as they are: neither decoded nor suspected.
  const odd = ["src/a..b", "v1..2/..c", "%2e%2e/a%20b", " 说明.md"];
  writeFiles(root, Object.fromEntries(odd.map((path) => [path, ""])));
  for (const path of odd) expect(await resolveWorkspacePath(root, path)).toBe(join(root, path));
});

test("traversal: refuses every .. segment", async () => {
  const { root } = makeWorkspace({ "hello.txt": "hello", "src/a.ts": "a" });

  for (const path of [
    "../outside/secret.txt",
    "../missing.txt",
    "src/../hello.txt",
    "src\\..\\hello.txt",
    "src/..",
    "..\\hello.txt",
    "src/..\\hello.txt",
    "missing/../hello.txt",
  ]) {
    await expect(readFile(root, path), path).rejects.toThrow("路径不得包含上跳段");
  }
  await expect(listFiles(root, "..")).rejects.toThrow("路径不得包含上跳段");
});

test("absolute-path: refuses absolute paths and drives", async () => {
  const { root, outside } = makeWorkspace({ "hello.txt": "hello" });

  const local = [join(outside, "secret.txt"), join(outside, "missing.txt"), join(root, "hello.txt")];
  for (const path of [...local, "/x.txt", "C:\\x.txt", "z:/x.txt"]) {
    await expect(readFile(root, path), path).rejects.toThrow("只允许工作区相对路径");
  }
  await expect(listFiles(root, outside)).rejects.toThrow("只允许工作区相对路径");
  // Only the start of a path can be a drive.
  expect(await resolveWorkspacePath(root, "notes/c:/x.txt").catch(String)).not.toContain("只允许工作区相对路径");
});

test("symlink-escape: refuses a link that leads outside", async () => {
  const { root, sibling, outside } = makeWorkspace();
  linkFolder(join(root, "far"), outside);
  linkFolder(join(root, "near"), sibling);
  linkFolder(join(root, "up"), dirname(root));

  // Every path is tried, because each mistake lets a different set through.
  const letThrough = [];
  for (const path of ["far", "far/secret.txt", "near", "near/secret.txt", "up"]) {
    const error = await resolveWorkspacePath(root, path).then(() => void letThrough.push(path), String);
    if (!error) continue;
    expect(error, path).toContain("超出工作区");
    for (const name of [basename(dirname(root)), "repo-secret"])
      expect(error, "the error shows a real path").not.toContain(name);
  }
  expect(`let through: [${letThrough.join(", ")}]`).toBe("let through: []");
  await expect(readFile(root, "far/secret.txt")).rejects.toThrow("超出工作区");
  await expect(listFiles(root, "near")).rejects.toThrow("超出工作区");
  expect((await listFiles(root, ".")).entries).toEqual([]);

  // Where realpath fails, nothing has been checked.
  for (const path of ["missing.txt", "far/missing.txt"])
    await expect(resolveWorkspacePath(root, path)).rejects.toThrow();

  // On a disk that tells letter cases apart, REPO is another folder than repo.
  const twin = join(dirname(root), "REPO");
  if (existsSync(twin)) return;
  mkdirSync(twin);
  linkFolder(join(root, "twin"), twin);
  await expect(listFiles(root, "twin")).rejects.toThrow("超出工作区");
});

test("size-limit: refuses a large file before reading it", async () => {
  const lastWords = "the last words of large.txt";
  const { root } = makeWorkspace({ "small.txt": "你好", "large.txt": "x".repeat(200_000) + lastWords, "src/a.ts": "" });

  expect(await readWorkspaceFile(root, "small.txt", 10)).toMatchObject({ content: "你好", bytes: 6 });
  await expect(readWorkspaceFile(root, "small.txt", 4)).rejects.toThrow("文件过大");
  await expect(readFile(root, "src")).rejects.toThrow("目标不是普通文件");

  let wasRead = false;
  await watchFs(["read", "readFile"], {
    after(_name, args, result) {
      wasRead ||= [...args, result, result?.buffer].some((data) => data?.includes?.(lastWords));
    },
  });
  await expect(readFile(root, "large.txt", { maxBytes: 1024 })).rejects.toThrow("文件过大");
  expect(wasRead, "the file was read to its end").toBe(false);
});
