import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { needs } from "../../../tools/test/support/needs.ts";
import { readClass } from "../../src/grade/grade.ts";
import { chooseAnswers, chooseCode } from "../../src/grade/input/choose.ts";
import { matchRoster } from "../../src/grade/input/match-roster.ts";
import { screenCode } from "../../src/grade/input/screen.ts";
import { hasOnlyOpenGaps, starterOf } from "../../src/grade/input/starters.ts";
import { MIB, makeZip } from "../../src/lab/archive.ts";
import { readSource, sha256 } from "../../src/lab/files.ts";
import { listLabs, loadLab, sourceDir } from "../../src/lab/lab.ts";
import { LAB, PATIENT } from "../support/checkout.ts";
import { REPOSITORY } from "../support/fixture-lab.ts";
import { gbk, rawZip } from "../support/raw-zip.ts";
import { type Files, fullName, LAYOUTS, type Student, under, writeFiles } from "./layouts.ts";

const courseDir = join(REPOSITORY, "bootcamps", "coding-agent");
const starters = listLabs(courseDir).map((name) => starterOf(loadLab(courseDir, name)));
const known = starters.map((starter) => ({ starter }));
const starter = starters.find(({ lab }) => lab.name === LAB);
const RESOLVER = "workspace-path.ts";
const CHECKOUT = `course-main/bootcamps/coding-agent/labs/${LAB}`;

const solutionOf = ({ lab }) => readSource(sourceDir(lab, "solution"));
const solution = solutionOf(starter);
const resolverBy = (author: string) => `// by ${author}\n${solution.get(RESOLVER)}`;
const codeBy = (author: string) => new Map(solution).set(RESOLVER, resolverBy(author));

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), "download-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** By student: the author of the code that would be marked for lab 08, or else the status and the reason. */
async function outcomes(
  download: Buffer | Iterable<[string, string | Buffer]> | string,
  { roster = undefined, screen = false } = {},
) {
  let path = download as string;
  if (Buffer.isBuffer(download)) path = join(writeFiles(scratch(), [["class.zip", download]]), "class.zip");
  else if (typeof download !== "string") path = writeFiles(scratch(), download);
  const { searched } = await readClass(path, known, roster && ((found) => matchRoster(found, roster)));
  // It starts a process, so it is left out where nothing is untouched or unsafe.
  if (screen) await screenCode(searched.map(({ findings }) => findings));
  const rows = searched.map(({ submission, findings }) => {
    const chosen = chooseCode(findings, starter, false);
    if (!("code" in chosen)) return [submission.name, `${chosen.status}: ${chosen.reason.en}`];
    expect([...chosen.code.keys()]).toEqual(expect.arrayContaining([...solution.keys()]));
    return [submission.name, /by (.*)/.exec(chosen.code.get(RESOLVER))?.[1]];
  });
  expect(new Set(rows.map(([name]) => name)).size).toBe(rows.length);
  return Object.fromEntries(rows);
}
const because = (text: string) => expect.stringContaining(text);

