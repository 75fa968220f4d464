import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { needs } from "../../../tools/test/support/needs.ts";
import { readZip } from "../../src/lab/archive.ts";
import { derivePitfall } from "../../src/lab/pitfall.ts";
import { LAB, makeCheckout, PATIENT } from "../support/checkout.ts";
import { REPOSITORY, suite, testEntry } from "../support/fixture-lab.ts";
import { writeFiles } from "./layouts.ts";

// setup.sh downloads packages, so `pnpm verify:class` runs it. Here they are linked in.
test("the autograder holds no solution, and marks a lone file in Gradescope's folders", PATIENT, async () => {
  const { run, root, lab } = makeCheckout();
  writeFiles(lab.dir, [
    ["lab.json", JSON.stringify({ ...lab.manifest, hidden: [testEntry("secret-case")] })],
    ["tests/hidden.test.ts", suite('test("secret-case: loads", () => expect(lab.readFile).toBeDefined());')],
  ]);
  const command = ["autograder", "--lesson", "8", "--no-homework", "--out", "autograder.zip"];
  expect((await run(command)).output).toContain("with 6 autograder points");
  expect(await run(command)).toMatchObject({ code: 1, output: expect.stringContaining("already exists") });

  const files = await readZip(join(root, "autograder.zip"));
  expect([...files.keys()].filter((path) => !path.includes("/"))).toEqual(["setup.sh", "run_autograder"]);
  expect([...files.keys()].filter((path) => /solution|pitfalls\/|node_modules/.test(path))).toEqual([]);
  const naming = [...files].filter(([, bytes]) => bytes.includes("secret-case")).map(([path]) => path.split("/")[0]);
  expect(naming).toEqual(["hidden", "hidden"]);
  needs("sh");

  const home = join(root, "autograder");
  const checkout = join(writeFiles(join(home, "source"), files), "checkout");
  for (const dir of ["", "packages/course-kit", "packages/tools", "bootcamps/coding-agent"]) {
    symlinkSync(realpathSync(join(REPOSITORY, dir, "node_modules")), join(checkout, dir, "node_modules"));
  }
  mkdirSync(join(home, "results"));
  writeFiles(home, [
    ["run_autograder", files.get("run_autograder")],
    ["submission/workspace-path.ts", derivePitfall(lab, "prefix-check").get("workspace-path.ts")],
  ]);
  const env = { ...process.env, AUTOGRADER_DIR: home, AUTOGRADER_USER: userInfo().username };
  const { stderr } = await promisify(execFile)("bash", ["run_autograder"], { cwd: home, env });

  const { score, tests } = JSON.parse(readFileSync(join(home, "results", "results.json"), "utf8"));
  expect(score, stderr).toBe(5);
  expect(tests.at(-1)).toMatchObject({ name: `${LAB}: hidden test 1`, score: 1, visibility: "after_published" });
  expect(tests.filter(({ status }) => status === "failed")).toMatchObject([{ name: `${LAB}: symlink-escape` }]);
});
