// The reverse of a journal record, planned on a real folder; and the parts of the journal that can be tried alone.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isInterrupted } from "../../src/changes/commit/recovery.ts";
import { Journal } from "../../src/changes/journal/journal.ts";
import { parseHeader } from "../../src/changes/journal/record.ts";
import { Draft } from "../../src/changes/plan/draft.ts";
import { losingContent, withBytes } from "../../src/changes/plan/entry.ts";
import { NO_GUARD } from "../../src/changes/plan/guard.ts";
import { revert } from "../../src/changes/plan/revert.ts";
import { changeResultSchema, changeSummarySchema } from "../../src/changes/results.ts";
import { accessTo } from "../../src/workspace/workspace.ts";
import { plant, type Tree, workspace } from "../support/fixtures.ts";

const file = (text: string) => withBytes(null, Buffer.from(text));
const [A, B, DIR] = [file("a"), file("b"), { type: "folder", size: 0 }];
const UNREAD = { type: "file", size: 1, mtimeMs: 1 };
const entry = (path: string, before, after, more = {}) => ({
  path,
  realPath: path,
  before,
  after,
  kept: "inline",
  ...more,
});
const moved = (from: string, to: string, before, after = before, more = {}) => [
  entry(from, before, null, more),
  entry(to, null, after, { from, ...more }),
];
const UNLISTED = { isUnlisted: true };

/** Reverts each record in turn. Gives the permissions asked for, the files that had changed, and the new states:
 * "f=a" has that text from the journal, and "f=file<g" is the very file that is now g. */
async function reverting(tree: Tree, records, isForShow = false) {
  const { root, stateDir } = workspace(tree);
  const [asked, changed] = [[], []];
  const guard = {
    ...NO_GUARD,
    check: (kind: string, { path }, pathKind: string) => asked.push(`${kind} ${pathKind} ${path}`),
    isHidden: ({ path }) => path === "hidden",
  };
  const draft = new Draft(accessTo(root, {}), guard, new Journal({ own: stateDir, byPath: stateDir }));
  const onChanged = async ({ path }) => void changed.push(path);
  for (const files of records)
    await revert(draft, { id: "1", time: new Date(5_000).toISOString(), files }, { onChanged, isForShow });
  const states = draft.files.map(({ path, before, after, from, isUnlisted, isBulk }) => {
    const state = after === before ? "same" : after ? (after.bytes ?? after.type) : "gone";
    return `${path}=${state}${from ? `<${from}` : ""}${isUnlisted ? " unlisted" : ""}${isBulk ? " bulk" : ""}`;
  });
  return { draft, outline: [asked, changed, states].map((list) => list.join(", ")).join(" | ") };
}

test.each([
  [{ f: "b" }, [[entry("f", A, B)]], "edit file f |  | f=a"],
  [{ f: "b" }, [[entry("f", null, B)]], "delete file f |  | f=gone"],
  [{}, [[entry("f", A, null)]], "write file f |  | f=a"],
  [{ f: "mine" }, [[entry("f", A, B)]], "edit file f | f | f=same"],
  [{ f: "mine" }, [[entry("f", A, B, { isBulk: true })]], " |  | f=same bulk"],
  [{ f: "mine" }, [[entry("f", A, UNREAD)]], "edit file f | f | f=same"],
  [
    {},
    [[entry("d/f", A, null, UNLISTED), entry("d", DIR, null)]],
    "write folder d, write file d/f |  | d=folder, d/f=a unlisted",
  ],
  [{ "d/": "" }, [[entry("d", null, DIR)]], "delete folder d |  | d=gone"],
  [{ "d/": "" }, [[entry("d", DIR, null)]], "write folder d | d | d=same"],
  [{ "d/": "" }, [[entry("d", DIR, null, UNLISTED)]], " |  | d=folder unlisted"],
  [{}, [[entry("d", null, DIR, UNLISTED)]], " |  | d=same unlisted"],
  [{ "d/": "" }, [[entry("d", A, DIR)]], "edit file d |  | d=a"],
  [{ "d/": "" }, [[entry("d", A, { ...DIR, mode: 0o1 })]], "edit file d |  | d=a"],
  [{ g: "a" }, [moved("f", "g", A)], "move file f, move file g |  | f=file<g, g=gone"],
  [{ g: "b" }, [moved("f", "g", A, B)], "move file f, edit file f, move file g |  | f=a<g, g=gone"],
  [{ g: "mine" }, [moved("f", "g", UNREAD)], "move file f, move file g |  | f=file<g, g=gone"],
  [{}, [moved("f", "g", A)], "move file f, move file g | g | f=a, g=same"],
  [
    { g: "a" },
    [[entry("f", A, null), entry("g", B, A, { from: "f" })]],
    "move file f, move file g, write file g |  | f=file<g, g=b",
  ],
])("one record is reverted (row %#)", async (tree, records, expected) => {
  expect((await reverting(tree, records)).outline).toBe(expected);
});

const EDIT_G = [entry("g", A, B)];