describe("layouts", async () => {
  const one = (name: string, content: string | Buffer): Files => new Map([[name, content]]);
  const zipOf = (folder: string, id: string) => makeZip(under(folder, codeBy(id)));
  const students: Student[] = [
    { given: "伟", family: "张", id: "20240001", uploads: one("starter.zip", await zipOf("starter/src", "20240001")) },
    { given: "Ana María", family: "García", id: "20240002", uploads: one(RESOLVER, resolverBy("20240002")) },
    { given: "Pat", family: "O'Brien-Lee", id: "20240003", uploads: codeBy("20240003") },
    {
      given: "娜",
      family: "李",
      id: "20240004",
      uploads: one("work.zip", await zipOf(`labs/${LAB}/starter/src`, "20240004")),
    },
  ];
  const roster = students.map((student) => ({ name: fullName(student), id: student.id, aliases: [] }));

  test.each(Object.keys(LAYOUTS))("%s gives each student on the roster their own code", async (layout) => {
    const expected = Object.fromEntries(roster.map(({ name, id }) => [name, id]));
    expect(await outcomes(await LAYOUTS[layout](students), { roster })).toEqual(expected);
    const alone = await outcomes(await LAYOUTS[layout](students.slice(1, 2)), { roster: roster.slice(1, 2) });
    expect(alone).toEqual({ "Ana María García": "20240002" });
  });

  test("reads Canvas's late, anonymous and text submissions, and Moodle without folders", async () => {
    const { searched } = await readClass(
      writeFiles(scratch(), [
        [`leeana_LATE_1_2_${RESOLVER}`, ""],
        ["leeana_LATE_1_3_ANSWERS.md", ""],
        ["leeana_7_text.html", ""],
        ["anon_x7Kq2_4_hw_2_final.zip", ""],
        [`Bo Chen_5_assignsubmission_file_${RESOLVER}`, ""],
        ["Bo Chen_5_assignsubmission_onlinetext/onlinetext.html", ""],
      ]),
      known,
    );
    expect(
      searched.map(({ submission: { name, systemId, late, nodes } }) => [name, systemId, late, nodes.length]),
    ).toEqual([
      ["anon_x7Kq2", undefined, false, 1],
      ["Bo Chen", "5", undefined, 2],
      ["leeana", "7", false, 1],
      ["leeana", "1", true, 2],
    ]);
  });

  test("takes the later of two uploads, whatever form each has", async () => {
    const packed = (created: string, author: string) =>
      makeZip([
        ["submission.json", `{ "created": "${created}" }`],
        ...under(`labs/${LAB}/starter/src`, codeBy(author)),
      ]);
    expect(
      await outcomes([
        [`ana_1_10_${RESOLVER}`, resolverBy("first")],
        ["ana_LATE_1_9000_workspace-path-1.ts", resolverBy("later")],
        ["bo_2_11_work.zip", await zipOf("starter/src", "first")],
        [`bo_LATE_2_9001_${RESOLVER}`, resolverBy("later")],
        ["cy/a.zip", await packed("2026-03-04T10:00:00Z", "later")],
        ["cy/b.zip", await packed("2026-03-02T10:00:00Z", "first")],
      ]),
    ).toEqual({ ana: "later", bo: "later", cy: "later" });
  });

  test("gives a row to each member of a Gradescope team, and to a folder or a name that lacks the other", async () => {
    const metadata = `submission_1:\n  :submitters:\n  - :name: Ana\n    :sid: 007\n  - :name: !binary |-\n      5byg5Lyf\n    :sid:
submission_2:\n  :submitters:\n  - :name: Bo\n`;
    const files = [...under("submission_1", codeBy("team")), ...under("submission_3", codeBy("3"))];
    expect(await outcomes([...files, ["submission_metadata.yml", metadata]])).toEqual({
      Ana: "team",
      张伟: "team",
      Bo: because("missing"),
      submission_3: "3",
    });
    await expect(outcomes([...files, ["submission_metadata.yml", "a: ["]])).rejects.toThrow("Export it again");
  });

  test.each(["class", "实验八", "lab8/all", "20240901班"])("looks inside the wrapping folder %s", async (wrapper) => {
    const names = ["20240001-a", "20240002-b", "20240003-c", "20240004-d"];
    const files = under(
      wrapper,
      names.flatMap((name) => under(`${name}/src`, codeBy(name))),
    );
    expect(await outcomes(await makeZip(files))).toEqual(Object.fromEntries(names.map((name) => [name, name])));
  });

  test("tells a class from one student's work", async () => {
    const [ana, bo] = ["ana", "bo"].map((name) => under(`${name}/src`, codeBy(name)));
    expect(await outcomes(await makeZip(under("all", [...ana, ...bo])))).toEqual({ ana: "ana", bo: "bo" });
    expect(await outcomes([["all.zip", await makeZip([...ana, ...bo])]])).toEqual({ ana: "ana", bo: "bo" });
    expect(await outcomes(ana)).toEqual({ ana: "ana" });
    expect(await outcomes(under(`ana/${CHECKOUT}/starter/src`, codeBy("ana")))).toEqual({ ana: "ana" });
    expect(await outcomes(await zipOf(`labs/${LAB}/starter/src`, "ana"))).toEqual({ class: "ana" });
    expect(await outcomes(join(writeFiles(scratch(), [["ana.ts", resolverBy("ana")]]), "ana.ts"))).toEqual({
      ana: "ana",
    });
    const dated = under("ana", [["IMG_20240101.png", ""], ["IMG_20240102.png", ""], ...under("src", codeBy("ana"))]);
    expect(await outcomes([...dated, ...bo])).toEqual({ ana: "ana", bo: "bo" });
  });

  test("reads GBK names that unzip left on disk", async () => {
    needs("any name");
    const dir = writeFiles(scratch(), under("bo/src", codeBy("bo")));
    const folder = Buffer.concat([Buffer.from(`${dir}/`), gbk("张伟")]);
    mkdirSync(folder);
    writeFileSync(Buffer.concat([folder, gbk("/实验.zip")]), await zipOf("src", "zhang"));
    expect(await outcomes(dir)).toEqual({ bo: "bo", 张伟: "zhang" });
  });
});

