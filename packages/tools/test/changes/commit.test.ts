// A commit on a real disk that is interrupted, lacks a feature, or is changed by someone else meanwhile.
import fs from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { retryWhileInUse } from "../../src/changes/commit/staging.ts";
import { toToolError } from "../../src/core/errors.ts";
import * as tools from "../../src/index.ts";
import { tryFolderLock, withWorkspaceLock } from "../../src/system/locks.ts";
import { beforeCall, changing, crash, openIn, systemError, withoutIds } from "../support/changes.ts";
import { journalFolder } from "../support/crash-runs.ts";
import { isRoot, plant, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { has, isWindows, needs } from "../support/needs.ts";

const OLD = { a: "a\n", b: "b\n", "d/": "", "d/x": "x\n" };
const begin = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;
const EDIT_BOTH = begin("*** Update File: a\n-a\n+new\n*** Update File: b\n-b\n+new");
const ALL_KINDS = begin(
  "*** Update File: a\n-a\n+new\n*** Add File: n/new\n+new\n*** Update File: b\n*** Move to: c\n*** Delete File: d/x",
);

const CHANGES = {
  write: (root, options) => tools.writeFile(root, "n/new", "new\n", options),
  overwrite: (root, options) => tools.writeFile(root, "a", "new\n", { ...options, overwrite: true }),
  delete: (root, options) => tools.deleteFile(root, "a", options),
  move: (root, options) => tools.moveFile(root, "a", "c", options),
  moveOver: (root, options) => tools.moveFile(root, "a", "b", { ...options, overwrite: true }),
  moveFolder: (root, options) => tools.moveFile(root, "d", "e", options),
  deleteFolder: (root, options) => tools.deleteFile(root, "d", { ...options, recursive: true }),
  editBoth: (root, options) => tools.applyPatch(root, EDIT_BOTH, options),
  allKinds: (root, options) => tools.applyPatch(root, ALL_KINDS, options),
};

function prepared(tree = OLD) {
  const place = workspace(tree);
  const options = { stateDir: place.stateDir };
  return {
    ...place,
    options,
    change: (name: string) => CHANGES[name](place.root, options),
    recover: async () =>
      withoutIds((await tools.undoChange(place.root, "interrupted", options)).warnings?.join() ?? ""),
    journal: () =>
      fs
        .readdirSync(journalFolder(place.stateDir))
        .map(withoutIds)
        .filter((name) => name !== "lock" && name !== "kept-bytes")
        .sort(),
  };
}

const ROLLED_BACK = "Recovered: the interrupted change ID was rolled back.";
const NOTHING = `${ROLLED_BACK} No file had to be reverted.`;
const reverted = (names: string) => `${ROLLED_BACK} Reverted: ${names}. To get back what that replaced, undo ID.`;
const leftAlone = (names: string) =>
  ` Left alone, as someone else may have written them: ${names}. The journal keeps their old content as ID.`;

test.each([
  ["write", /^cleaning$/, reverted('"n", "n/new"')],
  ["overwrite", /^a$/, NOTHING],
  ["overwrite", /^cleaning$/, reverted('"a"')],
  ["delete", /old\.tmp$/, NOTHING],
  ["delete", /^cleaning$/, reverted('"a"')],
  ["move", /^cleaning$/, reverted('"c", "a"')],
  ["moveOver", /old\.tmp$/, reverted('"b"')],
  ["moveFolder", /^e$/, NOTHING],
  ["moveFolder", /^cleaning$/, `${ROLLED_BACK} Reverted: "e".`],
  ["deleteFolder", /^cleaning$/, `${ROLLED_BACK} Reverted: "d/x", "d".`],
  ["editBoth", /^b$/, reverted('"a"')],
])("%s, killed at %s, is rolled back without a trace", async (name, at, expected) => {
  const { root, change, recover, journal } = prepared();
  await crash(at, () => change(name));
  expect([await recover(), snapshot(root)]).toEqual([expected, OLD]);
  expect(journal().filter((entry) => entry !== "ID.files")).toEqual(
    expected.includes("undo ID") ? ["ID.recovery"] : [],
  );
  expect(await recover()).toBe("");
});

const removed = (name: string) => (root: string) => fs.rmSync(join(root, name), { recursive: true });
const planted = (tree) => (root: string) => plant(root, tree);
const { a: _, ...WITHOUT_A } = OLD;
const { a, b } = OLD;

test.each([
  ["write", planted({ "n/mine": "" }), reverted('"n/new"'), { ...OLD, "n/": "", "n/mine": "" }],
  ["write", removed("n"), NOTHING, OLD],
  ["overwrite", removed("a"), NOTHING + leftAlone('"a"'), WITHOUT_A],
  ["delete", planted({ a: "mine" }), NOTHING + leftAlone('"a"'), { ...OLD, a: "mine" }],
  ["move", planted({ a: "mine" }), NOTHING + leftAlone('"a", "c"'), { ...OLD, a: "mine", c: a }],
  ["move", planted({ a }), reverted('"c"'), OLD],
  [
    "moveFolder",
    planted({ d: "mine" }),
    NOTHING + leftAlone('"d/x", "e/x"'),
    { a, b, d: "mine", "e/": "", "e/x": "x\n" },
  ],
])("%s, killed at its end, meets the user's work (row %#)", async (name, userWorks, expected, tree) => {
  const { root, change, recover, journal } = prepared();
  await crash(/^cleaning$/, () => change(name));
  userWorks(root);
  expect([await recover(), snapshot(root)]).toEqual([expected, tree]);
  expect(journal().includes("ID.interrupted")).toBe(expected.includes("Left alone"));
});

test("a change that was complete stays, and can be undone", async () => {
  const { root, options, change, recover, journal } = prepared();
  expect((await crash(/\.change$/, () => change("allKinds"))).changeId).toMatch(/^\w{13}$/);
  expect(await tools.listChanges(root, options)).toMatchObject([{ interrupted: true }]);
  expect((await tools.undoChange(root, "last", { ...options, dryRun: true })).files).toHaveLength(4);
  expect(await recover()).toBe("Recovered: the interrupted change ID was complete, and stays.");
  expect([snapshot(root), journal()]).toEqual([
    { a: "new\n", c: b, "n/": "", "n/new": "new\n" },
    ["ID.change", "ID.files"],
  ]);
  await tools.undoChange(root, "last", options);
  expect(snapshot(root)).toEqual(OLD);
});

test("a failed rollback says so, and a damaged intent stops the next change unless nothing was renamed", async () => {
  const { root, stateDir, change, recover } = prepared();
  expect((await crash(/^b$/, () => change("editBoth"))).reason).toBe(
    '"b" met the system error EIO. Rolling back failed too; the next change will try again',
  );
  const folder = journalFolder(stateDir);
  plant(folder, { renaming: "{" });
  expect(await refusal(change("write"))).toMatchObject({
    code: "IO_ERROR",
    reason:
      'An interrupted change must be rolled back first, and could not be. The undo journal\'s record "renaming" is damaged, or is from a later release',
    hint: `It lies in the state folder, under undo/${basename(folder)}.`,
  });
  fs.renameSync(join(folder, "renaming"), join(folder, "staging"));
  expect([await recover(), snapshot(root).a]).toEqual([NOTHING.replace("ID", ""), "new\n"]);
});

test("a person is told of a recovery that comes first, and the model of one that is due", async () => {
  const { root, stateDir, call, person } = await changing(OLD, "ask");
  await crash(/^b$/, () => CHANGES.editBoth(root, { stateDir }));
  expect((await call("apply_patch", { patch: EDIT_BOTH })).error?.code).toBe("NO_MATCH");
  const { warnings } = await call("write_file", { path: "n", content: "" });
  expect([person.asked.map(({ summary }) => summary), warnings[0]]).toEqual([
    ["Recover an interrupted change. Then: Create n"],
    "An earlier change was interrupted, and may be half applied. The next real change recovers from that first, as does `agent-tools undo --recover`.",
  ]);
});

test("what fails on a half-applied change is planned again, under the same permissions", async () => {
  const { root, stateDir, call } = await changing(OLD, "allow", { delete_file: "ask" });
  const afterCrash = async (input) => {
    await crash(/^b$/, () => CHANGES.editBoth(root, { stateDir }));
    return (await call("apply_patch", input)).error;
  };
  const needsA = "*** Update File: a\n-a\n+z";
  expect((await afterCrash({ patch: begin(needsA), dryRun: true })).code).toBe("NO_MATCH");
  expect((await afterCrash({ patch: begin("*** Update File: a\n-new") })).code).toBe("NO_MATCH");
  expect(await afterCrash({ patch: begin(`${needsA}\n*** Add File: .husky/hook`) })).toMatchObject({
    code: "STALE_CONTENT",
    message: expect.stringContaining("The workspace changed while this request waited"),
    hint: "Send it again.",
  });
  expect(snapshot(root)).toEqual(OLD);
});

test.each([
  ["openSync", /\.pending\.partial$/, "The undo journal"],
  ["mkdirSync", /\.files$/, "The undo journal"],
  ["renameSync", /renaming$/, "The undo journal"],
  ["mkdirSync", /new\.tmp$/, '"n"'],
  // On Windows one more step comes first, since no folder there has the mode that lets its owner enter it.
  ["openSync", /-[34]-new\.tmp$/, '"n/new"'],
])("a full disk at %s of %s names %s, and leaves nothing", async (call, at, subject) => {
  const { base, root, change, journal } = prepared();
  beforeCall(call, (path, other) => {
    // The walk opens names too, with flags that are a number.
    if (call === "openSync" && typeof other === "number") return;
    if (at.test(path) || at.test(other)) throw systemError("ENOSPC");
  });
  expect((await refusal(change("allKinds"))).reason).toBe(`${subject} cannot be written: the disk is full`);
  expect([snapshot(root), journal().filter((name) => name !== "renaming.partial")]).toEqual([OLD, []]);
  expect(openIn(base)).toBe(0);
});

test("a record that cannot be flushed leaves no part of itself", async () => {
  const { change, journal } = prepared();
  beforeCall("fsyncSync", () => {
    throw systemError("ENOSPC");
  });
  expect([(await refusal(change("overwrite"))).code, journal()]).toEqual(["IO_ERROR", []]);
});

test.each([
  ["overwrite", planted({ a: "mine" }), '"a" has changed since this change was planned'],
  ["move", planted({ c: "mine" }), '"c" has changed since this change was planned'],
  ["deleteFolder", planted({ "d/mine": "mine" }), '"d" has changed since this change was planned'],
])("%s does not replace what is saved just before its renames", async (name, userWorks, reason) => {
  const [{ root, change }, expected] = [prepared(), workspace(OLD).root];
  beforeCall("renameSync", (_, to) => basename(to) === "renaming" && userWorks(root));
  expect(await refusal(change(name))).toMatchObject({ code: "STALE_CONTENT", reason });
  userWorks(expected);
  expect(snapshot(root)).toEqual(snapshot(expected));
});

test.each([
  ["overwrite", /^a$/, "a"],
  ["delete", /old\.tmp$/, "a"],
  ["delete", /old\.tmp$/, "saving"],
])("%s keeps a save that comes after its last look, just before the rename (row %#)", async (name, at, savedAs) => {
  const { root, change } = prepared();
  const mend = beforeCall("renameSync", (_, to) => {
    if (!at.test(basename(to))) return;
    mend();
    plant(root, { [savedAs]: "mine" });
    fs.renameSync(join(root, savedAs), join(root, "a"));
  });
  expect([(await refusal(change(name))).code, snapshot(root)]).toEqual(["STALE_CONTENT", { ...OLD, a: "mine" }]);
});

test.each([
  ["linkSync", /[/\\]c$/, planted({ c: "mine" }), "move", '"c" already exists'],
  ["renameSync", /\.pending$/, removed("a"), "move", '"a" has changed since this change was planned'],
])("someone else is quicker than %s to %s", async (call, at, userWorks, name, reason) => {
  const [{ root, change }, expected] = [prepared(), workspace(OLD).root];
  // With no hard link to the old file, the new one has a single name.
  if (call === "linkSync") beforeCall("renameSync", (_, to) => /renaming$/.test(to) && removed("a")(root));
  beforeCall(call, (_, to) => at.test(to) && userWorks(root));
  // If the source goes after it was staged, the move is half made, and keeps its target.
  const isHalfMade = call !== "linkSync";
  const left = isHalfMade ? '. Not taken back: "c". The journal keeps their old content as ID' : "";
  expect(withoutIds((await refusal(change(name))).reason)).toBe(reason + left);
  removed("a")(expected);
  if (call === "linkSync") userWorks(expected);
  if (isHalfMade) plant(expected, { c: OLD.a });
  expect(snapshot(root)).toEqual(snapshot(expected));
});

test("a disk with no hard links takes every kind of change, its rollback and its undoing", async () => {
  const { root, options, change, recover } = prepared();
  fs.utimesSync(join(root, "a"), 5, 5);
  beforeCall("linkSync", () => {
    throw systemError("EPERM");
  });
  await crash(/^cleaning$/, () => change("allKinds"));
  await recover();
  expect([snapshot(root), fs.statSync(join(root, "a")).mtimeMs]).toEqual([OLD, 5_000]);
  await change("allKinds");
  await tools.undoChange(root, "last", options);
  expect(snapshot(root)).toEqual(OLD);
});

test("there a new file still never replaces one that appears at the last moment", async () => {
  const { root, change, read } = prepared();
  beforeCall("linkSync", (_, to) => {
    if (basename(to) === "c") plant(root, { c: "mine" });
    throw systemError("EPERM");
  });
  expect([(await refusal(change("move"))).code, read("c"), read("a")]).toEqual(["ALREADY_EXISTS", "mine", "a\n"]);
});

test("a moved file or folder stays the same one, and a folder's files keep their times through an undo", async () => {
  const { root, options, change } = prepared();
  const inode = (name: string) => fs.statSync(join(root, name), { bigint: true }).ino;
  const before = ["a", "d"].map(inode);
  fs.utimesSync(join(root, "d/x"), 5, 5);
  for (const name of ["move", "moveFolder"]) await change(name);
  expect(["c", "e"].map(inode)).toEqual(before);
  await tools.deleteFile(root, "e", { ...options, recursive: true });
  await tools.undoChange(root, "last", options);
  expect(fs.statSync(join(root, "e/x")).mtimeMs).toBe(5_000);
});

test("the journal's copy of a file does not change with the file's other name", async () => {
  const { base, root, options, change } = prepared();
  fs.linkSync(join(root, "d/x"), join(base, "other"));
  await change("deleteFolder");
  fs.writeFileSync(join(base, "other"), "y\n");
  await tools.undoChange(root, "last", options);
  expect(snapshot(root)).toEqual(OLD);
});

test.each([
  ["overwrite", "ID.files new ID.pending.partial renaming.partial journal repo journal"],
  ["delete", "ID.files ID.pending.partial renaming.partial journal repo journal"],
  ["write", "new ID.pending.partial renaming.partial journal repo n journal"],
])("%s flushes its record, its files and its intent, and then the folders", async (name, expected) => {
  needs("/proc");
  const { change } = prepared();
  const flushed: string[] = [];
  beforeCall("fsyncSync", (descriptor) => flushed.push(basename(fs.readlinkSync(`/proc/self/fd/${descriptor}`))));
  await change(name);
  const shown = flushed.map((each) => withoutIds(each.replace(/.*new\.tmp/, "new").replace(/^\w{32}$/, "journal")));
  expect(shown.join(" ")).toBe(expected);
});

test("many files are finished in batches, and no descriptor stays open", async () => {
  const names = Array.from({ length: 50 }, (_, number) => `f${number}`);
  const { base, root, options } = prepared(Object.fromEntries(names.map((name) => [name, "a\n"])));
  const open: number[] = [];
  beforeCall("fsyncSync", () => open.push(openIn(base)));
  const patch = begin(names.map((name) => `*** Update File: ${name}\n-a`).join("\n"));
  expect((await tools.applyPatch(root, patch, options)).warnings).toBeUndefined();
  expect(Math.max(...open)).toBeLessThan(60);
  expect(openIn(base)).toBe(0);
});

test("without a temporary folder, attributes are copied one file at a time", async () => {
  needs("/proc");
  const { root, change } = prepared();
  beforeCall("mkdtempSync", () => {
    throw systemError("EROFS");
  });
  expect([(await change("editBoth")).warnings, snapshot(root).b]).toEqual([undefined, "new\n"]);
});

const ownership = (path: string) => {
  const { uid, gid, mode } = fs.statSync(path);
  return `${uid}:${gid} ${(mode & 0o7777).toString(8)}`;
};

test.skipIf(has("modes") && !isRoot).each([
  ["both", () => false, "1234:4321 6775", "1234:4321 2775"],
  ["only the group", (uid) => uid !== -1, "0:4321 775", "0:4321 2775"],
  ["neither", () => true, "0:0 755", "0:0 755"],
])("where %s of owner and group can be kept, no access is gained", async (kept, isRefused, file, folder) => {
  needs("modes");
  const { root, options, change } = prepared();
  for (const [name, mode] of Object.entries({ a: 0o6775, d: 0o2775 })) {
    fs.chownSync(join(root, name), 1234, 4321);
    fs.chmodSync(join(root, name), mode);
  }
  beforeCall("fchownSync", (_, uid) => {
    if (isRefused(uid)) throw systemError("EPERM");
  });
  const { warnings = [] } = await change("overwrite");
  await change("deleteFolder");
  await tools.undoChange(root, "last", options);
  expect(["a", "d"].map((name) => ownership(join(root, name)))).toEqual([file, folder]);
  expect(warnings.join()).toBe(
    kept === "neither"
      ? 'The group, ACL or extended attributes of "a" could not be kept, so its group has no more access than everyone else.'
      : "",
  );
});

test("new files and folders have the modes that any program's have", async () => {
  needs("modes");
  const { root, change } = prepared();
  await change("write");
  expect(["n", "n/new"].map((name) => ownership(join(root, name)))).toEqual(
    ["d", "a"].map((name) => ownership(join(root, name))),
  );
});

test("ids rise even when the clock has been set back, and other files in the journal are passed over", async () => {
  const { root, stateDir, options, change } = prepared();
  const { changeId } = await change("write");
  const folder = journalFolder(stateDir);
  fs.renameSync(join(folder, `${changeId}.change`), join(folder, "zzzzzzzz0ffff.change"));
  for (const name of ["zzzzzzzzz.change.partial", "Copy of z.change", "zzzzzzzzz.other"])
    fs.copyFileSync(join(folder, "zzzzzzzz0ffff.change"), join(folder, name));
  expect((await change("move")).changeId).toMatch(/^zzzzzzzz1[\da-f]{4}$/);
  expect(await tools.listChanges(root, options)).toEqual([
    {
      changeId: expect.any(String),
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      files: [{ path: "c", action: "moved", from: "a" }],
    },
    expect.objectContaining({ files: [{ path: "n/new", action: "created" }] }),
  ]);
});

test("undo names the first later change to the file, and a damaged copy", async () => {
  const { root, stateDir, options, change } = prepared();
  const ids = [];
  for (const name of ["overwrite", "write", "delete"]) ids.push((await change(name)).changeId);
  await tools.writeFile(root, "a", "again", options);
  expect(await refusal(tools.undoChange(root, ids[0], options))).toMatchObject({
    reason: `"a" has changed since change ${ids[0]}`,
    hint: expect.stringContaining(
      `Change ${ids[2]} touched it later. Undo the later changes first, or set "andLater".`,
    ),
  });
  plant(journalFolder(stateDir), { [`${ids[2]}.files/0`]: "odd\n" });
  expect((await refusal(tools.undoChange(root, ids[2], { ...options, andLater: true }))).reason).toBe(
    `The undo journal's record "${ids[2]}.files" is damaged, or is from a later release`,
  );
});

test.each([
  ["write", planted({ "n/mine": "" }), { ...OLD, "n/": "", "n/mine": "" }],
  ["moveFolder", planted({ "e/x": "mine" }), { ...OLD, "d/x": "mine" }],
  ["moveFolder", removed("e/x"), "STALE_CONTENT"],
  ["moveFolder", planted({ "d/": "" }), "STALE_CONTENT"],
  ["move", planted({ c: "mine" }), "STALE_CONTENT"],
  ["deleteFolder", planted({ d: "mine" }), "STALE_CONTENT"],
])("undoing %s after the user's work (row %#) loses none of it", async (name, userWorks, expected) => {
  const { root, options, change } = prepared();
  await change(name);
  userWorks(root);
  const undone = tools.undoChange(root, "last", options).then(() => snapshot(root));
  expect(await undone.catch(({ code }) => code)).toEqual(expected);
});

test("a state folder that cannot be used is named", async () => {
  const { root, stateDir, options, change } = prepared();
  await change("write");
  plant(journalFolder(stateDir), { "0.change/": "" });
  expect((await refusal(tools.listChanges(root, options))).reason).toBe("The undo journal is a folder");
  expect((await refusal(tools.undoChange(root, "0", options))).reason).toBe("The undo journal is a folder");
  fs.rmSync(join(journalFolder(stateDir), "lock"), { recursive: true });
  plant(journalFolder(stateDir), { lock: "" });
  expect((await refusal(change("move"))).reason).toBe("The state folder already exists");
});

test("a change waits for the holder of the folder's lock, unless it is cancelled", async () => {
  const { base } = workspace();
  const names = { name: basename(base), folder: base };
  const release = tryFolderLock(base)[Symbol.dispose];
  onTestFinished(release);
  const [controller, events] = [new AbortController(), []];
  const mend = beforeCall("readdirSync", () => events.push("looked") === 2 && controller.abort());
  const work = async () => events.push("worked");
  expect((await refusal(withWorkspaceLock(names, controller.signal, work))).code).toBe("ABORTED");
  mend();
  beforeCall("readdirSync", () => events.push("looked") === 4 && release());
  await withWorkspaceLock(names, undefined, work);
  expect(events).toEqual([...Array(4).fill("looked"), "worked"]);
  expect(fs.readdirSync(join(base, "lock"))).toEqual([]);
});

test.each([
  ["EBUSY", 2],
  ["ETXTBSY", isWindows ? 1 : 2],
  ["EPERM", isWindows ? 2 : 1],
  ["EIO", 1],
])("after %s there are %i tries", async (code, expected) => {
  let tries = 0;
  await retryWhileInUse(() => {
    if (++tries === 1) throw toToolError(systemError(code), "It");
  }).catch(() => {});
  expect(tries).toBe(expected);
});
