import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { copyFolder } from "../../../tools/test/support/copy-folder.ts";
import { needs } from "../../../tools/test/support/needs.ts";
import { makeZip, readZip } from "../../src/lab/archive.ts";
import { mergeCode, mergeProse } from "../../src/student/update/merge.ts";
import { PATIENT, snapshot } from "../support/checkout.ts";
import { IN_LAB, makeStaff } from "../support/edition.ts";
import { MANIFEST, MARKER } from "../support/fixture-lab.ts";

const CAPSTONE = { version: 1, title: MANIFEST.title, rubric: MANIFEST.rubric };
const CODE = `${IN_LAB}/starter/src/index.ts`;
const ANSWERS = `${IN_LAB}/starter/ANSWERS.md`;
const SOLUTION = `${IN_LAB}/solution/src/index.ts`;

/** A student who has cloned the first edition and solved `add`. */
async function makeClass() {
  needs("git");
  const made = makeStaff({ "answers.md": "1. Why?\n" });
  await made.staff.lab("publish", "edition", "--lessons", "1");
  execFileSync("git", ["clone", "--quiet", made.edition.root, made.student.root]);
  made.student.edit(CODE, /\/\/ TODO: add them.\n.*/, "return b + a;");
  return made;
}

describe("update", PATIENT, () => {
  test("from git brings a lesson and a rewording, and keeps and backs up the work", async () => {
    const { staff, student } = await makeClass();
    student.write(CODE, student.read(CODE).replaceAll("\n", "\r\n"));
    student.append(ANSWERS, "Because.\n");
    student.append(`${IN_LAB}/tests/lab.test.ts`, "// my note\n");
    student.write(`${IN_LAB}/starter/src/mine.ts`, "// mine\n");
    const work = student.read(CODE);
    student.append("README.md", "By me.\n");
    staff.append(`${IN_LAB}/tests/lab.test.ts`, "// revised\n");
    staff.edit(SOLUTION, "add them.", "return the sum.");
    staff.edit(SOLUTION, "export function double", "/** Twice a. */\nexport function double");
    staff.edit(`${IN_LAB}/lab.json`, MARKER, `${MARKER}!`);
    staff.write(`${IN_LAB}/answers.md`, "1. Why add?\n");
    await staff.lab("publish", "edition");

    const { code, output } = await student.lab("update");
    expect(code, output).toBe(0);
    expect(output).toContain("New lessons: 02");
    expect(student.read(CODE)).toBe(
      work.replace("export function double", "/** Twice a. */\r\n$&").replace(MARKER, "$&!"),
    );
    expect(student.read(ANSWERS)).toBe("1. Why add?\nBecause.\n");
    const backup = /saved in (.*)/.exec(output)?.[1];
    expect(student.read(`${backup}/${CODE}`)).toBe(work);
    expect(student.read(`${backup}/${IN_LAB}/tests/lab.test.ts`)).toContain("my note");
    const status = execFileSync("git", ["status", "--porcelain"], { cwd: student.root, encoding: "utf8" });
    expect(status.trimEnd().split("\n")).toEqual([
      " M README.md",
      ` M ${ANSWERS}`,
      ` M ${CODE}`,
      `?? ${IN_LAB}/starter/src/mine.ts`,
    ]);
    expect((await student.lab("update")).output).toContain("Already up to date");
  });

  test("from a zip explains a real conflict, and leaves that file as it was", async () => {
    const { staff, student } = await makeClass();
    rmSync(join(student.root, ".git"), { recursive: true, force: true });
    expect((await student.lab("update")).stderr).toContain("Name the new edition");
    const work = student.read(CODE);
    staff.edit(SOLUTION, "double(a: number)", "double(a = 0)");
    await staff.lab("publish", "week 2.zip");

    const { code, output } = await student.lab("update", "../week 2.zip");
    expect(code).toBe(0);
    expect(output).toContain("Merged");
    expect(student.read(CODE)).toBe(work.replace("double(a: number)", "double(a = 0)"));

    student.edit(CODE, "a = 0", "c = 0");
    const mine = student.read(CODE);
    staff.edit(SOLUTION, "a = 0", "a = 1");
    await staff.lab("publish", "week 3.zip");
    const conflict = await student.lab("update", "../week 3.zip");
    expect(conflict.code).toBe(1);
    expect(conflict.output).toMatch(/line 5, .*\n {2}- .*a = 0.*\n {2}\+ .*a = 1/);
    expect(student.read(CODE)).toBe(mine);
    expect(student.read(`${CODE}.new`)).toContain("a = 1");
    expect((await student.lab("update", "../week 2.zip")).stderr).toContain("is older than your edition");

    expect(await student.lab("update", "../week 3.zip")).toMatchObject({
      code: 1,
      output: expect.stringContaining("still open"),
    });
    for (const command of ["list", "submit"])
      expect((await student.lab(command)).output).toMatch(/still open.*index\.ts\.new/);
    expect([...(await readZip(join(student.root, "submission.zip"))).keys()].join()).not.toContain(".new");
    rmSync(join(student.root, `${CODE}.new`));
    expect((await student.lab("update", "../week 3.zip")).code).toBe(0);
  });

  test("keeps the student's own agent and capstone, and submit packs the capstone once it is begun", async () => {
    const { staff, student } = await makeClass();
    const [agent, report] = ["my-agent/main.ts", "capstone/work/REPORT.md"].map(
      (path) => `bootcamps/coding-agent/${path}`,
    );
    const packed = async () => [...(await readZip(join(student.root, "submission.zip"))).keys()];
    staff.write("bootcamps/coding-agent/capstone/capstone.json", JSON.stringify(CAPSTONE));
    for (const path of [agent, report]) staff.write(path, "first\n");
    await staff.lab("publish", "edition");
    await student.lab("update");
    await student.lab("submit");
    expect((await packed()).join()).not.toContain("capstone");

    for (const path of [agent, report]) student.write(path, "mine\n");
    student.write(`${report}.png`, Buffer.from([0x89, 0]));
    for (const path of [agent, report]) staff.write(path, "second\n");
    await staff.lab("publish", "edition");
    await student.lab("update");
    for (const path of [agent, report])
      expect([student.read(path), student.read(`${path}.new`)]).toEqual(["mine\n", "second\n"]);
    await student.lab("submit");
    expect(await packed()).toContain("capstone/work/REPORT.md");
    expect((await student.lab("submit", "capstone")).output).toContain("Left out: REPORT.md.png");
    expect(await packed()).toEqual(["submission.json", "capstone/work/REPORT.md", "capstone/work/my-agent/main.ts"]);
  });

  test("opens an edition as the first release wrote it", async () => {
    const { staff, student } = makeStaff({ "answers.md": "1. Why?\n" });
    const released = await readZip(fileURLToPath(new URL("../fixtures/released/edition.zip", import.meta.url)));
    for (const [path, bytes] of released) student.write(path.replace("coding-agent/", ""), bytes);
    // The test must not depend on today's date being later than the file's.
    student.edit("edition.json", /"published": "\d+/, '"published": "2020');
    student.edit(CODE, /\/\/ TODO: add them.\n.*/, "return b + a;");
    const work = student.read(CODE);
    staff.edit(SOLUTION, "double(a: number)", "double(a = 0)");
    await staff.lab("publish", "new.zip");
    expect(await student.lab("update", "../new.zip")).toMatchObject({
      code: 0,
      output: expect.stringContaining("New lessons: 02"),
    });
    expect(student.read(CODE)).toBe(work.replace("double(a: number)", "double(a = 0)"));
  });

  test("removes a withdrawn lesson but not the work in it, and remembers a URL", async () => {
    const { staff, edition, student } = await makeClass();
    rmSync(join(student.root, ".git"), { recursive: true, force: true });
    const work = student.read(CODE);
    await staff.lab("publish", "edition", "--lessons", "2", "--withdraw");
    expect((await student.lab("update", pathToFileURL(edition.root).href)).output).toContain("Kept, though");
    expect([student.read(CODE), student.has(`${IN_LAB}/tests`)]).toEqual([work, false]);
    expect((await student.lab("list")).code).toBe(0);
    expect((await student.lab("update")).output).toContain("Already up to date with file:");
  });

  test("changes nothing when the source is not an edition as it was published", async () => {
    const { staff, edition, student } = await makeClass();
    copyFolder(student.root, join(staff.root, "classmate"));
    const listing = JSON.parse(edition.read("edition.json"));
    const hostile = (path: string) =>
      makeZip([["edition.json", JSON.stringify({ ...listing, files: { [path]: "" } })]]);
    staff.write("up.zip", await hostile("../x"));
    staff.write("hook.zip", await hostile(".GIT/hooks/x"));
    staff.write("other.zip", await makeZip([["a.txt", ""]]));
    staff.write("cut.zip", readFileSync(join(staff.root, "other.zip")).subarray(0, 30));
    const before = snapshot(student.root);
    for (const [source, message] of [
      ["classmate", "index.ts is missing or edited"],
      ["up.zip", "is not valid"],
      ["hook.zip", "is not valid"],
      ["other.zip", "has no edition.json"],
      ["cut.zip", "is damaged"],
      ["none.zip", "does not exist"],
    ]) {
      expect(await student.lab("update", `../${source}`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(message),
      });
    }
    expect(snapshot(student.root)).toEqual(before);
    expect((await staff.lab("update")).stderr).toContain("git pull");
  });
});

test("a rewording never conflicts, even with a file that was formatted anew", () => {
  const base = "/**\n * Adds.\n * Twice.\n */\nfunction add() {\n  gap(); // here\n}\n";
  const theirs = "/** Sums 两个. */\nfunction add() {\n  gap(); // there\n}\n";
  for (const yours of ["function add()\n{\n\treturn 1\n}\n", base.replace(" * Twice.", " * Twice.\n * Mine.")]) {
    const { text, conflicts } = mergeCode("a.ts", { base, yours, theirs });
    expect(conflicts).toEqual([]);
    expect(text).toMatch(/return 1|\/\*\*\n \* Adds.\n \* Twice.\n \* Mine.\n \*\//);
  }
});

test("a new question goes after the answer to the one before it", () => {
  const merged = mergeProse({ base: "1. A?\n", yours: "1. A?\nYes.\n", theirs: "1. A?\n2. B?\n" });
  expect(merged).toBe("1. A?\nYes.\n\n2. B?\n");
});

describe("submit", () => {
  test("packs the labs that were started, byte for byte, and nothing else", async () => {
    const { staff } = makeStaff();
    expect((await staff.lab("submit")).stderr).toContain("nothing to hand in");
    staff.append(CODE, "// 我的\r\n");
    for (const name of ["src/lib/a.ts", "src/.env", "src/node_modules/x/index.js", "notes.txt"])
      staff.write(`${IN_LAB}/starter/${name}`, "");
    expect((await staff.lab("submit")).output).toMatch(/01-arithmetic .*not answered\n[\s\S]*Hand in submission.zip/);
    staff.append(ANSWERS, "Because.");
    expect((await staff.lab("submit")).output).not.toContain("not answered");

    const zip = await readZip(join(staff.root, "submission.zip"));
    const inZip = ["src/index.ts", "src/lib/a.ts", "ANSWERS.md"].map((path) => `labs/01-arithmetic/starter/${path}`);
    expect([...zip.keys()]).toEqual(["submission.json", ...inZip]);
    for (const path of inZip) expect(String(zip.get(path))).toBe(staff.read(`bootcamps/coding-agent/${path}`));
    expect(JSON.parse(String(zip.get("submission.json")))).toMatchObject({ version: 1, labs: ["01-arithmetic"] });
  });

  test("refuses code that marking could not read, and never writes over another file", async () => {
    const { staff } = makeStaff();
    staff.write("photos.zip", "mine");
    expect((await staff.lab("submit", "1", "--out", "photos.zip")).stderr).toContain("is not a submission");
    expect(staff.read("photos.zip")).toBe("mine");
    staff.write(CODE, Buffer.from([0x2f, 0x2f, 0xc4, 0xe3, 0xba, 0xc3]));
    expect((await staff.lab("submit")).stderr).toContain("01-arithmetic: index.ts is not UTF-8");
    expect(staff.has("submission.zip")).toBe(false);
  });
});
