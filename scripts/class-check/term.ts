// Takes a class through two labs, hand marks, a resubmission and `lab return`, for Canvas and for Moodle.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeZip, readZip } from "../../packages/course-kit/src/lab/archive.ts";
import { type Lab, testsOf } from "../../packages/course-kit/src/lab/lab.ts";
import { type DeskClient, deskClient } from "../../packages/course-kit/test/grade/desk-client.ts";
import { fullName, writeFiles } from "../../packages/course-kit/test/grade/layouts.ts";
import { COURSE, lab, startDesk } from "./checkouts.ts";
import { canvasComment, importIntoCanvas, importIntoMoodle, moodleParticipant } from "./importers.ts";
import {
  canvasDownload,
  canvasGradebook,
  canvasName,
  labOf,
  moodleWorksheet,
  sampleClass,
  submissionOf,
  workOn,
} from "./sample.ts";
import type { Kind, Pupil } from "./students.ts";

const COMMENT = "Say which call follows the <link>. 请说明是哪一步。";

/** Grades the sample's two downloads into `dir/class`. */
export async function gradeSample(root: string, dir: string, lessons: string[] = ["7", "8"]): Promise<Pupil[]> {
  const courseDir = join(root, COURSE);
  const pupils = sampleClass(courseDir);
  writeFiles(dir, [["canvas.csv", canvasGradebook(pupils)]]);
  for (const lesson of lessons) {
    writeFiles(dir, [[`lab${lesson}.zip`, await canvasDownload(labOf(courseDir, lesson), pupils)]]);
    await lab(root, [...grading(dir, `lab${lesson}.zip`), "--roster", join(dir, "canvas.csv")]);
  }
  return pupils;
}

function grading(dir: string, download: string, folder = "class"): string[] {
  return ["grade", join(dir, download), "--class", join(dir, folder), "--timeout", "120", "--unsandboxed"];
}

/** `homework` is how many homework tests of lab 08 each kind of student passes. */
export async function checkTerm(root: string, dir: string, homework: Map<string, number>): Promise<void> {
  const pupils = await gradeSample(root, dir);
  const eight = labOf(join(root, COURSE), "8");
  const tests = (["lab", "hidden", "homework"] as const).flatMap((suite) => testsOf(eight, suite)).length;
  const passed = (kind: Kind) => kind.passed + (homework.get(kind.name) ?? 0);
  const giveBack = async (out: string, flags: string[]) => {
    const printed = await lab(root, [
      "return",
      join(dir, "class"),
      "--into",
      join(dir, "canvas.csv"),
      "--out",
      join(dir, out),
      ...flags,
    ]);
    return { printed, csv: readFileSync(join(dir, out, "canvas.csv"), "utf8") };
  };
  const early = await giveBack("early", ["--lesson", "8"]);
  match(early.printed, /hand marks are missing.*\(29\)/);
  const seven = importIntoCanvas((await giveBack("seven", ["--lesson", "7", "--tests-only"])).csv, 4407);
  ok(Number(seven.get(800)) > Number(seven.get(804)) && Number(seven.get(800)) <= 20);

  // Every answer gets 1 of 2 points, and every piece of code 2 of 2 on each dimension. Then the desk is killed.
  const items = await withDesk(root, join(dir, "class"), (desk) => markAll(desk, eight));
  const outOf = tests + 2 * items;
  const resubmitter = pupils[4] as Pupil;
  const mended = { ...resubmitter, kind: pupils[2]?.kind as Kind };
  const again = await submissionOf(eight, { files: mended.kind.files, answer: "A better answer." });
  const first = await readZip(join(dir, "lab8.zip"));
  writeFiles(dir, [["again.zip", await makeZip([...first, [canvasName(resubmitter, 4, 9000, true), again]])]]);
  const printed = await lab(root, grading(dir, "again.zip"));
  match(printed, /Changed after it was marked by hand \(1\).*Late \(2\).*were run: 0\./s);
  equal(importIntoCanvas((await giveBack("flagged", ["--lesson", "8"])).csv, 4408).get(804), "");
  await withDesk(root, join(dir, "class"), (desk) => markAll(desk, eight));

  const { csv } = await giveBack("final", ["--lesson", "8"]);
  const grades = importIntoCanvas(csv, 4408);
  const feedback = new Map(
    [...(await readZip(join(dir, "final", "feedback.zip")))].map(([name, page]) => [
      canvasComment(name).user,
      { name, page },
    ]),
  );
  for (const [index, pupil] of pupils.with(4, mended).entries()) {
    const { kind } = pupil;
    const byHand = kind.name === "absent" ? 0 : 1 + (kind.name === "untouched" ? 0 : 2 * (items - 1));
    const expected = Number(((100 * (passed(kind) + byHand)) / outOf).toFixed(2));
    deepEqual([fullName(pupil), grades.get(800 + index)], [fullName(pupil), String(expected)]);
    if (kind.name === "absent") continue;
    const { name = "", page } = feedback.get(800 + index) ?? {};
    equal(canvasComment(name).attachment, index === 4 ? 9000 : 8000 + index);
    for (const text of [pupil.id, "请说明是哪一步"]) ok(String(page).includes(text), `${name}: ${text}`);
  }
  equal(csv.replace(/(Agents 1,,)[\d.]+/g, "$1"), canvasGradebook(pupils), "Only one column changes");
  console.log("PASS a term for Canvas: two labs, hand marks, a resubmission and return");

  await checkMoodle(root, dir, eight, pupils.slice(8, 14), (kind) => (50 * passed(kind)) / tests);
}

