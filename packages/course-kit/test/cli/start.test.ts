import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { copyFolder } from "../../../tools/test/support/copy-folder.ts";
import { checkoutAt } from "../support/edition.ts";
import { makeLab } from "../support/fixture-lab.ts";

const START = fileURLToPath(new URL("../../src/cli/start.mjs", import.meta.url));
const start = (cwd: string) =>
  execFileSync(process.execPath, [START, "main.ts", "x"], { cwd, encoding: "utf8" }).trim();

test("a script's bundle is never stale after an edit or a copy", { timeout: 600_000 }, () => {
  const { root, write } = checkoutAt(join(makeLab().root, "first"));
  write("word.ts", 'export const word: string = "old";');
  write(
    "main.ts",
    `if (process.argv.length > 9) await import("./absent.ts");
    console.log((await import("./word.ts")).word, process.argv[2], import.meta.url.split("/").at(-2));`,
  );
  expect([start(root), start(root)]).toEqual(["old x first", "old x first"]);
  write("word.ts", 'export const word: string = "new";');
  expect(start(root)).toBe("new x first");
  copyFolder(root, join(root, "..", "second"));
  expect(start(join(root, "..", "second"))).toBe("new x second");
});
