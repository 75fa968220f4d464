// Where hunks and edits are placed in a text, and what a model is told when they fit nowhere or twice.
import { expect, test } from "vitest";
import { applyHunks } from "../../src/changes/patch/apply-hunks.ts";
import { parsePatch } from "../../src/changes/patch/patch.ts";
import { type Edit, locateEdits } from "../../src/changes/text/edits.ts";
import { placesOf, replaceEvery } from "../../src/changes/text/find.ts";
import { encodeFile, restsOnLabel, TextFile } from "../../src/changes/text/text-file.ts";
import { diffEntry, hunksBetween } from "../../src/changes/text/unified-diff.ts";
import { LIMITS } from "../../src/index.ts";

const BOM = "\uFEFF";
const NO_NEWLINE = "\\ No newline at end of file\n";

/** The new text, or all that the refusal says. */
function outcome(work: () => Buffer, encoding: BufferEncoding = "utf8") {
  try {
    return work().toString(encoding);
  } catch ({ code, reason, hint, details }) {
    return { code, reason, hint, ...details };
  }
}

const fileOf = (text: string) => new TextFile(Buffer.from(text), "F");
const patched = (text: string, patch: string) =>
  outcome(() => applyHunks(fileOf(text), parsePatch(patch)[0].hunks, "F"));
const edited = (text: string, ...edits: Edit[]) => outcome(() => fileOf(text).replace(locateEdits(text, edits, "F")));

const COPY = "It must match the file exactly, spaces and tabs included. Read the file again and copy from it.";
const APPLIED = {
  code: "NO_MATCH",
  reason: "Hunk 1 for F is already applied",
  hint: "Read the file. To make the same change once more, give context on both sides of it.",
};
const NOWHERE = {
  code: "NO_MATCH",
  reason: "Hunk 1 for F has no context, and names no line at which it fits",
  hint: "Add the lines around it as context.",
};
const missing = (hunk = 1) => expect.objectContaining({ code: "NO_MATCH", reason: `Hunk ${hunk} for F was not found` });
const twice = (...lines: number[]) => ({
  code: "AMBIGUOUS_MATCH",
  reason: `Hunk 1 for F fits at lines ${lines.join(", ")}`,
  hint: "Add context lines on both sides.",
  lines,
});

