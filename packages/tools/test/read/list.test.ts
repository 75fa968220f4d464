import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, type ListOptions, listFiles, searchFiles } from "../../src/index.ts";
import { asOrdinaryUser, codeOf, executorOn, plant, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { needs, where } from "../support/needs.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "text\n"]));
const listed = async (root: string, path = ".", options: ListOptions = {}) =>
  (await listFiles(root, path, options)).entries.map((entry) => entry.path);

describeOnEachWalk("listing", () => {
  test("each folder comes just before its contents, and no locale affects the order", async () => {
    const { root } = workspace(files("b", "a/z", "a.txt", "a-b", "C", "中", "é", "..a"));
    const { entries, ...rest } = await listFiles(root);
    expect(entries.map(({ path }) => path)).toEqual(["..a", "C", "a", "a/z", "a-b", "a.txt", "b", "é", "中"]);
    expect(entries.slice(2, 4).map(({ type }) => type)).toEqual(["directory", "file"]);
    expect(rest).toEqual({ truncated: false, skipped: [] });
  });

  test("pages of any size join up to the whole", async () => {
    const { root } = workspace(files("a/b/c", "a/b/d", "a/e", "a-f", "g/h", "i"));
    const whole = await listed(root);
    for (let maxEntries = 1; maxEntries <= whole.length; maxEntries++) {
      const joined: string[] = [];
      let after: string | undefined;
      do {
        const page = await listFiles(root, ".", { maxEntries, after });
        joined.push(...page.entries.map(({ path }) => path));
        expect(page.truncated).toBe(joined.length < whole.length);
        after = page.nextAfter;
      } while (after);
      expect(joined).toEqual(whole);
    }
    expect(await listed(root, ".", { after: "a/deleted" })).toEqual(["a/e", "a-f", "g", "g/h", "i"]);
  });

  test("the depth limit sets truncated only if it hid something", async () => {
    const { root } = workspace({ ...files("a/.env", "b/c/d.ts"), "empty/": "" });
    expect(await listFiles(root, ".", { maxDepth: 2 })).toMatchObject({ truncated: true, entries: { length: 4 } });
    expect(await listFiles(root, ".", { maxDepth: 3 })).toMatchObject({ truncated: false, entries: { length: 5 } });
    expect((await listFiles(root, ".", { maxDepth: 1, glob: "*.ts" })).truncated).toBe(true);
    expect((await listFiles(root, ".", { maxDepth: 1, glob: "*.js" })).truncated).toBe(false);
  });

  test("protected paths, .git and node_modules are left out; links on request, and never followed", async () => {
    const { root } = workspace({
      ...files(".env", ".git/config", "node_modules/zod/dist/a.js", "node_modules/zod/.npmrc", "src/a.ts", "src/k.pem"),
      ".gitignore": "dist/\n!.env\n",
      alias: { link: "src" },
      out: { link: "../repo-secret" },
      ...where("file links", { "notes.txt": { link: ".env" } }),
    });
    expect(await listed(root)).toEqual([".gitignore", "src", "src/a.ts"]);
    expect(await listed(root, ".", { links: true })).toEqual([".gitignore", "alias", "out", "src", "src/a.ts"]);
    expect(await listed(root, "node_modules/zod")).toEqual(["node_modules/zod/dist", "node_modules/zod/dist/a.js"]);
    expect(await listed(root, "alias")).toEqual(["alias/a.ts"]);
    expect(await listed(root, "alias", { rules: { protect: ["src/*.ts"] } })).toEqual([]);
    expect(await codeOf(listFiles(root, "src/a.ts"))).toBe("NOT_A_DIRECTORY");
  });

  test("a glob is matched from the root, and one without a slash at any depth", async () => {
    const { base } = workspace();
    const root = join(base, "src", "project");
    plant(root, files("a.ts", "lib/src/b.ts", "src/c.ts", "src/d/.e.ts", "src/f.js", "app/(shop)/[id].tsx"));
    expect(await listed(root, ".", { glob: "src/**/*.ts" })).toEqual(["src/c.ts", "src/d/.e.ts"]);
    expect(await listed(root, "src", { glob: "*.{ts,js}" })).toEqual(["src/c.ts", "src/d/.e.ts", "src/f.js"]);
    expect(await listed(root, ".", { glob: "./*.ts" })).toEqual(["a.ts"]);
    expect(await listed(root, ".", { glob: "app/(shop)/[id].tsx" })).toEqual(["app/(shop)/[id].tsx"]);
    expect(await listed(root, ".", { rules: { paths: ["src/**"], extensions: [".js"] } })).toEqual([
      "src",
      "src/d",
      "src/f.js",
    ]);
  });

  test("what cannot be listed is reported, and the rest is listed", async () => {
    needs("any name");
    const { base, root } = workspace({
      ...files("closed/a", "open/b", "back\\slash"),
      ".gitignore": Buffer.from("\uFEFFopen", "utf16le"),
    });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.of(0xd6, 0xd0)]), "");
    fs.chmodSync(join(root, "closed"), 0);
    const { entries, skipped } = await asOrdinaryUser(base, () => listFiles(root));
    fs.chmodSync(join(root, "closed"), 0o755);
    expect(entries.map(({ path }) => path)).toEqual([".gitignore", "closed", "open", "open/b"]);
    expect(skipped).toEqual([
      { path: ".gitignore", code: "BAD_ENCODING" },
      { path: "back\\slash", code: "INVALID_INPUT" },
      { path: "closed", code: "PERMISSION_DENIED" },
      { path: "\uFFFD\uFFFD", code: "BAD_ENCODING" },
    ]);
  });
});

