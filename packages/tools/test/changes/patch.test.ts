import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyHunks } from "../../src/changes/patch/apply-hunks.ts";
import { parsePatch } from "../../src/changes/patch/patch.ts";
import { TextFile } from "../../src/changes/text/text-file.ts";
import { hunksBetween } from "../../src/changes/text/unified-diff.ts";
import { applyPatch, undoChange } from "../../src/index.ts";
import { plant, refusal, snapshot, type Tree, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { needs } from "../support/needs.ts";

const header = (path: string) => `--- a/${path}\n+++ b/${path}\n`;
const rename = (from: string, to: string, how = "rename") =>
  `diff --git a/${from} b/${to}\n${how} from ${from}\n${how} to ${to}\n`;
const CHANGE_B = `${header("f")}@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n`;

test.each([
  ["a clean patch", CHANGE_B],
  ["wrong line numbers", CHANGE_B.replace("-1,3 +1,3", "-40,3 +41,3")],
  ["counts that are too low", CHANGE_B.replace("-1,3 +1,3", "-1,1 +1,1")],
  ["counts that are too high", CHANGE_B.replace("-1,3 +1,3", "-1,9 +1,7")],
  ["CRLF", CHANGE_B.replaceAll("\n", "\r\n")],
  ["a byte-order mark", `\uFEFF${CHANGE_B}`],
  ["no final newline", CHANGE_B.trimEnd()],
  ["blank lines after it", `${CHANGE_B}\n\n`],
  ["a Markdown fence", `Here it is:\n\`\`\`diff\n${CHANGE_B}\`\`\`\n`],
  ["a mail around it", `Subject: [PATCH] B\n\n---\n f | 2 +-\n\ndiff --git a/f b/f\n${CHANGE_B}-- \n2.39.5\n\n`],
  ["no prefixes", CHANGE_B.replace(/[ab]\//g, "")],
  [
    "diff -u's names and times",
    CHANGE_B.replace("a/f", "f.orig\t2026-01-01 10:00:00").replace("b/f", "f\t2026-01-02 10:00:00"),
  ],
])("applies with %s, to LF, CRLF and unfinished files", async (_, patch) => {
  const { root, stateDir, read } = workspace();
  for (const content of ["a\nb\nc\n", "a\r\nb\r\nc\r\n", "a\nb\nc", "\uFEFFa\nb\nc\n"]) {
    plant(root, { f: content });
    await applyPatch(root, patch, { stateDir });
    expect(read("f")).toBe(content.replace("b", "B"));
  }
});

test("with no context, a new line follows the file's line ends unless it brings a CR of its own", async () => {
  const { root, stateDir, read } = workspace({ lf: "a\n", crlf: "a\r\n" });
  await applyPatch(root, `${header("lf")}@@ -1,0 +2 @@\n+b\r\n${header("crlf")}@@ -1,0 +2 @@\n+b\n`, { stateDir });
  expect([read("lf"), read("crlf")]).toEqual(["a\nb\r\n", "a\r\nb\r\n"]);
});

const DELETE_A = "--- a/A\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n";

test.each([
  ["NO_MATCH", "Hunk 1", `${header("f")}@@ -1 +1 @@\n-absent\n+x\n`],
  ["AMBIGUOUS_MATCH", "lines 1, 3", `${header("f")}@@ -9 +9 @@\n-x\n+z\n`],
  ["NO_MATCH", "holds more", "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"],
  ["NOT_FOUND", "missing", `${header("missing")}@@ -1 +1 @@\n-x\n+z\n`],
  ["ALREADY_EXISTS", '"f"', "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+x\n"],
  ["PROTECTED_PATH", ".git/hooks", "--- /dev/null\n+++ b/.git/hooks/x\n@@ -0,0 +1 @@\n+x\n"],
  ["PROTECTED_PATH", ".env", "diff --git a/.env b/x\ncopy from .env\ncopy to x\n"],
  ["PARENT_SEGMENT", "..", "diff --git a/f b/../f\nrename from f\nrename to ../f\n"],
  ["BAD_PATCH", '"l"', "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+f\n"],
  ["BAD_PATCH", "i.png", "diff --git a/i.png b/i.png\nindex 1..2 100644\nGIT binary patch\nliteral 1\nIc\n"],
  ["BAD_PATCH", "i.png", "diff --git a/i.png b/i.png\nBinary files a/i.png and b/i.png differ\n"],
  ["AMBIGUOUS_MATCH", "lines 1, 3", `${header("f")}@@\n-x\n+z\n`],
  ["BAD_PATCH", "starts with none", `${header("f")}@@ -1,3 +1,3 @@\n-x\n+z\ny\n-x\n`],
  ["BAD_PATCH", "overlap", `${header("f")}@@ -2 +2 @@\n-y\n+z\n@@ -2 +2 @@\n-y\n+w\n`],
  ["BAD_PATCH", "starts with none", `${header("f")}@@ -1 +1 @@\n-x\n+z\ny\n-x\n+z\n`],
  ["BAD_PATCH", "twice, or to itself", rename("f", "f")],
  ["BAD_PATCH", "twice, or to itself", rename("f", "g") + rename("f", "h")],
  ["BAD_PATCH", '"…/f"', "--- /home/someone/f\n+++ /home/someone/g\n@@ -1 +1 @@\n-x\n+z\n"],
  ["BAD_PATCH", "wrong line numbers", header("f") + "@@ -9 +9 @@\n-y\n+z\n".repeat(1_001)],
  ["BAD_PATCH", "no hunk", `diff --git a/f b/f\n${"x\n".repeat(500_000)}`],
  ["BAD_PATCH", "no hunk", "diff --git a/f b/f\n"],
])("a later entry's %s (%s) leaves the earlier ones undone", async (code, cause, entry) => {
  const { root, stateDir } = workspace({ A: "a\n", f: "x\ny\nx\n", ".env": "x\n" });
  const before = snapshot(root);
  const error = await refusal(applyPatch(root, DELETE_A + entry, { stateDir }));
  expect([error.code, error.message]).toEqual([code, expect.stringContaining(cause)]);
  expect(snapshot(root)).toEqual(before);
});

test("a patch with CR line ends is refused for that", async () => {
  const { root, stateDir } = workspace();
  expect((await refusal(applyPatch(root, CHANGE_B.replaceAll("\n", "\r"), { stateDir }))).message).toContain(
    "CR alone",
  );
});

test.each(["", "just words\n", "@@ -1 +1 @@\n-a\n+b\n"])("what is no patch is refused: %j", async (patch) => {
  const { root, stateDir } = workspace();
  expect((await refusal(applyPatch(root, patch, { stateDir }))).code).toBe("BAD_PATCH");
});

/** A repository whose git folder lies outside the root, and the id of the tree that is on its disk. */
function repository(tree: Tree) {
  const place = workspace(tree);
  const inRepo = (args: string[], input?: string) =>
    git(place.root, [`--git-dir=${join(place.base, "git")}`, "--work-tree=.", ...args], input);
  inRepo(["init"]);
  const treeId = () => (inRepo(["add", "--all"]) + inRepo(["write-tree"])).trim();
  return { ...place, inRepo, treeId };
}

test("every kind of entry that git writes gives git's tree, and git reads our diff", async () => {
  needs("modes");
  const long = (word: string) => Array.from({ length: 30 }, (_, line) => `${word} ${line}\n`).join("");
  const { root, stateDir, inRepo, treeId } = repository({
    "gone/deep/a.txt": "gone\n",
    "old name.txt": long("moved"),
    "说明.md": long("中文"),
    'quo"te\ttab': "a\n",
    "run.sh": "echo\n",
    unfinished: "a\nb",
    finished: "a\nb\n",
    crlf: "a\r\nb\r\n",
    converted: "a\r\nb\r\n",
    marked: "\uFEFFa\n",
    "looks-like-a-patch": "-- a/x\nkeep\n",
    "was-empty": "",
  });
  const first = treeId();
  const before = snapshot(root);
  for (const name of ["gone", "old name.txt", "说明.md", "was-empty"]) fs.rmSync(join(root, name), { recursive: true });
  plant(root, {
    "new/new name.txt": long("moved"),
    "文档/说明 2.md": long("中文").replace("15", "十五"),
    'quo"te\ttab': "b\n",
    unfinished: "a\nb\n",
    finished: "a\nc",
    crlf: "a\r\nc\r\n",
    converted: "a\nb\n",
    marked: "a\n",
    "looks-like-a-patch": "++ b/x\nkeep\n",
    "new.sh": "new\n",
  });
  for (const name of ["run.sh", "new.sh"]) fs.chmodSync(join(root, name), 0o755);
  const second = treeId();

  const back = await applyPatch(root, inRepo(["diff", "-M", second, first]), { stateDir });
  expect([treeId(), snapshot(root)]).toEqual([first, before]);
  await undoChange(root, back.changeId, { stateDir });
  expect(treeId()).toBe(second);
  inRepo(["apply", "-"], back.diff);
  expect(treeId()).toBe(first);
  await applyPatch(root, inRepo(["diff", "-M", first, second]), { stateDir });
  expect(treeId()).toBe(second);
});

/** Many pairs of texts as the files of one tree, so that git runs only a few times. */
function filesFrom<T>(arbitrary: fc.Arbitrary<T>, count: number, side: (sample: T) => string) {
  return Object.fromEntries(
    fc.sample(arbitrary, { seed: 5, numRuns: count }).map((sample, n) => [`f${n}`, side(sample)]),
  );
}

const entriesOf = (patch: string) =>
  patch.split(/^(?=diff --git )/m).map((entry) => ({ entry, name: /a\/(f\d+)/.exec(entry)?.[1] as string }));

function patched(text: string, entry: string) {
  return String(applyHunks(new TextFile(Buffer.from(text), "f"), parsePatch(entry)[0].hunks, "f"));
}

test("for any two texts, git's diff and our own both lead from the one to the other", () => {
  const pieces = fc.constantFrom("a\n", "b\n", "\n", "c\r\n", "-- x\n", "++ y\n", "@@ z\n", "\\ w\n", "中", "\r");
  const text = fc.string({ unit: pieces, maxLength: 25, size: "max" });
  const [old, next] = [0, 1].map((side) => filesFrom(fc.tuple(text, text), 200, (pair) => pair[side]));
  const { root, inRepo, treeId } = repository(old);
  treeId();
  plant(root, next);
  for (const { entry, name } of [1, 3].flatMap((context) => entriesOf(inRepo(["diff", `-U${context}`])))) {
    const ours = `--- a/f\n+++ b/f\n${hunksBetween(old[name], next[name])}`;
    for (const patch of [entry, ours]) expect(patched(old[name], patch), patch).toBe(next[name]);
  }
});

test("on a file that has moved on, a patch gives what git apply gives or is refused, and never applies twice where git does not", () => {
  const lines = (maxLength: number) =>
    fc.string({
      unit: fc.constantFrom(..."abcdefgh".split("").map((letter) => `${letter}\n`)),
      maxLength,
      size: "max",
    });
  const parts = fc.tuple(lines(6), lines(2), lines(3), lines(6), lines(2), lines(2));
  const sides = [
    ([a, b, , d]) => a + b + d,
    ([a, , c, d]) => a + c + d,
    ([a, b, , d, top, end]) => top + a + b + d + end,
  ];
  const [old, next, movedOn] = sides.map((side) => filesFrom(parts, 200, side));
  const { root, inRepo, treeId, read } = repository(old);
  treeId();
  plant(root, next);
  const patch = inRepo(["diff"]);
  let agreed = 0;
  for (const start of [movedOn, next]) {
    plant(root, start);
    // git applies the entries that fit, and leaves a .rej file for each of the others.
    expect(() => inRepo(["apply", "--reject", "-"], patch)).toThrow();
    for (const { entry, name } of entriesOf(patch)) {
      const gitRefused = fs.existsSync(join(root, `${name}.rej`));
      fs.rmSync(join(root, `${name}.rej`), { force: true });
      let ours: string;
      try {
        ours = patched(start[name], entry);
      } catch {
        continue;
      }
      if (!gitRefused) expect(ours, entry).toBe(read(name));
      if (start === next) expect(gitRefused, `${start[name]}\n${entry}`).toBe(false);
      agreed += Number(!gitRefused);
    }
  }
  expect(agreed).toBeGreaterThan(50);
});

test.each(["diff.mnemonicPrefix", "diff.noprefix"])("git's patches apply when it is set to use %s", async (setting) => {
  const { root, stateDir, inRepo, treeId } = repository({ "a/gone": "gone\n", "b/kept": "1\n", "a/old": "moved\n" });
  const [first, before] = [treeId(), snapshot(root)];
  fs.rmSync(join(root, "a"), { recursive: true });
  plant(root, { "b/new": "new\n", "b/kept": "2\n", "b/moved": "moved\n" });
  treeId();
  await applyPatch(root, inRepo(["-c", `${setting}=true`, "diff", "--cached", "-R", "-M", first]), { stateDir });
  expect(snapshot(root)).toEqual(before);
});

test("diff -ruN creates and deletes, and counts that are one too high do not swallow the next file", async () => {
  const { root, stateDir } = workspace({ gone: "a\n", f: "a\n", g: "a\n" });
  const [now, never] = ["2026-01-01 08:00:00.000000000 +0800", "1970-01-01 08:00:00.000000000 +0800"];
  const patch = [
    `diff -ruN old/gone new/gone\n--- old/gone\t${now}\n+++ new/gone\t${never}\n@@ -1 +0,0 @@\n-a\n`,
    `diff -ruN old/made new/made\n--- old/made\t${never}\n+++ new/made\t${now}\n@@ -0,0 +1 @@\n+b\nOnly in old: x\n`,
    `${header("f")}@@ -1,2 +1,2 @@\n-a\n+b\n${header("g")}@@ -1 +1 @@\n-a\n+b\n`,
  ];
  await applyPatch(root, patch.join(""), { stateDir });
  expect(snapshot(root)).toEqual({ made: "b\n", f: "b\n", g: "b\n" });
});

test("copies count towards the limit on one change", async () => {
  const { root, stateDir } = workspace({ big: "x".repeat(15 * 2 ** 20) });
  const patch = Array.from({ length: 9 }, (_, copy) => rename("big", `copy-${copy}`, "copy")).join("");
  expect((await refusal(applyPatch(root, patch, { stateDir }))).message).toContain("One change can touch at most");
});

test("a file keeps its mode through several entries", async () => {
  needs("modes");
  const { root, stateDir } = workspace({ A: "a\n", locked: "a\nb\nc\n" });
  fs.chmodSync(join(root, "A"), 0o600);
  fs.chmodSync(join(root, "locked"), 0o444);
  await applyPatch(root, `${DELETE_A}--- /dev/null\n+++ b/A\n@@ -0,0 +1 @@\n+b\n`, { stateDir });
  expect(fs.statSync(join(root, "A")).mode & 0o777).toBe(0o600);
  const renameThenEdit = `${rename("locked", "f")}diff --git a/f b/f\n${CHANGE_B}`;
  expect((await refusal(applyPatch(root, renameThenEdit, { stateDir }))).code).toBe("PERMISSION_DENIED");
});

test("however entries are combined, the preview is all that happens, and undo takes it back", async () => {
  const tree = { a: "x\n", b: "y\n" };
  const [name, line] = [fc.constantFrom("a", "b", "c"), fc.constantFrom("x", "y")];
  const entry = fc.tuple(name, name, line, fc.nat(4)).map(([one, other, text, kind]) => {
    const start = `diff --git a/${one} b/${one}\n`;
    return [
      rename(one, other),
      rename(one, other, "copy"),
      `${start}--- a/${one}\n+++ /dev/null\n@@ -1 +0,0 @@\n-${text}\n`,
      `${start}--- /dev/null\n+++ b/${one}\n@@ -0,0 +1 @@\n+${text}\n`,
      `${start}${header(one)}@@ -1 +1 @@\n-${text}\n+z\n`,
    ][kind];
  });
  const { root, stateDir } = workspace(tree);
  const property = fc.asyncProperty(fc.array(entry, { minLength: 2, maxLength: 4 }), async (entries) => {
    const preview = await applyPatch(root, entries.join(""), { stateDir, dryRun: true }).catch(() => undefined);
    fc.pre(preview !== undefined);
    const results = [];
    for (const patch of [entries.join(""), preview.diff]) {
      const changeId = patch && (await applyPatch(root, patch, { stateDir })).changeId;
      results.push(snapshot(root));
      if (changeId) await undoChange(root, changeId, { stateDir });
      expect(snapshot(root)).toEqual(tree);
    }
    expect(results[1], preview.diff).toEqual(results[0]);
  });
  const renameThenDelete = [rename("a", "c"), "diff --git a/c b/c\n--- a/c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"];
  const renameThenCreate = [rename("a", "c"), "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x\n"];
  await fc.assert(property, { seed: 5, numRuns: 40, examples: [[renameThenDelete], [renameThenCreate]] });
});
