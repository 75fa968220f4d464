import { isAscii, isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { join } from "node:path";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { locateEdits } from "../../src/changes/text/edits.ts";
import { TextFile } from "../../src/changes/text/text-file.ts";
import { deleteFile, editFile, LIMITS, moveFile, readFile, writeFile } from "../../src/index.ts";
import { asOrdinaryUser, codeOf, isRoot, refusal, SECRET, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const hex = (digits: string) => Buffer.from(digits.replaceAll(" ", ""), "hex");
const modeOf = (root: string, path: string) => fs.statSync(join(root, path)).mode & 0o7777;

async function edited(content: string | Buffer, oldText: string, newText: string, encoding?: string) {
  const { root, stateDir } = workspace({ f: content });
  await editFile(root, "f", [{ oldText, newText }], { stateDir, encoding });
  return fs.readFileSync(join(root, "f"));
}

describe("an edit", () => {
  test.each([
    ["LF text in a CRLF file", "a\r\nb\r\nc\r\n", "a\nb\n", "a\nx\ny\n", "a\r\nx\r\ny\r\nc\r\n"],
    ["CRLF text in an LF file", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
    ["mixed line ends", "a\nb\r\nc\nd\r\n", "b\nc\n", "B\nC\n", "a\nB\r\nC\nd\r\n"],
    ["lines added within a CRLF line", "a\nb\r\nc\n", "b", "b\nb2", "a\nb\r\nb2\r\nc\n"],
    ["a lone CR", "a\rb\nc\n", "c", "d", "a\rb\nd\n"],
    ["no final newline", "a\nb", "a", "x", "x\nb"],
    ["a byte-order mark", "\uFEFFa\n", "a", "x", "\uFEFFx\n"],
    ["dollar signs", "a\n", "a", "$& $$ $1 $`", "$& $$ $1 $`\n"],
    ["characters that share a half", "😀\n", "😀", "😁", "😁\n"],
  ])("keeps every other byte with %s", async (_, content, oldText, newText, expected) => {
    expect(String(await edited(content, oldText, newText))).toBe(expected);
  });

  test("keeps a legacy spelling that its encoder would not choose", async () => {
    // GBK has two spellings of the euro sign, and writes 80.
    expect(await edited(hex("a2e3 61 d6d0"), "a", "文", "gbk")).toEqual(hex("a2e3 cec4 d6d0"));
  });

  test("refuses text that it cannot decode or encode, and leaves the file", async () => {
    const { root, stateDir } = workspace({ gbk: hex("d6d0 61"), sjis: hex("61") });
    const before = snapshot(root);
    const edit = (path: string, newText: string, encoding?: string) =>
      codeOf(editFile(root, path, [{ oldText: "a", newText }], { stateDir, encoding }));
    expect(await edit("gbk", "b")).toBe("BAD_ENCODING");
    expect(await edit("gbk", "😀", "gbk")).toBe("BAD_ENCODING");
    expect(await edit("sjis", "¥", "shift_jis")).toBe("BAD_ENCODING");
    expect(await edit("sjis", "\ud800")).toBe("BAD_ENCODING");
    expect(await edit("sjis", "\0")).toBe("BINARY_FILE");
    expect(snapshot(root)).toEqual(before);
  });

  test("matches once, or says why not; several apply together or not at all", async () => {
    const content = "one\nconst total = 1;\ntwo\none\n";
    const { root, stateDir, read } = workspace({ f: content });
    const first = { oldText: "two", newText: "2" };
    const refused = (oldText: string) => refusal(editFile(root, "f", [first, { oldText, newText: "x" }], { stateDir }));
    expect(await refused("one")).toMatchObject({ code: "AMBIGUOUS_MATCH", details: { lines: [1, 4] } });
    expect(await refused("const  total = 1")).toMatchObject({
      code: "NO_MATCH",
      details: { closest: "2: const total = 1;" },
    });
    expect((await refused("")).code).toBe("INVALID_INPUT");
    expect((await refused("wo\n")).message).toContain("overlap");
    expect(read("f")).toBe(content);

    await editFile(root, "f", [first, { oldText: "one", newText: "two", replaceAll: true }], { stateDir });
    expect(read("f")).toBe("two\nconst total = 1;\n2\ntwo\n");
  });

  test("changes only its own bytes, in every kind of encoding", () => {
    const utf16 = (text: string) => Buffer.from(text, "utf16le");
    const encodings = [
      { letters: "a é中😀", encode: Buffer.from, bom: "" },
      { letters: "a é中😀", encode: Buffer.from, bom: "\uFEFF" },
      { letters: "a é中😀", encode: utf16, bom: "\uFEFF" },
      { letters: "a é中😀", encode: (text: string) => utf16(text).swap16(), bom: "\uFEFF" },
      ...Object.entries({
        gbk: "a 中文丂",
        gb18030: "a 中😀ÿ",
        big5: "a 許功\\",
        shift_jis: "a 表ｱ\\",
        "euc-jp": "a 表ｱ",
        "euc-kr": "a 한글",
      }).map(([encoding, letters]) => ({ letters, encode: createMultibyteEncoder(encoding), bom: "", encoding })),
      { letters: "a é€", encode: createSinglebyteEncoder("windows-1252"), bom: "", encoding: "windows-1252" },
    ];
    for (const { letters, encode, bom, encoding } of encodings) {
      const text = (...more: string[]) => fc.string({ unit: fc.constantFrom(...letters, ...more), maxLength: 30 });
      const around = text("\n", "\r\n", "\r");
      const property = fc.property(around, text(), text(), around, (head, old, next, tail) => {
        const f = encode(`${bom}${head}<${old}>${tail}`);
        // A very short text can happen to be valid UTF-8, and is then refused.
        fc.pre(!encoding || isAscii(f) || !isUtf8(f));
        const file = new TextFile(Buffer.from(f), "f", encoding);
        const edits = locateEdits(file.text, [{ oldText: `<${old}>`, newText: `[${next}]` }], "f");
        expect(file.replace(edits)).toEqual(Buffer.from(encode(`${bom}${head}[${next}]${tail}`)));
      });
      fc.assert(property, { seed: 5, numRuns: 40 });
    }
  });
});

describeOnEachWalk("changes", () => {
  test("a write makes folders, and replaces a file only when asked to", async () => {
    const { root, stateDir, read } = workspace();
    const made = await writeFile(root, "a\\b/c.txt", "一\n", { stateDir });
    const { sha256 } = await readFile(root, "a/b/c.txt");
    expect(made.files).toEqual([{ path: "a/b/c.txt", action: "created", bytes: 4, sha256 }]);
    expect(made.diff).toContain("+一\n");
    expect(await codeOf(writeFile(root, "a/b/c.txt", "2", { stateDir }))).toBe("ALREADY_EXISTS");

    fs.utimesSync(join(root, "a/b/c.txt"), 1, 1);
    await writeFile(root, "a/b/c.txt", "2", { stateDir, expectedSha256: sha256 });
    const stale = { stateDir, expectedSha256: sha256 };
    expect(await codeOf(writeFile(root, "a/b/c.txt", "3", { ...stale, overwrite: true }))).toBe("STALE_CONTENT");
    expect(await codeOf(editFile(root, "a/b/c.txt", [{ oldText: "2", newText: "3" }], stale))).toBe("STALE_CONTENT");
    expect(await codeOf(deleteFile(root, "a/b/c.txt", stale))).toBe("STALE_CONTENT");
    expect(read("a/b/c.txt")).toBe("2");

    const same = await writeFile(root, "a/b/c.txt", "2", { stateDir, overwrite: true });
    expect(same).toMatchObject({ changeId: null, diff: "", files: [{ action: "unchanged" }] });
    expect(Object.keys(snapshot(root))).toEqual(["a/", "a/b/", "a/b/c.txt"]);
  });

  test("a dry run gives the diff and touches nothing", async () => {
    const { root, stateDir } = workspace({ "a.txt": "a\n" });
    const options = { stateDir, dryRun: true };
    expect(await writeFile(root, "new/b.txt", "b\n", options)).toMatchObject({
      changeId: null,
      diff: expect.stringContaining("+b"),
    });
    expect((await moveFile(root, "a.txt", "new/a.txt", options)).diff).toContain("rename to new/a.txt");
    expect((await deleteFile(root, "a.txt", options)).diff).toContain("-a");
    expect(snapshot(root)).toEqual({ "a.txt": "a\n" });
    expect(fs.existsSync(stateDir)).toBe(false);
  });

  test("rewriting a file keeps its byte-order mark and the encoding that it marks", async () => {
    const { root, stateDir } = workspace({ eight: "\uFEFFa", sixteen: hex("fffe 6100") });
    for (const path of ["eight", "sixteen"]) await writeFile(root, path, "b", { stateDir, overwrite: true });
    expect(snapshot(root)).toEqual({ eight: "\xef\xbb\xbfb", sixteen: "\xff\xfeb\0" });
  });

  test("mode and owner are kept, and a new file follows the umask", async () => {
    needs("modes");
    const { root, stateDir } = workspace({ "run.sh": "a", "made-by-node": "", locked: "a" });
    fs.chmodSync(join(root, "run.sh"), 0o755);
    if (isRoot) fs.chownSync(join(root, "run.sh"), 1234, 4321);
    const { uid, gid } = fs.statSync(join(root, "run.sh"));
    await editFile(root, "run.sh", [{ oldText: "a", newText: "b" }], { stateDir });
    await writeFile(root, "new", "", { stateDir });
    expect([modeOf(root, "run.sh"), modeOf(root, "new")]).toEqual([0o755, modeOf(root, "made-by-node")]);
    expect(fs.statSync(join(root, "run.sh"))).toMatchObject({ uid, gid });

    fs.chmodSync(join(root, "locked"), 0o444);
    expect(await codeOf(editFile(root, "locked", [{ oldText: "a", newText: "b" }], { stateDir }))).toBe(
      "PERMISSION_DENIED",
    );
    expect(await codeOf(writeFile(root, "locked", "b", { stateDir, overwrite: true }))).toBe("PERMISSION_DENIED");
    expect(await codeOf(deleteFile(root, "locked", { stateDir }))).toBe("PERMISSION_DENIED");
  });

  test("a link is never written through, and is itself what is moved or deleted", async () => {
    const { root, outside, stateDir } = workspace({
      "a.txt": "a",
      in: { link: "a.txt" },
      out: { link: "../repo-secret/secret.txt" },
    });
    const error = await refusal(writeFile(root, "in", "b", { stateDir, overwrite: true }));
    expect(error).toMatchObject({ code: "TARGET_IS_LINK", hint: expect.stringContaining('"a.txt"') });
    const moved = await moveFile(root, "out", "moved", { stateDir });
    const deleted = await deleteFile(root, "in", { stateDir });
    expect(snapshot(root)).toEqual({ "a.txt": "a", moved: "-> ../repo-secret/secret.txt" });
    expect(snapshot(outside)).toEqual({ "secret.txt": SECRET });
    expect(moved.diff + deleted.diff).not.toContain("secret");
  });

  test("the other name of a hard-linked file keeps the old bytes, and the result says so", async () => {
    const { root, outside, stateDir } = workspace();
    fs.linkSync(join(outside, "secret.txt"), join(root, "twin"));
    const { files } = await writeFile(root, "twin", "new", { stateDir, overwrite: true });
    expect(files[0]?.hardLinked).toBe(true);
    expect([snapshot(root), snapshot(outside)]).toEqual([{ twin: "new" }, { "secret.txt": SECRET }]);
  });

  test("a move keeps the file itself, binary or not, and replaces another only when asked to", async () => {
    const { root, stateDir } = workspace({ a: hex("00ff"), b: "b" });
    const { ino } = fs.statSync(join(root, "a"));
    expect(await codeOf(moveFile(root, "a", "b", { stateDir }))).toBe("ALREADY_EXISTS");
    expect(await codeOf(moveFile(root, "a", "./a", { stateDir, overwrite: true }))).toBe("INVALID_INPUT");
    expect((await moveFile(root, "a", "b", { stateDir, overwrite: true })).diff).toContain("-b\n");
    expect((await moveFile(root, "b", "x/c", { stateDir })).files).toMatchObject([
      { path: "x/c", from: "b", action: "moved" },
    ]);
    expect(snapshot(root)).toEqual({ "x/": "", "x/c": "\0\xff" });
    expect(fs.statSync(join(root, "x/c")).ino).toBe(ino);
  });

  test("a folder that may not be written gives a clear error", async () => {
    needs("modes");
    const { base, root, stateDir } = workspace({ "shut/a.txt": "a" });
    fs.chmodSync(join(root, "shut"), 0o555);
    const error = await asOrdinaryUser(base, () =>
      refusal(writeFile(root, "shut/a.txt", "b", { stateDir, overwrite: true })),
    );
    fs.chmodSync(join(root, "shut"), 0o755);
    expect(error).toMatchObject({
      code: "PERMISSION_DENIED",
      reason: '"shut/a.txt" cannot be accessed: permission denied',
    });
    expect(snapshot(root)).toEqual({ "shut/": "", "shut/a.txt": "a" });
  });
});

test("a file past the limit is refused, before and after the change", async () => {
  const { root, stateDir } = workspace({ huge: "", small: "a".repeat(1_000) });
  fs.truncateSync(join(root, "huge"), 4 * 2 ** 30);
  expect(await codeOf(deleteFile(root, "huge", { stateDir }))).toBe("FILE_TOO_LARGE");
  const inflate = [{ oldText: "a", newText: "b".repeat(1_000_000), replaceAll: true }];
  expect(await codeOf(editFile(root, "small", inflate, { stateDir }))).toBe("FILE_TOO_LARGE");
  expect(await codeOf(writeFile(root, "new", "中".repeat(LIMITS.changedFileBytes / 2), { stateDir }))).toBe(
    "FILE_TOO_LARGE",
  );
});

test("a cancelled change is not made, and a state folder inside the root cannot be changed", async () => {
  const { root } = workspace();
  const stateDir = join(root, "state");
  expect(await codeOf(writeFile(root, "a", "", { stateDir, signal: AbortSignal.abort() }))).toBe("ABORTED");
  expect(snapshot(root)).toEqual({});
  expect(await codeOf(writeFile(root, "state/a", "", { stateDir, rules: { unprotect: ["**"] } }))).toBe(
    "PROTECTED_PATH",
  );
});
