// Patches and edits as models really send them.
import * as fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { placesOf, replaceEvery } from "../../src/changes/text/find.ts";
import { applyPatch, editFile } from "../../src/index.ts";
import { refusal, snapshot, workspace } from "../support/fixtures.ts";

const begin = (body: string) => `*** Begin Patch\n${body}*** End Patch\n`;
const update = (hunks: string) => begin(`*** Update File: f\n${hunks}`);
const unified = (hunks: string) => `--- a/f\n+++ b/f\n${hunks}`;
const TWO = "class A:\n  def f():\n    pass\nclass B:\n  def f():\n    pass\n";

test.each([
  ["a bare @@", "a\nb\nc\n", unified("@@\n a\n-b\n+B\n"), "a\nB\nc\n"],
  ["@@ with words", "a\nb\nc\n", unified("@@ ... @@\n-a\n+A\n@@ def c\n-c\n+C\n"), "A\nb\nC\n"],
  [
    "no context, in git's own words",
    "a\n",
    `diff --git a/f b/f\nindex 1..2\n${unified("@@ -0,0 +1 @@\n+top\n")}`,
    "top\na\n",
  ],
  ["lines for an empty file", "", unified("@@ -0,0 +1 @@\n+a\n"), "a\n"],
  ["no @@ before the first hunk", "a\n\nb\n", update(" a\n\n-b\n+B\n\n"), "a\n\nB\n"],
  ["an anchor", TWO, update("@@ class B:\n-    pass\n+    go\n"), TWO.replace(/pass\n$/, "go\n")],
  [
    "nested anchors, in part",
    TWO,
    update("@@ class A\n@@   def f():\n-    pass\n+    go\n"),
    TWO.replace("pass", "go"),
  ],
  ["one anchor for two hunks", "f:\n a\n b\n", update("@@ f:\n- a\n+ A\n@@ f:\n- b\n+ B\n"), "f:\n A\n B\n"],
  ["hunks in order", "x\nm\nx\n", update("@@\n m\n@@ -1 +1 @@\n-x\n+y\n"), "x\nm\ny\n"],
  ["End of File", "x\nm\nx\n", update("@@\n-x\n+y\n*** End of File\n"), "x\nm\ny\n"],
  ["lines with no context", "a\n", update("@@\n+z\n"), "a\nz\n"],
  ["lines after an unfinished one", "a\r\nb", update("@@\n+z\n"), "a\r\nb\r\nz"],
  [
    "a shell around it, and CRLF",
    "a\r\nb\r\n",
    `apply_patch <<'EOF'\n${update("-b\n+B\n")}EOF\n`.replaceAll("\n", "\r\n"),
    "a\r\nB\r\n",
  ],
  [
    "the marker as context",
    "*** Begin Patch\na\n",
    unified("@@ -1,2 +1,2 @@\n *** Begin Patch\n-a\n+b\n"),
    "*** Begin Patch\nb\n",
  ],
])("a patch applies with %s", async (_, old, patch, expected) => {
  const { root, stateDir, read } = workspace({ f: old });
  await applyPatch(root, patch, { stateDir });
  expect(read("f")).toBe(expected);
});

test("*** Begin Patch adds, deletes, moves and rewrites", async () => {
  const { root, stateDir } = workspace({ bin: Buffer.of(0, 255), old: "a\nb\n", crlf: "x\r\n", same: "s" });
  const entries = [
    "*** Add File: d/new\n+one\n+\n+two\n\n*** Add File: empty\n*** Delete File: bin\n",
    "*** Update File: old\n*** Move to: d/moved\n@@\n-b\n+B\n*** Update File: same\n*** Move to: other\n",
    "*** Delete File: crlf\n*** Add File: crlf\n+y\n",
  ];
  await applyPatch(root, `\uFEFF${begin(entries.join(""))}`, { stateDir });
  expect(snapshot(root)).toEqual({
    "d/": "",
    "d/new": "one\n\ntwo\n",
    empty: "",
    "d/moved": "a\nB\n",
    other: "s",
    crlf: "y\r\n",
  });
});

test("no entry is swallowed by the one before it", async () => {
  const { root, stateDir } = workspace({ a: "a\n", "run.sh": "" });
  const create = (name: string) => `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+n\n`;
  const entries = [
    `diff --git a/a b/b\nrename from a\nrename to b\n${create("n1")}`,
    `diff --git a/empty b/empty\nnew file mode 100644\n${create("n2")}`,
    "diff --git a/run.sh b/go.sh\nrename from run.sh\nrename to go.sh\n--- a/n3\n+++ b/n3\n@@ -0,0 +1 @@\n+n\n",
  ];
  await applyPatch(root, entries.join(""), { stateDir });
  expect(snapshot(root)).toEqual({ b: "a\n", empty: "", "go.sh": "", n1: "n\n", n2: "n\n", n3: "n\n" });
});

const X_TO_Z = "@@ -1,2 +1,2 @@\n-x\n+z\n y\n";

