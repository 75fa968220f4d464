import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { parseMatch, ripgrepArguments, runRipgrep, searchCode } from "#lab";
import { LONG_TIMEOUT_MS, timersLeftBy } from "../../../test-support/timers.ts";
import { makeWorkspace } from "../../../test-support/workspace.ts";

// Starting a process can take seconds on a busy machine.
vi.setConfig({ testTimeout: 45_000 });

const standIn = (act: string) => [process.execPath, fileURLToPath(new URL("stand-in.mjs", import.meta.url)), act];

function expectStandInKilled(root: string): void {
  expect(existsSync(join(root, "gave-up")), "nothing killed the process; it ended by itself").toBe(false);
  const pid = Number(readFileSync(join(root, "pid"), "utf8"));
  // Signal 0 only asks whether the process exists.
  expect(() => process.kill(pid, 0), "the process is still running").toThrow();
}

test("matches: gives the path, line number and text of each match", async () => {
  const long = `needle ${"长".repeat(100_000)}`;
  const { root } = makeWorkspace({
    "a.ts": "one\n  needle: 1 \nthree\nneedle",
    "crlf.txt": "\uFEFFneedle\r\nother\r\n",
    "gbk.txt": Buffer.concat([Buffer.from("needle "), Buffer.from([0xd6, 0xd0, 0x0a])]),
    "long.txt": `${long}\n`,
    "src/说明 文档.md": "找到 needle 了\n",
  });

  expect(await searchCode(root, "ne+dle")).toEqual({
    matches: [
      { path: "a.ts", line: 2, text: "  needle: 1 " },
      { path: "a.ts", line: 4, text: "needle" },
      { path: "crlf.txt", line: 1, text: "needle" },
      { path: "gbk.txt", line: 1, text: "[this line is not UTF-8]" },
      { path: "long.txt", line: 1, text: long },
      { path: "src/说明 文档.md", line: 1, text: "找到 needle 了" },
    ],
    truncated: false,
  });

  const record = (path: object, text: string, type = "match") =>
    JSON.stringify({ type, data: { path, line_number: 7, lines: { text } } });
  expect(parseMatch(record({ text: "./.config/a" }, "\n"))).toEqual({ path: ".config/a", line: 7, text: "" });
  expect(parseMatch(record({ text: ".old./a" }, "a\rb\t\r\n"))).toEqual({ path: ".old./a", line: 7, text: "a\rb\t" });
  expect(parseMatch(record({ text: "a" }, "a\r")).text, "a CR alone ends no line").toBe("a\r");
  expect(parseMatch(record({ bytes: "1tA=" }, "a\n")), "a name that is not UTF-8").toBeUndefined();
  expect(parseMatch(record({ text: "a" }, "a\n", "context")), "a record that is no match").toBeUndefined();
  expect(ripgrepArguments("a", ".")).toEqual(
    expect.arrayContaining(["--json", "--no-config", "--sort=path", "--crlf"]),
  );
});

test("no-match: finding nothing is a result", async () => {
  const { root } = makeWorkspace({ "a.txt": "hay\n" });

  expect(await searchCode(root, "needle")).toEqual({ matches: [], truncated: false });
  expect(await searchCode(makeWorkspace().root, "needle")).toEqual({ matches: [], truncated: false });
});

test("no-shell: a shell's special characters are only a pattern", async () => {
  const { root } = makeWorkspace({ "a.txt": 'say "hi there"\nit\'s $HOME or %OS%\n' });

  // Put between quotes for a shell, this pattern closes them and sends the output to a file.
  await searchCode(root, 'say|" > "planted.txt');
  expect(existsSync(join(root, "planted.txt")), "a shell ran the pattern").toBe(false);

  expect((await searchCode(root, '"hi there"')).matches).toMatchObject([{ line: 1 }]);
  expect((await searchCode(root, "it's \\$HOME or %OS%")).matches).toMatchObject([{ line: 2 }]);
  expect((await searchCode(root, "s ")).matches, "a space counts").toMatchObject([{ line: 2 }]);
});

