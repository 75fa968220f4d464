// Where a journal lies, and what pruning drops from it.
import fs from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Walk } from "../../src/boundary/walk.ts";
import { endIntent, readIntent, writeIntent } from "../../src/changes/commit/steps.ts";
import { Journal, journalFolders, settleBirthTime } from "../../src/changes/journal/journal.ts";
import { prune } from "../../src/changes/journal/prune.ts";
import { formatRecord, parseRecord } from "../../src/changes/journal/record.ts";
import { withBytes } from "../../src/changes/plan/entry.ts";
import { inspectAt, withPlanned, withTarget } from "../../src/changes/plan/targets.ts";
import { sha256 } from "../../src/core/hash.ts";
import { LIMITS } from "../../src/index.ts";
import { accessTo } from "../../src/workspace/workspace.ts";
import { beforeCall, openIn, systemError } from "../support/changes.ts";
import { plant, type Tree, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

function journalWith(tree: Tree = {}) {
  const { root } = workspace(tree);
  return {
    root,
    journal: new Journal({ own: root, byPath: root }),
    names: () => fs.readdirSync(root).sort().join(" "),
  };
}

const file = (text: string) => withBytes(null, Buffer.from(text));
const entry = (path: string, before, more = {}) => ({ path, realPath: path, before, after: null, ...more });

/** Each record's share of the journal's size, the oldest first; then those that are dropped. */
test.each([
  [[0.5, 0.5], []],
  [[0.5, 0.51], ["0"]],
  [[0.01, 0.6, 0.6], ["1"]],
  [[0.3, 0.6, 0.01, 0.2], ["0"]],
  [
    [0.01, 0.6, 0.01, 2],
    ["1", "0", "2"],
  ],
])("of records that take %j of the journal, %j go", async (shares, expected) => {
  const { root, journal } = journalWith({ "8.pending": "", "9.pruned": "" });
  for (const [id, share] of shares.entries())
    plant(root, { [`${id}.change`]: "", [`${id}.files/size`]: String(Math.floor(share * LIMITS.journalBytes)) });
  expect(await prune(journal)).toEqual(expected);
  const notes = journal.stored().filter(({ status }) => status === "pruned");
  expect(notes.map(({ id }) => id).sort()).toEqual([...expected, "9"].sort());
});

test("an expired record frees its room, and its note names 100 listed files", async () => {
  const files = Array.from({ length: 102 }, (_, at) => entry(String(at), null, { isUnlisted: at === 0 }));
  const { root, journal, names } = journalWith({
    "0.change": "damaged",
    "1.change": formatRecord({ id: "1", time: "then", files }).join(""),
    "1.files/size": String(2 * LIMITS.journalBytes),
    "2.change": "",
  });
  for (const name of ["0.change", "1.change"]) fs.utimesSync(join(root, name), 5, 5);
  expect([await prune(journal), names()]).toEqual([[], "0.pruned 1.pruned 2.change"]);
  const [, note, damaged] = await Promise.all(journal.stored().map((stored) => journal.readHeader(stored)));
  expect([note.time, note.files.length, note.files[0].path, damaged]).toEqual([
    "then",
    100,
    "1",
    { id: "0", time: "", files: [] },
  ]);
});

test("the notes are limited too", async () => {
  const ids = Array.from({ length: LIMITS.journalChanges + 1 }, (_, at) => 1_000 + at);
  const { journal } = journalWith({ ...Object.fromEntries(ids.map((id) => [`${id}.pruned`, ""])), "2000.change": "" });
  await prune(journal);
  expect(journal.stored().map(({ id }) => Number(id))).toEqual([2_000, ...ids.slice(1).reverse()]);
});

test("an id is the time, or just after the newest", () => {
  const before = Date.now();
  expect(Number.parseInt(journalWith().journal.newId().slice(0, 9), 36)).toBeGreaterThanOrEqual(before);
  const { journal } = journalWith({
    "zzzzzzzz0ffff.change": "",
    "A zzzzzzzzz.change": "",
    "zzzzzzzzz.change.partial": "",
  });
  expect(journal.newId()).toMatch(/^zzzzzzzz1[\da-f]{4}$/);
});

test("a record holds the inline bytes of each file in turn, and says where the copies are", () => {
  const files = [
    entry("a", file("one"), { kept: "inline" }),
    entry("b", file("two"), { kept: "copy" }),
    entry("c", file("three")),
    entry("d", null, { kept: "inline" }),
    entry("e", file("four"), { kept: "inline" }),
  ];
  const data = Buffer.concat(formatRecord({ id: "1", time: "", files }).map((piece) => Buffer.from(piece)));
  expect(String(data)).toMatch(/\}\nonefour$/);
  const read = parseRecord(data, (index) => `copy ${index}`).files;
  expect(read.map(({ before }) => before?.bytes?.toString() ?? before?.source?.hostPath)).toEqual([
    "one",
    "copy 1",
    undefined,
    undefined,
    "four",
  ]);
});

