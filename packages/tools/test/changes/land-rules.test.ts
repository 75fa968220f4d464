// What a landing needs, keeps and refuses, one kind of entry at a time.
import fs from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { prepareLanding } from "../../src/changes/plan/land.ts";
import { sha256 } from "../../src/core/hash.ts";
import { defineTool, LIMITS } from "../../src/index.ts";
import { beforeCall, changing, openIn, systemError } from "../support/changes.ts";
import { plant, snapshot } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const OLD = { a: "a\n", "d/": "", "d/x": "x\n" };

async function landing(mode = "allow") {
  let prepare: (context) => Promise<unknown>;
  const tool = defineTool({
    name: "land",
    description: "",
    effect: "change",
    input: z.object({}),
    output: z.any(),
    prepare: (_, context) => prepare(context),
  });
  const place = await changing(OLD, mode, { land: "allow", undo_change: "allow" }, { tools: [tool] });
  const upper = join(place.base, "upper");
  plant(upper, { file: "new\n", same: "a\n", "tree/s/y": "y\n" });
  const seen = { landing: undefined };
  /** `meanwhile` runs between the plan and the commit. */
  function land(entries, options = {}, meanwhile = () => {}) {
    const placed = entries.map((entry) =>
      entry.state?.hostPath
        ? { ...entry, state: { ...entry.state, hostPath: join(upper, entry.state.hostPath) } }
        : entry,
    );
    prepare = async (context) => {
      seen.landing = await prepareLanding(context, placed, options);
      meanwhile();
      return seen.landing;
    };
    return place.call("land", {});
  }
  const undo = (more = {}) => place.call("undo_change", { changeId: "last", ...more });
  return { ...place, upper, land, seen, undo };
}

const FILE = { type: "file", hostPath: "file" };
const TREE = { type: "tree", hostPath: "tree" };
const FOLDER = { type: "folder" };

test.each([
  [{ path: "n", state: FILE }, "Create n: write", "Delete n: delete"],
  [{ path: "a", state: FILE }, "Change a: edit", "Change a: edit"],
  [{ path: "a", state: null }, "Delete a: delete", "Create a: write"],
  [{ path: "d", state: null }, "Delete d/ (1 files): delete", "Create d/ (1 files): write"],
  [{ path: "n", state: FOLDER }, "Create n/ (0 files): write", "Delete n/ (0 files): delete"],
  [{ path: "a", state: FOLDER }, "Change a/ (0 files): delete write", "Change a: edit"],
  [{ path: "d", state: FILE }, "Change d: delete write", "Change d/ (1 files): edit write"],
  [{ path: "n", state: TREE }],
  [{ path: "a", state: FILE, bulk: true }],
  [{ path: "d", state: null, bulk: true }],
])("landing %j, and undoing it, need the tools that do such work", async (entry, ...expected) => {
  const { root, land, undo, person } = await landing("ask");
  expect((await land([entry])).error).toBeUndefined();
  expect(snapshot(root)).not.toEqual(OLD);
  await undo();
  const questions = person.asked.map(({ summary, askedBy }) => `${summary}: ${askedBy.toSorted().join(" ")}`);
  expect([questions.map((question) => question.replaceAll("_file", "")), snapshot(root)]).toEqual([expected, OLD]);
});

test("entries that change nothing are dropped, and need nothing", async () => {
  const { land, person } = await landing("ask");
  const { result } = await land([
    { path: "a", state: { type: "file", hostPath: "same" } },
    { path: "d", state: FOLDER },
    { path: "absent", state: null },
  ]);
  expect([result, person.asked]).toEqual([{ changeId: null, diff: "", files: [] }, []]);
});

test("new files and trees are moved into place, and only what is not build output is hashed and listed", async () => {
  const { root, upper, land, call, undo } = await landing();
  const { result } = await land([
    { path: "n", state: FILE },
    { path: "dist", state: TREE },
    { path: ".husky/log", state: { type: "file", hostPath: "same" }, bulk: true },
  ]);
  expect([snapshot(upper), snapshot(root)["dist/s/y"]]).toEqual([{}, "y\n"]);
  expect(result.files).toEqual([
    { path: "dist", action: "created", bytes: 0, sha256: null, folder: {} },
    { path: "n", action: "created", bytes: 4, sha256: sha256("new\n") },
  ]);
  expect((await call("list_changes", {})).result.diff).toBe(result.diff);
  expect((await undo()).result.diff).not.toMatch(/dist|log/);
});

