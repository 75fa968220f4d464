import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, type SearchOptions, searchFiles } from "../../src/index.ts";
import { codeOf, executorOn, isRoot, refusal, workspace } from "../support/fixtures.ts";
import { needs, where } from "../support/needs.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const found = async (root: string, pattern: string, options: SearchOptions = {}) =>
  (await searchFiles(root, pattern, options)).matches.map(({ path, line, text }) => `${path}:${line}:${text}`);

describeOnEachWalk("search", () => {
  test("gives lines with their context, whatever the file's marks and line ends", async () => {
    const text = "one\r\n针 two\r\nthree";
    const { root } = workspace({
      bom: `\uFEFF${text}`,
      lf: text.replaceAll("\r", ""),
      wide: Buffer.from(`\uFEFF${text}`, "utf16le"),
    });
    const match = { line: 2, text: "针 two", before: ["one"], after: ["three"] };
    const matches = ["bom", "lf", "wide"].map((path) => ({ path, ...match }));
    expect(await searchFiles(root, "^针 \\w+$", { context: 2 })).toEqual({ matches, truncated: false, skipped: [] });
    expect(await found(root, "^(one|three)$", { path: "bom" })).toEqual(["bom:1:one", "bom:3:three"]);
  });

  test("returns nothing that a listing would hide", async () => {
    const hidden = [".env", "src/a.log", "src/k.pem", "src/node_modules/x/i.js", ".git/config", "private/p.ts"];
    const { root } = workspace({
      ...Object.fromEntries([...hidden, "src/a.ts", "src/.b.js"].map((path) => [path, "needle"])),
      ".gitignore": "*.log\n!.env\n",
      ".ignore": "*.ts",
      ...where("file links", { "notes.txt": { link: ".env" } }),
      out: { link: "../repo-secret" },
      alias: { link: "src" },
    });
    const rules = { protect: ["private/**"] };
    expect(await found(root, "needle|SECRET", { rules })).toEqual(["src/.b.js:1:needle", "src/a.ts:1:needle"]);
    expect(await found(root, "needle", { path: "alias", glob: "*.{ts,log}" })).toEqual(["alias/a.ts:1:needle"]);
    expect(await found(root, "needle", { glob: "*.log", gitignore: false })).toEqual(["src/a.log:1:needle"]);
    expect(await found(root, "needle", { path: "src/node_modules/x" })).toEqual(["src/node_modules/x/i.js:1:needle"]);
  });
});

