// The journal's own housekeeping: the order of its ids, its size, and what expiry leaves alone.
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Journal, timeOfId } from "../../src/changes/journal/journal.ts";
import * as tools from "../../src/index.ts";
import { tryFolderLock, withWorkspaceLock } from "../../src/system/locks.ts";
import { changing, crash } from "../support/changes.ts";
import { journalFolder } from "../support/crash-runs.ts";
import { accessTo, plant, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const age = (path: string, days: number) => fs.utimesSync(path, new Date(), Date.now() / 1000 - days * 86_400);

test("changes stay in order when the clock stands still or is set back", async () => {
  const { root, stateDir } = workspace();
  const now = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], now });
  onTestFinished(() => void vi.useRealTimers());
  const ids = [];
  for (const [name, time] of Object.entries({ a: now, b: now, c: now - 60_000, d: now - 120_000 })) {
    vi.setSystemTime(time);
    ids.unshift((await tools.writeFile(root, name, "", { stateDir })).changeId);
    plant(journalFolder(stateDir), { "zzzzzzzzzzzzzz.txt": "", "zzzzzzzzzzzzz.txt~": "" });
  }
  expect(ids.map(timeOfId)).toEqual([now + 3, now + 2, now + 1, now]);
  expect((await tools.listChanges(root, { stateDir })).map(({ changeId }) => changeId)).toEqual(ids);
});

test("the size counts the records and the files that they keep, and nothing else", async () => {
  const { root, stateDir } = workspace({ a: "x".repeat(5000) });
  const { changeId } = await tools.deleteFile(root, "a", { stateDir });
  const folder = journalFolder(stateDir);
  plant(folder, { [`copy of ${changeId}.change`]: "text", [`${changeId}.change.partial`]: "text" });
  const journal = new Journal(stateDir, accessTo(root, {}));
  expect(journal.size()).toBe(5000 + fs.statSync(join(folder, `${changeId}.change`)).size);
});

test("a kept file is private, and does not change through its other name", async () => {
  needs("modes");
  const { root, stateDir, read } = workspace({ a: "old" });
  fs.linkSync(join(root, "a"), join(root, "twin"));
  const { changeId } = await tools.deleteFile(root, "a", { stateDir });
  fs.writeFileSync(join(root, "twin"), "new");
  expect(fs.statSync(join(journalFolder(stateDir), `${changeId}.files`)).mode & 0o777).toBe(0o700);
  await tools.undoChange(root, changeId, { stateDir });
  expect(read("a")).toBe("old");
});

test("a change that a crash has interrupted is listed once, with its session and no files", async () => {
  const { root, stateDir, call } = await changing({ a: "" }, "allow", {}, { context: { session: "mine" } });
  await crash(/^cleaning$/, () => call("delete_file", { path: "a" }));
  const listed = await tools.listChanges(root, { stateDir });
  const { changeId } = listed[0];
  const time = new Date(timeOfId(changeId)).toISOString();
  expect(listed).toEqual([{ changeId, time, files: [], interrupted: true, session: "mine" }]);
});

test("records go after 30 days, and so does the journal of a workspace that is gone", async () => {
  const { root, outside, stateDir } = workspace({ a: "", b: "", c: "" });
  const deleteAt = async (folder: string, path: string, days: number) => {
    const { changeId } = await tools.deleteFile(folder, path, { stateDir });
    const names = fs.readdirSync(join(stateDir, "undo"), { recursive: true });
    age(
      join(
        stateDir,
        "undo",
        names.find((name) => name.endsWith(`${changeId}.change`)),
      ),
      days,
    );
    return changeId;
  };
  await deleteAt(root, "a", 30.1);
  const kept = await deleteAt(root, "b", 29.9);
  await deleteAt(outside, "secret.txt", 30.1);
  fs.rmSync(outside, { recursive: true });
  age(join(stateDir, "undo-expired"), 1.1);
  const newest = await deleteAt(root, "c", 0);
  expect((await tools.listChanges(root, { stateDir })).map(({ changeId }) => changeId)).toEqual([newest, kept]);
  expect(fs.readdirSync(join(stateDir, "undo"))).toHaveLength(1);
  expect(fs.readdirSync(journalFolder(stateDir)).filter((name) => name.endsWith(".files"))).toHaveLength(2);
});

