import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const readJson = (path: string) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

test("the root manifest, which a git install sees, mirrors this package's", () => {
  const [ours, facade] = [readJson("../package.json"), readJson("../../../package.json")];
  const asSeenHere = JSON.parse(JSON.stringify(facade).replaceAll("packages/tools/", ""));
  for (const key of [
    "version",
    "exports",
    "bin",
    "engines",
    "dependencies",
    "peerDependencies",
    "peerDependenciesMeta",
  ]) {
    expect(asSeenHere[key], key).toEqual(ours[key]);
  }
  expect(asSeenHere.files).toEqual([...ours.files, "package.json"]);
  expect(JSON.stringify([ours, facade])).not.toMatch(/"(workspace|catalog):/);
});

test("a user's tests can call it from a VM context, as Jest and Vitest's VM pools do", async () => {
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const vitest = join(dirname(createRequire(import.meta.url).resolve("vitest/package.json")), "vitest.mjs");
  const args = [vitest, "run", "--pool=vmForks", "--reporter=json", "read/lab-08", "changes/session"];
  const report = JSON.parse((await promisify(execFile)(process.execPath, args, { cwd })).stdout);
  expect(report.numFailedTests).toBe(0);
  expect(report.numPassedTests).toBeGreaterThan(0);
});
