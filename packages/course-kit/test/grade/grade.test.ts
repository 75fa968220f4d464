import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { probeSandbox } from "@coding-agent/tools/internal";
import { describe, expect, test } from "vitest";
import { type Grade, mark } from "../../src/grade/mark.ts";
import { writeGradeBook } from "../../src/grade/reports.ts";
import { listStudents, locate } from "../../src/grade/submission.ts";
import { readSource, writeSource, writeText } from "../../src/lab/files.ts";
import { loadLab, sourceDir } from "../../src/lab/lab.ts";
import { LAB, makeCheckout, PATIENT, snapshot } from "../support/checkout.ts";
import { generateClass } from "./class.ts";

const sandbox = await probeSandbox();
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A checkout with an empty class, to which students hand in the solution with some code before it. */
function makeDesk() {
  const checkout = makeCheckout();
  const folder = join(checkout.root, "class");
  mkdirSync(folder);
  const handIn = (path: string, prelude = "") => {
    const files = readSource(sourceDir(checkout.lab, "solution"));
    writeSource(join(folder, path), files.set("index.ts", prelude + files.get("index.ts")));
  };
  return { ...checkout, folder, handIn, out: join(checkout.root, "out") };
}

describe("grade", PATIENT, () => {
  test("marks one student of each kind, and changes no submission", async () => {
    const { run, root, courseDir, lab, folder, out } = makeDesk();
    const expected = generateClass(courseDir, folder, 15);
    // The loop needs a short deadline, which honest code could miss on a busy machine. It is marked apart.
    const [loop] = expected.splice(
      expected.findIndex(({ status }) => status === "timeout"),
      1,
    );
    renameSync(join(folder, loop.student), join(root, "loop"));
    const confinement = { sandbox: sandbox.available, hidden: [] };
    const [[, located]] = locate(join(root, "loop"), [lab]);
    const stopped = await mark("loop", lab, located, { suite: "lab", language: "en", timeoutMs: 2000, confinement });
    expect(stopped).toMatchObject({ passed: 0, total: 5, status: "timeout" });

    const before = snapshot(folder);
    const { code, output } = await run(["grade", "class", "--out", "out"]);
    expect(code, output).toBe(0);
    expect(snapshot(folder)).toEqual(before);

    const { version, grades } = readJson(out, "grades.json");
    expect([version, grades.length]).toEqual([1, 14]);
    for (const each of expected) {
      expect(grades.find(({ student }: Grade) => student === each.student)).toMatchObject({ ...each, lesson: LAB });
      const { score, tests } = readJson(out, "gradescope", each.student, "results.json");
      expect([score, tests.length]).toEqual([each.passed, 5]);
    }
    expect(output).toContain("[14/14]");
    expect(output).toMatch(/^symlink-escape +3\/14 +21%$/m);
    expect(output).toMatch(/^prefix-check +1 /m);
  });

  test("keeps students' code from answers, classmates and the disk in the sandbox", async ({ skip }) => {
    if (!sandbox.available && process.env.REQUIRE_SANDBOX !== "1") skip(sandbox.reason);
    const { run, root, lab, folder, handIn, out } = makeDesk();
    writeText(join(folder, "bo", "notes.txt"), "private");
    const unseen = [join(sourceDir(lab, "solution"), "index.ts"), join(lab.dir, "lab.json"), join(folder, "bo")];
    const tests = join(lab.dir, "tests", "lab.test.ts");
    const before = snapshot(lab.dir);
    handIn(
      "ana",
      `import fs from "node:fs";
      for (const path of ${JSON.stringify([tests, join(root, "left-behind")])}) try { fs.appendFileSync(path, "x"); } catch {}
      throw new Error("saw " + ${JSON.stringify([tests, ...unseen])}.map((path) => fs.existsSync(path)));`,
    );
    await run(["grade", "class", "--out", "out", "--require-sandbox"]);

    expect(readJson(out, "grades.json").grades[0].note).toContain("saw true,false,false,false");
    expect(existsSync(join(root, "left-behind"))).toBe(false);
    expect(snapshot(lab.dir)).toEqual(before);
  });

  test("says so when there is no sandbox, and still hides the instructor's variables", async () => {
    const { runProcess: run, root, handIn, out } = makeDesk();
    handIn("ana", 'if (process.env.API_KEY) throw new Error("leaked");\n');
    handIn("bo");
    const env = { PATH: root, API_KEY: "secret" };
    expect((await run(["grade", "class", "--out", "out", "--require-sandbox"], { env })).code).toBe(1);
    expect(existsSync(out)).toBe(false);

    expect((await run(["grade", "class", "--out", "out"], { env })).output).toContain("There is no sandbox here");
    expect(readJson(out, "grades.json")).toMatchObject({
      sandbox: false,
      grades: [
        { passed: 5, note: "" },
        { passed: 5, note: "Identical to the solution." },
      ],
    });
  });

  test("marks no one when the solution itself fails here", async () => {
    const { run, lab, handIn, out } = makeDesk();
    handIn("ana");
    writeText(join(lab.dir, "tests", "lab.test.ts"), 'throw new Error("broken suite");');
    const { code, output } = await run(["grade", "class", "--out", "out"]);
    expect([code, existsSync(out)]).toEqual([1, false]);
    expect(output).toContain("does not pass here: broken suite");
  });

  test.each([
    [["nowhere"], "is not a folder"],
    [["class", "--out", join("class", "marks")], "never changed"],
    [["class", "--out", "out"], "already holds marks"],
    [["class", "--jobs", "0"], "from 1 to 64"],
  ])("refuses %j", async (args, message) => {
    const { run, handIn, out } = makeDesk();
    handIn("ana");
    writeText(join(out, "grades.csv"), "adjusted by hand");
    expect(await run(["grade", ...args])).toMatchObject({ code: 1, output: expect.stringContaining(message) });
    expect(snapshot(out)).toEqual({ "grades.csv": "adjusted by hand" });
  });
});

