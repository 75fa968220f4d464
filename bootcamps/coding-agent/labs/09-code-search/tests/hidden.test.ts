import { expect, test } from "vitest";
import { parseMatch, ripgrepArguments, runRipgrep, searchCode } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

test("other-records: reads other records of ripgrep's", () => {
  const match = (path: string, lines: object) =>
    parseMatch(JSON.stringify({ type: "match", data: { path: { text: path }, line_number: 120, lines } }));

  expect(match("./a./b/.c", { text: "\t\r\r\n" })).toEqual({ path: "a./b/.c", line: 120, text: "\t\r" });
  expect(match("..x/y", { text: "" })).toEqual({ path: "..x/y", line: 120, text: "" });
  expect(match("a/b", { bytes: "/w==" })).toEqual({ path: "a/b", line: 120, text: "[this line is not UTF-8]" });
  for (const type of ["begin", "end", "summary"])
    expect(parseMatch(JSON.stringify({ type, data: {} }))).toBeUndefined();
});

test("other-searches: takes any pattern and path, and counts lines towards the cap", async () => {
  const { root } = makeWorkspace({ "--files/a b.txt": "-- -- --\r\nx\r\n-e\r\n", "z.txt": "--\n" });
  const path = "--files/a b.txt";

  expect(await runRipgrep(root, ripgrepArguments("--", "--files"), { maxMatches: 1 })).toEqual({
    matches: [{ path, line: 1, text: "-- -- --" }],
    truncated: false,
  });
  expect((await searchCode(root, "-e$")).matches).toEqual([{ path, line: 3, text: "-e" }]);
  expect(await searchCode(root, "", { maxMatches: 3 })).toMatchObject({ matches: { length: 3 }, truncated: true });
  expect(await searchCode(root, "X", { maxMatches: 0 })).toEqual({ matches: [], truncated: false });
});

test("other-endings: tells ripgrep's own error from any other ending", async () => {
  const { root } = makeWorkspace({
    "a.txt": "a\n",
    "exit.cjs": 'console.error("error"); process.exit(+process.argv[2]);',
  });
  const exitWith = (code: number) => runRipgrep(root, [String(code)], { command: [process.execPath, "exit.cjs"] });

  await expect(runRipgrep(root, ripgrepArguments("a", "no-such-folder"))).rejects.toThrow(/搜索出错.*no-such-folder/s);
  expect(await exitWith(1)).toEqual({ matches: [], truncated: false });
  await expect(exitWith(3)).rejects.toThrow("搜索进程异常");
});
