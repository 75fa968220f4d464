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

test("the bundle of a script that uses the package's source runs on this Node", { timeout: 600_000 }, () => {
  const { root, write } = checkoutAt(join(makeLab().root, "first"));
  const internal = fileURLToPath(new URL("../../../tools/src/internal.ts", import.meta.url));
  write(
    "main.ts",
    `import { runProcess } from ${JSON.stringify(internal)};
    const limits = { timeoutMs: 60_000, maxOutputBytes: 100 };
    const { stdout } = await runProcess({ argv: [process.execPath, "-v"], cwd: ".", env: process.env, ...limits });
    console.log(String(stdout));`,
  );
  expect(start(root)).toBe(process.version);
});
