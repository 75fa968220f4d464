import * as fs from "node:fs";
import { join } from "node:path";
import { readFile } from "@coding-agent/tools";
import { expect, test } from "vitest";
import { writeWorkspaceFile } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

const textOf = (...path: string[]) => fs.readFileSync(join(...path), "utf8");

test("protected: neither creates nor replaces a protected file", async () => {
  const { root } = makeWorkspace({ ".env": "KEY=1", "src/a.ts": "" });

  await expect(writeWorkspaceFile(root, ".env", "x", { overwrite: true })).rejects.toThrow("路径受保护");
  await expect(writeWorkspaceFile(root, ".NPMRC", "x")).rejects.toThrow("路径受保护");
  await writeWorkspaceFile(root, ".env.example", "KEY=");
  await expect(writeWorkspaceFile(root, "src/.env", "x")).rejects.toThrow("路径受保护");
  expect(fs.readdirSync(root, { recursive: true }).sort()).toEqual([
    ".env",
    ".env.example",
    "src",
    join("src", "a.ts"),
  ]);
  expect(textOf(root, ".env")).toBe("KEY=1");
});

test("read-only: refuses a file that is marked read-only", async () => {
  const { root } = makeWorkspace({ "a.txt": "old" });
  fs.chmodSync(join(root, "a.txt"), 0o444);

  await expect(writeWorkspaceFile(root, "a.txt", "new", { overwrite: true })).rejects.toThrow("没有权限");
  expect(textOf(root, "a.txt")).toBe("old");
  expect(fs.readdirSync(root)).toEqual(["a.txt"]);

  // Any write bit will do. Windows has only one.
  for (const mode of process.platform === "win32" ? [0o666] : [0o600, 0o464]) {
    fs.chmodSync(join(root, "a.txt"), mode);
    await writeWorkspaceFile(root, "a.txt", `mode ${mode}`, { overwrite: true });
    expect(textOf(root, "a.txt")).toBe(`mode ${mode}`);
  }
});

test("stale: does not write over what changed since it was read", async () => {
  const { root } = makeWorkspace({ "a.txt": "one" });
  const asRead = async () => ({ overwrite: true, expectedSha256: (await readFile(root, "a.txt")).sha256 });

  const first = await asRead();
  await writeWorkspaceFile(root, "a.txt", "two", first);
  await expect(writeWorkspaceFile(root, "a.txt", "three", first)).rejects.toThrow("内容已被改动");
  await expect(writeWorkspaceFile(root, "gone.txt", "three", first)).rejects.toThrow("内容已被改动");
  expect(textOf(root, "a.txt")).toBe("two");

  async function* whileTheUserSaves() {
    yield "three";
    fs.writeFileSync(join(root, "a.txt"), "saved by the user");
  }
  await expect(writeWorkspaceFile(root, "a.txt", whileTheUserSaves(), await asRead())).rejects.toThrow("内容已被改动");
  expect(textOf(root, "a.txt")).toBe("saved by the user");
  expect(fs.readdirSync(root)).toEqual(["a.txt"]);
});
