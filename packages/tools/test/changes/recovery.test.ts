// Recovery on a real disk that fails at a chosen rename. processes.test.ts does the same with real kills.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as tools from "../../src/index.ts";
import { executorOn, plant, refusal, snapshot, workspace } from "../support/fixtures.ts";

const OLD = { a: "a\n", b: "b\n", "d/gone": "gone\n", from: "moved\n" };
const change = (name: string) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${name}\n+new\n`;
const PATCH = `${change("a")}${change("b")}--- a/d/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n--- /dev/null\n+++ b/n/made\n@@ -0,0 +1 @@\n+made\ndiff --git a/from b/to\nrename from from\nrename to to\n`;
const [ALL_OLD, ALL_NEW] = [
  { ...OLD, "d/": "" },
  { a: "new\n", b: "new\n", "n/": "", "n/made": "made\n", to: "moved\n" },
];

/** Runs `work` on the real disk, but fails the renames for which `fails` says so. Gives whether any failed. */
async function withFailingRenames(fails: (to: string) => boolean, work: () => Promise<unknown>, code = "EIO") {
  const { renameSync } = fs;
  let failed = false;
  fs.renameSync = (from, to) => {
    if (!fails(String(to))) return renameSync(from, to);
    failed = true;
    throw Object.assign(new Error(code), { code, errno: -1 });
  };
  syncBuiltinESMExports();
  try {
    return {
      error: await work().then(
        () => undefined,
        (error) => error,
      ),
      failed,
    };
  } finally {
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  }
}

/** From the chosen rename on, none works, so neither can a rollback: the disk is left as a kill would leave it. */
function crash(at: number | string, work: () => Promise<unknown>) {
  let [count, isDead] = [0, false];
  return withFailingRenames(
    (to) => (isDead ||= typeof at === "number" ? count++ === at : to.split(/[/\\]/).at(-1) === at),
    work,
  );
}

const recover = (root: string, stateDir: string) => tools.undoChange(root, "interrupted", { stateDir });

test("a crash at any rename, and another in the recovery, ends all old or all new", async () => {
  const endings = [];
  for (let at = 0, failed = true; failed; at++) {
    const { root, stateDir } = workspace(OLD);
    ({ failed } = await crash(at, () => tools.applyPatch(root, PATCH, { stateDir })));
    await crash(at % 4, () => recover(root, stateDir));
    await recover(root, stateDir);
    const isNew = "to" in snapshot(root);
    expect(snapshot(root), `rename ${at}`).toEqual(isNew ? ALL_NEW : ALL_OLD);
    if (isNew) await tools.undoChange(root, "last", { stateDir });
    expect([snapshot(root), (await recover(root, stateDir)).warnings]).toEqual([ALL_OLD, undefined]);
    endings.push(isNew);
  }
  expect(endings.filter(Boolean).length).toBeGreaterThan(1);
  expect(endings.length).toBeGreaterThan(10);
});

test("a failure that passes is rolled back at once", async () => {
  const { root, stateDir } = workspace(OLD);
  let isFirst = true;
  const once = (to: string) => to.endsWith("cleaning") && isFirst && !(isFirst = false);
  const { error } = await withFailingRenames(once, () => tools.applyPatch(root, PATCH, { stateDir }));
  expect([error.code, snapshot(root), await tools.listChanges(root, { stateDir })]).toEqual(["IO_ERROR", ALL_OLD, []]);
});

test("the same bytes are no proof: a patch that the user applied after the crash stays", async () => {
  const { root, stateDir } = workspace(OLD);
  await crash("a", () => tools.applyPatch(root, PATCH, { stateDir }));
  fs.rmSync(join(root, "d"), { recursive: true });
  fs.renameSync(join(root, "from"), join(root, "to"));
  for (const name of ["a", "b"]) fs.rmSync(join(root, name));
  plant(root, { a: "new\n", b: "mine\n", "n/made": "made\n" });
  const { warnings } = await recover(root, stateDir);
  expect(snapshot(root)).toEqual({ ...ALL_NEW, b: "mine\n" });
  expect(warnings).toEqual([expect.stringMatching(/No file had to be reverted. Left alone.*"a", "b"/)]);
});

test("recovery leaves what was edited since, and keeps both what it replaces and what it cannot restore", async () => {
  const { root, stateDir, read } = workspace(OLD);
  await crash("cleaning", () => tools.applyPatch(root, PATCH, { stateDir }));
  plant(root, { a: "mine\n", "n/added": "mine\n", from: "mine\n" });
  await recover(root, stateDir);
  expect(snapshot(root)).toMatchObject({ ...ALL_OLD, a: "mine\n", from: "mine\n", "n/added": "mine\n", to: "moved\n" });
  const [replaced, interrupted] = await tools.listChanges(root, { stateDir });
  expect((await refusal(tools.undoChange(root, "last", { stateDir }))).code).toBe("NOT_FOUND");
  await tools.undoChange(root, replaced.changeId, { stateDir });
  expect([read("b"), read("n/made")]).toEqual(["new\n", "made\n"]);
  plant(root, { a: "new\n" });
  await tools.undoChange(root, interrupted.changeId, { stateDir });
  expect([read("a"), read("from")]).toEqual(["a\n", "mine\n"]);
});

test("a recovery that crashes at any rename still names what it left alone, when it is run again", async () => {
  for (let at = 0, failed = true; failed; at++) {
    const { root, stateDir } = workspace(OLD);
    await crash("cleaning", () => tools.applyPatch(root, PATCH, { stateDir }));
    plant(root, { a: "mine\n" });
    let told: tools.ChangeResult | undefined;
    ({ failed } = await crash(at, async () => (told = await recover(root, stateDir))));
    told ??= await recover(root, stateDir);
    expect(snapshot(root), `rename ${at}`).toEqual({ ...ALL_OLD, a: "mine\n" });
    expect(told.warnings, `rename ${at}`).toEqual([expect.stringMatching(/Left alone.*: "a"/)]);
  }
});

test("a half-made move whose source the user has deleted keeps its target", async () => {
  const { root, stateDir } = workspace({ from: "only copy" });
  await withFailingRenames(
    (to) => /(-old\.tmp|-0-new\.tmp)$/.test(to),
    () => tools.moveFile(root, "from", "to", { stateDir }),
  );
  fs.rmSync(join(root, "from"));
  await recover(root, stateDir);
  expect(snapshot(root)).toEqual({ to: "only copy" });
});

test.each([
  ["moved", (root, stateDir) => tools.moveFile(root, "d", "x/y", { stateDir })],
  ["deleted", (root, stateDir) => tools.deleteFile(root, "d", { stateDir, recursive: true })],
])("a folder that was being %s comes back", async (_, work) => {
  const { root, stateDir } = workspace(OLD);
  await crash("cleaning", () => work(root, stateDir));
  expect(fs.existsSync(join(root, "d"))).toBe(false);
  await recover(root, stateDir);
  expect(snapshot(root)).toEqual(ALL_OLD);
});

test("listing, a dry run and a declined request only warn; a real change recovers, says so and logs it", async () => {
  const policy = {
    version: 1,
    tools: { read_file: "allow", apply_patch: "allow", edit_file: "allow", write_file: "ask", list_changes: "allow" },
  };
  const { root, stateDir, call, records } = await executorOn(OLD, { policy });
  const patch = change("a") + change("b");
  await crash("b", () => tools.applyPatch(root, patch, { stateDir }));
  const left = snapshot(root);
  expect([left.a, left.b]).toEqual(["new\n", "b\n"]);
  await tools.listChanges(root, { stateDir });
  const outcomes = [
    await tools.writeFile(root, "x", "", { stateDir, dryRun: true }),
    await call("apply_patch", { patch: change("b"), dryRun: true }),
    await call("write_file", { path: "x", content: "" }),
    await call("list_changes", {}),
  ];
  for (const { warnings } of outcomes) expect(warnings).toEqual([expect.stringContaining("half applied")]);
  expect(snapshot(root)).toEqual(left);

  expect((await call("apply_patch", { patch })).text).toContain('Reverted: "a"');
  expect(snapshot(root)).toEqual({ ...ALL_OLD, a: "new\n", b: "new\n" });
  expect(records().at(-1)).toMatchObject({ recovered: { reverted: ["a"], leftAlone: [] } });
});

test("a change that fails after a recovery still reports it", async () => {
  const { root, stateDir } = workspace(OLD);
  await crash("b", () => tools.applyPatch(root, PATCH, { stateDir }));
  expect((await refusal(tools.deleteFile(root, "absent", { stateDir }))).details?.warnings).toContain('Reverted: "a"');
});

test("a file that is in use is tried again, and then named", async () => {
  const { root, stateDir, read } = workspace({ a: "a\n" });
  const write = (text: string) => () => tools.writeFile(root, "a", text, { stateDir, overwrite: true });
  let tries = 0;
  await withFailingRenames((to) => /[/\\]a$/.test(to) && tries++ < 2, write("1"), "EBUSY");
  const { error } = await withFailingRenames((to) => /[/\\]a$/.test(to), write("2"), "EBUSY");
  expect([read("a"), error.reason, fs.readdirSync(root)]).toEqual([
    "1",
    '"a" is in use by another program, or locked',
    ["a"],
  ]);
});
