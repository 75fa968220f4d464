import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFile } from "../../src/index.ts";
import { executorOn, plant, snapshot, type Tree } from "../support/fixtures.ts";

const NAMES = [
  "read_file",
  "write_file",
  "edit_file",
  "apply_patch",
  "move_file",
  "delete_file",
  "undo_change",
  "list_changes",
];
const allowing = (tree: Tree, entries = {}, options = {}) =>
  executorOn(tree, {
    policy: { version: 1, tools: { ...Object.fromEntries(NAMES.map((name) => [name, "allow"])), ...entries } },
    ...options,
  });
const edit = (path: string, oldText: string, newText: string) => ({ path, edits: [{ oldText, newText }] });
const overwrite = (path: string, content = "blind") => ({ path, content, overwrite: true });

test.each([
  ["write_file", overwrite("d/f")],
  ["delete_file", { path: "d/f" }],
  ["delete_file", { path: "d", recursive: true }],
  ["move_file", { from: "other", to: "d/f", overwrite: true }],
  ["apply_patch", { patch: "*** Begin Patch\n*** Delete File: d/f\n*** End Patch\n" }],
])("%s does not lose a save that the model has not read", async (tool, input) => {
  const { root, call, read } = await allowing({ "d/f": "old", other: "x" });
  await call("read_file", { path: "d/f" });
  plant(root, { "d/f": "new" });
  expect((await call(tool, input)).error?.code).toBe("STALE_CONTENT");
  expect(read("d/f")).toBe("new");
  await call("read_file", { path: "./d/f" });
  fs.utimesSync(join(root, "d/f"), 1, 1);
  expect((await call(tool, input)).error).toBeUndefined();
});

test("the model's own changes count as seen, but an edit or a move does not show it someone else's", async () => {
  const { root, call } = await allowing({ unread: "x" });
  const steps = [
    ["write_file", overwrite("unread")],
    ["write_file", overwrite("f", "a b")],
    ["edit_file", edit("f", "a", "c")],
    ["undo_change", { changeId: "last" }],
    ["write_file", overwrite("f", "a d")],
  ] as const;
  for (const [tool, input] of steps) expect((await call(tool, input)).error).toBeUndefined();
  plant(root, { f: "a d mine" });
  expect((await call("edit_file", edit("f", "a", "c"))).ok).toBe(true);
  expect((await call("move_file", { from: "f", to: "g" })).ok).toBe(true);
  expect((await call("write_file", overwrite("g"))).error?.code).toBe("STALE_CONTENT");
  expect((await call("write_file", overwrite("f"))).ok).toBe(true);
});

test("a window of a file too large to hash is remembered too", async () => {
  const { root, call } = await allowing({ f: "line\n".repeat(300_000) });
  await call("read_file", { path: "f", startLine: 1, lineCount: 1 });
  fs.appendFileSync(join(root, "f"), "mine\n");
  expect((await call("write_file", overwrite("f"))).error?.code).toBe("STALE_CONTENT");
  await call("read_file", { path: "f", startLine: 1, lineCount: 1 });
  expect((await call("write_file", overwrite("f"))).ok).toBe(true);
});

test("allowed edits that overlap in time are all kept", async () => {
  const { call, read } = await allowing({ f: "a b c" });
  await Promise.all(["a", "b", "c"].map((letter) => call("edit_file", edit("f", letter, letter.toUpperCase()))));
  expect(read("f")).toBe("A B C");
});

test("list_changes shows this executor's changes as one diff, and the log names each", async () => {
  const { root, stateDir, call, records } = await allowing({ "d/a": "1\n2\n", "d/b": "b\n", gone: "bye\n" });
  expect((await call("list_changes", {})).text).toBe("[No changes yet]");
  await writeFile(root, "theirs", "x", { stateDir });
  const steps = [
    ["edit_file", edit("d/a", "1", "x")],
    ["move_file", { from: "d", to: "e" }],
    ["edit_file", edit("e/a", "x", "one")],
    ["write_file", { path: "new", content: "hi\n" }],
    ["write_file", { path: "passing", content: "" }],
    ["delete_file", { path: "passing" }],
    ["delete_file", { path: "gone" }],
  ] as const;
  const ids = [];
  for (const [tool, input] of steps) ids.push((await call(tool, input)).result.changeId);
  expect(records().flatMap(({ changeId }) => changeId ?? [])).toEqual(ids);

  const { result, text } = await call("list_changes", {});
  expect(result.changes.map(({ changeId }) => changeId)).toEqual(ids.toReversed());
  for (const part of [
    "rename from d/a\nrename to e/a",
    "-1\n+one\n",
    "rename from d/b",
    "+hi\n",
    "-bye\n",
    `${ids[1]} Move d -> e`,
  ])
    expect(text).toContain(part);
  expect(result.diff).not.toMatch(/theirs|passing/);
  expect((await call("undo_change", { changeId: ids[1], andLater: true, dryRun: true })).text).toContain("-one\n+x\n");
  await call("undo_change", { changeId: ids[0], andLater: true });
  expect(snapshot(root)).toEqual({ "d/": "", "d/a": "1\n2\n", "d/b": "b\n", gone: "bye\n", theirs: "x" });
  expect((await call("list_changes", {})).text).toContain("Together they change no file.");
});

const guesses = (guess: string) =>
  [
    ["edit_file", edit("pin", guess, guess)],
    ["edit_file", { ...edit("pin", guess, "x"), dryRun: true }],
    [
      "apply_patch",
      { patch: `--- a/pin\n+++ b/pin\n@@ -1 +1 @@\n-${guess}\n+x\n--- /dev/null\n+++ b/pin\n@@ -0,0 +1 @@\n+x\n` },
    ],
    ["write_file", { ...overwrite("pin", `${guess}\n`), dryRun: true }],
  ] as const;

test.each(["deny", "ask"])(
  "with read_file on %s, a right guess and a wrong one get the same answer unless a person says yes",
  async (mode) => {
    let answer = false;
    const asked: string[] = [];
    const approve = ({ summary }) => asked.push(summary) > 0 && answer;
    const preapproved = { tools: ["edit_file", "apply_patch", "write_file"], by: "flag" };
    const { call, read } = await allowing({ pin: "12345\n" }, { read_file: mode }, { approve, preapproved });
    const answers = (guess: string) =>
      Promise.all(guesses(guess).map(async ([tool, input]) => (await call(tool, input)).text));
    expect(await answers("12345")).toEqual(await answers("99999"));
    expect(asked).toHaveLength(8);

    answer = true;
    const missed = await call("edit_file", edit("pin", "12346", "x"));
    expect([missed.error?.code, missed.text.includes("12345")]).toEqual(["NO_MATCH", false]);
    const moved = await call("move_file", { from: "pin", to: "code" });
    expect(moved.result.files[0].sha256).toBeNull();
    await call("edit_file", edit("code", "123", "x"));
    expect(read("code")).toBe("x45\n");
    expect((await call("list_changes", {})).text).not.toContain("45\n");
  },
);
