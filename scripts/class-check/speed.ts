// Times the desk's pages on a class of 300 that has handed in every lab, and has all its hand marks.
import { equal } from "node:assert/strict";
import { join } from "node:path";
import { itemsOf, listAssignments } from "../../packages/course-kit/src/grade/class/assignment.ts";
import { ClassFolder, hashOfFiles } from "../../packages/course-kit/src/grade/class/folder.ts";
import { nearCopies } from "../../packages/course-kit/src/grade/class/near-copies.ts";
import type { LessonRecord, WorkRecord } from "../../packages/course-kit/src/grade/class/records.ts";
import { subjectOf } from "../../packages/course-kit/src/grade/class/scores.ts";
import { Desk } from "../../packages/course-kit/src/grade/desk/desk.ts";
import { testsOfPart } from "../../packages/course-kit/src/grade/results.ts";
import { readSource, toJson, writeText } from "../../packages/course-kit/src/lab/files.ts";
import { sourceDir } from "../../packages/course-kit/src/lab/lab.ts";
import { CHECKOUT, COURSE, startDesk } from "./checkouts.ts";

const STUDENTS = 300;
const LESSON = "lesson/08-safe-file-tools";
const PAGES = [
  "",
  LESSON,
  `${LESSON}/mark/question-1`,
  `${LESSON}/mark/rubric-real-boundary`,
  `${LESSON}/student/s1`,
  "people",
];

export async function timeDesk(dir: string): Promise<void> {
  console.log(`${STUDENTS} students, ${writeClass(dir)} labs`);
  const started = performance.now();
  const { url, kill } = await startDesk(CHECKOUT, dir);
  console.log(`start: ${Math.round(performance.now() - started)} ms`);
  try {
    for (const page of PAGES) {
      const times: number[] = [];
      for (let round = 0; round < 5; round++) {
        const start = performance.now();
        const response = await fetch(url + page);
        await response.text();
        equal(response.status, 200);
        times.push(Math.round(performance.now() - start));
      }
      console.log(`/${page}: first ${times[0]} ms, median ${times.toSorted((a, b) => a - b)[2]} ms`);
    }
  } finally {
    await kill();
  }
}

/** The records are written directly, since running 6,600 sets of tests would take hours. Returns the number of labs. */
function writeClass(dir: string): number {
  const courseDir = join(CHECKOUT, COURSE);
  new ClassFolder(dir, courseDir, true).create();
  const put = (path: string, record: object) => writeText(join(dir, `${path}.json`), toJson({ version: 1, ...record }));
  const keys = Array.from({ length: STUDENTS }, (_, index) => `s${index}`);
  for (const key of keys)
    put(`students/${key}`, { name: `Student ${key}`, id: key, aliases: [], from: "roster", handles: [] });
  const settings: LessonRecord = { parts: ["lab", "homework"], points: {}, weight: 1, latePenalty: 0 };
  const labs = listAssignments(courseDir).flatMap((each) => (each.starter ? { ...each, lab: each.starter.lab } : []));
  for (const assignment of labs) {
    const { name, lab } = assignment;
    const [solution, items] = [readSource(sourceDir(lab, "solution")), itemsOf(assignment, settings)];
    put(`lessons/${name}`, settings);
    for (const [index, key] of keys.entries()) {
      const files = new Map(solution).set("mine.ts", `// By ${key}\n`);
      const code = hashOfFiles(files);
      const answer = `The answer of ${key}. ${"It goes on for a few lines. ".repeat(12)}`;
      const work: WorkRecord = { code, answers: { 1: answer, 2: answer }, notes: [], late: false, earlier: [] };
      const marks = settings.parts.map((part) => {
        const tests = testsOfPart(lab, part).map(({ id, hidden }, at) => ({
          id,
          hidden,
          passed: (index + at) % 7 > 0,
        }));
        return { part, status: "failed", tests, pitfalls: [] };
      });
      put(`code/${code}`, { files: Object.fromEntries(files) });
      put(`work/${name}/${key}`, work);
      put(`results/${name}/${code}-0001-0`, { tests: "", marks });
      for (const item of items.filter(({ kind }) => kind !== "tests"))
        put(`marks/${name}/${item.id}/${key}`, {
          points: index % 3,
          outOf: 2,
          comment: "",
          work: subjectOf(item, work),
        });
    }
  }
  // `lab grade` looks for near copies when it adds a lesson.
  const desk = new Desk(dir, courseDir);
  nearCopies(desk.folder, desk.lesson(LESSON.replace("lesson/", "")));
  return labs.length;
}
