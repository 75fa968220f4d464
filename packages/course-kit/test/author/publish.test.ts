import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import { parseSync } from "vite";
import { expect, test } from "vitest";
import { needs } from "../../../tools/test/support/needs.ts";
import { buildEdition } from "../../src/author/edition/build.ts";
import { deadLinks } from "../../src/gate/links.ts";
import { findCourse } from "../../src/lab/course.ts";
import { readSource } from "../../src/lab/files.ts";
import { listLabs, loadLab, sourceDir } from "../../src/lab/lab.ts";
import { PATIENT, snapshot } from "../support/checkout.ts";
import { IN_LAB, makeStaff } from "../support/edition.ts";
import { LESSON, manifestWith, NAME, REPOSITORY, SOLUTION, testEntry } from "../support/fixture-lab.ts";

const history = (cwd: string) => execFileSync("git", ["log", "--all", "--patch"], { cwd, encoding: "utf8" });
const SECRETS = /a \+ b|a - b|a \/ 2|secret/;

test("an edition holds no answer, in its files or its history, until it is released", PATIENT, async () => {
  needs("git");
  const { staff, edition } = makeStaff({
    ...manifestWith({ hidden: [testEntry("secret-case")] }),
    "tests/hidden.test.ts": "// secret",
    "tests/hidden-data.json": '"secret"',
    "solution.old/index.ts": SOLUTION,
    "model-answers.md": "secret",
    ".env": "secret",
    "answers.md": "# Why add?\n",
    "README.md": `${LESSON}See [the \`add\` answer](solution/src/index.ts#L2 "x"), [next](../02-again/README.md).\n`,
  });
  staff.write("class/ana/index.ts", "secret");
  staff.write("docs/.gitignore", "draft.md");
  staff.write("docs/draft.md", "secret");

  expect(await staff.lab("publish", "edition", "--lessons", "1")).toMatchObject({ code: 0, stderr: "" });
  expect(history(edition.root)).toContain("TODO: add them.");
  expect(history(edition.root)).not.toMatch(SECRETS);
  expect(Object.values(snapshot(join(edition.root, "bootcamps"))).join()).not.toMatch(SECRETS);
  expect(readdirSync(join(edition.root, IN_LAB, ".."))).toEqual([NAME]);
  expect(edition.read(`${IN_LAB}/starter/ANSWERS.md`)).toBe("# Why add?\n");
  expect(edition.read(`${IN_LAB}/README.md`)).toBe(
    `${LESSON}See the \`add\` answer (not released yet), next (not released yet).\n`,
  );
  expect(deadLinks(join(edition.root, "README.md"), edition.read("README.md"))).toEqual([]);
  expect(yaml.load(edition.read(".github/workflows/check.yml"))).toMatchObject({ on: ["push", "pull_request"] });

  edition.write("private-notes.md", "not for students");
  expect((await staff.lab("publish", "edition", "--solutions", "01")).code).toBe(0);
  expect(edition.read(`${IN_LAB}/solution/src/index.ts`)).toBe(SOLUTION);
  expect(edition.read(`${IN_LAB}/README.md`)).toBe(staff.read(`${IN_LAB}/README.md`));
  expect(edition.read(`${IN_LAB}/lab.json`)).toContain("secret-case");
  expect(edition.has(`${IN_LAB}/../02-again/solution`)).toBe(false);
  expect(history(edition.root)).not.toContain("not for students");

  const released = history(edition.root);
  expect((await staff.lab("publish", "edition", "--solutions", "01")).code).toBe(0);
  expect(await staff.lab("publish", "edition")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("stays in its history"),
  });
  edition.append(`${IN_LAB}/starter/src/index.ts`, "// mine");
  expect((await staff.lab("publish", "edition", "--solutions", "1-2")).stderr).toContain("index.ts has been edited");
  expect(history(edition.root)).toBe(released);
});

test.for([
  [["docs/out"], "among the course's own files"],
  [["."], "something other than an edition"],
  [["edition", "--lessons", "1,7"], 'Unknown lesson "7"'],
  [["edition", "--lessons", "1", "--solutions", "2"], "not in --lessons"],
] as const)("publish refuses %j", async ([args, message]) => {
  const { staff } = makeStaff();
  const before = readdirSync(staff.root);
  expect(await staff.lab("publish", ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readdirSync(staff.root)).toEqual(before);
});

test.for([
  ["starter/src/index.ts", "derived from solution/src"],
  ["starter/src/extra.ts", "derived from solution/src"],
  ["starter/ANSWERS.md", "come from the lab's answers.md"],
] as const)("publish stops at an edit of %s, which students would not get", async ([path, message]) => {
  const { staff } = makeStaff({ [path]: "// edited" });
  expect(await staff.lab("publish", "edition.zip")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(staff.has("edition.zip")).toBe(false);
});

test.for(["edition", "edition.zip"])("publish withdraws no lesson from %s unless it is told to", async (target) => {
  const { staff } = makeStaff();
  await staff.lab("publish", target, "--lessons", "1");
  expect(await staff.lab("publish", target, "--lessons", "2")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/take lessons 01 away.*--lessons 01 02/),
  });
  expect((await staff.lab("publish", target, "--lessons", "2", "--withdraw")).code).toBe(0);
});

