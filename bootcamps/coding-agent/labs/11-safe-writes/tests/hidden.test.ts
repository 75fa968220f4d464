import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { resolveForWrite, stageFile, writeWorkspaceFile } from "#lab";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

const textOf = (...path: string[]) => fs.readFileSync(join(...path), "utf8");

async function* stream(parts: string[], atEnd = () => {}) {
  yield* parts;
  atEnd();
}

test("other-targets: judges the folder and the last name deeper down", async () => {
  const { root, outside } = makeWorkspace({ "a/b/empty": "" });
  linkFolder(join(root, "a", "out"), outside);
  linkFolder(join(root, "a", "in"), join(root, "a", "b"));

  expect(await resolveForWrite(root, "a\\b\\..new")).toEqual({ file: join(root, "a", "b", "..new") });
  expect((await resolveForWrite(root, "a/in/empty")).mode).toBe(fs.statSync(join(root, "a/b/empty")).mode & 0o777);
  const refusals = { "a/in": "目标是链接", "a/out": "目标是链接", "a/b": "目标不是普通文件", "a/out/x": "超出工作区" };
  for (const [path, reason] of Object.entries(refusals)) {
    await expect(resolveForWrite(root, path), path).rejects.toThrow(reason);
  }
  await expect(writeWorkspaceFile(root, "a/b/empty", "")).rejects.toThrow("目标已存在");
});

test("other-content: stages streams of any length beside the target, and touches no neighbour", async () => {
  const neighbours = { "src/a.ts": "old", "src/a.ts.tmp": "mine", "src/.a.ts.tmp": "mine", "src/.tmp": "mine" };
  const { root } = makeWorkspace(neighbours);
  const target = await resolveForWrite(root, "src/a.ts");

  for (const parts of [[], ["\uFEFF", "", "第一行\r\n", "x".repeat(600_000), "\0"]]) {
    const staged = await stageFile(target, stream(parts));
    expect(dirname(staged)).toBe(join(root, "src"));
    expect(textOf(staged) === parts.join(""), "the staged content").toBe(true);
    fs.rmSync(staged);
  }
  expect(fs.readdirSync(join(root, "src"))).toHaveLength(4);
  for (const [path, text] of Object.entries(neighbours)) expect(textOf(root, path)).toBe(text);
});

test("other-races: lets one of many writers have a name, and leaves nothing else", async () => {
  const { root, outside } = makeWorkspace();
  const words = ["one", "two", "three", "four"];
  const endings = await Promise.all(
    words.map((word) => writeWorkspaceFile(root, "won.txt", stream([word, "!"])).then(() => `${word}!`, String)),
  );
  const winners = endings.filter((ending) => !ending.includes("目标已存在"));
  expect(winners).toEqual([expect.stringMatching(/!$/)]);
  expect(textOf(root, "won.txt")).toBe(winners[0]);

  const linked = stream(["mine"], () => linkFolder(join(root, "taken"), outside));
  await expect(writeWorkspaceFile(root, "taken", linked)).rejects.toThrow();
  const broken = stream([], () => JSON.parse("{"));
  await expect(writeWorkspaceFile(root, "never.txt", broken, { overwrite: true })).rejects.toThrow(SyntaxError);
  expect(fs.readdirSync(root).sort()).toEqual(["taken", "won.txt"]);
  expect(fs.readdirSync(outside)).toEqual(["secret.txt"]);
});
