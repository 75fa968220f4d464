// What is worked out from a plan alone: its diff, its list of files, its steps, and what the model has seen.
import { expect, test } from "vitest";
import { narrowMode } from "../../src/changes/commit/file-writer.ts";
import { stepsOf } from "../../src/changes/commit/steps.ts";
import { isSameState, withBytes } from "../../src/changes/plan/entry.ts";
import { changedFiles, diffOf } from "../../src/changes/report.ts";
import { SeenFiles } from "../../src/changes/seen-files.ts";
import { LIMITS } from "../../src/index.ts";

const file = (text: string, more = {}) => ({ ...withBytes(null, Buffer.from(text, "latin1")), ...more });
const folder = (mode?: number) => ({ type: "folder", size: 0, mode });
const entry = (path: string, before, after, more = {}) => ({ path, realPath: path, before, after, ...more });
const inner = (path: string, before, after, more = {}) => entry(path, before, after, { isUnlisted: true, ...more });
const [A, B, BINARY, LINK, DIR] = [file("a\n"), file("b\n"), file("\0\0\0"), file("a", { type: "link" }), folder()];
const UNREAD = { type: "file", size: LIMITS.changedFileBytes + 1, mtimeMs: 1 };

const HEAD = "diff --git a/f b/f\n";
const CREATED = `${HEAD}new file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+a\n`;
const DELETED = `${HEAD}deleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-a\n`;
const RENAMED = "diff --git a/g b/f\nrename from g\nrename to f\n";
const NO_TARGET = "The link's target is not shown\n";
const moved = (from: string, to: string, before, after = before, old = null) => [
  entry(from, before, null),
  entry(to, old, after, { from }),
];

test.each([
  [[entry("f", null, A)], CREATED],
  [[entry("f", A, null)], DELETED],
  [[entry("f", A, A)], ""],
  [[entry("f", DIR, DIR)], ""],
  [
    [entry("f", A, B, { isIgnored: true })],
    `${HEAD}The text is not shown, as git ignores the file: 2 bytes before, 2 after\n`,
  ],
  [[entry("f", file("a", { mode: 0o644 }), file("a", { mode: 0o744 }))], `${HEAD}old mode 100644\nnew mode 100755\n`],
  [[entry("f", null, LINK)], `${HEAD}new file mode 120000\n${NO_TARGET}`],
  [[entry("f", LINK, null)], `${HEAD}deleted file mode 120000\n${NO_TARGET}`],
  [[entry("f", A, file("\xff\xfea\0\n\0"))], `${HEAD}Only the encoding changes\n`],
  [[entry("f", A, file("\xef\xbb\xbfa\n"))], `${HEAD}--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-a\n+\uFEFFa\n`],
  [[entry("f", file(""), null)], `${HEAD}deleted file mode 100644\n`],
  [[entry("f", null, BINARY)], `${HEAD}new file mode 100644\nBinary files "f" (0 bytes) and "f" differ\n`],
  [[entry("f", BINARY, A)], `${HEAD}Binary files "f" (3 bytes) and "f" differ\n${CREATED}`],
  [
    [entry("f", UNREAD, null)],
    `${HEAD}deleted file mode 100644\nThe text is too large to show, or is no longer kept: 16777217 bytes before, 0 after\n`,
  ],
  [moved("g", "f", BINARY), RENAMED],
  [moved("g", "f", B, B, A), DELETED + RENAMED],
  [
    [entry("g", A, B), entry("f", null, A, { from: "g" })],
    `${CREATED.replace(/\/f/g, "/g").replace("+a", "+b")}${RENAMED}`,
  ],
  [[entry("f", A, DIR)], `Create the folder "f": 0 files, 0 bytes\n${DELETED}`],
  [[entry("f", folder(0o700), folder(0o755))], 'Change the mode of the folder "f": 0 files, 0 bytes\n'],
  [
    [
      entry("f", DIR, null),
      inner("f/d", DIR, null),
      inner("f/d/x", A, null),
      inner("f/y", B, null),
      inner("f/z", B, B),
    ],
    `Delete the folder "f": 2 files, 4 bytes\n  "f/d/x"\n  "f/y"\n`,
  ],
])("the diff of a plan (row %#)", (files, expected) => {
  expect(diffOf("", files, () => true)).toBe(expected);
});

test("a moved file's text is shown only if both of its names may be read", () => {
  for (const readable of ["f", "g"])
    expect(diffOf("", moved("g", "f", A, B), ({ path }) => path === readable)).toMatch(/not shown.*\n$/);
});

test("a folder's summary names 50 files", () => {
  const lastLine = (count: number) => {
    const contents = Array.from({ length: count }, (_, number) => inner(`d/${number}`, A, null));
    return diffOf("", [entry("d", DIR, null), ...contents], () => true)
      .split("\n")
      .slice(50)
      .join("|");
  };
  expect([lastLine(50), lastLine(52)]).toEqual(['  "d/49"|', '  "d/49"|  and 2 more|']);
});

