// pnpm verify:class [folder]: takes a class of 30 from publish through update, submit, each layout and a term's marking.
// It needs git and the npm registry. Given a new folder, it works there and leaves the results to be looked at.
// With --sample, it only makes a class in that folder to try the desk on. With --speed, it times the desk on a large class.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { readZip } from "../packages/course-kit/src/lab/archive.ts";
import { readText, toJson, writeSource, writeText } from "../packages/course-kit/src/lab/files.ts";
import { loadLab } from "../packages/course-kit/src/lab/lab.ts";
import { fullName, LAYOUTS, type Student, writeFiles } from "../packages/course-kit/test/grade/layouts.ts";
import { gbk } from "../packages/course-kit/test/support/raw-zip.ts";
import { CHECKOUT, COURSE, copyCheckout, lab, labInProcess, run, sharePackages } from "./class-check/checkouts.ts";
import { timeDesk } from "./class-check/speed.ts";
import { HIDDEN_TEST, makeClass, type Pupil, RESOLVER } from "./class-check/students.ts";
import { checkTerm, gradeSample } from "./class-check/term.ts";

const LAB = "08-safe-file-tools";
const LAB_DIR = join(COURSE, "labs", LAB);
const NEW_WORDING = "// TODO: in other words,";

const kept = process.argv.slice(2).find((argument) => !argument.startsWith("--"));
const chosen = kept ? resolve(process.env.INIT_CWD ?? ".", kept) : mkdtempSync(join(tmpdir(), "class-"));
if (kept) mkdirSync(chosen);
const scratch = realpathSync.native(chosen);
const [instructor, edition, clones] = ["instructor", "edition", "clones"].map((name) => join(scratch, name)) as [
  string,
  string,
  string,
];
const cloneOf = (pupil: Pupil) => join(clones, fullName(pupil));
const readJson = (...path: string[]) => JSON.parse(readText(join(...path)));
/** What each kind of student saw in `lab check --homework`, which marking must agree with. */
const homework = new Map<string, number>();

async function publishAndWork(pupils: Pupil[]): Promise<void> {
  await lab(instructor, ["publish", edition, "--lessons", "7", "8"]);
  const installed = join(scratch, "installed");
  await run(scratch, ["git", "clone", "-q", edition, installed]);
  await run(installed, ["npx", "-y", "pnpm@10", "install", "--frozen-lockfile"]);
  for (const pupil of pupils) {
    await run(scratch, ["git", "clone", "-q", edition, cloneOf(pupil)]);
    sharePackages(installed, cloneOf(pupil));
    const starter = join(cloneOf(pupil), LAB_DIR, "starter");
    if (pupil.kind.files.size === 0) continue;
    writeSource(join(starter, "src"), pupil.kind.files);
    writeText(join(starter, "ANSWERS.md"), `${readText(join(starter, "ANSWERS.md"))}\n<i>${pupil.id}</i> 的回答\n`);
  }
}

/** The instructor rewords the starter, adds a hidden test and a lesson, and publishes again. */
async function republish(): Promise<void> {
  const dir = join(instructor, LAB_DIR);
  const resolver = join(dir, "solution", "src", RESOLVER);
  writeText(resolver, readText(resolver).replace("// TODO:", NEW_WORDING));
  const hidden = [
    {
      id: "hash",
      topic: { en: "names with #", zh: "带 # 的文件名" },
      hints: [{ en: "A name may hold a #.", zh: "文件名可以带 #。" }],
    },
  ];
  writeText(join(dir, "lab.json"), toJson({ ...readJson(dir, "lab.json"), hidden }));
  writeText(join(dir, "tests", "hidden.test.ts"), HIDDEN_TEST);
  await lab(instructor, ["sync", "8"]);
  for (const target of [edition, `${edition}.zip`])
    await lab(instructor, ["publish", target, "--lessons", "7", "8", "9"]);
  ok(readText(join(edition, LAB_DIR, "starter", "src", RESOLVER)).includes(NEW_WORDING));
  for (const secret of ["solution", "tests/hidden.test.ts"]) ok(!existsSync(join(edition, LAB_DIR, secret)), secret);
}

async function updateAndSubmit(pupil: Pupil, index: number): Promise<Student> {
  const { kind } = pupil;
  const root = cloneOf(pupil);
  // The first two run the edition's own code, as installed. The rest save the start-up time.
  const student = index < 2 ? lab : labInProcess;
  // The untouched clone stays as it was before the rewording.
  if (kind.name !== "untouched")
    match(await student(root, index % 3 ? ["update"] : ["update", `${edition}.zip`]), /New lessons: 09/);
  if (!homework.has(kind.name)) {
    await student(root, ["check", "8", "--homework"], { mayFail: true });
    homework.set(kind.name, readJson(root, ".lab", "progress.json").labs[LAB].homework.last.passed.length);
  }
  if (kind.name === "lone-file") {
    const paths = { [RESOLVER]: `src/${RESOLVER}`, "ANSWERS.md": "ANSWERS.md" };
    const files = Object.entries(paths).map(
      ([name, path]) => [name, readText(join(root, LAB_DIR, "starter", path))] as const,
    );
    return { ...pupil, uploads: new Map(files) };
  }
  await student(root, ["submit", "8"]);
  return { ...pupil, uploads: new Map([["submission.zip", readFileSync(join(root, "submission.zip"))]]) };
}