test.each([
  [{ h: "a" }, [moved("g", "h", A), moved("f", "g", A)], "g=same, h=gone, f=file<h"],
  [{ f: "a" }, [moved("g", "f", A), moved("f", "g", A)], "f=same, g=same"],
  [{ g: "b" }, [moved("f", "g", B), [entry("f", A, B)]], "f=a<g, g=gone"],
  [{ g: "b" }, [moved("f", "g", B), [entry("f", null, B)]], "f=same, g=gone"],
  [{ g: "b" }, [moved("f", "g", B), [entry("f", A, B, { from: "e" })]], "f=a, g=gone"],
  [{ g: "b" }, [EDIT_G, moved("f", "g", A, A, UNLISTED)], "g=gone, f=a<g"],
  [{ g: "a" }, [moved("f", "g", A, A, UNLISTED)], "f=file<g unlisted, g=gone unlisted"],
  [{ g: "b" }, [EDIT_G, [entry("g", null, A, { isBulk: true })]], "g=gone"],
  [{ g: "mine" }, [EDIT_G], "g=a"],
  [{ hidden: "a" }, [moved("f", "hidden", A)], "f=file<hidden, hidden=gone"],
])("records add up to one plan, which needs no permission to be shown (row %#)", async (tree, records, expected) => {
  expect((await reverting(tree, records, true)).outline).toBe(` |  | ${expected}`);
});

test("an undo does not move a file that may not be read to a name that may", async () => {
  await expect(reverting({ hidden: "a" }, [moved("f", "hidden", A)])).rejects.toThrow('"hidden" may not be read');
  expect((await reverting({ "hidden/": "" }, [moved("d", "hidden", DIR)])).outline).toContain("d=folder<hidden");
});

test("a restored file takes the attributes of the one that it was moved to, or replaces", async () => {
  const sources = async (records) => (await reverting({ g: "b" }, records)).draft.files[0].after.attributesFrom;
  expect([await sources([moved("f", "g", A, B)]), await sources([EDIT_G])]).toEqual([
    { realPath: "g" },
    { realPath: "g" },
  ]);
});

test("a missing copy is damage, unless it is of build output or has no hash to check", async () => {
  const lost = { ...A, bytes: undefined, source: { hostPath: join(workspace().base, "absent") } };
  const undo = (before, more = {}) => reverting({}, [[entry("f", before, null, more)]]);
  await expect(undo(lost)).rejects.toThrow('"1.files" is damaged');
  expect((await undo(lost, { isBulk: true })).outline).toContain("f=file");
  expect((await undo({ ...lost, sha256: undefined })).outline).toContain("f=file");
});

test("the journal must keep what is replaced or deleted, and nothing else", () => {
  const files = [
    entry("edited", A, B),
    entry("deleted", A, null),
    entry("same", A, A),
    entry("new", null, A),
    entry("folder", DIR, null),
    ...moved("moved", "there", A),
    ...moved("moved-and-edited", "here", A, B),
  ];
  expect(losingContent(files).map(({ path }) => path)).toEqual(["edited", "deleted", "moved-and-edited"]);
});

test.each([
  [{ "1.change": "" }, false],
  [{ staging: "" }, true],
  [{ renaming: "" }, true],
  [{ cleaning: "" }, true],
  [{ pending: "" }, true],
])("whether a journal with %j was interrupted", (tree, expected) => {
  const { root } = workspace(tree);
  expect(isInterrupted(new Journal({ own: root, byPath: root }))).toBe(expected);
});

test("records that were stored under the workspace's path are listed, and then taken over", () => {
  const { root } = workspace({ "own/2.change": "", "old/1.change": "", "old/3.pruned": "", "old/pending": "" });
  const journal = new Journal({ own: join(root, "own"), byPath: join(root, "old") });
  expect(journal.stored().map(({ id }) => id)).toEqual(["3", "2", "1"]);
  journal.adopt();
  expect(fs.readdirSync(join(root, "own")).sort()).toEqual(["1.change", "2.change", "pending"]);
  plant(root, { "old/4.pending": "" });
  for (const _ of ["once", "again"]) journal.rename("4", "pending", "change");
  expect(journal.locate("4.change")).toBe(join(root, "own", "4.change"));
});

test("a record that is gone or damaged has no header", async () => {
  const { root } = workspace({ empty: "", odd: "{\n" });
  const journal = new Journal({ own: root, byPath: root });
  for (const name of ["empty", "odd", "absent"])
    expect(await journal.readHeader({ path: join(root, name) })).toBeUndefined();
});

test("a header keeps every field of an entry, and the first release's gains its folders", () => {
  const state = (type: string) => ({ type, size: 1, sha256: "0", mode: 0o600, mtimeMs: 1, owner: { uid: 1, gid: 2 } });
  const more = { from: "e", encoding: "gbk", isUnlisted: true, isBulk: true };
  const files = [
    entry("f", state("file"), state("tree"), { ...more, kept: "copy" }),
    entry("g", state("link"), state("folder")),
  ];
  expect(parseHeader(JSON.stringify({ v: 2, id: "1", time: "now", files }))).toEqual({ id: "1", time: "now", files });
  const released = (more) => parseHeader(JSON.stringify({ v: 1, id: "1", time: "now", files: [], ...more })).files;
  expect([released({}), released({ madeFolders: ["d"] })]).toEqual([
    [],
    [entry("d", null, DIR, { ...UNLISTED, kept: undefined })],
  ]);
});

test("the result schemas take every kind of file, and drop no field", () => {
  const named = ["created", "modified", "moved", "deleted", "unchanged"].map((action) => ({
    path: "a",
    action,
    from: "b",
  }));
  const files = named.map((each) => ({ ...each, bytes: 0, sha256: null, folder: { files: 1 }, hardLinked: true }));
  const result = { changeId: "1", diff: "", files, warnings: [] };
  expect(changeResultSchema.parse(result)).toEqual(result);
  expect(changeSummarySchema.parse({ changeId: "1", time: "now", files })).toEqual({
    changeId: "1",
    time: "now",
    files: named,
  });
});
