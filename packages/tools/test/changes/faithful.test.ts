// A change keeps what it was not asked to change.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyPatch, deleteFile, editFile, undoChange, writeFile } from "../../src/index.ts";
import { asOrdinaryUser, codeOf, isRoot, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { has, needs } from "../support/needs.ts";

const latin1 = (text: string) => Buffer.from(text, "latin1");
const A_TO_B = [{ oldText: "a", newText: "b" }];
const change = (name: string, from: string, to: string) =>
  `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;

test.each([
  ["CRLF", "x\r\ny\r\n", "a\né\n", {}, "a\r\né\r\n"],
  ["CR", "x\ry\r", "a\nb\n", {}, "a\rb\r"],
  ["mixed line ends", "x\r\ny\n", "a\nb\n", {}, "a\nb\n"],
  ["CRLF, with text that has a CR", "x\r\n", "a\r\nb\n", {}, "a\r\nb\n"],
  ["a mark and CRLF, with exact", "\uFEFFx\r\n", "a\n", { exact: true }, "a\n"],
  ["UTF-16 and CRLF", Buffer.from("\uFEFFx\r\n", "utf16le"), "a\n", {}, Buffer.from("\uFEFFa\r\n", "utf16le")],
  [
    "UTF-16 with no mark",
    Buffer.from("x\n", "utf16le"),
    "a\n",
    { encoding: "utf-16le" },
    Buffer.from("a\n", "utf16le"),
  ],
  ["Latin-1, named", latin1("é\r\n"), "è\n", { encoding: "latin1" }, latin1("è\r\n")],
  ["Latin-1, converted on purpose", latin1("é\r\n"), "è\n", { encoding: "utf-8" }, "è\r\n"],
])("a write over %s", async (_, old, content, options, expected) => {
  const { root, stateDir } = workspace({ f: old });
  await writeFile(root, "f", content, { stateDir, overwrite: true, ...options });
  expect(fs.readFileSync(join(root, "f"))).toEqual(Buffer.from(expected));
});

test("no file changes its encoding unasked, or gets two", async () => {
  const { root, stateDir } = workspace({
    "old.rc": latin1("é\n"),
    "b.rc": latin1("è\n"),
    "utf8.md": "é\n",
    "ascii.md": "a\n",
  });
  const before = snapshot(root);
  const legacy = { stateDir, encoding: "windows-1252" };
  expect(await codeOf(writeFile(root, "old.rc", "a\né\n", { stateDir, overwrite: true }))).toBe("BAD_ENCODING");
  expect(await codeOf(editFile(root, "utf8.md", [{ oldText: "\n", newText: "è\n" }], legacy))).toBe("BAD_ENCODING");
  for (const other of [
    "--- /dev/null\n+++ b/new.md\n@@ -0,0 +1 @@\n+é\n",
    change("ascii.md", "a", "é"),
    change("utf8.md", "é", "è"),
  ]) {
    const error = await refusal(applyPatch(root, change("old.rc", "é", "à") + other, legacy));
    expect(error).toMatchObject({ code: "BAD_ENCODING", hint: expect.stringMatching(/split/i) });
  }
  expect(snapshot(root)).toEqual(before);
  await applyPatch(root, change("old.rc", "é", "à") + change("b.rc", "è", "ü") + change("ascii.md", "a", "b"), legacy);
  await applyPatch(root, change("ascii.md", "b", "é"), legacy);
  expect(snapshot(root)).toMatchObject({ "old.rc": "à\n", "b.rc": "ü\n", "ascii.md": "é\n" });
});

test("ACLs and extended attributes outlive an edit, a patch, a deletion and their undoing", async () => {
  needs("Linux ACLs", "ACL programs");
  const { root, stateDir } = workspace({ f: "a\n", g: "a\n", plain: "a\n" });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: root, encoding: "utf8" });
  run("setfacl", "-m", "u:1234:rw,g::-,o::-", "f");
  run("setfattr", "-n", "user.note", "-v", "kept", "f", "g");
  run("setfacl", "-d", "-m", "u:4321:rwx", ".");
  const attributes = () => run("getfattr", "-d", "-m", "-", "f", "g", "plain") + fs.statSync(join(root, "f")).mode;
  const before = attributes();
  const { changeId, warnings } = await editFile(root, "f", A_TO_B, { stateDir });
  await applyPatch(root, change("f", "b", "c") + change("g", "a", "b") + change("plain", "a", "b"), { stateDir });
  expect([attributes(), warnings]).toEqual([before, undefined]);
  await deleteFile(root, "f", { stateDir });
  await undoChange(root, changeId, { stateDir, andLater: true });
  expect([attributes(), snapshot(root)]).toEqual([before, { f: "a\n", g: "a\n", plain: "a\n" }]);
});

test.skipIf(has("modes") && !isRoot)(
  "a group that cannot be kept is not replaced by another with its access",
  async () => {
    needs("modes");
    const { base, root, stateDir } = workspace({ f: "a" });
    const { warnings } = await asOrdinaryUser(base, () => {
      process.seteuid?.(0);
      fs.chownSync(join(root, "f"), 65_534, 4321);
      fs.chmodSync(join(root, "f"), 0o2674);
      process.seteuid?.(65_534);
      return editFile(root, "f", A_TO_B, { stateDir });
    });
    expect([fs.statSync(join(root, "f")).mode & 0o7777, warnings]).toEqual([
      0o644,
      [expect.stringContaining('"f" could not be kept')],
    ]);
  },
);