test("not-a-flag: a pattern or a path that starts with a dash is no option", async () => {
  const { root } = makeWorkspace({ "usage.txt": "--invert-match\n--version\n", "-old/a.txt": "needle\n" });

  expect((await searchCode(root, "--invert-match")).matches, "pattern taken for a flag").toEqual([
    { path: "usage.txt", line: 1, text: "--invert-match" },
  ]);
  expect((await searchCode(root, "--version")).matches).toMatchObject([{ line: 2 }]);
  const inFolder = await runRipgrep(root, ripgrepArguments("needle|version", "-old"));
  expect(inFolder.matches).toMatchObject([{ path: "-old/a.txt" }]);
});

test("bad-pattern: passes on ripgrep's reason", async () => {
  const { root } = makeWorkspace({ "a.ts": "add(1, 2)\n" });

  await expect(searchCode(root, "add(")).rejects.toThrow(/搜索出错.*unclosed group/s);
  // An error is an error even after a match, and its words can come in pieces.
  await expect(searchCode(root, "needle", { command: standIn("complain") })).rejects.toThrow(/搜索出错.*没有.+限/s);
  // The exit code decides, not whether there were words.
  expect((await searchCode(root, "needle", { command: standIn("warn") })).matches).toHaveLength(1);
});

test("crash: part of an answer is not an answer", async () => {
  const { root } = makeWorkspace();

  await expect(searchCode(root, "needle", { command: standIn("panic") })).rejects.toThrow("搜索进程异常");
  // Killed, but not by your timer.
  await expect(searchCode(root, "needle", { command: standIn("killed") })).rejects.toThrow("搜索进程异常");
  await expect(searchCode(root, "needle", { command: [join(root, "missing")] })).rejects.toThrow("搜索进程异常");
});

test("timeout: ends a search that hangs, and leaves no timer", async () => {
  // One keeps printing, one closes its output, and one prints what may make your code throw.
  const endings = { busy: /操作超时/, mute: /操作超时/, garbled: /./ };
  let timeoutMs = 400;
  for (const [act, ending] of Object.entries(endings)) {
    const { root } = makeWorkspace();
    // On a busy machine the deadline can come before the stand-in has started. Then allow it longer.
    for (; ; timeoutMs *= 2) {
      await expect(searchCode(root, "needle", { command: standIn(act), timeoutMs }), act).rejects.toThrow(ending);
      if (existsSync(join(root, "pid")) || timeoutMs > 10_000) break;
    }
    expectStandInKilled(root);
  }

  const { root } = makeWorkspace({ "a.txt": "needle\nneedle\n" });
  const timers = await timersLeftBy(async () => {
    const search = (pattern: string, options = {}) =>
      searchCode(root, pattern, { timeoutMs: LONG_TIMEOUT_MS, ...options });
    const missing = { command: [join(root, "missing")] };
    await Promise.allSettled([
      search("needle"),
      search("needle", { maxMatches: 1 }),
      search("add("),
      search("a", missing),
    ]);
  });
  expect(timers, "timers left running").toBe(0);
});

test("result-cap: stops at the cap, and says so only if there is more", async () => {
  const { root } = makeWorkspace({ "a.txt": "needle\nneedle\n", "b.txt": "needle\n" });

  expect(await searchCode(root, "needle", { maxMatches: 2 })).toMatchObject({
    matches: [{ path: "a.txt" }, { path: "a.txt" }],
    truncated: true,
  });
  expect((await searchCode(root, "needle", { maxMatches: 3 })).truncated, "exactly at the cap").toBe(false);

  // This output never ends, so collecting it all and slicing cannot work.
  const endless = await searchCode(root, "needle", {
    command: standIn("endless"),
    maxMatches: 5,
    timeoutMs: LONG_TIMEOUT_MS,
  });
  expect(endless.matches).toHaveLength(5);
  expect(endless.truncated).toBe(true);
  expectStandInKilled(root);
  expect(await searchCode(root, "needle", { maxMatches: 0 })).toEqual({ matches: [], truncated: true });
});
