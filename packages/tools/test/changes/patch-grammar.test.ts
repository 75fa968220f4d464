// What the two parsers make of a patch, and the exact words in which they refuse one.
import { expect, test } from "vitest";
import { withRelativeHeaders } from "../../src/changes/patch/file-patch.ts";
import { parsePatch } from "../../src/changes/patch/patch.ts";

const NAMES = "--- a/f\n+++ b/f\n";
const HUNK = "@@ -1 +1 @@\n-a\n+b\n";
const EDIT = NAMES + HUNK;
const GIT = "diff --git a/f b/f\n";
const RENAME = "diff --git a/f b/g\nrename from f\nrename to g\n";
const ADD = "@@ -0,0 +1 @@\n+b\n";
const DROP = "@@ -1 +0,0 @@\n-a\n";
const EPOCH = "\t1970-01-01 00:00:00.000000000 +0000";
const NO_NEWLINE = "\\ No newline at end of file\n";
const begin = (body: string) => `*** Begin Patch\n${body}*** End Patch\n`;
const update = (body: string) => begin(`*** Update File: f\n${body}`);

/** Each entry on one line: what it does, then each hunk's place and runs. */
function outline(patch: string) {
  return parsePatch(patch)
    .map(({ action, from, path, executable, mayCreate, content, hunks }) =>
      [
        action,
        from === path ? path : `${from}>${path}`,
        executable !== undefined && (executable ? "+x" : "-x"),
        mayCreate && "or create",
        content !== undefined && `=${content}`,
        ...hunks.map(({ line, newLine, anchors, endsFile, runs }) => {
          const place = anchors?.join("|") ?? (line === undefined ? "" : `${line},${newLine}`);
          return `@${place}${endsFile ? "$" : ""}[${runs.map(({ sign, text }) => sign + text).join("")}]`;
        }),
      ]
        .filter(Boolean)
        .join(" "),
    )
    .join("; ");
}

function refusalOf(patch: string) {
  try {
    return outline(patch);
  } catch (error) {
    return `${error.code}: ${error.reason}`;
  }
}

const AB = "@0,0[-a\n+b\n]";
const EDITED = `modify f ${AB}`;

