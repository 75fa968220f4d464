import { expect, test } from "vitest";
import { encodingOfNames } from "../../src/grade/input/encoding.ts";
import { MIB, makeZip, openZip, readZip, ZIP_LIMITS } from "../../src/lab/archive.ts";
import { gbk, type RawEntry, rawZip } from "../support/raw-zip.ts";

async function namesIn(...names: (string | Buffer)[]) {
  const zip = rawZip(names.map((name) => ({ name })));
  const { entries } = await openZip(zip, ZIP_LIMITS, (raw) => encodingOfNames(raw, "cp437"));
  return entries.map(({ path }) => path);
}

test("reads back what it wrote", async () => {
  const files = new Map([
    ["实验/a.ts", Buffer.from("你好\r\n")],
    ["empty", Buffer.alloc(0)],
  ]);
  expect(await readZip(await makeZip(files))).toEqual(files);
});

test("reads names as macOS, Chinese Windows and Western Windows write them", async () => {
  expect(await namesIn("张伟/a.ts", "./b//c.ts")).toEqual(["张伟/a.ts", "b/c.ts"]);
  // In GBK, 郑伟 is also valid UTF-8, and 昞 ends in the byte of a backslash.
  expect(await namesIn(gbk("郑伟/a.ts"), gbk("李昞\\实验八\\b.ts"))).toEqual(["郑伟/a.ts", "李昞/实验八/b.ts"]);
  expect(await namesIn(Buffer.from("M\x81ller/a.ts", "latin1"))).toEqual(["Müller/a.ts"]);
});

test("tells links and folders from files", async () => {
  const zip = rawZip([{ name: "d/" }, { name: "d/link", content: "../..", mode: 0o120777 }, { name: "d/file" }]);
  expect((await openZip(zip)).entries.map(({ kind }) => kind)).toEqual(["folder", "link", "file"]);
  expect([...(await readZip(zip)).keys()]).toEqual(["d/file"]);
});

const zeros = Buffer.alloc(MIB);

test.each<[string, RawEntry[]]>([
  ...["../x", "a/../../x", "a\\..\\..\\x", "/x", "C:\\x", "./c:x"].map((name): [string, RawEntry[]] => [
    "outside itself",
    [{ name }],
  ]),
  ["holds a twice", [{ name: "a" }, { name: "./a" }]],
  ["more than 3 files", ["a", "b", "c", "d"].map((name) => ({ name }))],
  ["more than 2 MiB", ["a", "b", "c"].map((name) => ({ name, content: zeros }))],
  ["too many bytes", [{ name: "a", content: zeros, size: 10 }]],
  ["wrong checksum", [{ name: "a", content: "text", checksum: 1 }]],
  ["password", [{ name: "a", flags: 1 }]],
])("refuses a zip: %s (%#)", async (message, entries) => {
  await expect(readZip(rawZip(entries), undefined, { entries: 3, bytes: 2 * MIB })).rejects.toThrow(message);
});

test("counts only what is read, and names a download that was cut short", async () => {
  const zip = rawZip([
    { name: "big", content: zeros },
    { name: "small", content: "x" },
  ]);
  expect((await readZip(zip, (path) => path === "small", { entries: 2, bytes: 1 })).size).toBe(1);
  await expect(readZip(zip.subarray(0, 100))).rejects.toThrow("is damaged, or is not a zip");
});