test("given modes are set without set-id bits, and a rollback takes a folder's back", async () => {
  needs("modes");
  const { root, land, call } = await landing();
  const modes = (...names: string[]) => names.map((name) => fs.statSync(join(root, name)).mode & 0o7777);
  await land([
    { path: "n", state: { ...FILE, mode: 0o4750 } },
    { path: "dist", state: { ...TREE, mode: 0o750 } },
    { path: "d", state: { ...FOLDER, mode: 0o710 } },
  ]);
  expect(modes("n", "dist", "d")).toEqual([0o750, 0o750, 0o710]);
  const mend = beforeCall("renameSync", (_, to) => {
    if (basename(to) === "cleaning") throw systemError("EIO");
  });
  expect((await land([{ path: "d", state: { ...FOLDER, mode: 0o700 } }])).error?.code).toBe("IO_ERROR");
  mend();
  expect([modes("d"), (await call("list_changes", {})).warnings ?? []]).toEqual([[0o710], []]);
});

test.each([
  ["goes", {}, OLD],
  [
    "stays if it has been written to",
    { "dist/s/y": "mine" },
    { ...OLD, "dist/": "", "dist/s/": "", "dist/s/y": "mine" },
  ],
])("in a rollback, a tree %s", async (_, written, expected) => {
  const { root, land } = await landing();
  beforeCall("renameSync", (_, to) => {
    if (basename(to) !== "cleaning") return;
    // File times come from a coarser clock.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    plant(root, written);
    throw systemError("EIO");
  });
  await land([{ path: "dist", state: TREE }]);
  expect(snapshot(root)).toEqual(expected);
});

test("a tree on another disk is copied, or named if that fails", async () => {
  needs("/proc");
  const { root, upper, land } = await landing();
  let vanishes = false;
  beforeCall("renameSync", (from) => {
    if (!from.startsWith(upper)) return;
    if (vanishes) fs.rmSync(from, { recursive: true });
    throw systemError("EXDEV");
  });
  await land([{ path: "d/dist", state: TREE }]);
  expect([snapshot(root)["d/dist/s/y"], openIn(root)]).toEqual(["y\n", 0]);
  vanishes = true;
  expect((await land([{ path: "n", state: TREE }])).error).toMatchObject({
    code: "IO_ERROR",
    message: expect.stringContaining('"n" could not be copied into the workspace; the disk may be full'),
  });
});

test("a tree never replaces a folder, and a file is replaced only if it is older than the limit", async () => {
  const { root, land } = await landing();
  expect((await land([{ path: "d", state: TREE }])).error).toMatchObject({
    code: "ALREADY_EXISTS",
    hint: "It was made meanwhile.",
  });
  const written = Math.floor(fs.statSync(join(root, "a")).ctimeMs);
  const removeA = async (unchangedSince: number) =>
    (await land([{ path: "a", state: null }], { unchangedSince })).error;
  expect((await removeA(written - 1)).message).toContain('"a" has changed meanwhile');
  expect(await removeA(written)).toBeUndefined();
  fs.rmSync(join(root, "d/x"));
  const harmless = [
    { path: "n", state: FILE },
    { path: "d", state: null },
  ];
  expect((await land(harmless, { unchangedSince: 0 })).error).toBeUndefined();
});

test("a save between the plan and the commit is not overwritten by a second plan", async () => {
  const { root, land, read } = await landing();
  const { error } = await land([{ path: "a", state: FILE }], {}, () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    plant(root, { a: "mine" });
  });
  expect([error?.code, read("a")]).toEqual(["STALE_CONTENT", "mine"]);
});

test("what is too large to keep is named beforehand, and again by the undo", async () => {
  const { root, land, seen, undo, person } = await landing();
  plant(root, { huge: "" });
  fs.truncateSync(join(root, "huge"), LIMITS.journalBytes);
  await land(["huge", "a"].map((path) => ({ path, state: null })));
  expect([seen.landing.notKept, seen.landing.mustAsk.reason, person.asked.length]).toEqual([
    ["huge"],
    '"huge" is too large to keep for undo',
    1,
  ]);
  const warnings = ['The old content of "huge" was not kept, so it is not restored.'];
  expect([(await undo({ dryRun: true })).warnings, (await undo()).warnings]).toEqual([warnings, warnings]);
  expect(snapshot(root)).toEqual(OLD);
});