test.each([
  ["a\nb\n", "@@ -1 +1,2 @@\n a\n+b\n", APPLIED],
  ["a\nb\n", "@@ -2 +1,2 @@\n+a\n b\n", APPLIED],
  ["a\nb\n", "@@ -1,0 +2 @@\n+b\n", APPLIED],
  ["a\nb\n", "@@ -1,0 +2 @@\n+a\n", "a\na\nb\n"],
  ["a\nb\n", "@@\n-b\n+a\n+b\n", APPLIED],
  ["a\nb\n", "@@ -2 +2,2 @@\n-b\n+a\n+b\n", "a\na\nb\n"],
  ["a\na\na\n", "@@ -1,2 +1,3 @@\n a\n+a\n a\n", "a\na\na\na\n"],
  ["xa\nb\n", "@@ -2 +2,2 @@\n+a\n b\n", "xa\na\nb\n"],
  ["b\nx\na\n", "@@ -1 +1 @@\n-a\n+b\n", APPLIED],
  ["x\nb\na\n", "@@ -1 +1 @@\n-a\n+b\n", "x\nb\nb\n"],
  ["x\nb\na\n", "@@\n-a\n+b\n", "x\nb\nb\n"],
  ["x\na\n", "@@ -1 +0,0 @@\n-a\n", "x\n"],
  ["a\nx\na\nb\n", "@@ -1,2 +1 @@\n a\n-b\n", "a\nx\na\n"],
  ["c\nb\n", "@@\n c\n-a\n+b\n", APPLIED],
  ["c\nb\n", "@@\n-a\n+b\n", missing()],
  ["c\nb\n", "@@\n c\n-a\n", missing()],
  ["a\nx\na\n", "@@\n-a\n+b\n", twice(1, 3)],
  ["a\nx\na\n", "@@ -3 +3 @@\n-a\n+b\n", "a\nx\nb\n"],
  ["x\na\nx\na\n", "@@ -2 +2,2 @@\n a\n+b\n", twice(2, 4)],
  ["x\na\nb\na\n", "@@ -2 +2,2 @@\n a\n+b\n", APPLIED],
  ["x\na\nx\n", "@@ -2 +2,2 @@\n a\n+b\n", "x\na\nb\nx\n"],
  ["a\nx\na\n", "@@ -1 +1,2 @@\n a\n+b\n", "a\nb\nx\na\n"],
  ["x\na\nx\na\n", "@@ -2 +2 @@\n-a\n+b\n", "x\nb\nx\na\n"],
  ["x\na\nc\na\nc\n", "@@ -2,2 +2,3 @@\n a\n+b\n c\n", "x\na\nb\nc\na\nc\n"],
  ["a\na\n", `@@ -1 +1 @@\n-a\n+b\n${NO_NEWLINE}`, "a\nb"],
  ["a\na", `@@ -1 +1 @@\n-a\n${NO_NEWLINE}+b\n`, "a\nb\n"],
  ["a", `@@ -1 +1 @@\n-a\n${NO_NEWLINE}+a\n`, "a\n"],
  ["a\nx\n", `@@ -1 +1 @@\n-a\n${NO_NEWLINE}+b\n`, missing()],
  ["bc\na\n", `@@ -1 +1 @@\n-a\n+b\n${NO_NEWLINE}`, "bc\nb"],
  ["a\n", "@@\n+b\n", NOWHERE],
  ["a\n", "@@ -9,0 +10 @@\n+b\n", NOWHERE],
  ["a\nc\n", `@@ -1,0 +2 @@\n+b\n${NO_NEWLINE}`, NOWHERE],
  ["a\n", `@@ -1,0 +2 @@\n+b\n${NO_NEWLINE}`, "a\nb"],
  ["", "@@\n+b\n", "b\n"],
  ["", "@@ -9,0 +10 @@\n+b\n", NOWHERE],
  ["a", "@@\n-a\n+b\n+c\n", "b\nc"],
  ["x\ny\na", "@@\n-x\n+z\n y\n a\n+b\n", "z\ny\na\nb"],
  ["x\r\ny\r\na", "@@\n x\r\n y\r\n-a\r\n+b\r\n", "x\r\ny\r\nb"],
  ["a\nb\nc\n", "@@\n-c\n+3\n@@\n-a\n+1\n@@\n-b\n+2\n", "1\n2\n3\n"],
  ["a\nb\n", "@@\n-a\n-b\n@@\n-b\n+c\n", { code: "BAD_PATCH", reason: "The patch has hunks for F that overlap" }],
  ["a\n", "@@\n-a\n+b\n@@\n-z\n", missing(2)],
  [`${BOM}a\n`, "@@ -1 +1 @@\n-a\n+b\n", `${BOM}b\n`],
  [`${BOM}a\n`, `@@ -1 +1 @@\n-${BOM}a\n+b\n`, "b\n"],
  [`${BOM}a\n`, `@@ -1 +0,0 @@\n-${BOM}a\n`, ""],
  ["a\n", `@@ -1 +1 @@\n-a\n+${BOM}b\n`, `${BOM}b\n`],
  ["a\nb\n", `@@ -1,2 +1,2 @@\n a\n-b\n+${BOM}c\n`, `a\n${BOM}c\n`],
  ["a\nb\n", `@@ -2 +2 @@\n-b\n+${BOM}c\n`, `a\n${BOM}c\n`],
  [`${BOM}a\nb\n`, "@@ -2 +2 @@\n-b\n+c\n", `${BOM}a\nc\n`],
  ["a\r\nb\r\n", "@@ -1 +1 @@\n-a\r\n+a\n", "a\nb\r\n"],
  ["a\r\nb\n", "@@ -1 +1,2 @@\n-a\n+x\n+y\n", "x\r\ny\r\nb\n"],
  ["a\r\n", "@@ -1,0 +2 @@\n+b\n", "a\r\nb\r\n"],
  ["a\n", "@@ -1,0 +2 @@\n+b\r\n", "a\nb\r\n"],
])("%j with the hunks %j gives %j", (text, hunks, expected) => {
  expect(patched(text, `--- a/f\n+++ b/f\n${hunks}`)).toEqual(expected);
});

