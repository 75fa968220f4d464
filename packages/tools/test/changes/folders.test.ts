import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as tools from "../../src/index.ts";
import { codeOf, executorOn, plant, refusal, SECRET, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const hasModes = process.platform !== "win32";
const FULL = {
  "d/a.txt": "a\n",
  "d/sub/bin": Buffer.of(0, 255),
  "d/empty/": "",
  ...(hasModes && { "d/out": { link: "../../repo-secret" } }),
};

function fullFolder() {
  const place = workspace(FULL);
  const modes = { d: 0o750, "d/sub": 0o700, "d/a.txt": 0o640 };
  for (const [path, mode] of Object.entries(modes)) fs.chmodSync(join(place.root, path), mode);
  const state = () => [
    snapshot(place.root),
    Object.keys(modes).map((path) => fs.statSync(join(place.root, path)).mode),
  ];
  return { ...place, state, options: { stateDir: place.stateDir } };
}

describeOnEachWalk("a folder", () => {
  test("moves by one rename, and comes back even if its files have been edited", async () => {
    const { root, options, state, read } = fullFolder();
    const [before, { ino }] = [state(), fs.statSync(join(root, "d"))];
    const { changeId, files, diff } = await tools.moveFile(root, "d/", "x/y/", options);
    const folder = { files: hasModes ? 3 : 2 };
    expect(files).toEqual([
      { path: "x/y", from: "d", action: "moved", folder, bytes: hasModes ? 21 : 4, sha256: null },
    ]);
    expect(diff).toContain(`Move "d" to the folder "x/y": ${folder.files} files`);
    expect([fs.readdirSync(root), fs.statSync(join(root, "x/y")).ino, read("x/y/a.txt")]).toEqual([["x"], ino, "a\n"]);
    expect(await tools.listChanges(root, options)).toMatchObject([
      { files: [{ path: "x/y", from: "d", action: "moved" }] },
    ]);
    await tools.undoChange(root, changeId, options);
    expect([state(), fs.statSync(join(root, "d")).ino]).toEqual([before, ino]);

    await tools.moveFile(root, "d", "e", options);
    plant(root, { "e/a.txt": "edited", "e/added": "mine" });
    await tools.undoChange(root, "last", options);
    expect([read("d/a.txt"), read("e/added")]).toEqual(["edited", "mine"]);
  });

  test("is deleted if it is empty, or with recursive, and comes back with its modes", async () => {
    const { root, outside, options, state } = fullFolder();
    const before = state();
    expect(await refusal(tools.deleteFile(root, "d", options))).toMatchObject({
      code: "NOT_A_FILE",
      hint: expect.stringContaining("recursive"),
    });
    const first = await tools.deleteFile(root, "d/empty", options);
    const { files, diff } = await tools.deleteFile(root, "d", { ...options, recursive: true });
    expect(files).toMatchObject([{ path: "d", action: "deleted", bytes: 0 }]);
    expect(diff).toMatch(/^Delete the folder "d": \d files, \d+ bytes\n.*"d\/sub\/bin"/s);
    expect([snapshot(root), snapshot(outside)]).toEqual([{}, { "secret.txt": SECRET }]);
    await tools.undoChange(root, first.changeId, { ...options, andLater: true });
    expect(state()).toEqual(before);
    await tools.undoChange(root, "last", options);
    expect(snapshot(root)).toEqual({});
  });
});

test("the rules hold for everything inside a folder, under both its names", async () => {
  const { root, stateDir } = workspace({
    "d/deep/.env": "A=1",
    "e/a.md": "",
    "e/b.ts": "",
    "f/config": "",
    "g/ro": "",
    file: "",
  });
  fs.chmodSync(join(root, "g/ro"), 0o444);
  fs.symlinkSync(join(root, "e"), join(root, "link"), "junction");
  const before = snapshot(root);
  const move = (from: string, to: string, more = {}) => codeOf(tools.moveFile(root, from, to, { stateDir, ...more }));
  const remove = (path: string, rules = {}) =>
    codeOf(tools.deleteFile(root, path, { stateDir, rules, recursive: true }));
  expect([await move("d", "x"), await remove("d"), await move("f", ".git")]).toEqual(Array(3).fill("PROTECTED_PATH"));
  expect(await move("f", "x", { rules: { protect: ["x/config"] } })).toBe("PROTECTED_PATH");
  expect(await remove("e", { extensions: [".md"] })).toBe("EXTENSION_NOT_ALLOWED");
  expect(await move("e", "x", { rules: { paths: ["e", "x/a.md"] } })).toBe("PATH_NOT_ALLOWED");
  expect([await move("e", "e/in"), await move("e", "e")]).toEqual(["INVALID_INPUT", "INVALID_INPUT"]);
  expect([await move("e", "f", { overwrite: true }), await move("e", "file", { overwrite: true })]).toEqual([
    "ALREADY_EXISTS",
    "ALREADY_EXISTS",
  ]);
  expect([await remove("."), await move("file", "f"), await remove("link/"), await remove("g")]).toEqual([
    "NOT_A_FILE",
    "NOT_A_FILE",
    "NOT_A_DIRECTORY",
    "PERMISSION_DENIED",
  ]);
  expect(snapshot(root)).toEqual(before);
});

test("a folder with a large file moves and is deleted, and undo brings it back", async () => {
  const { root, stateDir } = workspace({ "d/large": "" });
  fs.truncateSync(join(root, "d/large"), tools.LIMITS.journalBytes + 1);
  await tools.moveFile(root, "d", "e", { stateDir });
  await tools.deleteFile(root, "e", { stateDir, recursive: true });
  await tools.undoChange(root, "last", { stateDir });
  expect(fs.statSync(join(root, "e/large")).size).toBe(tools.LIMITS.journalBytes + 1);
});

test("a file that appears while a person is asked is not deleted with its folder", async () => {
  const approve = () => {
    plant(root, { "d/late": "mine" });
    return true;
  };
  const { root, call } = await executorOn({ "d/a": "a" }, { approve });
  expect((await call("delete_file", { path: "d", recursive: true })).error?.code).toBe("STALE_CONTENT");
  expect(snapshot(root)).toEqual({ "d/": "", "d/a": "a", "d/late": "mine" });
});

test("a folder that a patch empties comes back with its mode", async () => {
  needs("modes");
  const { root, stateDir } = workspace({ "private/a": "a\n" });
  fs.chmodSync(join(root, "private"), 0o700);
  await tools.applyPatch(root, "--- a/private/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", { stateDir });
  expect(snapshot(root)).toEqual({});
  await tools.undoChange(root, "last", { stateDir });
  expect(fs.statSync(join(root, "private")).mode & 0o777).toBe(0o700);
});

test("any task is undone by one call, and that call by another", async () => {
  const path = fc.constantFrom("a", "b", "d", "e", "d/x", "d/y", "e/x", "a/x", "d/s", "d/s/z");
  const request = fc.tuple(fc.nat(3), path, path);
  const property = fc.asyncProperty(fc.array(request, { minLength: 6, maxLength: 10 }), async (requests) => {
    const { root, stateDir } = workspace({ a: "a", b: "b", "d/x": "x", "d/s/z": "z" });
    const before = snapshot(root);
    // As in an unpacked archive, the time tells no file from another.
    for (const name of ["a", "b", "d/x", "d/s/z"]) fs.utimesSync(join(root, name), 1, 1);
    const ids = [];
    for (const [n, [kind, one, other]] of requests.entries()) {
      const made =
        kind === 0
          ? tools.writeFile(root, one, `text ${n}`, { stateDir, overwrite: true })
          : kind === 1
            ? tools.deleteFile(root, one, { stateDir, recursive: true })
            : tools.moveFile(root, one, other, { stateDir, overwrite: true });
      ids.push(
        await made.then(
          ({ changeId }) => changeId,
          () => null,
        ),
      );
    }
    const after = snapshot(root);
    fc.pre(ids.some(Boolean));
    const { changeId } = await tools.undoChange(root, ids.find(Boolean), { stateDir, andLater: true });
    expect(snapshot(root)).toEqual(before);
    if (changeId) await tools.undoChange(root, changeId, { stateDir });
    expect(snapshot(root)).toEqual(after);
  });
  await fc.assert(property, { seed: 5, numRuns: Number(process.env.RUNS ?? 20) });
});

test("two files of one size and time are not taken for each other", async () => {
  const { root, stateDir } = workspace({ "d/f": "1", "e/f": "2" });
  for (const path of ["d/f", "e/f"]) fs.utimesSync(join(root, path), 1, 1);
  const before = snapshot(root);
  const { changeId } = await tools.deleteFile(root, "d", { stateDir, recursive: true });
  await tools.moveFile(root, "e", "d", { stateDir });
  await tools.undoChange(root, changeId, { stateDir, andLater: true });
  expect(snapshot(root)).toEqual(before);
  await tools.undoChange(root, "last", { stateDir });
  expect(snapshot(root)).toEqual({ "d/": "", "d/f": "2" });
});