async function checkGradebook(layout: string, download: string, pupils: Pupil[]): Promise<void> {
  const out = join(scratch, `marks-${layout}`);
  await lab(instructor, [
    "grade",
    download,
    "--roster",
    join(scratch, "roster.csv"),
    "--out",
    out,
    "--timeout",
    "120",
    "--unsandboxed",
  ]);
  const rows = readText(join(out, "gradebook.csv")).trimEnd().split("\n").slice(1);
  const { grades, similar } = readJson(out, "grades.json");
  equal(rows.length, pupils.length);
  for (const [index, pupil] of pupils.entries()) {
    const { name, passed, status, pitfalls = [], files } = pupil.kind;
    const [own, extra] = [grades[index], homework.get(pupil.kind.name) ?? 0];
    const expected = [fullName(pupil), pupil.id, passed, extra, "", passed + extra].map(String);
    deepEqual([name, ...(rows[index] as string).split(",").slice(0, 6)], [name, ...expected]);
    deepEqual([name, own.status, own.pitfalls], [name, status, pitfalls]);
    equal(rows[index]?.includes("absent"), name === "absent");
    equal(own.answers?.includes(`<i>${pupil.id}</i> 的回答`), files.size > 0 || undefined);
  }
  deepEqual(
    similar.map(({ students }: { students: string[] }) => students),
    // The disguised copy, and those who pasted the whole homework solution. Short lab answers are not listed.
    [pupils.slice(0, 2), pupils.filter(({ kind }) => kind.name === "homework")].map((group) => group.map(fullName)),
  );
  console.log(`PASS ${layout}: ${rows.length} rows`);
}

/** Builds the autograder as Gradescope does, in a copy of its folders, and marks one submission. */
async function checkAutograder({ uploads }: Student, { kind }: Pupil): Promise<void> {
  const home = join(scratch, "autograder");
  await lab(instructor, ["autograder", "--lesson", "8", "--out", `${home}.zip`]);
  const files = await readZip(`${home}.zip`);
  writeFiles(join(home, "source"), files);
  writeFiles(home, [["run_autograder", files.get("run_autograder") as Buffer]]);
  writeFiles(join(home, "submission"), await readZip(uploads.get("submission.zip") as Buffer));
  // Only root can hand the run to another user, who must be able to enter the folder.
  chmodSync(scratch, 0o755);
  const env = { AUTOGRADER_DIR: home, AUTOGRADER_USER: userInfo().uid === 0 ? "nobody" : userInfo().username };
  for (const script of ["source/setup.sh", "run_autograder"]) await run(home, ["bash", script], { env });
  equal(readJson(home, "results", "results.json").score, kind.passed + (homework.get(kind.name) ?? 0));

  // Only root can keep a folder from the user who runs students' code.
  if (env.AUTOGRADER_USER === "nobody") {
    const tests = ["checkout", "hidden/checkout"].map((top) =>
      join(home, "source", top, LAB_DIR, "tests", "hidden.test.ts"),
    );
    const code = `import fs from "node:fs";\nthrow new Error("saw " + ${JSON.stringify(tests)}.map(fs.existsSync));`;
    writeText(join(home, "submission", "labs", LAB, "starter", "src", "index.ts"), code);
    await run(home, ["bash", "run_autograder"], { env });
    match(readJson(home, "results", "results.json").output, /saw false,false/);
  }
  console.log("PASS autograder");
}

async function checkAll(): Promise<void> {
  await copyCheckout(instructor);
  const pupils = makeClass(loadLab(join(instructor, COURSE), LAB));
  const present = pupils.filter(({ kind }) => kind.name !== "absent");
  writeFiles(scratch, [
    ["roster.csv", gbk(`学号,姓名\r\n${pupils.map((each) => `${each.id},${fullName(each)}\r\n`).join("")}`)],
  ]);
  await publishAndWork(present);
  await republish();
  const students: Student[] = [];
  for (const [index, pupil] of present.entries()) students.push(await updateAndSubmit(pupil, index));
  const complete = present.find(({ kind }) => kind.name === "homework") as Pupil;
  equal(homework.get(complete.kind.name), loadLab(join(instructor, COURSE), LAB).manifest.homework.length);
  console.log(`PASS publish, update and submit: ${students.length} students`);

  for (const [layout, pack] of Object.entries(LAYOUTS)) {
    writeFiles(scratch, [[`${layout}.zip`, await pack(students)]]);
    await checkGradebook(layout, join(scratch, `${layout}.zip`), pupils);
  }
  await checkGradebook("git", clones, pupils);
  await checkTerm(instructor, join(scratch, "term"), homework);
  if (process.platform === "linux") await checkAutograder(students[4] as Student, present[4] as Pupil);
}

try {
  if (kept && process.argv.includes("--sample")) {
    await gradeSample(CHECKOUT, scratch);
    console.log(`Now run: pnpm lab desk ${join(scratch, "class")}`);
  } else if (process.argv.includes("--speed")) await timeDesk(join(scratch, "class"));
  else await checkAll();
} finally {
  if (!kept) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
