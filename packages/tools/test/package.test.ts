import { readFileSync } from "node:fs";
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