describe("finding a student's code", PATIENT, () => {
  test("looks past nesting, litter and the rest of a checkout, and tells labs apart", async () => {
    const { run, courseDir, lab, folder, handIn } = makeDesk();
    await run(["new", "09-more"]);
    const labs = [lab, loadLab(courseDir, "09-more")];
    const found = (student: string) => [...locate(join(folder, student), labs).values()];

    const course = "hw (1)/repo-main/bootcamps/coding-agent";
    cpSync(join(courseDir, "labs"), join(folder, "ana", course, "labs"), { recursive: true });
    for (const path of [course, `__MACOSX/${course}`]) handIn(`ana/${path}/labs/${LAB}/starter/src`);
    handIn("ana/hw (1)/repo-main/packages/tools/src");
    expect(found("ana")).toMatchObject([{ route: `${course}/labs/${LAB}/starter/src` }, { status: "not-started" }]);

    handIn("bo/src");
    expect(found("bo")).toMatchObject([{ route: "src" }, { status: "missing" }]);

    handIn("cy/starter/src");
    cpSync(join(labs[1].dir, "starter", "package.json"), join(folder, "cy", "starter", "package.json"));
    expect(found("cy")).toMatchObject([{ status: "missing" }, { route: "starter/src" }]);
  });

  test("gives a reason for links, archives and two versions, and guesses at none", () => {
    const { lab, folder, handIn } = makeDesk();
    handIn("two/old/src");
    handIn("two/new/src");
    for (const path of ["packed.zip", "inner/hw.zip", "roster.txt", "__MACOSX/._two"])
      writeText(join(folder, path), "");
    symlinkSync(sourceDir(lab, "solution"), join(folder, "linked"), "junction");
    mkdirSync(join(folder, "sly"));
    symlinkSync(sourceDir(lab, "solution"), join(folder, "sly", "src"), "junction");

    const reasons = listStudents(folder).map((name) => [name, locate(join(folder, name), [lab]).get(lab)]);
    const because = (text: string) => ({ obstacle: { message: { en: expect.stringContaining(text) } } });
    expect(reasons).toMatchObject([
      ["inner", because("hw.zip is an archive")],
      ["linked", because("not a folder")],
      ["packed.zip", because("not a folder")],
      ["sly", because("src is an archive or a link")],
      ["two", because("new/src, old/src")],
    ]);
  });
});

test("grades.csv has a BOM and CRLF, and keeps names as text", () => {
  const { out } = makeDesk();
  const cells = {
    张伟: "张伟",
    "=1+1": "'=1+1",
    "@sum": "'@sum",
    "007": "'007",
    "202400000123": "'202400000123",
    "20240123": "20240123",
    'Li, "Na"': '"Li, ""Na"""',
    "a;=1": '"a;=1"',
  };
  const rest = { lesson: LAB, passed: 0, total: 5, status: "error", pitfalls: [], note: "-a\nb", tests: [] } as const;
  const grades = Object.keys(cells).map((student) => ({ student, ...rest }));
  writeGradeBook(out, { version: 1, suite: "lab", sandbox: true, grades });

  const rows = Object.values(cells).map((cell) => `${cell},${LAB},0,5,error,,'-a b\r\n`);
  expect(readFileSync(join(out, "grades.csv"), "utf8")).toBe(
    `\ufeffstudent,lesson,passed,total,status,pitfalls,note\r\n${rows.join("")}`,
  );
});
