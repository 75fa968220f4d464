// What is checked while a change is planned: the rules for each name, the limits, and what the disk does meanwhile.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Draft } from "../../src/changes/plan/draft.ts";
import { withBytes } from "../../src/changes/plan/entry.ts";
import { NO_GUARD } from "../../src/changes/plan/guard.ts";
import * as tools from "../../src/index.ts";
import { accessTo } from "../../src/workspace/workspace.ts";
import { beforeCall, changing } from "../support/changes.ts";
import { plant, refusal, snapshot, type Tree, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const TREE = { a: "a\n", "d/s/x": "x\n" };
const { applyPatch, deleteFile, editFile, LIMITS, moveFile } = tools;
const begin = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;
const renaming = (from: string, to: string, verb = "rename") =>
  `diff --git a/${from} b/${to}\n${verb} from ${from}\n${verb} to ${to}\n`;
const reasonOf = (promise: Promise<unknown>) =>
  promise.then(() => "done").catch(({ code, reason }) => `${code}: ${reason}`);

/** A draft whose guard only notes what it is asked. */
function drafting(tree: Tree = TREE) {
  const { root } = workspace(tree);
  const asked: string[] = [];
  const check = (kind: string, { path }, pathKind: string) => void asked.push(`${kind} ${pathKind} ${path}`);
  return { root, asked, draft: new Draft(accessTo(root, {}), { ...NO_GUARD, check }, undefined) };
}

test.each([
  ["open", (draft) => draft.open("a", "edit"), "edit file a"],
  ["a new name", (draft) => draft.open("d/n", "write"), "write file d/n"],
  ["either", (draft) => ["a", "d"].map((name) => draft.openFileOrFolder(name, "move")), "move file a, move folder d"],
  [
    "exact",
    (draft) => ["a", "d", "n"].map((name) => draft.openExact(name, "either", "delete")),
    "delete file a, delete folder d, delete folder n",
  ],
  ["exact, as a file", (draft) => draft.openExact("d", "file", "edit"), "edit file d"],
  ["a file's target", (draft) => draft.openMoveTarget(draft.open("a"), "n", "move"), "move file n"],
  ["a folder's target", (draft) => draft.openMoveTarget(draft.openFileOrFolder("d"), "a", "move"), "move folder a"],
  ["its own target", (draft) => draft.openMoveTarget(draft.open("a"), "a", "move"), "move file a, move file a"],
  [
    "contents",
    (draft) => draft.openContents(draft.openFileOrFolder("d"), ["delete"]),
    "delete folder d/s, delete file d/s/x",
  ],
])("the guard is asked about the right kind of thing: %s", async (_, open, expected) => {
  const { draft, asked } = drafting();
  await open(draft);
  expect(asked.join(", ")).toBe(expected);
});

test("a folder's contents are unlisted, and only build output passes over what is protected", async () => {
  const flags = async (tree: Tree, isBulk: boolean) => {
    const { draft } = drafting(tree);
    const found = await draft.openContents(draft.openFileOrFolder("d"), [], isBulk);
    return found.map(({ path, isUnlisted, isBulk }) => [path, isUnlisted, isBulk]);
  };
  const withSecret = { "d/x": "", "d/.env": "A=1" };
  expect(await flags({ "d/x": "" }, false)).toEqual([["d/x", true, undefined]]);
  expect(await flags(withSecret, true)).toEqual([["d/x", true, true]]);
  expect(await reasonOf(flags(withSecret, false))).toBe('PROTECTED_PATH: "d" holds something that is protected');
});

test("a folder with a name in it that no tool can ask for is left alone", async () => {
  needs("any name");
  for (const name of [Buffer.from("a\\b"), Buffer.of(0xff)]) {
    const { root, draft } = drafting({ "d/": "" });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${root}/d/`), name]), "");
    expect(await reasonOf(draft.openContents(draft.openFileOrFolder("d"), []))).toMatch(
      /^INVALID_INPUT: "d\/.+" has a name that the tools cannot address$/,
    );
  }
});

test("a real path is not taken through a link, nor looked for below a file", () => {
  const { draft } = drafting({ ...TREE, link: { link: "d" } });
  expect(() => draft.openExact("link/s", "either")).toThrow('"link/s" has changed into a path through a link');
  draft.open("a");
  expect(draft.openExact("a/below", "file").before).toBeNull();
});

test("a file is read once, and refused if it changes meanwhile", () => {
  const { root, draft } = drafting();
  draft.open("a");
  plant(root, { a: "longer\n" });
  expect(String(draft.open("a").before.bytes)).toBe("a\n");
  beforeCall("readSync", () => plant(root, { "d/s/x": "grown\n" }));
  expect(() => draft.open("d/s/x")).toThrow('"d/s/x" has changed while it was being read');
});

test("only a file with another name counts as hard-linked, and a missing one is told apart from a removed one", () => {
  const { root, draft } = drafting();
  fs.linkSync(join(root, "a"), join(root, "b"));
  expect(["a", "d/s/x", "d"].map((name) => draft.openFileOrFolder(name).isHardLinked)).toEqual([true, false, false]);
  expect(() => draft.existing(draft.open("n"))).toThrow('"n" does not exist');
  expect(() => draft.existing(draft.openExact("m", "file"))).toThrow('"m" is already removed');
});

test("the old bytes of one change are limited", () => {
  const { draft } = drafting();
  const load = (size: number) => draft.load({ path: "f", before: { type: "link", size } });
  for (let left = LIMITS.changeBytes; left > 0; left -= LIMITS.changedFileBytes) load(LIMITS.changedFileBytes);
  expect(() => load(1)).toThrow("One change can touch at most");
});

test("the files of one change are limited", () => {
  const { draft } = drafting({});
  for (let number = 0; number < LIMITS.changedFiles; number++) draft.open(`f${number}`);
  expect(() => draft.open("more")).toThrow("One change can touch at most");
});

const NEW = withBytes(null, Buffer.from("new"));
const sized = (length: number) => ({ ...NEW, bytes: { length } });

/** The new state of some names; then the finished plan's changes, or its refusal. */
test.each([
  [{ n: sized(LIMITS.changedFileBytes), absent: null }, "+n"],
  [{ n: sized(LIMITS.changedFileBytes + 1) }, '"n" is, or would become, larger than 16777216 bytes'],
  [{ "n/x": NEW, n: NEW }, '"n/x" treats a file as a folder'],
  [{ d: null, "d/s": null, "d/s/x": null }, "-d -d/s -d/s/x"],
  [{ d: null, "d/s": null }, "d d/s"],
  [{ d: NEW }, '"d" has changed and now holds other files'],
])("a finished plan is whole (row %#)", (states, expected) => {
  const { draft } = drafting();
  for (const [path, after] of Object.entries(states)) draft.openExact(path, "either").after = after;
  const outline = () => {
    try {
      return draft
        .finish()
        .files.map(({ path, before, after }) => (before ? (after ? "" : "-") : "+") + path)
        .join(" ");
    } catch (error) {
      return error.reason;
    }
  };
  expect(outline()).toBe(expected);
});

test("a move needs both of its ends, and two files of one size and time are told apart", () => {
  const { root, draft } = drafting({ a: "1", b: "2", c: "3", e: "4" });
  for (const name of ["a", "b", "c"]) fs.utimesSync(join(root, name), 5, 5);
  const [a, b, c, e, copy, orphan, moved] = ["a", "b", "c", "e", "copy", "orphan", "moved"].map((name) =>
    draft.openExact(name, "file"),
  );
  Object.assign(copy, { after: e.before, from: "e" });
  Object.assign(orphan, { after: NEW, from: "unknown" });
  Object.assign(moved, { after: { ...c.before, source: { realPath: "a" } }, from: "c" });
  Object.assign(c, { after: null, from: "b" });
  b.after = a.before;
  draft.finish();
  expect([copy, orphan, moved, c].map(({ from }) => from)).toEqual([undefined, undefined, "c", undefined]);
  expect(b.before.sha256).not.toBe(b.after.sha256);
  expect(c.before.sha256).not.toBe(moved.after.sha256);
});

test("small files are kept for undo before large ones, up to the journal's size", () => {
  const { draft } = drafting({ a: "", b: "", c: "" });
  const files = Object.entries({ a: LIMITS.journalBytes, b: LIMITS.journalBytes - 1, c: 1 }).map(([name, size]) => {
    const file = draft.openExact(name, "file");
    file.before.size = size;
    return Object.assign(file, { after: null });
  });
  draft.finish();
  expect(files.map(({ isNotKept }) => isNotKept)).toEqual([true, undefined, undefined]);
});

const ONLY_MD = { extensions: [".md"] };
const noExtension = (name: string) => `EXTENSION_NOT_ALLOWED: "${name}" has no allowed extension`;

test.each([
  [ONLY_MD, "moveFile", ["docs", "new"], "done"],
  [ONLY_MD, "moveFile", ["d", "new"], noExtension("d/s/x")],
  [ONLY_MD, "moveFile", ["docs/s/a.md", "n"], noExtension("n")],
  [
    { paths: ["docs", "new/s/b.md"] },
    "moveFile",
    ["docs", "new"],
    'PATH_NOT_ALLOWED: "new/s/a.md" is not among the allowed paths',
  ],
  [ONLY_MD, "applyPatch", [begin("*** Delete File: docs/s/a.md")], "done"],
  [{ readOnly: ["a"] }, "applyPatch", [renaming("a", "n", "copy")], "done"],
  [{ readOnly: ["a"] }, "deleteFile", ["a"], 'PATH_NOT_ALLOWED: "a" is read-only'],
  [{}, "deleteFile", ["a/"], 'NOT_A_DIRECTORY: "a" treats a file as a folder'],
  [{}, "deleteFile", ["empty"], "done"],
  [{}, "editFile", ["a", []], expect.stringMatching(/^INVALID_INPUT: Invalid arguments: "edits"/)],
])("under %j, %s%j", async (rules, name, args, expected) => {
  const { root, stateDir } = workspace({ ...TREE, "docs/s/a.md": "", "empty/": "" });
  const change = { applyPatch, deleteFile, editFile, moveFile }[name];
  expect(await reasonOf(change(root, ...args, { stateDir, rules, dryRun: true }))).toEqual(expected);
});

test("bad options are called options", async () => {
  const { root } = workspace();
  const calls = [
    tools.deleteFile(root, "a", null),
    tools.deleteFile(root, "a", { stateDir: "" }),
    tools.listChanges(root, { odd: 1 }),
  ];
  for (const reason of await Promise.all(calls.map(reasonOf)))
    expect(reason).toMatch(/^INVALID_INPUT: Invalid options/);
});

test("a dry run gives its whole result, and no warning", async () => {
  const { root, stateDir } = workspace({ a: "", bin: Buffer.of(0, 0, 0, 1) });
  fs.chmodSync(join(root, "bin"), 0o444);
  const patch = `${renaming("a", "n", "copy")}${renaming("bin", "moved")}`;
  const { files, ...rest } = await tools.applyPatch(root, patch, { stateDir, dryRun: true });
  expect(Object.keys(rest)).toEqual(["changeId", "diff"]);
  expect(files.map(({ action, path }) => `${action} ${path}`)).toEqual(["unchanged a", "created n", "moved moved"]);
});

test("a patch adds one file in an encoding, and deletes a link", async () => {
  const { root, stateDir } = workspace({ "d/": "", link: { link: "d" } });
  await tools.applyPatch(root, begin("*** Add File: n\n+é"), { stateDir, encoding: "windows-1252" });
  await tools.applyPatch(root, begin("*** Delete File: link"), { stateDir });
  expect(snapshot(root)).toEqual({ "d/": "", n: "\xe9\n" });
});

test("a folder too large to keep is not deleted", async () => {
  const { root, stateDir } = workspace({ "d/a": "", "d/b": "" });
  fs.truncateSync(join(root, "d/a"), LIMITS.journalBytes);
  const remove = () => reasonOf(tools.deleteFile(root, "d", { stateDir, recursive: true, dryRun: true }));
  expect(await remove()).toBe("done");
  plant(root, { "d/b": "1" });
  expect(await remove()).toBe('FILE_TOO_LARGE: "d" holds more than the 268435456 bytes that can be kept for undo');
});

const only = (...paths: string[]) => ({ mode: "allow", paths });

test.each([
  [{ delete_file: only("d/other") }, "delete_file", { path: "d", recursive: true }, "PATH_NOT_ALLOWED"],
  [{ move_file: only("d/other", "e") }, "move_file", { from: "d", to: "e" }, "PATH_NOT_ALLOWED"],
  [{ move_file: only("d", "e/other") }, "move_file", { from: "d", to: "e" }, "PATH_NOT_ALLOWED"],
  [{ read_file: only("e") }, "move_file", { from: "empty", to: "e/n" }, undefined],
  [{ write_file: only("n") }, "apply_patch", { patch: renaming("a", "n", "copy") }, undefined],
  [{ write_file: "deny" }, "apply_patch", { patch: renaming("a", "n", "copy") }, "TOOL_DENIED"],
  [{ delete_file: "deny" }, "apply_patch", { patch: begin("*** Delete File: a") }, "TOOL_DENIED"],
  [{ edit_file: "deny" }, "apply_patch", { patch: begin("*** Update File: a\n-a") }, "TOOL_DENIED"],
  [{ edit_file: "deny", delete_file: "deny" }, "apply_patch", { patch: begin("*** Add File: n") }, undefined],
  [
    { read_file: only("link") },
    "edit_file",
    { path: "link/s/x", edits: [{ oldText: "x", newText: "" }] },
    "PATH_NOT_ALLOWED",
  ],
  [
    { read_file: { mode: "allow", ...ONLY_MD } },
    "edit_file",
    { path: "a", edits: [{ oldText: "a", newText: "" }] },
    "PATH_NOT_ALLOWED",
  ],
])("each file is held to the entry of the tool whose work it is: %j, %s", async (entries, tool, input, expected) => {
  const { call } = await changing({ ...TREE, "empty/": "", link: { link: "d" } }, "allow", entries);
  expect((await call(tool, { ...input, dryRun: true })).error?.code).toBe(expected);
});

test("with read_file on ask, matching asks under its name", async () => {
  const { call, person } = await changing(TREE, "allow", { read_file: "ask" });
  await call("edit_file", { path: "a", edits: [{ oldText: "a", newText: "b" }], dryRun: true });
  expect(person.asked.map(({ askedBy, mustAsk }) => [askedBy, mustAsk])).toEqual([[["read_file"], undefined]]);
});

test.each([
  ["a file", { "d/s/x": "mine" }, "d/s/x"],
  ["a folder", { "d/s/new": "mine" }, "d/s"],
])("%s that changes while a person is asked stops the change before it starts", async (_, saved, name) => {
  const { root, call, person } = await changing(TREE, "ask");
  person.whileAsked = () => {
    plant(root, saved);
    beforeCall("renameSync", () => expect.fail("a rename"));
  };
  const { error } = await call("delete_file", { path: "d", recursive: true });
  expect(error.message).toContain(`"${name}" has changed since this change was planned`);
});

test("undo heeds the rules for files and for folders", async () => {
  const { root, stateDir } = workspace({ "d/a.md": "", b: "" });
  await tools.deleteFile(root, "d", { stateDir, recursive: true });
  await tools.undoChange(root, "last", { stateDir, rules: ONLY_MD });
  await tools.deleteFile(root, "b", { stateDir });
  expect((await refusal(tools.undoChange(root, "last", { stateDir, rules: ONLY_MD }))).code).toBe(
    "EXTENSION_NOT_ALLOWED",
  );
});
