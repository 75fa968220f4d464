import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labMain } from "../../src/cli/lab.ts";
import { verifyLessonMain } from "../../src/cli/verify-lesson.ts";
import { checkoutAt, IN_LAB } from "../support/edition.ts";
import { makeLab } from "../support/fixture-lab.ts";
import { startInProcess } from "../support/terminal.ts";

function makeTwoCourses() {
  const { root, courseDir } = makeLab();
  const second = join(root, "bootcamps", "algebra");
  cpSync(courseDir, second, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  const checkout = checkoutAt(root);
  checkout.write("package.json", '{ "defaultCourse": "coding-agent" }');
  return { ...checkout, second };
}

test("each course has its own gate, and --all proves them all", { timeout: 600_000 }, async () => {
  const { root, second, write, gate } = makeTwoCourses();
  write("bootcamps/algebra/labs/01-arithmetic/lab.json", "{");
  const asItsScript = (root, terminal) => verifyLessonMain(root, { ...terminal, packageDir: second });
  for (const run of [
    gate("01", "--course", "algebra"),
    startInProcess(asItsScript, root, ["01"]).ended,
    startInProcess(verifyLessonMain, root, ["--all"], { cwd: join(second, "labs") }).ended,
  ]) {
    expect(await run).toMatchObject({ code: 1, output: expect.stringMatching(/algebra.*not valid JSON/) });
  }
  expect((await gate("--all")).output).toContain("1 of 2 lessons passed; failed: algebra/01-arithmetic");
  expect((await gate("01", "--course", "..")).stderr).toBe(
    'Unknown course "..". Courses in bootcamps: algebra, coding-agent\n',
  );
});

test("each course has its own progress, and printed commands stay in it", async () => {
  const { root, second, lab, has, write } = makeTwoCourses();
  await lab("hint", "1", "--test", "add", "--course", "algebra");
  expect([has(".lab/courses/algebra/progress.json"), has(".lab/progress.json")]).toEqual([true, false]);
  expect((await lab("--course", "algebra")).output).toContain("run pnpm lab --course algebra watch 01");
  expect((await lab()).output).toContain("run pnpm lab watch 01");
  expect((await startInProcess(labMain, root, [], { cwd: second }).ended).output).toContain("run pnpm -w lab watch 01");
  write("package.json", "{}");
  expect((await lab()).stderr).toContain("Name a course with --course");
});

test("a course with no labs is an error, but can be given its first", async () => {
  const { root, lab, gate } = checkoutAt(makeLab().root);
  rmSync(join(root, IN_LAB), { recursive: true });
  mkdirSync(join(root, IN_LAB, "starter", "node_modules"), { recursive: true });
  for (const run of [lab(), lab("check"), gate("--all")]) {
    expect(await run).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("There are no labs") });
  }
  expect((await lab("new", "01-first")).code).toBe(0);
  expect((await lab()).output).toContain("01-first");
});
