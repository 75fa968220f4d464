import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { CHANGER_ARGS, concurrentEdits, killRuns } from "../support/crash-runs.ts";
import { snapshot, workspace } from "../support/fixtures.ts";

test("50 concurrent edits from two processes are all kept", async () => {
  const { root, stateDir } = workspace();
  expect(await concurrentEdits(root, [stateDir, stateDir], 50)).toBe(50);
});

test.skipIf(process.platform === "darwin")("also when each process has a state folder of its own", async () => {
  const { root, stateDir } = workspace();
  expect(await concurrentEdits(root, [stateDir, `${stateDir}-2`], 50)).toBe(50);
});

test("a patch that is killed at any moment ends all old or all new", async () => {
  const { root, stateDir } = workspace();
  await killRuns(root, stateDir, 4);
  expect(new Set(Object.values(snapshot(root))).size).toBe(2);
}, 120_000);

test.skipIf(process.platform !== "linux")("a write that runs out of room says so, and leaves the old content", () => {
  const { root, stateDir } = workspace({ f: "old" });
  const limited = ["--fsize=500000", process.execPath, ...CHANGER_ARGS, "write", root, stateDir];
  expect(execFileSync("prlimit", limited, { encoding: "utf8" })).toContain('"f" cannot be written');
  expect(snapshot(root)).toEqual({ f: "old" });
});