test.each([
  [`\uFEFF${EDIT}`, EDITED],
  [EDIT.slice(0, -1), EDITED],
  [EDIT.replaceAll("\n", "\r\n"), EDITED],
  [`A mail\r\nthat says +++ x\r\n${EDIT}`, EDITED],
  [`${GIT.replace("\n", "\r\n")}${EDIT.replaceAll("\n", "\r\n")}`, EDITED],
  [`${NAMES}@@ -1 +1 @@\n-a\r\n+b\r+++ c\n`, "modify f @0,0[-a\r\n+b\r+++ c\n]"],
  [`${NAMES}@@ -1 +1 @@\n-a\n+\uFEFFb\n`, "modify f @0,0[-a\n+\uFEFFb\n]"],
  [`${NAMES}@@ -120,11 +340,12 @@ name\n-a\n+b\n`, "modify f @119,339[-a\n+b\n]"],
  [`${NAMES}@@ see @@ -5 +5 @@\n-a\n+b\n\n\n`, "modify f @[-a\n+b\n]"],
  [`${NAMES}@@ -5,0 +6 @@\n+b\n`, "modify f @5,5[+b\n]"],
  [`${NAMES}@@ -5 +4,0 @@\n-a\n`, "modify f @4,4[-a\n]"],
  [`${NAMES}@@ -1,2 +1,2 @@\n-a\n+b\n\nThanks\n`, "modify f @0,0[-a\n+b\n \n]"],
  [`${NAMES}@@ -1,10 +1,10 @@\n${" c\n".repeat(9)}-a\n+b\nThanks\n`, `modify f @0,0[ ${"c\n".repeat(9)}-a\n+b\n]`],
  [`${NAMES}@@ -1,2 +1 @@\n+b\n-a\n-c\nThanks\n`, "modify f @0,0[+b\n-a\nc\n]"],
  [`${NAMES}@@ -1 +1 @@\n-a\n${NO_NEWLINE}+b\n${NO_NEWLINE}Thanks\n`, "modify f @0,0[-a+b]"],
  [`${NAMES}@@ -1 +1 @@\n${NO_NEWLINE}-a\n+b\n${NO_NEWLINE}${NO_NEWLINE}`, "modify f @0,0[-a\n+b]"],
  [`${EDIT}\n+c\n`, "modify f @0,0[-a\n+b\n \n+c\n]"],
  [`${NAMES}@@ -1 +1 @@\n--- a\n+++ b\n`, "modify f @0,0[--- a\n+++ b\n]"],
  [`${NAMES}@@ -1,2 +1,2 @@\n-a\n+b\n${EDIT}`, `${EDITED}; ${EDITED}`],
  [`${NAMES}@@ -1,2 +1,2 @@\n-a\n+b\n\n${EDIT}`, `modify f @0,0[-a\n+b\n \n]; ${EDITED}`],
  [`${NAMES}@@\n-a\n+b\nIndex: f\n${EDIT}`, `modify f @[-a\n+b\n]; ${EDITED}`],
  [`\`\`\`diff\n${NAMES}@@\n-a\n+b\n\`\`\`\n- a list\n`, "modify f @[-a\n+b\n]"],
  [`${EDIT}-- \n2.39.5\n`, EDITED],
  [`${EDIT}--\n2.39.5\n`, EDITED],
  [`${EDIT}-- \nv2\n`.replace("v2", "+v2"), "modify f @0,0[-a\n+b\n-- \n+v2\n]"],
  [`${EDIT}\ncommit 0123abc\n- a list\n${EDIT}`, `${EDITED}; ${EDITED}`],
  [`${EDIT}From 0123abc Mon\n- a list\n`, EDITED],
  [`${EDIT}A well-known fix\n`, EDITED],
  [`${RENAME}-- \n2.39.5\n`, "rename f>g"],
  [`${RENAME}--\n2.39.5\n`, "rename f>g"],
  [`${RENAME}--- a/f\n+++ b/g\n${HUNK}`, `rename f>g ${AB}`],
  [`${RENAME}--- f\n+++ g\n${HUNK}`, `rename f>g ${AB}`],
  [`${RENAME}${EDIT}`, `rename f>g; ${EDITED}`],
  [`${RENAME}--- a/g\n+++ b/g\n${HUNK}`, `rename f>g; modify g ${AB}`],
  [`${RENAME}--- /dev/null\n+++ b/g\n${ADD}`, "rename f>g; create g @0,0[+b\n]"],
  [`${GIT}old mode 100644\nnew mode 100755\n--- a/f\n+++ /dev/null\n${DROP}`, "modify f +x; delete f @0,0[-a\n]"],
  [`${GIT}old mode 100755\nnew mode 100644\n${EDIT}`, `modify f -x ${AB}`],
  [`${GIT}new file mode 100755\n`, "create f +x"],
  [`${GIT}deleted file mode 100644\n`, "delete f"],
  [`${GIT}--- a/f\t2020\n+++ b/f\t2021\n${HUNK}`, EDITED],
  [`diff --git "a/f g" "b/f g"\n--- a/f g\n+++ b/f g\n${HUNK}`, `modify f g ${AB}`],
  ["diff --git a/f b/g\ncopy from f\ncopy to g\n", "copy f>g"],
  [`diff --git x/f y/f\nrename from x/f\nrename to y/f\n--- x/f\n+++ y/f\n${HUNK}`, `rename x/f>y/f ${AB}`],
  [`diff --git b/f b/f\n--- /dev/null\n+++ b/f\n${ADD}`, "create b/f @0,0[+b\n]"],
  [`diff --git a/f a/f\n--- a/f\n+++ /dev/null\n${DROP}`, "delete a/f @0,0[-a\n]"],
  [`diff --git i/f w/f\n--- /dev/null\n+++ w/f\n${ADD}`, "create f @0,0[+b\n]"],
  [`diff --git i/f w/f\n--- i/f\n+++ /dev/null\n${DROP}`, "delete f @0,0[-a\n]"],
  [`diff --git i/f w/f\n--- i/f\n+++ w/f\n${HUNK}`, EDITED],
  [`--- /dev/null\n+++ lib/f\n${ADD}`, "create lib/f @0,0[+b\n]"],
  [`--- data/f\n+++ /dev/null\n${DROP}`, "delete data/f @0,0[-a\n]"],
  [`--- old/d/f\n+++ new/d/f\n${HUNK}`, `modify d/f ${AB}`],
  [`--- d/f\n+++ d/f\n${HUNK}`, `modify d/f ${AB}`],
  ...[".orig", ".original", ".old", ".bak", ".backup", "~"].map((end) => [`--- f${end}\n+++ f\n${HUNK}`, EDITED]),
  [`--- a/f${EPOCH}\n+++ b/f\n${ADD}`, "create f @0,0[+b\n]"],
  [`--- a/f\n+++ b/f${EPOCH}\n${DROP}`, "delete f @0,0[-a\n]"],
  [`--- a/f${EPOCH}\n+++ b/f${EPOCH}\n${HUNK}`, EDITED],
  [`--- a/f${EPOCH}\n+++ b/f\n${ADD}${HUNK}`, `modify f @0,0[+b\n] ${AB}`],
  [NAMES + ADD, "modify f or create @0,0[+b\n]"],
  [`${GIT}index 1..2 100644\n${NAMES}${ADD}`, "modify f @0,0[+b\n]"],
  [`${GIT}an index 1..2 120000\n${EDIT}`, EDITED],
  [`${NAMES}@@ -1,2 +1,2 @@\n *** Begin Patch\n-a\n+b\n`, "modify f @0,0[ *** Begin Patch\n-a\n+b\n]"],
])("the diff %j is read as %j", (patch, expected) => {
  expect(outline(patch)).toBe(expected);
});