test.each([
  ["a\n", "+b\n", "a\nb\n"],
  ["a", "+b\n+c\n", "a\nb\nc"],
  ["a\nb\n", "+b\n", APPLIED],
  ["a\n", "@@ a\n+b\n", NOWHERE],
  ["a\n", "@@ a\n+b\n*** End of File\n", "a\nb\n"],
  ["a\na\n", "-a\n+b\n*** End of File\n", "a\nb\n"],
  ["a\nx\na\n", "-x\n+y\n@@\n-a\n+b\n", "a\ny\nb\n"],
  ["a\n  f()\na\na\n", "@@ f\n-a\n+b\n", "a\n  f()\nb\na\n"],
  ["f2\na\n f \na\n", "@@ f\n-a\n+b\n", "f2\na\n f \nb\n"],
  ["if\na\nf(f)\na\n", "@@ f\n-a\n+b\n", "if\na\nf(f)\nb\n"],
  ["f(f)\na\na\n", "@@ f\n-a\n+b\n", "f(f)\nb\na\n"],
  ["f\na\nf\na\n", "@@ f\n-a\n+b\n", twice(2, 4)],
  ["f1\na\nf2\na\n", "@@ f\n-a\n+b\n", twice(2, 4)],
  ["f\na\nC\nf\na\nf\na\n", "@@ C\n@@ f\n-a\n+b\n", "f\na\nC\nf\nb\nf\na\n"],
  ["f\na\nc\n", "@@ f\n-a\n+b\n@@ f\n-c\n+d\n", "f\nb\nd\n"],
  ["f\nb\ng\na\n", "@@ f\n-a\n+b\n", APPLIED],
  ["f\na\ng\nb\n", "@@ f\n-a\n+b\n", "f\nb\ng\nb\n"],
  ["f\nc\nc\na\n", "@@ f\n c\n-a\n", "f\nc\nc\n"],
  ["f\nx\na\n", "@@ f\n-a\n", "f\nx\n"],
  ["a\n", "@@ f\n-a\n", { code: "NO_MATCH", reason: 'Hunk 1 for F comes after "f", which was not found' }],
  ["f\nC\na\n", "@@ C\n@@ f\n-a\n", { code: "NO_MATCH", reason: 'Hunk 1 for F comes after "f", which was not found' }],
])("%j with the anchored hunks %j gives %j", (text, hunks, expected) => {
  expect(patched(text, `*** Begin Patch\n*** Update File: f\n${hunks}*** End Patch\n`)).toEqual(expected);
});

test("only so many hunks may need a search", () => {
  const numbers = (count: number) => Array.from({ length: count }, (_, number) => number);
  const text = numbers(LIMITS.edits + 1).join("\n");
  const removing = (count: number) =>
    `--- a/f\n+++ b/f\n${numbers(count)
      .map((n) => `@@\n-${n}\n`)
      .join("")}`;
  expect(patched(text, removing(LIMITS.edits))).toBe("1000");
  expect(patched(text, removing(LIMITS.edits + 1))).toEqual({
    code: "BAD_PATCH",
    reason: "The patch has over 1000 hunks for F with wrong line numbers, or none",
  });
});

const edit = (oldText: string, newText = "x", replaceAll?: boolean) => ({ oldText, newText, replaceAll });
const notFound = (closest?: string, difference = "") => ({
  code: "NO_MATCH",
  reason: 'The "oldText" for F was not found',
  hint: difference + COPY,
  closest,
});

