import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { probeSandbox } from "@coding-agent/tools/internal";
import { describe, expect, test } from "vitest";
import { needs } from "../../../tools/test/support/needs.ts";
import { readSource, writeSource, writeText } from "../../src/lab/files.ts";
import { sourceDir } from "../../src/lab/lab.ts";
import { deriveStarter } from "../../src/lab/starter.ts";
import { LAB, makeCheckout, PATIENT, snapshot } from "../support/checkout.ts";
import { generateClass } from "./class.ts";

const sandbox = await probeSandbox();
const GRADE = ["grade", "class", "--out", "out", "--unsandboxed"];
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
    const { run, courseDir, folder, out } = makeDesk();
    const expected = generateClass(courseDir, folder, 15);
    // The loop needs a short deadline, which honest code could miss on a busy machine. mark.test.ts has one.
    const [loop] = expected.splice(
      expected.findIndex(({ status }) => status === "timeout"),
      1,
    );
    rmSync(join(folder, loop.student), { recursive: true });

    const before = snapshot(folder);
    const { code, output } = await run(GRADE);
    expect(code, output).toBe(0);
    expect(snapshot(folder)).toEqual(before);

    const { version, grades } = readJson(out, "grades.json");
    expect([version, grades.length]).toEqual([1, 14]);
    for (const each of expected) {
      const grade = grades.find(({ student }) => student === each.student);
      expect(grade).toMatchObject({ ...each, lesson: LAB });
      expect(readJson(out, "gradescope", each.student, "results.json").score).toBe(each.passed + grade.homework.passed);
    }
    expect(readdirSync(join(out, "feedback")).length).toBe(14);
    expect(output).toContain("[14/14]");
    expect(output).toMatch(/^symlink-escape +lab +3\/5 +60%$/m);
    expect(output).toMatch(/^prefix-check +1 /m);
  });

  test("writes all that the released grades.json held, lists the absent, and loses no earlier marks", async () => {
    const { run, root, lab, folder, handIn, out } = makeDesk();
    handIn("ana/src");
    writeSource(join(folder, "bo", "src"), deriveStarter(lab));
    mkdirSync(join(folder, "cy"));
    writeText(join(root, "roster.csv"), "name,id\nana,1\nbo,2\ncy,3\ndi,4\n");
    writeText(join(out, "gradebook.csv"), "marked by hand");
    const { output } = await run([...GRADE, "--roster", "roster.csv", "--force"]);

    const released = readJson(import.meta.dirname, "fixtures", "released", "grades.json");
    // A note's wording is for people, and may change.
    const grades = released.grades.map((grade) => ({ ...grade, note: expect.any(String) }));
    expect(readJson(out, "grades.json")).toMatchObject({
      ...released,
      sandbox: sandbox.available,
      grades: [...grades, { student: "di", status: "missing" }],
    });
    expect(output).toContain("Absent (1): di");
    expect(Object.values(snapshot(out))).toContain("marked by hand");
  });

  test("keeps what was typed into the gradebook, and adds it up", async () => {
    const { run, handIn, out } = makeDesk();
    handIn("ana");
    handIn("bo");
    const file = join(out, "gradebook.csv");
    await run([...GRADE, "--no-homework"]);
    // As a German Excel saves it: sorted, with semicolons, a decimal comma, a changed mark and a new column.
    writeText(
      file,
      "Student;Student ID;08 lab (5);08 written answers;Tests passed (5);Status;Notes;Oral\nbo;;4;;5;;;good\nana;;5;1,5;5;;;\n",
    );
    await run([...GRADE, "--no-homework", "--force", "--lang", "zh"]);
    expect(readFileSync(file, "utf8")).toMatch(/备注,总分,Oral\r\nana,,5,1.5,5,.*,6.5,\r\nbo,,4,,5,.*,4,good\r\n$/);
  });

  test("keeps students' code from answers, classmates and the disk in the sandbox", async ({ skip }) => {
    needs("sandbox");
    if (!sandbox.available && process.env.REQUIRE_SANDBOX !== "1") skip(sandbox.reason);
    const { run, root, lab, folder, handIn, out } = makeDesk();
    writeText(join(folder, "bo", "notes.txt"), "private");
    const hiddenTests = join(lab.dir, "tests", "hidden-data.json");
    writeText(hiddenTests, "SECRET");
    const unseen = [join(sourceDir(lab, "solution"), "index.ts"), join(lab.dir, "lab.json"), join(folder, "bo")];
    const tests = join(lab.dir, "tests", "lab.test.ts");
    const before = snapshot(lab.dir);
    handIn(
      "ana",
      `import fs from "node:fs";
      for (const path of ${JSON.stringify([tests, join(root, "left-behind")])}) try { fs.appendFileSync(path, "x"); } catch {}
      throw new Error("saw " + ${JSON.stringify([tests, ...unseen])}.map((path) => fs.existsSync(path)) + "." + await fs.promises.readFile(${JSON.stringify(hiddenTests)}).catch(() => "") + ".");`,
    );
    await run(["grade", "class", "--out", "out", "--require-sandbox"]);

    expect(readJson(out, "grades.json").grades[0].note).toContain("saw true,false,false,false..");
    expect(existsSync(join(root, "left-behind"))).toBe(false);
    expect(snapshot(lab.dir)).toEqual(before);
  });

  test("stops when there is no sandbox, and if told to go on still hides the instructor's variables", async () => {
    const { runProcess: run, root, handIn, out } = makeDesk();
    handIn("ana", 'if (process.env.API_KEY) throw new Error("leaked");\n');
    handIn("bo");
    const env = { PATH: root, API_KEY: "secret" };
    const refusal = await run(["grade", "class", "--class", "out"], { env });
    expect([refusal.code, existsSync(out)]).toEqual([1, false]);
    expect(refusal.output).toMatch(/WSL 2.*Gradescope.*--unsandboxed/s);

    expect((await run(GRADE, { env })).output).toContain("There is no sandbox here");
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
    const { code, output } = await run(GRADE);
    expect([code, existsSync(out)]).toEqual([1, false]);
    expect(output).toContain("does not pass here: broken suite");
  });

  test.each([
    [["nowhere"], "does not exist"],
    [["class", "--out", join("class", "marks")], "never changed"],
    [["class", "--out", "out"], "already holds marks"],
    [["class", "--roster", join("out", "grades.csv")], "no row names the columns"],
    [["class", "--jobs", "0"], "from 1 to 64"],
  ])("refuses %j", async (args, message) => {
    const { run, handIn, out } = makeDesk();
    handIn("ana");
    writeText(join(out, "grades.csv"), "adjusted by hand");
    expect(await run(["grade", "--unsandboxed", ...args])).toMatchObject({
      code: 1,
      output: expect.stringContaining(message),
    });
    expect(snapshot(out)).toEqual({ "grades.csv": "adjusted by hand" });
  });
});