test.each([
  "I set the old mode 100644",
  "old mode 100644 was wrong",
  "Files a and b differ in size",
  "See GIT binary patch",
  "Binary files a and b differ in size",
  "rename from here on",
  "I rename from f\nrename to g",
  "rename from f\nand rename to g",
  "Send *** Begin Patch",
  "*** Begin Patch is the other format",
])("the prose %j before a diff is passed over", (prose) => {
  expect(outline(`${prose}\n${EDIT}`)).toBe(EDITED);
});

test.each([
  "old mode 100644",
  "deleted file mode 100644",
  "*** Delete File: g",
  "Submodule lib 0123abc..4567def:",
  "Files a/g and b/g differ",
  "Symbolic links a/g and b/g differ",
  "File a/g is a directory while file b/g is a regular file",
  "File a/g is an empty file while file b/g is a directory",
  "diff --cc g",
  "rename from g\nrename to h",
])("%j tells of a change that would be dropped", (lines) => {
  const first = JSON.stringify(lines.split("\n")[0]);
  expect(refusalOf(`${EDIT}${lines}\n`)).toBe(
    `BAD_PATCH: The patch has a line that belongs to no entry or hunk, at line 6: ${first}`,
  );
});

const stray = (line: number, text: string) => `has a line that belongs to no entry or hunk, at line ${line}: "${text}"`;
const unsigned = (line: number) => `has a line in a hunk that starts with none of " ", "+" and "-", at line ${line}`;
const twoNames = (from: string, to: string) =>
  `names both "${from}" and "${to}" without "rename from" and "rename to" lines`;
const CR_ALONE = "has lines that end in CR alone; save it with LF or CRLF";
const NOT_A_FILE = 'has an entry for "f" that is a link or a submodule, which cannot be applied';
const OUTSIDE = 'has an entry outside "*** Begin Patch" and "*** End Patch"; send all entries in one patch';
const needsEntry = (line: number) => `needs "*** Add File:", "*** Delete File:" or "*** Update File:" at line ${line}`;