test.each([
  ["abc\n", "xyz", notFound()],
  ["ab\n", "abwxyz", notFound()],
  ["abc\n", "abcxyz", notFound("1: abc")],
  ["xyz\n", "abcxyz", notFound("1: xyz")],
  ["ab_z\n", "abwxyz", notFound("1: ab_z")],
  ["x\nlet A = 1;\nlet A = 1;\n", "a=1", notFound("2: let A = 1;")],
  ["one\nx\none\ntwo\nthree\n", "one\ntwo!\n", notFound("3: one\n4: two")],
  ["x\nfirst line", "first line\nb\nc", notFound("2: first line")],
  ["x\nit’s\n", "it's", notFound("2: it’s", "Line 2 has U+2019 where the request has U+0027. ")],
  ['x\nsay "a"\n', "x\n“a”", notFound('1: x\n2: say "a"', "Line 2 has U+0022 where the request has U+201C. ")],
  ["a–b\n", "a-b", notFound("1: a–b", "Line 1 has U+2013 where the request has U+002D. ")],
  ["a−b\n", "a-b", notFound("1: a−b", "Line 1 has U+2212 where the request has U+002D. ")],
  ["a\tb\n", "a b", notFound("1: a\tb", "Line 1 has U+0009 where the request has U+0020. ")],
  ["a\u200bb\n", "ab", notFound("1: a\u200bb", "Line 1 has U+200B where the request has U+0062. ")],
  ["ab\n", "ab\u200b", notFound("1: ab", "Line 1 has nothing where the request has U+200B. ")],
  ["e\u0301x\n", "éx", notFound("1: e\u0301x", "Line 1 has U+0065 U+0301 where the request has U+00E9. ")],
  ["a\n", "1: ", notFound()],
  ["a\n", "1: z", notFound()],
  ["ab\n", "a1: b", notFound("1: ab")],
])("in %j, the closest to %j is named", (text, oldText, expected) => {
  expect(edited(text, edit(oldText))).toEqual(expected);
});

test("no more than 20 lines, of 200 bytes each, are quoted", () => {
  const line = `${"word ".repeat(60)}\n`;
  const rows = edited(line.repeat(30), edit(`${line.repeat(29)}!`)).closest.split("\n");
  expect(rows).toEqual(Array.from({ length: 20 }, (_, at) => `${at + 1}: ${line.slice(0, 200)}`));
});

test.each(["  12\t", "12→", "12: ", "12 | ", "12| ", "  12:", "12|"])("the line number %j is pointed out", (prefix) => {
  expect(edited("a\nb\n", edit(`${prefix}a\n${prefix}b`, `${prefix}c`))).toEqual({
    code: "NO_MATCH",
    reason: 'The "oldText" for F has line numbers, which are not part of the file',
    hint: 'Send this edit instead: {"oldText":"a\\nb","newText":"c"}',
  });
});

const unclear = (reason: string, lines: number[]) => ({
  code: "AMBIGUOUS_MATCH",
  reason,
  hint: 'Add neighbouring lines to make it unique, or set "replaceAll".',
  lines,
});
const TEN = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

test.each([
  ["a\n\nb\n", [edit("1: a\n2:\n3: b")], expect.objectContaining({ hint: expect.stringContaining('"a\\n\\nb"') })],
  ["a\n", [edit("1: a", "x".repeat(2_000))], expect.objectContaining({ hint: "Send both texts without them." })],
  ["b\na\na\n", [edit("b"), edit("a")], unclear('The "oldText" of edit 2 for F fits at lines 2, 3', [2, 3])],
  ["a\n".repeat(11), [edit("a")], unclear(`The "oldText" for F fits at lines ${TEN.join(", ")} and maybe more`, TEN)],
  [
    "abc",
    [edit("ab"), edit("bc")],
    { code: "INVALID_INPUT", reason: "Edits 1 and 2 for F overlap", hint: "Join them into one edit." },
  ],
  ["abc", [edit("c", "3"), edit("a", "1"), edit("b", "2")], "123"],
  ["aaaaa", [edit("aa", "b", true)], "bba"],
  ["a", [edit("a", "b\r\nc")], "b\r\nc"],
  ["a\n", [edit("a", "b\r\nc")], "b\nc\n"],
  ["a\r\nb\nc\r\n", [edit("a\nb\nc", "1\n2\n3\n4")], "1\r\n2\n3\r\n4\r\n"],
  ["a\r\nb\n", [edit("a\n", "a\nx\n")], "a\r\nx\r\nb\n"],
  ["a\r\nb\n", [edit("a\nb", "a\nx\nb")], "a\r\nx\nb\n"],
  ["a\r\nb\n", [edit("a\nb", "x\ny\nb")], "x\r\ny\r\nb\n"],
  ["a\nb\r\nc", [edit("c", "c\nd")], "a\nb\r\nc\r\nd"],
  [
    "a".repeat(40),
    [edit("a", "x".repeat(1_000_000), true)],
    { code: "FILE_TOO_LARGE", reason: "F is, or would become, larger than 16777216 bytes" },
  ],
])("edits of %j (row %#)", (text, edits, expected) => {
  expect(edited(text, ...edits)).toEqual(expected);
});