test("publish refuses an emptied clone, whose history may hold the answers", async () => {
  needs("git");
  const { staff, edition } = makeStaff();
  execFileSync("git", ["init", "--quiet", edition.root]);
  const commit = ["-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "--allow-empty", "-m", "old"];
  execFileSync("git", commit, { cwd: edition.root });
  expect((await staff.lab("publish", "edition")).code).toBe(1);
  expect(readdirSync(edition.root)).toEqual([".git"]);
});

test(
  "in an edition the gate reports the student's own counts, and no command needs the solution",
  PATIENT,
  async () => {
    const { staff, edition } = makeStaff();
    await staff.lab("publish", "edition");
    edition.install();
    const code = `${IN_LAB}/starter/src/index.ts`;
    const shipped = edition.read(code);
    expect(await edition.gate("--started")).toMatchObject({
      code: 0,
      output: expect.stringContaining("No lab has been started"),
    });

    edition.edit(code, /throw new .*/, "return a + b;");
    const half = await edition.gate("--started");
    expect(half.output).toContain("yours: 1 passed, 1 failed\nobservedTests: 2\ncovers: add\n");
    expect(half).toMatchObject({ code: 1, output: expect.not.stringContaining("02-again") });

    edition.edit(code, /throw new .*/, "return a * 2;");
    const [solved, published] = await Promise.all([edition.gate("01"), edition.gate("01", "--published")]);
    expect(solved).toMatchObject({ code: 0, output: expect.stringContaining("yours: 2 passed, 0 failed") });
    expect(published).toMatchObject({ code: 0, output: expect.stringContaining("starter: 2 failed, 0 passed") });

    expect((await edition.lab("diff", "1", "--yes")).output).toContain("has not been released");
    await edition.lab("hint", "1", "--test", "add");
    expect((await edition.lab("hint", "1", "--test", "add")).output).toMatch(/no more hints.*README\.md\n/);
    expect((await edition.lab("reset", "1", "--yes")).code).toBe(0);
    expect(edition.read(code)).toBe(shipped);
    expect((await edition.lab("grade", ".")).output).toContain("unknown command");
  },
);

test("the edition of the real course is whole, small and free of answers", PATIENT, () => {
  const { name: course, dir } = findCourse(REPOSITORY);
  const lessons = listLabs(dir);
  const files = buildEdition(REPOSITORY, { course, lessons, solutions: [] });
  const texts = new Map([...files].map(([path, bytes]) => [path, String(bytes)]));
  expect([...texts.keys()].filter((path) => /^bootcamps.*(solution|pitfalls|hidden)/.test(path))).toEqual([]);
  const automation = [...texts.keys()].filter((path) => /^(\.github|\.ci|scripts\/windows)\//.test(path));
  expect(automation).toEqual([".github/workflows/check.yml"]);
  expect(texts.get("package.json")).not.toContain("verify:windows");

  const everything = [...texts.values()].join("\n");
  for (const lab of lessons.map((name) => loadLab(dir, name))) {
    const solution = [...readSource(sourceDir(lab, "solution")).values()];
    for (const text of solution.filter((each) => each.includes("#region")))
      expect(everything.includes(text), lab.name).toBe(false);
  }
  // Each static import of a file is of one that the edition has.
  for (const [path, text] of [...texts].filter(([path]) => path.endsWith(".ts"))) {
    const targets = parseSync(path, text).module.staticImports.map(({ moduleRequest }) => moduleRequest.value);
    for (const target of targets.filter((each) => each.startsWith("."))) {
      expect(texts.has(new URL(target, `file:///${path}`).pathname.slice(1)), `${path}: ${target}`).toBe(true);
    }
  }
  const locked = Object.keys(yaml.load(texts.get("pnpm-lock.yaml")).packages);
  expect(locked.filter((key) => /^(vitest|tsx|zod)@/.test(key)).length).toBeGreaterThanOrEqual(3);
  expect(locked.filter((key) => /biome|changesets|stryker|^ai@|csv-|hono|jschardet/.test(key))).toEqual([]);
});