test.each([
  ["hello", 'names no file: it needs "--- a/path" and "+++ b/path" lines, then hunks'],
  ["--- a/f", 'names no file: it needs "--- a/path" and "+++ b/path" lines, then hunks'],
  [`hello\n${HUNK}`, 'has a hunk at line 2 before any "---" and "+++" lines'],
  [`${GIT}GIT binary patch\n`, 'has a binary entry, which cannot be applied: "diff --git a/f b/f"'],
  ...["", NAMES, GIT + EDIT].map((before) => [
    `${before}Binary files x and y differ\n`,
    'has a binary entry, which cannot be applied: "Binary files x and y differ"',
  ]),
  [`${NAMES}-${"a".repeat(100)}\n`, stray(3, `-${"a".repeat(79)}`)],
  [`${NAMES}old mode 100644\n`, stray(3, "old mode 100644")],
  [`${GIT}${NAMES}old mode 100644\n`, stray(4, "old mode 100644")],
  [`${GIT}Files a and b differ\n`, stray(2, "Files a and b differ")],
  [`${RENAME}copy from f\ncopy to h\n`, stray(4, "copy from f")],
  [`${RENAME}-- \nv2\n`, stray(4, "-- ")],
  [`${RENAME}--\n`, stray(4, "--")],
  [`${RENAME}--x\n2\n`, stray(4, "--x")],
  [`${RENAME}+x--\n2\n`, stray(4, "+x--")],
  [EDIT.replaceAll("\n", "\r"), CR_ALONE],
  [`${EDIT}lost\n+c\n`, unsigned(6)],
  [`${EDIT}\nsee diff commit 0123abc\ncommit it\nFrom a friend\n-c\n`, unsigned(7)],
  [`${EDIT}lost\n--x\n`, unsigned(6)],
  [`${NAMES}@@\n-a\nlost a diff \n+b\n`, unsigned(5)],
  [`${NAMES}@@ -1,2 +1 @@\n-a\n+b\nlost\n`, unsigned(6)],
  [`${NAMES}@@ -1 +1,2 @@\n-a\n+b\nlost\n`, unsigned(6)],
  [`${NAMES}@@ -1 +1 @@\n a\n`, "has a hunk that changes nothing at line 3"],
  ...["-", "+"].map((sign) => [
    `${NAMES}@@\n${sign}a\n${NO_NEWLINE} b\n`,
    'has lines after "No newline at end of file" in the hunk at line 3',
  ]),
  ["diff --git nonsense\n", 'has file names that cannot be read at "diff --git nonsense"'],
  [`--- a/f\n+++ \n${HUNK}`, 'has file names that cannot be read at "--- a/f"'],
  [`--- \n+++ b/f\n${HUNK}`, 'has file names that cannot be read at "--- "'],
  [`${GIT}new file mode 120000\n`, NOT_A_FILE],
  [`${GIT}deleted file mode 160000\n`, NOT_A_FILE],
  [`${GIT}index 12..34 120000\n${EDIT}`, NOT_A_FILE],
  [NAMES, 'has no hunk for "f"'],
  [`--- a/f\n+++ b/g\n${HUNK}`, twoNames("f", "g")],
  [`--- a/f\n+++ c/g\n${HUNK}`, twoNames("a/f", "c/g")],
  [`--- c/f\n+++ b/g\n${HUNK}`, twoNames("c/f", "b/g")],
  [`--- f\n+++ d/f\n${HUNK}`, twoNames("f", "d/f")],
  [`--- /f\n+++ d/f\n${HUNK}`, twoNames("/f", "d/f")],
  [`--- g.orig\n+++ f\n${HUNK}`, twoNames("g.orig", "f")],
  [`--- fx.orig\n+++ f\n${HUNK}`, twoNames("fx.orig", "f")],
  [`--- f.older\n+++ f\n${HUNK}`, twoNames("f.older", "f")],
  [`--- /home/me/f\n+++ C:\\Users\\me\\g\n${HUNK}`, twoNames("…/f", "…/g")],
  ["diff --git /home/me/f\n", 'has file names that cannot be read at "diff --git …/f"'],
  [begin("").replaceAll("\n", "\r"), CR_ALONE],
  ["*** Begin Patch", 'has no "*** End Patch" line, so it may have been cut short'],
  ["*** Begin Patch\r\n*** Delete File: f\r\n\r", 'has no "*** End Patch" line, so it may have been cut short'],
  [begin("\n"), "names no file"],
  [`*** Delete File: g\n${update("-a\n")}`, OUTSIDE],
  [`${update("-a\n")}@@\n`, OUTSIDE],
  [begin("\nhello\n"), needsEntry(3)],
  [begin("x *** Add File: f\n"), needsEntry(2)],
  [begin("*** Add File: f\n+a\nb\n"), 'has a line of a new file that does not start with "+", at line 4'],
  [begin("*** Delete File: f\n-a\n"), 'has lines after "*** Delete File:", at line 3'],
  [update("-a\nlost - it\n"), unsigned(4)],
  [update("@@ f\n"), "has a hunk with no lines at line 3"],
  [update(" a\n"), 'changes nothing in "f"'],
  [update("*** Move to: f\n"), 'changes nothing in "f"'],
])("%j is refused, as it %s", (patch, problem) => {
  expect(refusalOf(patch)).toBe(`BAD_PATCH: The patch ${problem}`);
});

