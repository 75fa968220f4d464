import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Queue } from "../../src/core/async.ts";
import { codeOf, sourceArgs, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const PROGRAM = `
import { execFileSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { createExecutor, listFiles, searchFiles } from ${JSON.stringify(new URL("../../src/index.ts", import.meta.url).href)};
// Node opens many modules at once, so the limit is lowered only after they have loaded.
execFileSync("prlimit", ["--nofile=100", "--pid", String(process.pid)]);
const [root, stateDir] = process.argv.slice(2);
const executor = await createExecutor({ root, stateDir });
const many = (tool, input) => Promise.all(Array.from({ length: 100 }, () => executor.execute({ tool, input })));
const outcomes = await Promise.all([many("search_files", { pattern: "x" }), many("read_file", { path: "a/b/1" })]);
const texts = [...new Set(outcomes.flat().map(({ text }) => text))];

const held = [];
try { for (;;) held.push(openSync("/dev/null")); } catch {}
const scarce = new Set();
for (let free = 0; free < 30; free++, closeSync(held.pop())) {
  scarce.add(await listFiles(root).then(({ entries }) => entries.length, (error) => error.code));
  scarce.add(await searchFiles(root, "x").then(({ matches }) => matches.length, (error) => error.code));
}
console.log(JSON.stringify({ texts, scarce: [...scarce] }));
`;

test("with few descriptors, a result is whole or is an error", () => {
  needs("prlimit");
  const { base, root, stateDir } = workspace({ "a/b/1": "x", "a/2": "x", "../program.mjs": PROGRAM });
  const args = [...sourceArgs(pathToFileURL(join(base, "program.mjs"))), root, stateDir];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ texts: ["a/2:1:x\na/b/1:1:x", "x"], scarce: ["IO_ERROR", 4, 2] });
});

test("a job that is cancelled in line takes no turn with it", async () => {
  const turns = new Queue<string>();
  const order: string[] = [];
  const job = (name: string) => async () => void order.push(name);
  const first = turns.run("key", undefined, job("first"));
  const cancelled = codeOf(turns.run("key", AbortSignal.abort(), job("cancelled")));
  await Promise.all([first, turns.run("key", undefined, job("last"))]);
  await turns.run("key", undefined, job("later"));
  expect([await cancelled, order]).toEqual(["ABORTED", ["first", "last", "later"]]);
});