test("the list of files has sizes, hashes, counts and hard links", () => {
  const files = [
    entry("same", A, A, { isHardLinked: true }),
    entry("linked", A, B, { isHardLinked: true }),
    entry("new", null, DIR),
    inner("new/a", null, A),
    inner("new/b", null, B),
    entry("old", DIR, null),
    inner("old/a", A, null),
    inner("stays/a", A, null),
  ];
  expect(changedFiles(files, () => true)).toStrictEqual([
    { path: "same", action: "unchanged", bytes: 2, sha256: A.sha256 },
    { path: "linked", action: "modified", bytes: 2, sha256: B.sha256, hardLinked: true },
    { path: "new", action: "created", bytes: 4, sha256: null, folder: { files: 2 } },
    { path: "old", action: "deleted", bytes: 0, sha256: null, folder: { files: 1 } },
    { path: "stays/a", action: "deleted", bytes: 0, sha256: null },
  ]);
});

const FOLDER_MOVE = [...moved("d", "e", DIR), ...moved("d/s", "e/s", DIR)];
const ONE_BY_ONE = "put e, put e/s, put e/x, swap d/x, swap d/s, swap d";

test.each([
  [[entry("a", A, null), entry("b", A, B), entry("c", LINK, A), entry("d", A, DIR)], "put b, swap c, swap d, swap a"],
  [[entry("d/n", null, DIR), entry("d/n/x", null, A)], "put d/n in d, put d/n/x in d"],
  [[entry("d", DIR, A), entry("d/x", A, null)], "swap d/x, swap d"],
  [moved("a", "A", A), "swap a, put A"],
  [[...FOLDER_MOVE, ...moved("d/x", "e/x", A), entry("z", A, B)], "rename e, put z"],
  [[...FOLDER_MOVE, ...moved("d/x", "e/x", A, B)], ONE_BY_ONE],
  [[...FOLDER_MOVE, entry("d/x", A, null)], "put e, put e/s, swap d/x, swap d/s, swap d"],
  [[...FOLDER_MOVE, entry("e/x", null, A)], "put e, put e/s, put e/x, swap d/s, swap d"],
  [moved("d", "e", DIR, DIR, A), "swap e, swap d"],
  [moved("d", "D", DIR), "swap d, put D"],
  [[entry("d", null, folder(0o755))], "put d"],
  [[entry("d", folder(0o700), folder(0o755))], "chmod d 700 755"],
  [
    [entry("d", null, folder(0o555)), entry("d/e", null, folder(0o500))],
    "put d, put d/e, chmod d/e 700 500, chmod d 755 555",
  ],
])("the steps of a plan (row %#)", (files, expected) => {
  const steps = stepsOf(files).map(({ action, realPath, anchor, modes = [] }) =>
    [action, realPath, ...(anchor ? ["in", anchor] : []), ...modes.map((mode) => mode.toString(8))].join(" "),
  );
  expect(steps.join(", ")).toBe(expected);
});

test.each([
  [A, file("a\n", { mode: 0o600 }), true],
  [file("a", { mode: 0o4600 }), file("a", { mode: 0o600 }), true],
  [file("a"), LINK, false],
  [{ type: "file", size: 0, mtimeMs: 1 }, DIR, false],
  [UNREAD, { ...UNREAD, mtimeMs: 1.001 }, true],
  [UNREAD, { ...UNREAD, mtimeMs: 2 }, false],
  [UNREAD, { ...UNREAD, size: 1 }, false],
  [UNREAD, { ...UNREAD, sha256: A.sha256 }, true],
])("whether two states are the same (row %#)", (a, b, expected) => {
  expect([isSameState(a, b), isSameState(b, a)]).toEqual([expected, expected]);
});

test("a narrowed mode gives group and others what both had", () => {
  expect([0o764, 0o646, 0o750, 0o4755].map(narrowMode)).toEqual([0o744, 0o644, 0o700, 0o755]);
});

test("the file that was seen longest ago is forgotten first", () => {
  const seen = new SeenFiles();
  for (const name of ["again", "oldest", "next", "again"]) seen.remember(name, A);
  for (let number = 0; number < 19_998; number++) seen.remember(String(number), A);
  expect(["again", "oldest", "next"].map((name) => seen.isAsLastSeen(name, B, () => {}))).toEqual([false, true, false]);
});

test("a change shows the model what it wrote, but not what lies in a folder that it moved", () => {
  const seen = new SeenFiles();
  for (const name of ["gone", "d/read", "rewritten", "was-gone"]) seen.remember(name, A);
  const C = file("c");
  const files = [
    entry("gone", A, null),
    entry("folder", null, DIR),
    entry("rewritten", B, C, { isRewritten: true }),
    entry("was-gone", null, C),
    ...[...moved("d/read", "e/read", A), ...moved("d/unread", "e/unread", A)].map((one) => ({
      ...one,
      isUnlisted: true,
    })),
  ];
  seen.follow({ files }, () => {})();
  const stale = (state) => files.map(({ path }) => path).filter((path) => !seen.isAsLastSeen(path, state, () => {}));
  expect([stale(B), stale(C)]).toEqual([["rewritten", "was-gone", "e/read"], ["e/read"]]);
});
