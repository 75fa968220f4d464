import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLines } from "../../src/system/log-file.ts";
import { workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

test("the file is closed by the time that a reader has stopped early", async () => {
  needs("/proc");
  const file = join(workspace({ log: "line\n".repeat(100_000) }).root, "log");
  const isOpen = () =>
    fs.readdirSync("/proc/self/fd").some((fd) => {
      return fs.statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false })?.ino === fs.statSync(file).ino;
    });
  for (let round = 0; round < 50; round++) {
    const lines = readLines(file, undefined);
    await lines.next();
    expect(isOpen()).toBe(true);
    await lines.return(undefined);
    expect(isOpen()).toBe(false);
  }
});