describe("finding a student's code", () => {
  test("knows a lone file however it was renamed, and leaves no one out", async () => {
    const files: [string, string][] = [
      ["ana/workspace-path (1).ts", resolverBy("ana")],
      ["bo/workspace-path.ts.txt", resolverBy("bo")],
      [`cy-${RESOLVER}`, resolverBy("cy")],
      ["张伟.ts", resolverBy("zhang")],
      ["di.docx", ""],
      ["ed.rar", ""],
      ["roster.csv", ""],
      ["__MACOSX/._ana", ""],
    ];
    expect(await outcomes(files)).toEqual({
      ana: "ana",
      bo: "bo",
      cy: "cy",
      张伟: "zhang",
      di: because("only di.docx"),
      ed: because("Only zip archives"),
    });
    expect((await readClass(writeFiles(scratch(), files), known)).passedOver).toEqual(["roster.csv"]);
  });

  test("tells every lab from the others by its files alone, whole or only those with gaps", async () => {
    const files = starters.flatMap((each, index) => {
      const solved = [...solutionOf(each)];
      const withGaps = solved.filter(([path]) => each.files.get(path)?.includes(each.lab.manifest.marker));
      return [...under(`whole ${index}/src`, solved), ...under(`gaps ${index}`, withGaps)];
    });
    const { searched } = await readClass(writeFiles(scratch(), files), known);
    expect(searched.length).toBe(2 * starters.length);
    for (const { submission, findings } of searched) {
      const labs = starters.filter((each) => "code" in chooseCode(findings, each, false)).map(({ lab }) => lab.name);
      expect(labs, submission.name).toEqual([starters[Number(submission.name.split(" ")[1])].lab.name]);
    }
  });

  test("looks past the rest of a checkout, and guesses at neither of two versions", async () => {
    const checkout = (code) => [
      ...under(`${CHECKOUT}/starter/src`, code),
      ...under(`${CHECKOUT}/solution/src`, codeBy("the course")),
      ...under("course-main/packages/tools/src", codeBy("the package")),
      ...under(`course-main/bootcamps/other/labs/${LAB}/starter/src`, codeBy("another course")),
    ];
    expect(
      await outcomes(
        [
          ...under("ana", checkout(codeBy("ana"))),
          ...under("bo", checkout(starter.files)),
          ...under("cy/solution", codeBy("cy")),
          ...under("two/old/src", codeBy("old")),
          ...under("two/new/src", codeBy("new")),
          ...under("twice/src", codeBy("twice")),
          ["twice.zip", await makeZip(codeBy("twice"))],
          [`gbk/${RESOLVER}`, gbk("// 路径检查")],
        ],
        { screen: true },
      ),
    ).toEqual({
      ana: "ana",
      bo: because("not-started"),
      cy: "cy",
      two: because("2 different versions of this lab (new/src, old/src)"),
      twice: "twice",
      gbk: because("not UTF-8"),
    });
  });

  test("keeps each lab's written answers with that lab, in any encoding", async () => {
    const other = starters.find((each) => each !== starter);
    const files = [
      ...under(`ana/labs/${LAB}/starter`, [...under("src", codeBy("ana")), ["ANSWERS.md", gbk("竞态条件\r\n")]]),
      ...under(`ana/labs/${other.lab.name}/starter`, [...under("src", solutionOf(other)), ["ANSWERS.md", "other"]]),
      ...under("bo", [
        [RESOLVER, resolverBy("bo")],
        ["ANSWERS.md", "beside"],
      ]),
    ];
    const { searched } = await readClass(writeFiles(scratch(), files), known);
    const answers = searched.map(({ findings }) =>
      [starter, other].map((each) => chooseAnswers(findings, each, false)),
    );
    expect(answers).toEqual([
      [["竞态条件\n"], ["other"]],
      [["beside"], []],
    ]);
  });
});

