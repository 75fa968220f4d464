// What is checked while a change is planned: the rules for each name, the limits, and what the disk does meanwhile.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as tools from "../../src/index.ts";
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

async function deleting(tree: Tree, path = "d", meanwhile = (_root: string) => {}) {
  const { root, stateDir } = workspace(tree);
  meanwhile(root);
  return reasonOf(deleteFile(root, path, { stateDir, recursive: true }));
}

test("a folder that holds a protected file is not deleted", async () => {
  expect(await deleting({ "d/x": "", "d/.env": "A=1" })).toBe('PROTECTED_PATH: "d" holds something that is protected');
});

test.each([Buffer.from("a\\b"), Buffer.of(0xff)])("nor is one with a name that no tool can ask for", async (name) => {
  needs("any name");
  const add = (root: string) => fs.writeFileSync(Buffer.concat([Buffer.from(`${root}/d/`), name]), "");
  expect(await deleting({ "d/": "" }, "d", add)).toMatch(
    /^INVALID_INPUT: "d\/.+" has a name that the tools cannot address$/,
  );
});

test("a file that grows while it is read is refused", async () => {
  const grow = (root: string) => beforeCall("readSync", () => plant(root, { a: "grown\n" }));
  expect(await deleting(TREE, "a", grow)).toBe('STALE_CONTENT: "a" has changed while it was being read');
});

test("the old bytes of one change are limited", async () => {
  const names = Array.from({ length: LIMITS.changeBytes / LIMITS.changedFileBytes + 1 }, (_, number) => `f${number}`);
  const { root, stateDir } = workspace(Object.fromEntries(names.map((name) => [name, ""])));
  for (const name of names) fs.truncateSync(join(root, name), LIMITS.changedFileBytes);
  const patch = begin(names.map((name) => `*** Delete File: ${name}`).join("\n"));
  expect(await reasonOf(applyPatch(root, patch, { stateDir }))).toContain("One change can touch at most");
});

test("one name cannot become both a file and a folder", async () => {
  const { root, stateDir } = workspace();
  const patch = begin("*** Add File: n/x\n*** Add File: n");
  expect(await reasonOf(applyPatch(root, patch, { stateDir }))).toBe(
    'NOT_A_DIRECTORY: "n/x" treats a file as a folder',
  );
});

test.each([
  " *** Begin Patch \n  *** Update File: a \n@@\n-a\n+b\n  *** End of File\n\t*** Add File: n\n+n\n *** End Patch \n",
  "*** Begin Patch\n*** Add File: n\n+n\n *** Update File: a\n-a\n+b\n*** End Patch",
  "*** Begin Patch\n*** Add File: n\n+n\n*** Update File: a\n-a\n+b\n  *** End Patch",
])("spaces around a patch's markers are forgiven (row %#)", async (patch) => {
  const { root, stateDir } = workspace({ a: "a\n" });
  await applyPatch(root, patch, { stateDir });
  expect(snapshot(root)).toEqual({ a: "b\n", n: "n\n" });
});

test("a context line that looks like a marker stays one", async () => {
  const { root, stateDir, read } = workspace({ a: "*** Add File: x\n*** End Patch\na\n" });
  await applyPatch(root, begin("*** Update File: a\n *** Add File: x\n *** End Patch\n-a"), { stateDir });
  expect(read("a")).toBe("*** Add File: x\n*** End Patch\n");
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