async function checkMoodle(root: string, dir: string, eight: Lab, pupils: Pupil[], gradeOf: (kind: Kind) => number) {
  const files = pupils.map(
    async (pupil, index): Promise<[string, Buffer]> => [
      `${fullName(pupil)}_${900 + index}_assignsubmission_file/submission.zip`,
      await submissionOf(eight, workOn(eight, pupil, index)),
    ],
  );
  const [worksheet, out] = [join(dir, "moodle.csv"), join(dir, "moodle-back")];
  writeFiles(dir, [
    ["moodle.zip", await makeZip(await Promise.all(files))],
    ["moodle.csv", moodleWorksheet(pupils)],
  ]);
  await lab(root, [...grading(dir, "moodle.zip", "moodle-class"), "--roster", worksheet]);
  await lab(root, [
    "return",
    join(dir, "moodle-class"),
    "--lesson",
    "8",
    "--into",
    worksheet,
    "--out",
    out,
    "--tests-only",
  ]);
  const expected = pupils.map(({ kind }, index) => [900 + index, String(Number(gradeOf(kind).toFixed(2)))]);
  deepEqual([...importIntoMoodle(readFileSync(join(out, "moodle.csv"), "utf8"))], expected);
  const pages = await readZip(join(out, "feedback.zip"));
  equal(pages.size, pupils.length);
  for (const [path, page] of pages)
    ok(String(page).includes(fullName(pupils[moodleParticipant(path) - 900] as Pupil).replace("'", "&#39;")), path);
  console.log("PASS a lab for Moodle");
}

/** Marks whatever is open, and returns how many items are marked by hand. */
async function markAll(desk: DeskClient, { name }: Lab): Promise<number> {
  const items = [...(await desk.read(`lesson/${name}`)).matchAll(/\/mark\/([\w-]+)/g)].map(([, item = ""]) => item);
  for (const item of items) {
    const mark = item.startsWith("question") ? { points: 1, comment: COMMENT } : { points: 2, comment: "" };
    for (const { target } of (await desk.cards(name, item)).filter(({ state }) => state !== "marked"))
      equal((await desk.save("mark", { ...target, ...mark })).status, 200);
  }
  return items.length;
}

async function withDesk<T>(root: string, dir: string, use: (desk: DeskClient) => Promise<T>): Promise<T> {
  const { url, kill } = await startDesk(root, dir);
  return use(deskClient(url)).finally(kill);
}