test("only what a change loses is copied, into a private folder, by a hard link where that is safe", async () => {
  needs("modes");
  const { root } = workspace({ alone: "1", shared: "22", stays: "333", huge: "4444" });
  fs.linkSync(join(root, "shared"), join(root, "other"));
  const files = ["alone", "shared", "stays", "huge"].map((name) =>
    entry(name, inspectAt(root, name), { isNotKept: name === "huge" }),
  );
  files[2].after = files[2].before;
  const { journal } = journalWith();
  await journal.write(root, "1", "change", files);
  const copies = join(journal.folder, "1.files");
  expect([fs.readdirSync(copies).sort(), fs.statSync(copies).mode & 0o777]).toEqual([["0", "1", "size"], 0o700]);
  expect(["0", "1"].map((name) => fs.statSync(join(copies, name)).nlink)).toEqual([2, 1]);
  expect([fs.readFileSync(join(copies, "size"), "utf8"), openIn(journal.folder)]).toEqual(["3", 0]);
});

test("an intent is read back whole, is flushed once renames are due, and ends without a trace", () => {
  const { journal, names } = journalWith();
  const steps = ["put", "swap", "rename", "chmod"].map((action) => ({
    realPath: "a",
    anchor: "",
    action,
    modes: [1, 2],
  }));
  const intent = { v: 2, id: "1", timeMs: 5, steps };
  let flushes = 0;
  beforeCall("fsyncSync", () => flushes++);
  writeIntent(journal, "staging", intent);
  expect(flushes).toBe(0);
  writeIntent(journal, "renaming", intent);
  expect([flushes, readIntent(journal, "renaming")]).toEqual([
    process.platform === "win32" ? expect.any(Number) : 2,
    intent,
  ]);
  endIntent(journal);
  expect(names()).toBe("");
});

test("a journal goes by its root's identity, which settling leaves as it is", ({ skip }) => {
  needs("birth times", "modes");
  const { root, stateDir } = workspace();
  const walk = new Walk(root);
  onTestFinished(() => walk.close());
  const { ino, birthtimeMs, uid, gid } = fs.statSync(root);
  if (birthtimeMs === 0) skip("this disk keeps no time of birth");
  const calls = [];
  beforeCall("chownSync", (_, ...ids) => calls.push(ids));
  settleBirthTime(walk);
  expect([calls, fs.statSync(root)]).toEqual([
    process.platform === "linux" ? [[-1, -1]] : [],
    expect.objectContaining({ uid, gid }),
  ]);
  expect(Object.values(journalFolders(stateDir, walk)).map((folder) => basename(folder))).toEqual(
    [`${ino} ${birthtimeMs}`, root].map((key) => sha256(key).slice(0, 32)),
  );
});

test("a target says whether it is read-only, names itself in an error, and is closed afterwards", () => {
  needs("modes");
  const { root } = workspace({ a: "", locked: "", "d/": "", link: { link: "d" } });
  fs.chmodSync(join(root, "locked"), 0o444);
  const here = accessTo(root, {});
  const isReadOnly = (path: string) => withTarget(here, path, "either", (target) => target.isReadOnly);
  expect(["a", "locked", "d", "link", "absent"].map(isReadOnly)).toEqual([false, true, false, false, false]);
  expect(() => isReadOnly("link/")).toThrow('"link" treats a file as a folder');
  const fail = () => {
    throw systemError("EIO");
  };
  expect(() => withTarget(here, "a", "file", fail)).toThrow('"a" met the system error EIO');
  expect(() => withPlanned(root, "a", fail)).toThrow('"a" met the system error EIO');
  expect(() => withPlanned(root, "", fail)).toThrow('"." met the system error EIO');
  beforeCall("accessSync", fail);
  expect([isReadOnly("a"), openIn(root)]).toEqual([true, 0]);
});