test("the pattern is data, and the user's ripgrep configuration is ignored", async () => {
  const { root } = workspace({ a: "--help\n$(x)\nCase\n", config: "--ignore-case\n", "empty/": "" });
  vi.stubEnv("RIPGREP_CONFIG_PATH", join(root, "config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await found(root, "--help")).toEqual(["a:1:--help"]);
  expect(await found(root, "$(x)", { literal: true })).toEqual(["a:2:$(x)"]);
  expect(await found(root, "CASE")).toEqual([]);
  expect(await found(root, "^CASE", { ignoreCase: true })).toEqual(["a:3:Case"]);
  expect(await searchFiles(root, "x", { path: "empty" })).toEqual({ matches: [], truncated: false, skipped: [] });
});

test("a bad pattern, a timeout and an abort are told apart", async () => {
  const { root } = workspace({ a: "text\n".repeat(5_000_000) });
  for (const path of [".", "a"]) {
    expect(await refusal(searchFiles(root, "a(", { path }))).toMatchObject({
      code: "INVALID_INPUT",
      message: expect.stringContaining("unclosed group"),
    });
  }
  for (const pattern of ["", "a\nb", "a\\nb", "a\0", 7])
    expect(await codeOf(searchFiles(root, pattern as string))).toBe("INVALID_INPUT");
  expect(await codeOf(searchFiles(root, "text", { timeoutMs: 1 }))).toBe("TIMEOUT");
  expect(await codeOf(searchFiles(root, "text", { signal: AbortSignal.timeout(1) }))).toBe("ABORTED");
});

test("a crash of ripgrep is not taken for no match", async () => {
  needs("/proc");
  const { root } = workspace({ a: "text\n".repeat(5_000_000) });
  const killer = setInterval(() => {
    const children = fs
      .readdirSync("/proc/self/task")
      .map((task) => fs.readFileSync(`/proc/self/task/${task}/children`, "utf8"));
    for (const pid of children.join(" ").match(/\d+/g) ?? []) process.kill(Number(pid), "SIGKILL");
  }, 1);
  onTestFinished(() => clearInterval(killer));
  expect((await refusal(searchFiles(root, "absent", { path: "a" }))).message).toContain("ripgrep crashed (SIGKILL)");
});

test("a cut is the same on every run, and pages join up to the whole", async () => {
  const names = Array.from({ length: 60 }, (_, index) => `d${index % 7}/f${index}`).sort();
  const { root } = workspace(Object.fromEntries(names.map((name) => [name, "hit\nmiss\nhit"])));
  const joined: string[] = [];
  let after: string | undefined;
  do {
    const page = await searchFiles(root, "hit", { maxMatches: 15, after });
    joined.push(...page.matches.map(({ path, line }) => `${path}:${line}`));
    expect(page.truncated).toBe(joined.length < 120);
    after = page.nextAfter;
  } while (after);
  expect(joined).toEqual(names.flatMap((name) => [`${name}:1`, `${name}:3`]));
});

test("a long line is cut around its match, and text cannot imitate ripgrep's output", async () => {
  const { root } = workspace({
    far: `${"😀".repeat(500_000)}needle${"中".repeat(500_000)}`,
    dense: "needle".repeat(100_000),
    json: "9:7:needle",
  });
  const [dense, far, json, ...more] = (await searchFiles(root, "needle")).matches;
  expect(dense.text).toMatch(/^(needle){66}need…$/);
  expect(far.text).toMatch(/^…(😀){30}needle中+…$/u);
  expect([json.line, more]).toEqual([1, []]);
});

test("a stray byte hides no line, and a binary file that matches is named", async () => {
  const { root } = workspace({
    gbk: Buffer.from("needle \xd6\xd0", "latin1"),
    late: `needle\n${"x\n".repeat(200_000)}\0`,
    early: "\0needle",
    other: Buffer.of(0xd6, 0),
    ok: "needle",
  });
  const { matches, skipped } = await searchFiles(root, "needle");
  expect(matches.map(({ text }) => text)).toEqual(["needle \uFFFD\uFFFD", "needle"]);
  expect(skipped).toEqual([
    { path: "early", code: "BINARY_FILE" },
    { path: "late", code: "BINARY_FILE" },
  ]);
});

test.skipIf(isRoot)("an unreadable folder or file is reported, and the rest is searched", async () => {
  needs("modes");
  const { root } = workspace({ "closed/a": "needle", shut: "needle", ".env": "", ok: "needle" });
  for (const name of ["closed", "shut", ".env"]) fs.chmodSync(join(root, name), 0);
  const { matches, skipped } = await searchFiles(root, "needle");
  fs.chmodSync(join(root, "closed"), 0o755);
  expect(matches).toHaveLength(1);
  expect(skipped).toEqual(["closed", "shut"].map((path) => ({ path, code: "PERMISSION_DENIED" })));
});

test("search_files shows only what read_file may read, and asks if reading would", async () => {
  const tree = { "src/a.ts": "one\nneedle\nneedle", "b.txt": "needle" };
  const under = (read_file: unknown) =>
    executorOn(tree, { policy: { version: 1, tools: { search_files: "allow", read_file } } as never });
  const narrow = await under({ mode: "allow", paths: ["src/**"] });
  expect((await narrow.call("search_files", { pattern: "needle", context: 1 })).text).toBe(
    "src/a.ts-1-one\nsrc/a.ts:2:needle\nsrc/a.ts:3:needle",
  );
  expect((await narrow.call("search_files", { pattern: "needle", path: "b.txt" })).error?.code).toBe(
    "PATH_NOT_ALLOWED",
  );
  expect((await (await under("deny")).call("search_files", { pattern: "x" })).error?.code).toBe("TOOL_DENIED");
  expect((await (await under("ask")).call("search_files", { pattern: "x" })).error?.code).toBe("APPROVAL_DENIED");
});

test("search_files keeps to the budget, and says how to go on", async () => {
  const { call } = await executorOn({ a: `needle ${"x".repeat(500)}\n`.repeat(500) });
  const { text, result } = await call("search_files", { pattern: "needle", context: 20, maxMatches: 500 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.resultBytes);
  expect(text).toContain(`search again with {"after":"a:${(result as { matches: [] }).matches.length}"}]`);
});

test("encoding finds text that is not UTF-8, and an empty result suggests it", async () => {
  const { root, call } = await executorOn({ gbk: Buffer.from("c4e3bac30d0a", "hex"), bom: "\uFEFF你好" });
  expect(await found(root, "^你好$", { encoding: "GB2312" })).toEqual(["bom:1:你好", "gbk:1:你好"]);
  expect((await call("search_files", { pattern: "你好", path: "gbk" })).text).toContain('set "encoding"');
});

test("a multiline match gives each of its lines, on either line end, and never runs into the next file", async () => {
  const { root } = workspace({ a: "x\nf(\n  1)\nf(\n", b: "  1)\n", crlf: "f(\r\n  1)\r\n" });
  const lines = ["a:2:f(", "a:3:  1)", "crlf:1:f(", "crlf:2:  1)"];
  expect(await found(root, "f\\(\\n +1\\)", { multiline: true })).toEqual(lines);
  expect(await found(root, "f\\(.*?\\)", { multiline: true })).toEqual(lines);
  expect(await found(root, "f(\n  1)", { multiline: true, literal: true, after: "a:2" })).toEqual(lines.slice(1));
  for (const pattern of ["a\nb", "a\\nb"])
    expect((await refusal(searchFiles(root, pattern))).hint).toContain("multiline");
});

test("files and counts come in pages, less what is excluded", async () => {
  const { call } = await executorOn({ a: "x x\nx\n", b: "y", c: "x", "d.test.ts": "x", e: "x", "test/f": "x" });
  const text = async (input: object) =>
    (await call("search_files", { pattern: "x", exclude: ["*.test.ts", "test"], ...input })).text;
  expect(await text({ mode: "files" })).toBe("a\nc\ne");
  expect(await text({ mode: "count", maxMatches: 2 })).toBe(
    'a:2\nc:1\n[Cut. To go on, search again with {"after":"c:0"}]',
  );
  expect(await text({ mode: "count", after: "c:0" })).toBe("e:1");
});

test("one match with wide Chinese context still fits, with the way to go on", async () => {
  const wide = `${"中".repeat(500)}\n`.repeat(20);
  const { call } = await executorOn({ a: `${wide}needle\n${wide}needle\n` });
  const { text } = await call("search_files", { pattern: "needle", context: 20 });
  expect(text).toMatch(/\na:21:needle\n.*search again with \{"after":"a:21"\}\]$/s);
});