describe("a starter from before it was reworded", () => {
  const edited = (path: string, change: (text: string) => string) =>
    new Map(starter.files).set(path, change(starter.files.get(path)));
  const olderCode = edited("file-tools.ts", (text) => `${text}\nexport const SINCE_REMOVED = 1;\n`);

  test("is not started", async () => {
    const reworded = edited(
      RESOLVER,
      (text) => `import "node:os";\n${text.replace(/TODO.*/, "Other words.").replace("实现", "写出")}`,
    );
    const record = JSON.stringify({
      sha256: Object.fromEntries([...olderCode].map(([path, text]) => [path, sha256(text)])),
    });
    const windows = [...olderCode].map(([path, text]): [string, string] => [
      path,
      `\ufeff${text.replaceAll("\n", "\r\n")}`,
    ]);
    const files = [
      ...under("ana/src", reworded),
      ...under("bo/starter/src", windows),
      ["bo/starter/.derived.json", record],
    ];
    expect(await outcomes(files, { screen: true })).toEqual({
      ana: because("not-started"),
      bo: because("not-started"),
    });
  });

  test("is told from one with code above the throw", () => {
    expect(hasOnlyOpenGaps(olderCode, starter)).toBe(true);
    expect(
      hasOnlyOpenGaps(
        edited(RESOLVER, (text) => text.replace("throw new", "const a = input;\n$&")),
        starter,
      ),
    ).toBe(false);
  });
});

test("a bad archive costs its owner a mark with a reason, and nothing is unpacked or followed", PATIENT, async () => {
  const right = await makeZip(codeBy("right"));
  let nested = right;
  for (let level = 0; level < 3; level++) nested = await makeZip([["inner.zip", nested]]);
  const dir = scratch();
  const folder = writeFiles(join(dir, "class"), [
    ["right.zip", right],
    ["nested.zip", nested],
    [`brackets/${RESOLVER}`, `x = ${"[".repeat(200_000)}`],
    ["cut.zip", right.subarray(0, 200)],
    ["slip.zip", rawZip([{ name: "../../escaped.ts" }])],
    ["bomb.zip", rawZip([{ name: "inner.zip", size: 300 * MIB }])],
    ["large.zip", rawZip([{ name: `${LAB}/index.ts`, size: 2 * MIB }])],
    ["many.zip", rawZip(Array.from({ length: 20_001 }, (_, index) => ({ name: `f${index}` })))],
    ["deep.zip", await makeZip(under("d/".repeat(25).slice(0, -1), codeBy("deep")))],
    ["link.zip", rawZip([{ name: "src", content: sourceDir(starter.lab, "solution"), mode: 0o120777 }])],
  ]);
  symlinkSync(sourceDir(starter.lab, "solution"), join(folder, "linked"), "junction");

  expect(await outcomes(folder, { screen: true })).toEqual({
    right: "right",
    nested: because("3 zips deep"),
    brackets: because("nested too deeply"),
    cut: because("is damaged"),
    slip: because("outside itself"),
    bomb: because("256 MiB"),
    large: because("1 MiB"),
    many: because("20000 files"),
    deep: because("20 folders"),
    link: because("It is a link"),
    linked: because("It is a link"),
  });
  expect([readdirSync(dir), readdirSync(folder).length]).toEqual([["class"], 11]);
});
