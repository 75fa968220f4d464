import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadLab } from "../../src/lab/lab.ts";
import { checkoutAt } from "../support/edition.ts";
import { makeLab } from "../support/fixture-lab.ts";

const fixture = (name: string) => new URL(`../fixtures/released/${name}`, import.meta.url);
const LAB = "08-safe-file-tools";

test("the manifest and the progress file of the first release open whole", async () => {
  const { root, courseDir } = makeLab();
  const { lab, read } = checkoutAt(root);
  cpSync(fixture("lab.json"), join(courseDir, "labs", LAB, "lab.json"));
  cpSync(fixture("progress.json"), join(root, ".lab", "progress.json"));
  const [manifest, progress] = ["lab.json", "progress.json"].map((name) =>
    JSON.parse(readFileSync(fixture(name), "utf8")),
  );

  expect(loadLab(courseDir, LAB).manifest).toMatchObject({ ...manifest, hidden: [] });
  expect((await lab()).output).toMatch(/08-safe-file-tools .*✓ 5\/5.*✗ 3\/5/);
  expect((await lab("hint", "08", "--test", "traversal")).output).toContain("Hint 2/");
  progress.labs[LAB].lab.hints.traversal = 2;
  expect(JSON.parse(read(".lab/progress.json"))).toEqual(progress);
});