test("random .gitignore files, with CRLF or a BOM, hide from listings and searches what they hide from git", async () => {
  const tree = [
    "a.log",
    "keep.log",
    "A.LOG",
    "build/x",
    "a/build/x",
    "a/build/y.log",
    "a/b/build",
    "a/b/c.log",
    "a/[x]/z",
    "# x",
  ];
  const { base, root } = workspace(files(...tree));
  // The repository is kept elsewhere, so that our own rules answer and not git.
  const apart = ["--git-dir", join(base, "apart.git"), "--work-tree", root];
  git(root, [...apart, "init"]);
  const patterns = [
    "*.log",
    "keep.log",
    "build",
    "build/",
    "/build",
    "b/",
    "a/b",
    "**/x",
    "a/**",
    "*/",
    "b/*",
    "\\[x\\]/",
    "\\# x",
    "# x",
    "x  ",
  ];
  const rule = fc.tuple(fc.constantFrom("", "", "!"), fc.constantFrom(...patterns)).map((parts) => parts.join(""));
  const file = fc
    .tuple(fc.constantFrom("", "\uFEFF"), fc.array(rule, { maxLength: 4 }), fc.constantFrom("\n", "\r\n"))
    .map(([bom, rules, end]) => bom + rules.map((one) => one + end).join(""));
  const property = fc.asyncProperty(file, file, file, async (top, middle, low) => {
    plant(root, { ".gitignore": top, "a/.gitignore": middle, "a/b/.gitignore": low });
    const expected = git(root, [...apart, "ls-files", "-z", "--others", "--exclude-standard"])
      .split("\0")
      .filter((path) => tree.includes(path))
      .sort();
    expect((await listed(root, ".", { glob: "*" })).filter((path) => tree.includes(path)).sort()).toEqual(expected);
    expect((await searchFiles(root, "text")).matches.map(({ path }) => path).sort()).toEqual(expected);
  });
  const examples: [string, string, string][] = [
    ["build/\n", "!build/\n", ""],
    ["*.log\n!keep.log\n", "", "!c.log\n"],
  ];
  await fc.assert(property, { seed: 3, numRuns: 40, examples });
  expect(await listed(root, ".", { glob: "*", gitignore: false })).toHaveLength(tree.length + 3);
});

