// What a record keeps, and what happens when one is long, unreadable, or from an earlier release.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/hash.ts";
import * as tools from "../../src/index.ts";
import { beforeCall, crash, openIn, systemError } from "../support/changes.ts";
import { copyFolder } from "../support/copy-folder.ts";
import { journalFolder } from "../support/crash-runs.ts";
import { plant, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { plantVersion2 } from "../support/old-journal.ts";

const begin = (lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const idsOf = (changes) => changes.map(({ changeId }) => changeId);

test("only the files that a change loses are kept: not a new one, a moved one or a folder", async () => {
  const { root, stateDir } = workspace({ "d/": "", "e/lost": "lost", moved: "moved" });
  const keptBy = ({ changeId }) => {
    const folder = join(journalFolder(stateDir), `${changeId}.files`);
    return fs.existsSync(folder) ? Object.values(snapshot(folder)) : "no folder";
  };
  expect(keptBy(await tools.deleteFile(root, "d", { stateDir }))).toBe("no folder");
  const patch = begin(["*** Add File: new", "*** Update File: moved", "*** Move to: to", "*** Delete File: e/lost"]);
  expect(keptBy(await tools.applyPatch(root, patch, { stateDir }))).toEqual(["lost"]);
});

test("if the disk fills up while old files are kept, nothing changes and nothing stays open", async () => {
  const { base, root, stateDir } = workspace({ "d/a": "a", "d/b": "b" });
  // A file with a second name is copied, not linked.
  for (const name of ["a", "b"]) fs.linkSync(join(root, "d", name), join(base, name));
  let copies = 0;
  beforeCall("ftruncateSync", () => {
    if (++copies === 2) throw systemError("ENOSPC");
  });
  const { reason } = await refusal(tools.deleteFile(root, "d", { stateDir, recursive: true }));
  expect(reason).toContain("the disk is full");
  expect([snapshot(join(root, "d")), openIn(base)]).toEqual([{ a: "a", b: "b" }, 0]);
});

test("a change is listed even if its summary is longer than one read of the file", async () => {
  const { root, stateDir } = workspace();
  const names = Array.from({ length: 600 }, (_, number) => `${"n".repeat(90)}${number}`);
  await tools.applyPatch(root, begin(names.map((name) => `*** Add File: ${name}`)), { stateDir });
  const [{ files }] = await tools.listChanges(root, { stateDir });
  expect(files.map(({ path }) => path)).toEqual(names);
});

test("a record that has vanished is passed over, and one that cannot be read is an error", async () => {
  needs("file links");
  const { root, stateDir } = workspace();
  const made = await tools.writeFile(root, "a", "", { stateDir });
  fs.symlinkSync("nowhere", join(journalFolder(stateDir), "0a.change"));
  expect(idsOf(await tools.listChanges(root, { stateDir }))).toEqual([made.changeId]);
  fs.mkdirSync(join(journalFolder(stateDir), "0b.change"));
  for (const attempt of [
    () => tools.listChanges(root, { stateDir }),
    () => tools.undoChange(root, "0b", { stateDir }),
  ]) {
    expect((await refusal(attempt())).reason).toBe("The undo journal is a folder");
  }
});

test("a change that was recorded, but not cleaned up after, is recovered once", async () => {
  const { root, stateDir } = workspace({ a: "old" });
  const mend = beforeCall("rmSync", (path) => {
    if (path.endsWith(".tmp")) throw systemError("EIO");
  });
  await tools.deleteFile(root, "a", { stateDir });
  mend();
  const recover = async () => (await tools.undoChange(root, "interrupted", { stateDir })).warnings;
  expect([await recover(), await recover()]).toEqual([[expect.stringContaining("was complete")], undefined]);
  expect(snapshot(root)).toEqual({});
});

test("an interrupted change is not listed if nothing says which one it was", async () => {
  const { root, stateDir } = workspace({ a: "" });
  await crash(/^renaming$/, () => tools.writeFile(root, "b", "", { stateDir }));
  plant(journalFolder(stateDir), { staging: "" });
  expect(await tools.listChanges(root, { stateDir })).toEqual([]);
});

test("the first release's folders and its pending change are no lines of a listing", async () => {
  const { root, stateDir } = workspace();
  const folder = join(stateDir, "undo", sha256(root).slice(0, 32));
  copyFolder(new URL("fixtures/version-1", import.meta.url), folder);
  const names = fs.readdirSync(folder).sort();
  fs.renameSync(join(folder, names.pop()), join(folder, "pending"));
  const changes = await tools.listChanges(root, { stateDir });
  expect(changes.map(({ files }) => files.map(({ path }) => path))).toEqual([["gone.txt"], ["d/b.txt"], ["a.txt"]]);
});

test("a new folder that version 2 recorded whole is undone as one line, without its text", async () => {
  const place = workspace();
  const [{ changeId }] = await plantVersion2("task", place);
  const { root, stateDir } = place;
  const { files, diff } = await tools.undoChange(root, changeId, { stateDir, dryRun: true });
  const inFolder = files.filter(({ path }) => path.startsWith("out"));
  expect(inFolder).toMatchObject([{ path: "out", action: "deleted", folder: { files: 2 } }]);
  // With a file of the user's in it the folder stays, and the others are named one by one.
  await setTimeout(25);
  plant(root, { "out/mine": "" });
  const partly = await tools.undoChange(root, changeId, { stateDir, dryRun: true });
  expect(partly.diff).toContain("diff --git a/out/y");
  expect(diff + partly.diff).not.toContain("\n-y\n");
});

test("an undo of version 2 takes nothing from a folder that the change removed and the user has made again", async () => {
  const place = workspace({ "data/mine": "mine" });
  const [{ changeId }] = await plantVersion2("task", place);
  await tools.undoChange(place.root, changeId, { stateDir: place.stateDir, skipChanged: true });
  expect(snapshot(join(place.root, "data"))).toEqual({ mine: "mine", rows: "rows\n" });
});

test("the record and the steps are flushed to the disk before the user's file is replaced", async () => {
  needs("/proc");
  const { root, stateDir } = workspace({ a: "old" });
  const flushed = [];
  let flushedFirst: string[];
  beforeCall("fsyncSync", (descriptor) => flushed.push(basename(fs.readlinkSync(`/proc/self/fd/${descriptor}`))));
  beforeCall("renameSync", (_, to) => {
    if (basename(to) === "a") flushedFirst = [...flushed];
  });
  const { changeId } = await tools.writeFile(root, "a", "new", { stateDir, overwrite: true });
  const expected = [`.agent-tools-${changeId}-0-new.tmp`, `${changeId}.pending.partial`, "renaming.partial"];
  expect(flushedFirst).toEqual(expect.arrayContaining([`${changeId}.files`, ...expected]));
});
