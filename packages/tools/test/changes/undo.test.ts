import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/hash.ts";
import * as tools from "../../src/index.ts";
import { copyFolder } from "../support/copy-folder.ts";
import { journalFolder } from "../support/crash-runs.ts";
import { codeOf, plant, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { has, needs } from "../support/needs.ts";
import { plantVersion2 } from "../support/old-journal.ts";

const RENAME_AND_EDIT =
  "diff --git a/a.txt b/x/y.txt\nrename from a.txt\nrename to x/y.txt\n--- a/a.txt\n+++ b/x/y.txt\n@@ -1 +1 @@\n-a\n+y\n";

test.each<[string, (root: string, options: { stateDir: string }) => Promise<tools.ChangeResult>]>([
  ["a new file and its folders", (root, options) => tools.writeFile(root, "new/deep/n.txt", "n", options)],
  ["an overwritten binary file", (root, options) => tools.writeFile(root, "bin", "n", { ...options, overwrite: true })],
  ["an edit", (root, options) => tools.editFile(root, "a.txt", [{ oldText: "a", newText: "b" }], options)],
  [
    "a move over another file",
    (root, options) => tools.moveFile(root, "a.txt", "bin", { ...options, overwrite: true }),
  ],
  ["a deleted file", (root, options) => tools.deleteFile(root, "a.txt", options)],
  ["a deleted link", (root, options) => tools.deleteFile(root, "link", options)],
  ["a patch", (root, options) => tools.applyPatch(root, RENAME_AND_EDIT, options)],
])("undo reverts %s, and can itself be undone", async (_, change) => {
  const { root, stateDir } = workspace({
    "a.txt": "a\r\n",
    bin: Buffer.of(0, 255),
    "d/": "",
    link: { link: has("file links") ? "a.txt" : "d" },
  });
  fs.chmodSync(join(root, "a.txt"), 0o751);
  const { mode } = fs.statSync(join(root, "a.txt"));
  const before = snapshot(root);
  const { changeId } = await change(root, { stateDir });
  const after = snapshot(root);
  expect(after).not.toEqual(before);

  const undone = await tools.undoChange(root, changeId, { stateDir });
  expect([snapshot(root), fs.statSync(join(root, "a.txt")).mode]).toEqual([before, mode]);
  expect(await codeOf(tools.undoChange(root, changeId, { stateDir }))).toBe("STALE_CONTENT");
  await tools.undoChange(root, undone.changeId, { stateDir });
  expect(snapshot(root)).toEqual(after);
});

test("undo never replaces later work, and knows only its own workspace's changes", async () => {
  const { root, outside, stateDir, read } = workspace();
  const { changeId } = await tools.writeFile(root, "a", "ours", { stateDir });
  expect(await codeOf(tools.undoChange(root, changeId, { stateDir, rules: { protect: ["a"] } }))).toBe(
    "PROTECTED_PATH",
  );
  plant(root, { a: "theirs" });
  expect(await codeOf(tools.undoChange(root, changeId, { stateDir }))).toBe("STALE_CONTENT");
  expect(read("a")).toBe("theirs");
  expect(await codeOf(tools.undoChange(outside, changeId, { stateDir }))).toBe("NOT_FOUND");
  expect(await codeOf(tools.undoChange(root, "../../x", { stateDir }))).toBe("NOT_FOUND");
  expect(await codeOf(tools.undoChange(root, null, { stateDir }))).toBe("INVALID_INPUT");
});

async function journalled(count: number) {
  const place = workspace();
  const ids: string[] = [];
  for (let n = 0; n < count; n++) {
    ids.push(
      (await tools.writeFile(place.root, "a", `text ${n}`, { stateDir: place.stateDir, overwrite: true }))
        .changeId as string,
    );
  }
  const fileOf = (id: string) => join(journalFolder(place.stateDir), `${id}.change`);
  const listed = async () =>
    (await tools.listChanges(place.root, { stateDir: place.stateDir })).map(({ changeId }) => changeId);
  return { ...place, ids, fileOf, listed };
}

test("the journal is private to the user", async () => {
  needs("modes");
  const { stateDir, ids, fileOf } = await journalled(1);
  const modes = [stateDir, dirname(fileOf(ids[0])), fileOf(ids[0])].map((path) => fs.statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test("a damaged record is named, restores nothing, and hides no other", async () => {
  const { root, stateDir, ids, fileOf, listed, read } = await journalled(2);
  fs.writeFileSync(fileOf(ids[0]), "{");
  fs.truncateSync(fileOf(ids[1]), fs.statSync(fileOf(ids[1])).size - 1);
  expect((await refusal(tools.undoChange(root, "last", { stateDir }))).message).toContain("damaged");
  expect([read("a"), await listed()]).toEqual(["text 1", [ids[1]]]);
});

test("entries that still parse are checked against their hash", async () => {
  const { root, stateDir, ids, fileOf } = await journalled(1);
  fs.writeFileSync(fileOf(ids[0]), fs.readFileSync(fileOf(ids[0]), "utf8").replace('"realPath":"a"', '"realPath":"b"'));
  expect(await refusal(tools.undoChange(root, ids[0], { stateDir }))).toMatchObject({
    code: "IO_ERROR",
    hint: `It lies in the state folder, under undo/${basename(journalFolder(stateDir))}.`,
    cause: { message: "The entries fail their hash" },
  });
});

test("undo tells a later change from someone else's", async () => {
  const { root, stateDir, ids } = await journalled(2);
  const hint = async (id: string) => (await refusal(tools.undoChange(root, id, { stateDir }))).hint;
  expect(await hint(ids[0])).toContain(`Change ${ids[1]} touched it later`);
  plant(root, { a: "formatted" });
  expect(await hint("last")).toContain("Something else changed it");
});

test("the copy of a deleted file is checked before it is restored", async () => {
  const { root, stateDir } = workspace({ a: "old" });
  const { changeId } = await tools.deleteFile(root, "a", { stateDir });
  plant(journalFolder(stateDir), { [`${changeId}.files/0`]: "odd" });
  expect((await refusal(tools.undoChange(root, changeId, { stateDir }))).message).toContain("damaged");
});

test("the history goes with a workspace that is renamed, not to a new one at its path", async ({ skip }) => {
  needs("birth times");
  const { root, stateDir, ids, listed } = await journalled(2);
  if (fs.statSync(root).birthtimeMs === 0) skip("this disk keeps no time of birth");
  fs.renameSync(root, `${root}-renamed`);
  plant(root, { a: "text 1" });
  expect(await listed()).toEqual([]);
  await tools.undoChange(`${root}-renamed`, ids[1], { stateDir });
  expect([snapshot(root), snapshot(`${root}-renamed`)]).toEqual([{ a: "text 1" }, { a: "text 0" }]);
});

/** Written by the first release: it edited a.txt, moved it to d/b.txt, deleted gone.txt and wrote new.txt. */
function releasedJournal(tree: Record<string, string>) {
  const place = workspace(tree);
  const folder = join(place.stateDir, "undo", sha256(place.root).slice(0, 32));
  copyFolder(new URL("fixtures/version-1", import.meta.url), folder);
  for (const name of Object.keys(tree)) fs.chmodSync(join(place.root, name), 0o644);
  return { ...place, folder, names: fs.readdirSync(folder).sort(), options: { stateDir: place.stateDir } };
}

test("a journal of the first release lists and undoes", async () => {
  needs("modes");
  const { root, options } = releasedJournal({ "d/b.txt": "two\n", "new.txt": "new\n" });
  const changes = await tools.listChanges(root, options);
  expect(changes.flatMap(({ files }) => files.map(({ action }) => action))).toEqual([
    "created",
    "deleted",
    "moved",
    "modified",
  ]);
  await tools.undoChange(root, changes[3].changeId, { ...options, andLater: true });
  expect(snapshot(root)).toEqual({ "a.txt": "one\n", "gone.txt": "gone\n" });
});

test("old bytes in a record of the first release are checked against their hash", async () => {
  needs("modes");
  const { root, folder, names, options, read } = releasedJournal({ "a.txt": "two\n" });
  const record = join(folder, names[0]);
  fs.writeFileSync(record, fs.readFileSync(record, "utf8").replace(/one\n$/, "odd\n"));
  const { cause } = await refusal(tools.undoChange(root, names[0].replace(".change", ""), options));
  expect([cause.message, read("a.txt")]).toEqual(["The stored bytes fail their hash", "two\n"]);
});

test("records of the first release follow a renamed workspace once it has had a change", async ({ skip }) => {
  needs("birth times");
  const { root, folder, options } = releasedJournal({});
  if (fs.statSync(root).birthtimeMs === 0) skip("this disk keeps no time of birth");
  plant(folder, { "notes.txt": "" });
  await tools.writeFile(root, "x", "", options);
  fs.renameSync(root, `${root}-renamed`);
  expect(await tools.listChanges(`${root}-renamed`, options)).toHaveLength(5);
  expect(fs.readdirSync(folder)).toEqual(["notes.txt"]);
});

test("a change that the first release left pending proves nothing, and can be undone by name", async () => {
  needs("modes");
  const { root, folder, names, options } = releasedJournal({ "a.txt": "two\n" });
  const id = names[0].replace(".change", "");
  fs.renameSync(join(folder, names[0]), join(folder, "pending"));
  plant(root, { [`.agent-tools-${id}-0.tmp`]: "" });
  expect((await tools.undoChange(root, "interrupted", options)).warnings?.[0]).toContain(`old content as ${id}`);
  expect(snapshot(root)).toEqual({ "a.txt": "two\n" });
  await tools.undoChange(root, id, options);
  expect(snapshot(root)).toEqual({ "a.txt": "one\n" });
});

async function version2(name: string) {
  const place = workspace();
  return { ...place, options: { stateDir: place.stateDir }, changes: await plantVersion2(name, place) };
}

test("a journal of version 2 lists and undoes, with a command's writes, and spares what the user has added", async () => {
  const { root, options, changes } = await version2("task");
  expect(changes.map(({ files }) => files.map(({ action, path }) => `${action} ${path}`).join(", "))).toEqual([
    "modified d/b.txt, created out, modified app.db, deleted data/rows",
    "deleted gone.txt",
    "moved d/b.txt",
    "modified a.txt",
  ]);
  // File times come from a clock that moves in steps of a few milliseconds.
  await setTimeout(25);
  plant(root, { "out/mine": "mine" });
  fs.utimesSync(join(root, "out/mine"), 5, 5);
  const { left } = await tools.undoChange(root, changes[3].changeId, { ...options, andLater: true });
  expect([left.map(({ path }) => path), snapshot(root)]).toEqual([
    ["out"],
    {
      ".gitignore": "data*\nout\n*.db\n",
      "a.txt": "one\n",
      "gone.txt": "gone\n",
      "data/": "",
      "data/rows": "rows\n",
      "app.db": "old\n",
      "out/": "",
      "out/mine": "mine",
    },
  ]);
  await tools.undoChange(root, "last", { ...options, file: "out/deep/x" });
  expect(snapshot(root)["out/deep/x"]).toBe("x\n");
});

test("where version 2 did not keep a moved folder, undo leaves its only copy", async () => {
  const { root, options, read } = await version2("huge-move");
  const { left } = await tools.undoChange(root, "last", options);
  expect([left.map(({ path }) => path).sort(), read("data-v1/big")]).toEqual([["data-v1", "data/big"], "huge\n"]);
});
