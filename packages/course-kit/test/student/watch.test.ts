import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sourceDir } from "../../src/lab/lab.ts";
import { makeCheckout, PATIENT } from "../support/checkout.ts";

test.each([
  ["events", []],
  ["polling", ["--poll"]],
])("watch by %s outlives a syntax error, an endless loop and saves by rename", PATIENT, async (_, flags) => {
  const { root, lab, src, start, run } = makeCheckout();
  const save = (text: string) => {
    writeFileSync(join(src, ".draft"), text);
    renameSync(join(src, ".draft"), join(src, "workspace-path.ts"));
  };
  const { stdin, shows, ended } = start(["watch", "08", ...flags]);

  // Pressed during the first run, so it has to wait for the result.
  stdin.write("h");
  await shows("0 of 5 passed");
  await shows("Hint 1/3 for read-and-list");

  save("\nexport const = ;");
  await shows("Syntax error");
  await shows("workspace-path.ts:2");

  const looping = join(root, "looping");
  save(`import fs from "node:fs";\nfs.writeFileSync(${JSON.stringify(looping)}, "");\nwhile (fs) {}`);
  await vi.waitUntil(() => existsSync(looping), PATIENT);

  save(readFileSync(join(sourceDir(lab, "solution"), "workspace-path.ts"), "utf8"));
  await shows("5 of 5 passed");
  await shows("pnpm agent --mine --show 08");
  stdin.write("n");
  await shows("This is the last lesson");

  await run(["new", "09-more"]);
  stdin.write("n");
  await shows("09-more");
  await shows("0 of 2 passed");
  stdin.write("r");
  await shows("Running the tests");
  stdin.write("q");
  expect((await ended).code).toBe(0);
});