test("a glob that backtracks without end is stopped", async () => {
  const { root } = workspace(files("a".repeat(200)));
  expect(await codeOf(listFiles(root, ".", { glob: `${"*a".repeat(20)}*b` }))).toBe("TIMEOUT");
  expect(await listed(root)).toHaveLength(1);
});

test("list_files keeps to the budget, and its notes lead through the whole tree", async () => {
  const names = Array.from(
    { length: 2_500 },
    (_, index) => `${index < 400 ? "long".repeat(50) : "s"}${10_000 + index}`,
  );
  const { call } = await executorOn(files(...names));
  const joined: string[] = [];
  for (let next: object | undefined = { maxEntries: 9_999 }; next; ) {
    const { text } = await call("list_files", next);
    const lines = text.split("\n");
    expect(Buffer.byteLength(text) <= LIMITS.resultBytes && lines.length <= 2_000).toBe(true);
    const note = /list again with (.*)\]$/.exec(text);
    joined.push(...(note ? lines.slice(0, -1) : lines));
    next = note ? JSON.parse(note[1]) : undefined;
  }
  expect(joined).toEqual(names);
});

test.each([
  ["pkg/web", "src/**/*.ts", ["pkg/web/src/a.ts"]],
  ["pkg/web", "pkg/*/src/*.ts", ["pkg/web/src/a.ts"]],
  [".", "app/[user-id]/*", ["app/[user-id]/page.tsx"]],
  [".", "app/[[...all]]/*.[jt]sx", ["app/[[...all]]/page.tsx"]],
  [".", "node_modules/zod/*.json", ["node_modules/zod/package.json"]],
  [".", "*.ts, *.js", ["b.js", "pkg/web/src/a.ts"]],
  [".", "*.{ts,md} *.js", ["b.js", "pkg/web/src/a.ts"]],
  [".", "*.(ts|js)", ["b.js", "pkg/web/src/a.ts"]],
  [".", "a,b.txt", ["a,b.txt"]],
  [".", "pkg/", ["pkg/web/src/a.ts"]],
])("in %s the glob %s finds the files meant", async (path, glob, meant) => {
  const { root } = workspace(
    files(
      "pkg/web/src/a.ts",
      "b.js",
      "a,b.txt",
      "app/[user-id]/page.tsx",
      "app/[[...all]]/page.tsx",
      "node_modules/zod/package.json",
    ),
  );
  expect(await listed(root, path, { glob })).toEqual(meant);
});

test("an empty result says what was not looked at, and nothing of a protected file", async () => {
  const { call, root } = await executorOn({ ...files("a.log", "real/b.log", "real/c"), ".gitignore": "*.log\n.env\n" });
  fs.symlinkSync(join(root, "real"), join(root, "alias"), "junction");
  const ask = async () => [
    (await call("list_files", { glob: "{*.log,.env}" })).text,
    (await call("search_files", { pattern: "hidden" })).text,
  ];
  const before = await ask();
  for (const text of before) {
    expect(text).toMatch(/^\[No \w+\]\n\[Left out as ignored: "a.log", "real\/b.log"\..*"gitignore" to false\]\n/);
    expect(text).toMatch(/\n\[Links not followed: "alias"\..*\n\[Protected files/);
  }
  plant(root, { ".env": "hidden" });
  expect(await ask()).toEqual(before);
  expect((await call("list_files", { glob: "real" })).text).toContain('send "**/real/**"');
});

test("an entry that readdir wrongly calls a link, as in a OneDrive folder, is listed", async () => {
  const { root } = workspace(files("a/b.txt"));
  onTestFinished(() => void vi.restoreAllMocks());
  const answers = { isSymbolicLink: true, isFile: false, isDirectory: false };
  for (const [method, answer] of Object.entries(answers)) vi.spyOn(fs.Dirent.prototype, method).mockReturnValue(answer);
  expect(await listed(root)).toEqual(["a", "a/b.txt"]);
});
