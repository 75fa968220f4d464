import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFile } from "../../src/index.ts";
import { tryFolderLock } from "../../src/system/locks.ts";
import { changerArgs, concurrentEdits, editAfterKillRuns, journalFolder, killRuns } from "../support/crash-runs.ts";
import { CLI_ARGS, codeOf, snapshot, startNode, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

test("50 concurrent edits from two processes are all kept", async () => {
  const { root, stateDir } = workspace();
  expect(await concurrentEdits(root, [stateDir, stateDir], 50)).toBe(50);
});

test("also when each process has a state folder of its own", async () => {
  needs("named locks");
  const { root, stateDir } = workspace();
  expect(await concurrentEdits(root, [stateDir, `${stateDir}-2`], 50)).toBe(50);
});

test("a patch that is killed at any moment ends all old or all new", async () => {
  const { root, stateDir } = workspace();
  await killRuns(root, stateDir, 2);
  expect(new Set(Object.values(snapshot(root))).size).toBe(2);
}, 120_000);

test("what a user saves between a kill and the recovery is kept", async () => {
  const { root, stateDir } = workspace();
  expect((await editAfterKillRuns(root, stateDir, 2)).halfApplied).toBeGreaterThan(0);
}, 120_000);

test("many files need few descriptors", () => {
  needs("prlimit");
  const { root, stateDir } = workspace();
  const limited = ["--nofile=128", process.execPath, ...changerArgs(), "many", root, stateDir, "150"];
  expect(execFileSync("prlimit", limited, { encoding: "utf8" })).toBe("150 changed, 150 undone\n");
});

test("a write that runs out of room says so, and leaves the old content", () => {
  needs("prlimit");
  const { root, stateDir } = workspace({ f: "old" });
  const limited = ["--fsize=500000", process.execPath, ...changerArgs(), "write", root, stateDir];
  expect(execFileSync("prlimit", limited, { encoding: "utf8" })).toContain('"f" cannot be written');
  expect(snapshot(root)).toEqual({ f: "old" });
});

test("the command lists, recovers, undoes a task, restores a file, and empties the journal", async () => {
  const { root, stateDir } = workspace();
  const undo = (...args: string[]) =>
    startNode([...CLI_ARGS, "undo", "--root", root, ...args], { AGENT_STATE_DIR: stateDir }).done;
  const write = async (name: string) => (await writeFile(root, name, "", { stateDir })).changeId as string;
  const old = await write("old");
  const [first] = [await write("a"), await write("b")];
  writeFileSync(join(journalFolder(stateDir), "staging"), "");
  expect(await undo()).toMatchObject({
    stdout: expect.stringMatching(`${old} .*Create old\n\nThe journal holds 3 changes \\(0.0 MiB`),
    stderr: expect.stringContaining("interrupted"),
  });
  expect((await undo("--recover")).stdout).toMatch(/^Recovered/);
  const policy = join(stateDir, "policy.json");
  writeFileSync(
    policy,
    JSON.stringify({ version: 1, tools: { undo_change: "allow", delete_file: "allow", write_file: "allow" } }),
  );
  writeFileSync(join(root, "b"), "mine");
  expect((await undo(first, "--and-later", "--policy", policy)).stderr).toContain("--skip-changed");
  const { stdout } = await undo(first, "--and-later", "--skip-changed", "--policy", policy);
  expect([stdout, snapshot(root)]).toEqual([
    expect.stringContaining('Left "b": it has changed since'),
    { old: "", b: "mine" },
  ]);
  expect((await undo("last", "--file", "a", "--policy", policy)).stdout).toMatch(/^Restored "a" from change/);
  expect((await undo("--empty")).stderr).toContain("Nothing was deleted");
  expect((await undo("--empty", "--yes")).stdout).toMatch(/^Deleted 5 changes/);
  expect([(await undo()).stdout, snapshot(root)]).toEqual([
    expect.stringContaining("no change"),
    { old: "", a: "", b: "mine" },
  ]);
});

test("a change that waits for the lock can be cancelled at once", async () => {
  const { root, stateDir } = workspace();
  await writeFile(root, "a", "", { stateDir });
  const release = tryFolderLock(journalFolder(stateDir))[Symbol.dispose];
  const [first, controller] = [writeFile(root, "b", "", { stateDir }), new AbortController()];
  const second = codeOf(writeFile(root, "c", "", { stateDir, signal: controller.signal }));
  setTimeout(() => controller.abort(), 50);
  expect(await second).toBe("ABORTED");
  release?.();
  await first;
  expect(snapshot(root)).toEqual({ a: "", b: "" });
});