/** Other workspaces' journals, each with files of the given ages in days. Gives what is left of them after a change. */
async function afterExpiry(journals: Record<string, Record<string, number>>, prepare = (_undo: string) => {}) {
  const { root, stateDir } = workspace();
  const undo = join(stateDir, "undo");
  for (const [name, { ".": days = 0, ...files }] of Object.entries(journals)) {
    fs.mkdirSync(join(undo, name), { recursive: true });
    for (const [file, fileDays] of Object.entries(files)) {
      fs.writeFileSync(join(undo, name, file), "");
      age(join(undo, name, file), fileDays);
    }
    age(join(undo, name), days);
  }
  prepare(undo);
  await tools.writeFile(root, "a", "", { stateDir });
  const left = Object.keys(journals).filter((name) => fs.existsSync(join(undo, name)));
  const filesOf = (name: string) => fs.readdirSync(join(undo, name)).filter((file) => file !== "lock");
  return Object.fromEntries(left.map((name) => [name, filesOf(name)]));
}

test("expiry spares recent records, pending ones, and a journal that has just been made", async () => {
  const left = await afterExpiry({
    mixed: { "0a.change": 31, "0a.change.partial": 31, "0b.change": 29 },
    idle: { ".": 29, "0a.change": 29 },
    crashed: { ".": 99, "0a.pending": 99 },
    new: {},
    empty: { ".": 2 },
    gone: { "0a.change": 31 },
  });
  expect(left).toEqual({ mixed: ["0b.change"], idle: ["0a.change"], crashed: ["0a.pending"], new: [] });
});

test("expiry leaves a journal that is locked, and runs once a day", async () => {
  const old = { other: { "0a.change": 31 } };
  const lock = (undo: string) => onTestFinished(tryFolderLock(join(undo, "other"))[Symbol.dispose]);
  const markDone = (undo: string) => fs.writeFileSync(`${undo}-expired`, "");
  for (const prepare of [lock, markDone]) expect(await afterExpiry(old, prepare)).toEqual({ other: ["0a.change"] });
});

test("a change touches the root, so that an overlay copies it first, but keeps its owner; a listing touches nothing", async () => {
  needs("/proc");
  const { root, stateDir } = workspace({ "d/a": "" });
  const rootNow = () => {
    const { ctimeMs, mtimeMs, uid, gid } = fs.statSync(root);
    return { ctimeMs, mtimeMs, uid, gid };
  };
  const before = rootNow();
  await setTimeout(25);
  await tools.listChanges(root, { stateDir });
  expect(rootNow()).toEqual(before);
  await tools.deleteFile(root, "d/a", { stateDir });
  expect(rootNow()).toEqual({ ...before, ctimeMs: expect.toSatisfy((time) => time > before.ctimeMs) });
});

test("a change in one workspace does not wait for the lock of another", async () => {
  const [busy, { root, stateDir, read }] = [workspace(), workspace()];
  const { lock } = new Journal(stateDir, accessTo(busy.root, {}));
  await withWorkspaceLock(lock, undefined, () => tools.writeFile(root, "a", "new", { stateDir }));
  expect(read("a")).toBe("new");
});

test("what a change keeps counts towards pruning, also if it makes new files", async () => {
  const { root, stateDir } = workspace({ a: "12345" });
  await tools.applyPatch(root, "*** Begin Patch\n*** Add File: b\n*** Delete File: a\n*** End Patch", { stateDir });
  expect(fs.readFileSync(join(journalFolder(stateDir), "kept-bytes"), "utf8")).toBe("5");
});