test("an edit covers only what it changes, in whole characters", () => {
  expect(locateEdits("keep old keep", [edit("keep old keep", "keep new keep")], "F")).toEqual([
    { start: 5, end: 8, text: "new" },
  ]);
  for (const newText of ["\u{1f601}", "\u{1fa00}"])
    expect(locateEdits("\u{1f600}", [edit("\u{1f600}", newText)], "F")).toEqual([{ start: 0, end: 2, text: newText }]);
});

test("long text that overlaps itself is found at every place", () => {
  const wanted = `${"aab".repeat(70)}aaab`.repeat(2);
  const text = `${"aab".repeat(90)}${wanted}${wanted}c${wanted.slice(1)}${wanted}`;
  const places = [...text].flatMap((_, at) => (text.startsWith(wanted, at) ? [at] : []));
  expect([[...placesOf(text, wanted)], places.length]).toEqual([places, 5]);
});

const bytes = (latin1: string) => Buffer.from(latin1, "latin1");

test.each([
  ["a\n", "x\r\n", {}, "a\r\n"],
  ["a\n", "x\r", {}, "a\r"],
  ["a\n", "x", {}, "a\n"],
  ["a\n", "x\r\ny\n", {}, "a\n"],
  ["a\r\nb\n", "x\r\n", {}, "a\r\nb\n"],
  ["a\n", "\0\0\0\x01\r\n", {}, "a\n"],
  ["a\n", "\xef\xbb\xbfx\r\n", { exact: true }, "a\n"],
  ["a", "\xff\xfex\0", { exact: true }, "a"],
  [`${BOM}a`, "\xef\xbb\xbfx", {}, "\xef\xbb\xbfa"],
  ["a", undefined, { encoding: "utf-16be" }, "\xfe\xff\0a"],
  ["a", "\xff\xfex\0", { encoding: "utf-16be" }, "\xfe\xff\0a"],
  ["a", "x\0", { encoding: "utf-16le" }, "a\0"],
  ["é\n", "\xe9\r\n", { encoding: "utf-8" }, "\xc3\xa9\r\n"],
  ["中", undefined, { encoding: "gb18030" }, "\xd6\xd0"],
  ["中", undefined, { encoding: "big5" }, "\xa4\xa4"],
  ["あ", undefined, { encoding: "euc-jp" }, "\xa4\xa2"],
  ["가", undefined, { encoding: "euc-kr" }, "\xb0\xa1"],
  ["\0", undefined, {}, { code: "BINARY_FILE", reason: "The new text of F holds a NUL character" }],
  [
    "¥",
    undefined,
    { encoding: "shift_jis" },
    { code: "BAD_ENCODING", reason: "The new text of F has a character that shift_jis cannot hold" },
  ],
])("%j written over %j with %j", (content, old, options, expected) => {
  expect(outcome(() => encodeFile(content, old && bytes(old), "F", options), "latin1")).toEqual(expected);
});

test("UTF-8 under another label is refused", () => {
  expect(outcome(() => new TextFile(Buffer.from("中文"), "F", "gbk").replace([]))).toEqual({
    code: "BAD_ENCODING",
    reason: "F is UTF-8, not gbk: a change would mix the two",
    hint: 'Leave "encoding" out. In a patch, split the files by their encoding. If it really is not UTF-8, write it whole.',
  });
});

test.each([
  [undefined, "\xd6\xd0", "gbk", true],
  ["a", "\xd6\xd0", "gbk", true],
  ["a", "a\0", "utf-16le", true],
  ["a", "b", "gbk", false],
  ["\xd6\xd0", "\xd6\xd0", "gbk", false],
  ["a", "\xc3\xa9", undefined, false],
])("whether %j becoming %j rests on the label %s alone", (before, after, label, expected) => {
  expect(restsOnLabel(before && bytes(before), bytes(after), label)).toBe(expected);
});

