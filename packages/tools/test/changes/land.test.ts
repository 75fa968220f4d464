import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { type LandEntry, prepareLanding } from "../../src/changes/plan/land.ts";
import { defineTool, LIMITS } from "../../src/index.ts";
import { executorOn, plant, snapshot, type Tree } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const tools = [
  "read_file",
  "write_file",
  "edit_file",
  "delete_file",
  "move_file",
  "undo_change",
  "list_changes",
  "land",
];
const policy = { version: 1, tools: Object.fromEntries(tools.map((name) => [name, "allow"])) };

/** An executor with a tool that lands entries, and a folder of files for it to take. */
async function landing(tree: Tree, written: Tree, parent?: string) {
  let pending: Parameters<typeof prepareLanding> extends [unknown, ...infer Rest] ? Rest : never;
  const tool = defineTool({
    name: "land",
    description: "",
    effect: "change",
    input: z.object({}),
    output: z.any(),
    prepare: (_, context) => prepareLanding(context, ...pending),
  });
  const place = await executorOn(tree, { tools: [tool], policy });
  const upper = fs.mkdtempSync(join(parent ?? place.base, "upper-"));
  onTestFinished(() => fs.rmSync(upper, { recursive: true, force: true }));
  plant(upper, written);
  const take = (path: string, type: "file" | "tree" = "file") => ({
    path,
    state: { type, hostPath: join(upper, path) },
  });
  const land = (entries: LandEntry[], options = {}) => {
    pending = [entries, options];
    return place.call("land", {});
  };
  return { ...place, upper, take, land };
}

const disks = [["the same disk", undefined], ...(fs.existsSync("/dev/shm") ? [["another disk", "/dev/shm"]] : [])];

test.each(disks)("every kind of entry lands from %s, and is undone", async (_, parent) => {
  needs("modes");
  const { root, take, land, call } = await landing(
    {
      edited: "old\n",
      same: "same\n",
      "gone/deep/a": "a",
      "to-file/x": "x",
      "to-folder": "f",
      link: { link: "gone" },
      "cache/old": "1",
      "shut/": "",
    },
    {
      edited: "new\n",
      same: "same\n",
      "to-file": "file",
      "to-folder/in": "in",
      "link/in": "in",
      "dist/a/b.js": "b",
      "cache/old": "22",
      "new/bin": Buffer.of(0, 255),
    },
    parent,
  );
  const modes = () => ["gone", "shut"].map((name) => fs.statSync(join(root, name)).mode);
  fs.chmodSync(join(root, "gone"), 0o700);
  const [before, modesBefore] = [snapshot(root), modes()];
  const { result, error } = await land([
    ...["edited", "same", "to-folder/in", "to-file", "link/in", "new/bin"].map((path) => take(path)),
    { path: "gone", state: null },
    { path: "to-folder", state: { type: "folder", mode: 0o750 } },
    { path: "link", state: { type: "folder" } },
    { path: "shut", state: { type: "folder", mode: 0o500 } },
    { path: "made-link", state: { type: "link", target: "edited" } },
    take("dist", "tree"),
    { ...take("cache/old"), bulk: true },
  ]);
  expect(error).toBeUndefined();
  const after = {
    edited: "new\n",
    same: "same\n",
    "to-file": "file",
    "to-folder/": "",
    "to-folder/in": "in",
    "link/": "",
    "link/in": "in",
    "shut/": "",
    "dist/": "",
    "dist/a/": "",
    "dist/a/b.js": "b",
    "cache/": "",
    "cache/old": "22",
    "new/": "",
    "new/bin": "\0\xff",
    "made-link": "-> edited",
  };
  expect(snapshot(root)).toEqual(after);
  expect(["to-folder", "shut"].map((name) => fs.statSync(join(root, name)).mode & 0o777)).toEqual([0o750, 0o500]);
  expect(result.diff).toContain("-old\n+new\n");
  expect(result.diff).not.toMatch(/dist|cache|same/);
  expect(result.files).toContainEqual(expect.objectContaining({ path: "dist", action: "created" }));
  expect((await call("list_changes", {})).text).toContain("-old\n+new\n");

  expect((await call("undo_change", { changeId: result.changeId })).error).toBeUndefined();
  expect([snapshot(root), modes()]).toEqual([before, modesBefore]);
  expect((await call("undo_change", { changeId: "last" })).error).toBeUndefined();
  expect(snapshot(root)).toEqual(after);
});

test("undo leaves the build output that has changed since, and reverts the rest", async () => {
  const { root, take, land, call } = await landing({ a: "old" }, { a: "new", "dist/x": "x", "dist/y": "y", log: "1" });
  await land([take("a"), take("dist", "tree"), { ...take("log"), bulk: true }]);
  plant(root, { "dist/y": "mine", log: "mine" });
  fs.utimesSync(join(root, "dist/y"), new Date(), Date.now() / 1000 + 5);
  await call("undo_change", { changeId: "last" });
  expect(snapshot(root)).toEqual({ a: "old", "dist/": "", "dist/y": "mine", log: "mine" });
});

test("nothing lands over a later save, on a protected path, or unasked over what cannot be kept", async () => {
  const { root, take, land, read } = await landing({ a: "mine", huge: "" }, { a: "new", ".env": "A=1" });
  expect((await land([take("a")], { unchangedSince: Date.now() - 60_000 })).error?.code).toBe("STALE_CONTENT");
  expect((await land([take("a"), take(".env")])).error?.code).toBe("PROTECTED_PATH");
  fs.truncateSync(join(root, "huge"), LIMITS.journalBytes + 1);
  expect((await land([take("a"), { path: "huge", state: null, bulk: true }])).error?.code).toBe("APPROVAL_DENIED");
  expect([read("a"), fs.readdirSync(root).sort()]).toEqual(["mine", ["a", "huge"]]);
});
