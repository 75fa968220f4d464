// The journal as a trash can: what it keeps, what it prunes, and what undo takes back from it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as tools from "../../src/index.ts";
import { changing, crash } from "../support/changes.ts";
import { changerArgs, journalFolder } from "../support/crash-runs.ts";
import { codeOf, plant, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { needs } from "../support/needs.ts";
import { describeInSandbox, shellOn } from "../support/sandbox.ts";

const MIB = 2 ** 20;
const build = (mebibytes: number) =>
  `mkdir -p dist; rm -f dist/bin; echo $RANDOM > dist/bin; truncate -s ${mebibytes}M dist/bin`;

/** "data" and "dist" are ignored, and data/big is a sparse file of 300 MiB. */
async function withData() {
  const place = await shellOn({ ".gitignore": "data*\ndist\n", a: "1", "data/big": "mine", older: "mine" });
  git(place.root, ["init", "-q"]);
  fs.truncateSync(join(place.root, "data/big"), 300 * MIB);
  const sizeOf = (path: string) => fs.statSync(join(place.root, path), { throwIfNoEntry: false })?.size;
  const undo = (changeId: string, more = {}) => place.call("undo_change", { changeId, ...more });
  const keptSizes = () =>
    fs.readdirSync(journalFolder(place.stateDir), { recursive: true }).flatMap((name) => {
      const { size } = fs.statSync(join(journalFolder(place.stateDir), name));
      return size > MIB ? [size / MIB] : [];
    });
  return { ...place, sizeOf, undo, keptSizes };
}

describeInSandbox("the journal of a command's writes", () => {
  test("a huge folder that was moved comes back", async () => {
    const { sh, undo, sizeOf } = await withData();
    await undo((await sh("mv data data-v1")).changeId);
    expect([sizeOf("data/big"), sizeOf("data-v1")]).toEqual([300 * MIB, undefined]);
  });

  test("builds prune only earlier builds, and never stop a task from being undone", async () => {
    const { sh, call, undo, sizeOf, keptSizes, read } = await withData();
    const { changeId } = (await call("write_file", { path: "a", content: "2", overwrite: true })).result;
    await sh("rm -r data");
    const builds = [];
    for (const size of [140, 141, 142, 143]) builds.push((await sh(build(size))).changeId);
    expect(keptSizes().sort()).toEqual([142, 300]);
    expect((await undo(builds[1], { andLater: true, dryRun: true })).result.left).toEqual([
      { path: "dist/bin", reason: "its old version is no longer in the journal" },
    ]);
    expect((await undo(changeId, { andLater: true })).result.left).toBeUndefined();
    expect([read("a"), sizeOf("data/big"), sizeOf("dist")]).toEqual(["1", 300 * MIB, undefined]);
  });

  test("a file that a command has only moved is still an original", async () => {
    const { sh, call, undo, sizeOf } = await withData();
    await sh("mv data/big data/v1");
    const { changeId } = await sh("mv data/v1 data/v2");
    await call("write_file", { path: "new", content: "" });
    await undo(changeId);
    expect(sizeOf("data/v1")).toBe(300 * MIB);
  });

  test.each([
    {
      how: "a tool has moved",
      path: "data-v1/big",
      prepare: async ({ call }) =>
        expect((await call("move_file", { from: "data", to: "data-v1" })).error).toBeUndefined(),
    },
    {
      how: "an undo has restored",
      path: "data/big",
      prepare: async ({ sh, undo }) => undo((await sh("rm data/big")).changeId),
    },
  ])("a file is still an original when $how it", async ({ path, prepare }) => {
    const place = await withData();
    const { sh, undo, sizeOf } = place;
    await prepare(place);
    const { changeId } = await sh(`rm ${path}`);
    await sh(build(300));
    await sh(build(1));
    await undo(changeId);
    expect(sizeOf(path)).toBe(300 * MIB);
  });

  test("the last change is kept whole, however large", async () => {
    const { sh, keptSizes } = await withData();
    for (const size of [300, 1]) await sh(build(size));
    expect(keptSizes()).toEqual([300]);
  });

  test("pruning drops the largest builds, and stops at half of the limit", async () => {
    const { sh, keptSizes } = await withData();
    for (const size of [50, 200, 60]) await sh(build(size));
    expect(keptSizes()).toHaveLength(2);
    await sh(build(1));
    expect(keptSizes().sort()).toEqual([50, 60]);
  });

  test("a tracked file is no cache, whatever its folder is called", async () => {
    const { sh, root, undo, read } = await withData();
    plant(root, { "cases/.mypy_cache/a.json": "mine" });
    git(root, ["add", "cases"]);
    await undo((await sh("mv cases moved")).changeId);
    expect(read("cases/.mypy_cache/a.json")).toBe("mine");
  });

  test("a file that became a folder is kept, when a recovery or an undo finds the user's file in that folder", async () => {
    const { sh, root, stateDir, undo, read } = await withData();
    const script = "rm a; mkdir a; echo x > a/x";
    await crash(/^cleaning$/, () => sh(script));
    plant(root, { "a/mine": "" });
    const { warnings } = await tools.undoChange(root, "interrupted", { stateDir });
    fs.rmSync(join(root, "a"), { recursive: true });
    await undo(/old content as (\w+)/.exec(warnings[0])[1], { file: "a" });
    expect(read("a")).toBe("1");

    const { changeId } = await sh(script);
    plant(root, { "a/mine": "" });
    expect((await undo(changeId)).error?.code).toBe("STALE_CONTENT");
    expect((await undo(changeId, { skipChanged: true })).text).toMatch(/Left "a": a folder .*\ndeleted a\/x/);
    expect((await sh("rm -r a; echo file > a")).text).toContain("modified a\ndeleted a/mine");
  });

  test("read-only folders and unreadable files land and are undone", async () => {
    const { sh, root, undo } = await withData();
    fs.chmodSync(join(root, "older"), 0);
    const { changeId } = await sh("rm -f older; mkdir -p out/s; touch out/s/x new; chmod -R a-w out; chmod 200 new");
    expect((await undo(changeId)).text).toMatch(/^Undid/);
    expect([fs.statSync(join(root, "older")).mode & 0o777, fs.existsSync(join(root, "out"))]).toEqual([0, false]);
  });

  test("a build that the user has touched is an original", async () => {
    const { sh, root, keptSizes } = await withData();
    await sh(build(140));
    fs.truncateSync(join(root, "dist/bin"), 139 * MIB);
    for (const size of [141, 142, 143]) await sh(build(size));
    expect(keptSizes()).toContain(139);
  });

  test("undo removes only the very files that the command made", async () => {
    const { sh, root, undo } = await withData();
    const { changeId } = await sh("mkdir dist; echo made | tee dist/a > dist/b; touch -d @5 dist/b");
    fs.utimesSync(join(root, "older"), 5, 5);
    fs.renameSync(join(root, "older"), join(root, "dist/older"));
    plant(root, { twin: "mine\n" });
    fs.utimesSync(join(root, "twin"), 5, 5);
    fs.renameSync(join(root, "twin"), join(root, "dist/b"));
    expect((await undo(changeId)).error.message).toContain('"dist/b" has changed since');
    const { text } = await undo(changeId, { skipChanged: true });
    expect(snapshot(join(root, "dist"))).toEqual({ b: "mine\n", older: "mine" });
    expect(text).toMatch(/Left "dist\/b": it has changed since.\nLeft "dist": it holds files .*\ndeleted dist\/a\n/);
  });

  test("output that an undo has put back can be undone in its turn, and output that is gone is no obstacle", async () => {
    const { sh, root, undo, sizeOf, read } = await withData();
    const first = await sh(`${build(1)}; echo x > dist/other; echo 2 > a`);
    await undo((await sh(build(2))).changeId);
    fs.rmSync(join(root, "dist/other"));
    await undo(first.changeId);
    expect([sizeOf("dist"), read("a")]).toEqual([undefined, "1"]);
  });

  test("an ignored file that the user has changed since is named, with the way to its old version", async () => {
    const { sh, root, undo, read, call } = await withData();
    plant(root, { "data.db": "100 rows" });
    const { changeId } = await sh("echo empty > data.db");
    fs.appendFileSync(join(root, "data.db"), "1 row");
    expect((await undo(changeId)).text).toContain(`agent-tools undo ${changeId} --file data.db`);
    await undo(changeId, { file: "data.db" });
    expect(read("data.db")).toBe("100 rows");
    await call("undo_change", { changeId: "last" });
    expect(read("data.db")).toBe("empty\n1 row");
  });

  test("a command never sees half a change, and a killed landing takes none of the user's files along", async () => {
    const { sh, root, stateDir } = await shellOn({ a: "old\n" });
    const request = { tool: "run_shell", input: { script: "echo new > a; mkdir -p d/e; touch d/e/x" } };
    for (let renames = 1; !fs.existsSync(join(root, "d")); renames++) {
      await tools.undoChange(root, "interrupted", { stateDir });
      spawnSync(process.execPath, [
        ...changerArgs(),
        "die",
        root,
        stateDir,
        String(renames + 4),
        JSON.stringify(request),
      ]);
    }
    plant(root, { "d/mine": "" });
    const { stdout, warnings } = await sh("cat a; ls d");
    expect([stdout, warnings]).toEqual(["old\nmine\n", [expect.stringContaining("rolled back")]]);
  });
});

test("no tool, and no undo, replaces or removes a file that another process has open for writing", async () => {
  needs("/proc");
  const { root, stateDir } = workspace({ "d/log": "1", other: "", read: "" });
  const options = { stateDir, overwrite: true };
  const patch = "*** Begin Patch\n*** Update File: d/log\n-1\n+2\n*** Add File: new\n*** End Patch";
  const { changeId } = await tools.applyPatch(root, patch, { stateDir });
  const hold = 'fs.openSync("d/log", "a"); fs.openSync("read", "r"); console.log("open"); process.stdin.resume()';
  const child = spawn(process.execPath, ["-e", hold], { cwd: root });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  const before = snapshot(root);
  for (const change of [
    () => tools.writeFile(root, "d/log", "x", options),
    () => tools.moveFile(root, "other", "d/log", options),
    () => tools.moveFile(root, "d", "e", options),
    () => tools.deleteFile(root, "d", { stateDir, recursive: true }),
    () => tools.undoChange(root, changeId, { stateDir }),
  ]) {
    expect(await refusal(change())).toMatchObject({ code: "FILE_IN_USE", reason: expect.stringContaining('"d/log"') });
  }
  expect(snapshot(root)).toEqual(before);
  expect((await tools.undoChange(root, changeId, { stateDir, skipChanged: true })).left).toMatchObject([
    { path: "d/log" },
  ]);
  expect((await tools.deleteFile(root, "read", { stateDir })).changeId).toBeTruthy();
});

test("after a crash, the last change is the interrupted one", async () => {
  const { root, stateDir, call } = await changing({ a: "1", b: "1" });
  await call("write_file", { path: "a", content: "2", overwrite: true });
  for (const undo of [
    () => call("undo_change", { changeId: "last" }),
    () => tools.undoChange(root, "last", { stateDir }),
  ]) {
    await crash(/^cleaning$/, () => tools.deleteFile(root, "b", { stateDir }));
    await undo();
    expect(snapshot(root)).toEqual({ a: "2", b: "1" });
  }
});

test("a cache that has grown back under a moved folder's old name does not stop its undo", async () => {
  const { root, stateDir, read } = workspace({ "d/a.py": "1", "d/__pycache__/a.pyc": "old" });
  await tools.moveFile(root, "d", "e", { stateDir });
  plant(root, { "d/__pycache__/a.pyc": "new" });
  await tools.undoChange(root, "last", { stateDir });
  expect(read("d/a.py")).toBe("1");
});

test("a file that undo replaces is newer than what was built from it", async () => {
  const { root, stateDir } = workspace({ a: "good" });
  fs.utimesSync(join(root, "a"), 5, 5);
  await tools.writeFile(root, "a", "bad", { stateDir, overwrite: true });
  const built = fs.statSync(join(root, "a")).mtimeMs;
  await tools.undoChange(root, "last", { stateDir });
  expect(fs.statSync(join(root, "a")).mtimeMs).toBeGreaterThanOrEqual(built);
});

test("a database counts as changed if rows wait in its write-ahead log", async () => {
  const { root, stateDir } = workspace({ "a.db": "1" });
  await tools.writeFile(root, "a.db", "2", { stateDir, overwrite: true });
  plant(root, { "a.db-wal": "rows" });
  expect(await codeOf(tools.undoChange(root, "last", { stateDir }))).toBe("STALE_CONTENT");
});

test("with skipChanged, a move is left whole", async () => {
  const { root, stateDir } = workspace({ a: "1" });
  await tools.moveFile(root, "a", "b", { stateDir });
  plant(root, { a: "mine" });
  const { left } = await tools.undoChange(root, "last", { stateDir, skipChanged: true });
  expect([left.map(({ path }) => path), snapshot(root)]).toEqual([["a", "b"], { a: "mine", b: "1" }]);
  expect((await refusal(tools.undoChange(root, "last", { stateDir, file: "a" }))).reason).toContain('moved, to "b"');
});

test("an undo does not move a file that may not be read to a name that may", async () => {
  const { root, stateDir, call } = await changing({ shown: "1" }, "allow", {
    read_file: { mode: "allow", paths: ["shown"] },
  });
  await tools.moveFile(root, "shown", "hidden", { stateDir });
  expect((await call("undo_change", { changeId: "last" })).error?.code).toBe("PATH_NOT_ALLOWED");
});

test("a checkpoint shows and takes back its own session's work, whatever the policy, also after a restart", async () => {
  const { root, stateDir, executor, call, records } = await changing({ a: "1\n" }, "allow", {
    undo_change: "deny",
    list_changes: "deny",
  });
  await call("write_file", { path: "before", content: "" });
  const checkpoint = await executor.checkpoint();
  expect(await executor.diffSince(checkpoint)).toEqual({ changeId: null, diff: "", files: [] });
  await call("edit_file", { path: "a", edits: [{ oldText: "1", newText: "2" }] });
  await call("move_file", { from: "a", to: "b" });
  await call("write_file", { path: ".husky/hook", content: "" });
  await tools.writeFile(root, "theirs", "", { stateDir });
  expect((await executor.diffSince(checkpoint)).diff).toMatch(/rename to b\n.*-1\n\+2\n/s);

  const later = await tools.createExecutor({ root, stateDir });
  onTestFinished(() => later.close());
  plant(root, { ".husky/hook": "mine" });
  expect(await codeOf(later.undoTo(checkpoint))).toBe("STALE_CONTENT");
  const { changeId, undone, left } = await later.undoTo(checkpoint, { skipChanged: true });
  expect([undone.length, left[0].path]).toEqual([3, ".husky/hook"]);
  expect(snapshot(root)).toEqual({ a: "1\n", before: "", theirs: "", ".husky/": "", ".husky/hook": "mine" });
  expect(records().at(-1)).toMatchObject({ tool: "undo_to", changeId });
  expect(await codeOf(later.diffSince("no"))).toBe("INVALID_INPUT");
  expect((await later.diffSince("000000000")).warnings).toEqual([expect.stringContaining("30 days")]);
  expect((await call("undo_to", { checkpoint })).error?.code).toBe("UNKNOWN_TOOL");
});