test.each([
  ["a\n", "a\n", ""],
  ["", "a\n", "@@ -0,0 +1,1 @@\n+a\n"],
  ["1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\nx\n6\n7\n8\n9\n", "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+x\n 6\n 7\n 8\n"],
  ["\n\n\n\n\na\n", "\n\n\n\n\nb\n", "@@ -3,4 +3,4 @@\n \n \n \n-a\n+b\n"],
  ["\n\n\na\n", "\n\n\nb\n", "@@ -1,4 +1,4 @@\n \n \n \n-a\n+b\n"],
  ["", "b\n".repeat(2_001), `@@ -0,0 +1,2001 @@\n${"+b\n".repeat(2_001)}`],
  ["a\n".repeat(2_002), "b", `@@ -1,2002 +1,1 @@\n${"-a\n".repeat(2_002)}+b\n${NO_NEWLINE}`],
])("the hunks between two texts (row %#)", (old, next, expected) => {
  expect(hunksBetween(old, next)).toBe(expected);
});

test("a header spells out a name, and keeps a backslash escaped", () => {
  const side = { path: "说\\350", mode: "100644" };
  expect(diffEntry(side, side, "")).toBe('diff --git "a/说\\\\350" "b/说\\\\350"\n');
});

test.each([
  ["x\ny\na", "@@\n x\n y\n-a\n+b\n", "x\ny\nb"],
  ["x\r\ny\na", "@@\n x\n y\n-a\n+b\n+c\n", "x\r\ny\nb\nc"],
  ["a\nb\r\nc\n", "@@ -2 +2,2 @@\n-b\n+x\n+y\n", "a\nx\r\ny\r\nc\n"],
  ["a\r\nb\nc\r\n", "@@ -1,2 +1,2 @@\n-a\n-b\n+x\n+y\n", "x\r\ny\nc\r\n"],
  ["a\r\n\r\nb\r\n", "@@ -1,3 +1,3 @@\n a\r\n\r\n-b\r\n+c\r\n", "a\r\n\r\nc\r\n"],
  ["a\nb\n", `@@ -1,2 +1,2 @@\n a\n-b\n+long\n${NO_NEWLINE}`, "a\nlong"],
  ["x\nb\na\n", "@@ -2 +2 @@\n-a\n+b\n", APPLIED],
  ["-- a\nb\n", "@@\n--- a\n+++ c\n b\n", "++ c\nb\n"],
  ["a\nb\n", "@@\n-a\n+++ c\n@@\n-b\n", "++ c\n"],
  ["-- a\nb\n", "@@\n--- a\n+c\n@@\n-b\n", "c\n"],
])("%j with the hunks %j, which could be misread, gives %j", (text, hunks, expected) => {
  expect(patched(text, `--- a/f\n+++ b/f\n${hunks}`)).toEqual(expected);
});

test("a long text has every line end replaced, across the pieces that it is cut into", () => {
  expect(replaceEvery("a\r\n".repeat(50_000), "\r\n", "\n") === "a\n".repeat(50_000)).toBe(true);
});

test("the edits of one request may replace only so many places", () => {
  expect(edited("a".repeat(LIMITS.replacements + 1), edit("a", "b", true))).toEqual({
    code: "INVALID_INPUT",
    reason: "The edits would replace more than 1000000 places",
  });
});

test("a distant change keeps three lines of context, and a name may hold the mark of a hunk", () => {
  const lines = (first: string, last: string) => `${first}\n1\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;
  expect(hunksBetween(lines("a", "b"), lines("x", "y"))).toBe(
    "@@ -1,4 +1,4 @@\n-a\n+x\n 1\n 2\n 3\n@@ -7,4 +7,4 @@\n 6\n 7\n 8\n-b\n+y\n",
  );
  const side = { path: "a@@b", mode: "100644" };
  expect(diffEntry(side, side, "")).toBe("diff --git a/a@@b b/a@@b\n");
});

test("a new file keeps LF, and an encoding may be named by any of its labels", () => {
  expect(encodeFile("é\n", undefined, "F", { encoding: "Latin1" }).toString("latin1")).toBe("é\n");
  expect(encodeFile("a\n", undefined, "F", { encoding: "UTF8" }).toString()).toBe("a\n");
});