test.each([
  [begin("*** Add File:f g  \n+a\n+\n\n"), "create f g =a\n\n"],
  [begin("*** Add File:   f\n"), "create f ="],
  [begin("\n*** Delete File: f\n\n*** Delete File: g\n"), "delete f; delete g"],
  ["\uFEFF \t*** Begin Patch \t\r\n*** Delete File: f\r\n*** End Patch  \r\n", "delete f"],
  [`See --- and @@\n${begin("*** Delete File: f\n")}No @@ here\n`, "delete f"],
  [`${begin("*** Delete File: f\n")}--- the end\n`, "delete f"],
  [update("*** Move to:g h  \n"), "rename f>g h"],
  [update("*** Move to:   g\n-a\n"), "rename f>g @[-a\n]"],
  [update("+*** Move to: g\n"), "modify f @[+*** Move to: g\n]"],
  [update("@@ class A\n@@  run() @@ \n-a\n\n+b\n\n@@\n c\n"), "modify f @class A|run()[-a\n \n+b\n] @[ c\n]"],
  [update("@@ -10,20 +30,40 @@ name\n-a\n@@ -1 +1 @@\n-b\n"), "modify f @[-a\n] @[-b\n]"],
  [update("@@ a @@ b @@\n-a\n@@\n"), "modify f @a @@ b[-a\n]"],
  [update("-a\n*** End of File  \n"), "modify f @$[-a\n]"],
])("%j is read as %j", (patch, expected) => {
  expect(outline(patch)).toBe(expected);
});

test.each([
  ["*** Add File: /r/f\n*** Move to: /r/g\r\n", "*** Add File: f\n*** Move to: g\r\n"],
  ["--- /r/f\n+++ /r/g\n@@", "--- a/f\n+++ b/g\n@@"],
  ["x\n--- /r/f\tthen\n+++ /r/g\tnow\n@@", "x\n--- a/f\tthen\n+++ b/g\tnow\n@@"],
  ["--- /dev/null\r\n+++ /r/g\r\n@@", "--- /dev/null\r\n+++ b/g\r\n@@"],
  ["+*** Add File: /r/f\n"],
  ["--- /r/f\n+++ /r/g\n c\n"],
  [" --- /r/f\n+++ /r/g\n@@"],
])("the root is taken off the headers of %j, and off nothing else", (patch, expected = patch) => {
  expect(withRelativeHeaders(patch, (path) => path.replace("/r/", ""))).toBe(expected);
});