test.each([
  ["BAD_PATCH", "names both", `--- a/fx\n+++ b/f\n${X_TO_Z}`],
  ["BAD_PATCH", "belongs to no entry", `${unified(X_TO_Z)}rename from g\nrename to h\n`],
  ["BAD_PATCH", "belongs to no entry", `old mode 100644\nnew mode 100755\n${unified(X_TO_Z)}`],
  ["BAD_PATCH", "belongs to no entry", `${unified(X_TO_Z)}*** Delete File: g\n`],
  ["BAD_PATCH", "belongs to no entry", "diff --git a/f b/h\nrename from f\nrename to h\n--- a/f\n+++ b/h\n-x\n+z\n"],
  ["BAD_PATCH", "belongs to no entry", "diff --git a/f b/h\nrename from f\nrename to h\nrename from g\nrename to i\n"],
  ["ALREADY_EXISTS", '"f"', unified("@@ -0,0 +1 @@\n+new\n")],
  ["NO_MATCH", "no context", unified("@@\n+new\n")],
  ["AMBIGUOUS_MATCH", "lines 1, 3", update("-x\n+z\n")],
  ["AMBIGUOUS_MATCH", "lines 1, 3", update("@@ x\n-x\n+z\n")],
  ["NO_MATCH", '"absent"', update("@@ absent\n-y\n+z\n")],
  ["NO_MATCH", "no context", update("@@ y\n+z\n")],
  ["NO_MATCH", "not found", update("-y\n+z\n*** End of File\n")],
  ["ALREADY_EXISTS", '"f"', begin("*** Add File: f\n+x\n")],
  ["ALREADY_EXISTS", '"g"', update("*** Move to: g\n")],
  ["NOT_FOUND", '"h"', begin("*** Delete File: h\n")],
  ["BAD_PATCH", "cut short", "*** Begin Patch\n*** Delete File: g\n"],
  ["BAD_PATCH", "cut short", "*** Begin Patch\r\n"],
  ["BAD_PATCH", "outside", begin("*** Delete File: g\n") + begin("*** Delete File: f\n")],
  ["BAD_PATCH", "CR alone", begin("*** Delete File: g\n").replaceAll("\n", "\r")],
  ["BAD_PATCH", "names no file", begin("")],
  ["BAD_PATCH", "at line 2", begin("*** Rename File: g\n")],
  ["BAD_PATCH", "at line 3", begin("*** Add File: h\ntext\n")],
  ["BAD_PATCH", "at line 3", begin("*** Delete File: g\n-g\n")],
  ["BAD_PATCH", "starts with none", update("-y\nz\n")],
  ["BAD_PATCH", "no lines", update("-y\n+z\n@@ x\n")],
  ["BAD_PATCH", "changes nothing", update(" y\n")],
])("%s (%s)", async (code, cause, patch) => {
  const { root, stateDir } = workspace({ f: "x\ny\nx\n", g: "g\n" });
  const error = await refusal(applyPatch(root, patch, { stateDir }));
  expect([error.code, error.message]).toEqual([code, expect.stringContaining(cause)]);
  expect(fs.readdirSync(root).sort()).toEqual(["f", "g"]);
});

test.each([
  ["a\nb\n", unified("@@ -1,2 +1,3 @@\n a\n b\n+c\n")],
  ["a\nb", unified("@@ -1,2 +1,3 @@\n a\n b\n+c\n")],
  ["a\nb\n", unified("@@ -1,2 +1,3 @@\n+c\n a\n b\n")],
  ["a\nb\nz\n", unified("@@\n a\n+c\n")],
  ["a\nb\n", unified("@@ -1,0 +2 @@\n+c\n")],
  ["x\nm\nx\n", unified("@@ -1 +1 @@\n-x\n+y\n")],
  ["a\nb\nc\n", unified("@@\n a\n-b\n+B\n c\n")],
  ["a\n", update("+c\n")],
  [TWO, update("@@ class A:\n-    pass\n+    go\n")],
])("a patch that is sent twice is applied once: %j, %j", async (old, patch) => {
  const { root, stateDir } = workspace({ f: old });
  await applyPatch(root, patch, { stateDir });
  expect((await refusal(applyPatch(root, patch, { stateDir }))).message).toContain("already applied");
});

test.each([
  ["let x\u00a0= 1;", "let x = 1;", "Line 2 has U+00A0 where the request has U+0020"],
  ["// caf\u0065\u0301 au lait", "caf\u00e9 au lait", "U+0065 U+0301 where the request has U+00E9"],
  ["say(\u201chi\u201d)", 'say("hi")', "U+201C where the request has U+0022"],
  ["to\u200btal = 1", "total = 1", "U+200B where the request has U+0074"],
  ["one\ntwo", "     2\tone\n     3\ttwo", '{"oldText":"one\\ntwo","newText":"new"}'],
  ["one\n  two", "2: one\n3:   two", '{"oldText":"one\\n  two","newText":"new"}'],
  ["one\ntwo", "2:one\n3:two", '{"oldText":"one\\ntwo","newText":"new"}'],
])("a mismatch with %j says what differs", async (text, oldText, hint) => {
  const { root, stateDir } = workspace({ f: `first\n${text}\n` });
  const error = await refusal(editFile(root, "f", [{ oldText, newText: "new" }], { stateDir }));
  expect([error.code, error.hint]).toEqual(["NO_MATCH", expect.stringContaining(hint)]);
});

test("1,000 overlapping edits are refused at the second", async () => {
  const { root, stateDir } = workspace({ f: "a".repeat(400_000) });
  const edits = Array(1_000).fill({ oldText: "a", newText: "b", replaceAll: true });
  expect((await refusal(editFile(root, "f", edits, { stateDir }))).message).toContain("Edits 1 and 2");
});

test("long text is found in repetitive text wherever the built-in search finds it", () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a".repeat(70), "a", "ab"), minLength: 5, maxLength, size: "max" });
  const property = fc.property(text(8), text(20), text(20), (wanted, head, tail) => {
    const whole = head + wanted + tail + wanted;
    const places = Array.from(whole, (_, at) => at).filter((at) => whole.startsWith(wanted, at));
    expect([...placesOf(whole, wanted)]).toEqual(places);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a long text is replaced piece by piece as it would be whole", () => {
  const text = "line\r\n\r\n+\n".repeat(30_000);
  for (const old of ["\r\n", "\n+", "absent"])
    expect(replaceEvery(text, old, "$&") === text.split(old).join("$&")).toBe(true);
});
