import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { opener } from "../../src/boundary/handles.ts";
import { OpenFile } from "../../src/boundary/open-file.ts";
import { LIMITS, readFile, readWorkspaceFile } from "../../src/index.ts";
import { codeOf, executorOn, PNG, plant, refusal, workspace } from "../support/fixtures.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const GBK = Buffer.from("d6d0cec40d0a", "hex");

describeOnEachWalk("reading", () => {
  test("gives the text, its size and the hash of its bytes", async () => {
    const { root } = workspace({ "a.txt": "你好\r\n", empty: "" });
    const sha256 = createHash("sha256").update("你好\r\n").digest("hex");
    const whole = { path: "a.txt", content: "你好\r\n", bytes: 8, encoding: "utf-8", sha256, truncated: false };
    expect(await readFile(root, "./a.txt")).toEqual(whole);
    expect(await readFile(root, "a.txt", { startLine: 1 })).toEqual(whole);
    expect(await readWorkspaceFile(root, "a.txt", 8)).toEqual(whole);
    expect(await readFile(root, "empty", { maxBytes: 0 })).toMatchObject({ content: "", bytes: 0 });
  });

  test("one byte over the limit is refused, and so is a 4 GiB file, whose windows still work", async () => {
    const { root } = workspace({ "a.txt": "12345", huge: "line\n".repeat(20_000) });
    fs.truncateSync(join(root, "huge"), 4 * 2 ** 30);
    expect(await codeOf(readWorkspaceFile(root, "a.txt", 4))).toBe("FILE_TOO_LARGE");
    expect(await refusal(readFile(root, "huge"))).toMatchObject({
      code: "FILE_TOO_LARGE",
      hint: expect.stringContaining("startLine"),
    });
    const window = {
      path: "huge",
      content: "line\n",
      bytes: 4 * 2 ** 30,
      encoding: "utf-8",
      truncated: true,
      nextLine: 3,
    };
    expect(await readFile(root, "huge", { startLine: 2, lineCount: 1 })).toEqual(window);
  });

  test("a file that grows after it was measured is read up to the limit, and no further", () => {
    const { root } = workspace({ log: "12" });
    const folder = opener.openRoot(root);
    const handle = opener.openChild(folder, "log");
    const file = new OpenFile(handle, "log");
    fs.appendFileSync(join(root, "log"), "34567890");
    expect([file.readAll(10)?.toString(), file.readAll(9)]).toEqual(["1234567890", undefined]);
    for (const held of [file, handle, folder]) held.close();
  });

  test.each([
    ["utf-8", Buffer.from("\uFEFF中文\r\n"), undefined],
    ["utf-16le", Buffer.from("\uFEFF中文\r\n", "utf16le"), "gbk"],
    ["utf-16be", Buffer.from("\uFEFF中文\r\n", "utf16le").swap16(), undefined],
    ["utf-16le", Buffer.from("中文\r\n", "utf16le"), "utf-16le"],
    ["gbk", GBK, "GB2312"],
  ])("%s gives the same text, whole or streamed", async (name, bytes, encoding) => {
    const { root } = workspace({ a: bytes });
    expect(await readFile(root, "a", { encoding })).toMatchObject({ content: "中文\r\n", encoding: name });
    expect(await readFile(root, "a", { encoding, startColumn: 2, maxBytes: 5 })).toMatchObject({
      content: "文\r\n",
      encoding: name,
    });
  });

  test("what is not text is refused, never repaired", async () => {
    const { root } = workspace({
      gbk: GBK,
      zero: "a\0b",
      png: Buffer.from("89504e470d0a1a0a0000", "hex"),
      cut: Buffer.from("ab中").subarray(0, 4),
    });
    expect(await refusal(readFile(root, "gbk"))).toMatchObject({
      code: "BAD_ENCODING",
      hint: expect.stringContaining('"encoding"'),
    });
    expect(await codeOf(readFile(root, "cut", { startLine: 1, maxBytes: 3 }))).toBe("BAD_ENCODING");
    expect(await codeOf(readFile(root, "zero"))).toBe("BINARY_FILE");
    expect(await codeOf(readFile(root, "png"))).toBe("BINARY_FILE");
  });
});

test.each([
  [{ maxBytes: -1 }],
  [{ maxBytes: Number.NaN }],
  [{ startLine: 0 }],
  [{ encoding: "klingon" }],
  [{ maxByte: 1 }],
])("a bad option is named: %j", async (options) => {
  const error = await refusal(readFile(workspace({ a: "" }).root, "a", options as never));
  expect(error).toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining(`"${Object.keys(options)[0]}"`),
  });
});

test("a window of one 5 MB line is its start, marked as cut, with no character split", async () => {
  const { root } = workspace({ a: "😀".repeat(1_250_000) });
  expect(await readFile(root, "a", { lineCount: 1, maxBytes: 10 })).toMatchObject({
    content: "😀😀",
    truncated: true,
    nextLine: 1,
    nextColumn: 3,
  });
  expect(await readFile(root, "a", { startColumn: 1_250_000 })).toMatchObject({ content: "😀", truncated: false });
  expect(await readFile(root, "a", { startLine: 2 })).toMatchObject({ content: "", truncated: false });
  expect(await codeOf(readFile(root, "a", { lineCount: 1, maxBytes: 3 }))).toBe("INVALID_INPUT");
});

