// The small disk operations of a commit, each on a real folder that is not as the plan left it.
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copyAttributes, copyTree, FileWriter } from "../../src/changes/commit/file-writer.ts";
import * as disk from "../../src/changes/commit/staging.ts";
import { identityAt, linkUnchanged, removeTemporary, syncFolderAt } from "../../src/changes/commit/staging.ts";
import { addHash, bytesOf, hashIfAlike, inspectAt, listAt } from "../../src/changes/plan/targets.ts";
import { sha256 } from "../../src/core/hash.ts";
import { beforeCall, openIn, systemError } from "../support/changes.ts";
import { plant, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const TREE = { a: "a\n", "d/x": "x\n", link: { link: "d" } };
const modeOf = (root: string, name: string) => fs.statSync(join(root, name)).mode & 0o777;

test.each([
  ["gone/n", "NOT_FOUND", 'The folder of "gone/n" is gone'],
  ["link/n", "STALE_CONTENT", 'A folder on the way to "link/n" has been replaced'],
  ["d/x/n", "STALE_CONTENT", 'A folder on the way to "d/x/n" has been replaced'],
  ["d/x", "STALE_CONTENT", '"d/x" has changed since this change was planned'],
])("nothing is renamed to %s", (to, code, reason) => {
  const { root } = workspace(TREE);
  expect(() => disk.renameToFreeName(root, "a", to)).toThrow(expect.objectContaining({ code, reason }));
  expect([disk.isFree(root, to), disk.isFree(root, "d/n")]).toEqual([false, true]);
});

test.each(["link/x", "a/x", "absent"])("%s is not there for any operation", (path) => {
  const { root } = workspace(TREE);
  const before = snapshot(root);
  removeTemporary(root, path);
  syncFolderAt(root, path);
  disk.changeFolderMode(root, path, 0o755, 0o700);
  const answers = [inspectAt, identityAt, listAt].map((ask) => ask(root, path));
  expect([answers, snapshot(root)]).toEqual([[null, undefined, []], before]);
});

test("a folder's mode changes only from the one that was planned", () => {
  needs("modes");
  const { root } = workspace(TREE);
  for (const name of ["a", "d"]) fs.chmodSync(join(root, name), 0o750);
  disk.changeFolderMode(root, "a", 0o750, 0o700);
  disk.changeFolderMode(root, "d", 0o755, 0o700);
  expect([modeOf(root, "a"), modeOf(root, "d")]).toEqual([0o750, 0o750]);
});

test("an identity tells files and folders apart, and a folder keeps its own when it is filled", () => {
  const { root } = workspace({ ...TREE, "e/": "" });
  const stamps = () => ["a", "d", "e"].map((name) => identityAt(root, name));
  const before = stamps();
  plant(root, { a: "longer\n", "d/y": "" });
  fs.utimesSync(join(root, "d"), 5, 5);
  expect([new Set(before).size, stamps().map((stamp, at) => stamp === before[at])]).toEqual([3, [false, true, true]]);
});

test.each([
  ["as it was", () => {}, true],
  ["touched", (path) => fs.utimesSync(path, 5, 5), false],
  ["made read-only", (path) => fs.chmodSync(path, 0o444), false],
  ["gone", (path) => fs.rmSync(path), false],
  [
    "replaced at the last moment",
    (path) => beforeCall("linkSync", () => fs.renameSync(join(path, "..", "d", "x"), path)),
    false,
  ],
])("a file that is %s gets a second name: %j", (_, meanwhile, expected) => {
  const { base, root } = workspace(TREE);
  const [state, second] = [inspectAt(root, "a"), join(base, "second")];
  meanwhile(join(root, "a"));
  expect([linkUnchanged(root, state, second, true), fs.existsSync(second)]).toEqual([expected, expected]);
});

test("content is read in pieces, up to one byte past its size, and only from a file", () => {
  const text = "0123456".repeat(50_000);
  const { root } = workspace({ ...TREE, large: text });
  const [large, a, folder] = ["large", "a", "d"].map((name) => inspectAt(root, name));
  plant(root, { large: `${text}more`, a: "a\nmore" });
  expect([bytesOf(root, large).equals(Buffer.from(`${text}m`)), String(bytesOf(root, a))]).toEqual([true, "a\nm"]);
  addHash(root, folder);
  expect([folder.sha256, openIn(root)]).toEqual([undefined, 0]);
  expect(() => bytesOf(root, { ...a, source: { realPath: "d" } })).toThrow(
    '"d" has changed since this change was planned',
  );
});

test("files are hashed only if nothing else tells them apart", () => {
  const { root } = workspace({ a: "1", b: "2", c: "33" });
  for (const name of ["a", "b"]) fs.utimesSync(join(root, name), 5, 5);
  const [a, b, c] = ["a", "b", "c"].map((name) => inspectAt(root, name));
  for (const other of [a, c, null]) hashIfAlike(root, a, other);
  expect(a.sha256).toBeUndefined();
  hashIfAlike(root, a, b);
  expect([a.sha256, b.sha256]).toEqual([sha256("1"), sha256("2")]);
});

test("the copies of attributes that fail are singled out, and no links are left", async () => {
  needs("Linux ACLs");
  const { root } = workspace({ a: "", b: "", c: "" });
  fs.chmodSync(join(root, "a"), 0o604);
  const [from, to, other] = ["a", "b", "c"].map((name) => fs.openSync(join(root, name), "r+"));
  onTestFinished(() => [from, to, other].forEach(fs.closeSync));
  const links = [];
  beforeCall("symlinkSync", (_, path) => links.push(join(path, "..")));
  const copies = [
    { from, to },
    { from: 99_999, to: other },
  ];
  expect([await copyAttributes(copies), modeOf(root, "b")]).toEqual([[copies[1]], 0o604]);
  expect(links.map(fs.existsSync)).toEqual([false, false]);
});

test("a copied tree keeps its links, modes and times", async () => {
  needs("Linux ACLs");
  const { base, root } = workspace(TREE);
  fs.chmodSync(join(root, "a"), 0o666);
  fs.utimesSync(join(root, "a"), 5, 5);
  const copy = join(base, "copy");
  expect([await copyTree(root, copy), snapshot(copy)]).toEqual([true, snapshot(root)]);
  expect([modeOf(copy, "a"), fs.statSync(join(copy, "a")).mtimeMs]).toEqual([0o666, 5_000]);
});

test("a file whose attributes are gone is narrowed", () => {
  needs("Linux ACLs");
  const { base, root } = workspace(TREE);
  const state = { ...inspectAt(root, "a"), mode: 0o660, attributesFrom: { hostPath: join(base, "absent") } };
  const writer = new FileWriter(root);
  let flushes = 0;
  beforeCall("fsyncSync", () => flushes++);
  writer.create(join(root, "kept"), state, "kept");
  expect([writer.narrowed, modeOf(root, "kept"), flushes]).toEqual([["kept"], 0o600, 1]);
  const belowFile = { ...state, attributesFrom: { hostPath: join(root, "a", "x") } };
  expect(() => writer.create(join(root, "n"), belowFile, "n")).toThrow("ENOTDIR");
  expect(openIn(root)).toBe(0);
});

test("a file is private until its mode is set", () => {
  needs("modes");
  const { root } = workspace(TREE);
  beforeCall("fchmodSync", () => {
    throw systemError("EIO");
  });
  const state = { ...inspectAt(root, "a"), attributesFrom: undefined };
  expect(() => new FileWriter(root).create(join(root, "n"), state, "n")).toThrow("EIO");
  expect(modeOf(root, "n")).toBe(0o600);
});