test("a window that ends with a chunk still knows whether the file does", async () => {
  const first = `${"x".repeat(65_535)}\n`;
  const { root } = workspace({ more: `${first}${"y".repeat(9_000)}`, done: `${"y".repeat(65_535)}\n${first}` });
  expect(await readFile(root, "more", { lineCount: 1, maxBytes: 70_000 })).toMatchObject({
    truncated: true,
    nextLine: 2,
  });
  expect(await readFile(root, "done", { startLine: 2, lineCount: 1, maxBytes: 70_000 })).toMatchObject({
    truncated: false,
  });
});

test("a long read stops when its signal aborts", async () => {
  const { root } = workspace({ a: "line\n".repeat(10_000_000) });
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  expect(await codeOf(readFile(root, "a", { startLine: 9_999_999, signal: controller.signal }))).toBe("ABORTED");
  expect(await codeOf(readFile(root, "a", { signal: controller.signal }))).toBe("ABORTED");
});

test("following read_file's notes yields the whole file, nothing lost or repeated, each piece within the budget", async () => {
  const { root, call } = await executorOn();
  const run = fc.tuple(
    fc.constantFrom("a", "中", "😀", "\n", "\r\n", "行 line\n"),
    fc.constantFrom(1, 3, 1_999, 30_001, 70_000),
  );
  const limit = fc.constantFrom(undefined, 40_001);
  const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 4 }), limit, async (runs, maxBytes) => {
    const whole = runs.map(([piece, count]) => piece.repeat(count)).join("");
    plant(root, { a: whole });
    let joined = "";
    for (let next: object | undefined = { startLine: 1 }; next; ) {
      const { text } = await call("read_file", { path: "a", maxBytes, ...next });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.resultBytes);
      expect(text.split("\n").length).toBeLessThanOrEqual(2_000);
      expect(text.isWellFormed()).toBe(true);
      const note = /\[Lines [^,.]*(, cut inside a line)?(?:\. To go on, read again with (.*))?\]$/.exec(text);
      next = note?.[2] && JSON.parse(note[2]);
      // A note stands on a line of its own.
      const hasOwnLineEnd = !note || (next ? !note[1] : whole.endsWith("\n"));
      joined += text.slice(0, note ? note.index - Number(!hasOwnLineEnd) : undefined);
    }
    expect(joined === whole).toBe(true);
  });
  await fc.assert(property, { seed: 10, numRuns: 15 });
});

test("a window says which lines it holds, and can number them", async () => {
  const { call } = await executorOn({ a: "one\r\ntwo\nthree", wide: `${"中".repeat(12)}\n`.repeat(3_000) });
  const text = async (input: object) => (await call("read_file", { path: "a", ...input })).text;
  expect(await text({ lineNumbers: true })).toBe("1\tone\r\n2\ttwo\n3\tthree");
  expect(await text({ startLine: 2, lineCount: 1, lineNumbers: true })).toBe(
    '2\ttwo\n[Lines 2-2 of 3. To go on, read again with {"startLine":3}]',
  );
  expect(await text({ startLine: 2 })).toBe("two\nthree\n[Lines 2-3 of 3]");
  expect(await text({ startLine: 9 })).toBe("[There is no text from here on: the last line is 3]");
  expect(await text({ lineCount: 1, maxBytes: 6 })).toMatch(/^one\r\n\[Lines 1-1\. To go on/);
  expect(await text({ path: "wide", lineNumbers: true })).toMatch(
    /\n(\d+)\t中+\n\[Lines 1-\1 of 3000\. To go on[^\n]*$/,
  );
});

test("read_file gives an image by its bytes, within its limits", async () => {
  const tall = Buffer.from(PNG);
  tall.writeUInt32BE(9_000, 20);
  const { call } = await executorOn({
    "misnamed.jpg": PNG,
    "shot.png": Buffer.concat([PNG], 2 * LIMITS.maxBytes),
    "huge.png": Buffer.concat([PNG], LIMITS.imageBytes + 1),
    "tall.png": tall,
    "text.gif": Buffer.from("GIF89a\xff text text", "latin1"),
  });
  expect(await call("read_file", { path: "misnamed.jpg" })).toMatchObject({
    text: expect.stringContaining("image/png, 1x1 pixels"),
    images: [{ mediaType: "image/png", data: PNG.toString("base64") }],
  });
  expect((await call("read_file", { path: "shot.png" })).images).toHaveLength(1);
  for (const path of ["huge.png", "tall.png"])
    expect((await call("read_file", { path })).error.hint).toContain("scaled");
  expect((await call("read_file", { path: "text.gif" })).error.code).toBe("BAD_ENCODING");
});
