// What a class is marked on: a lab or the capstone, and the items that earn points in it.

import { join } from "node:path";
import { questionsIn } from "../../lab/answers.ts";
import { CAPSTONE, loadCapstone, MY_AGENT } from "../../lab/capstone.ts";
import { LITTER, listFiles, readSource, readText, type SourceFiles } from "../../lab/files.ts";
import { findLabs, lessonNumber, listLabs, loadLab } from "../../lab/lab.ts";
import type { Localized, RubricRow } from "../../lab/manifest.ts";
import { type Starter, starterOf } from "../input/starters.ts";
import { type Part, testsOfPart } from "../results.ts";
import type { LessonRecord } from "./records.ts";
import { shortHash } from "./shelf.ts";

export interface Assignment {
  name: string;
  /** `08`, or the capstone's title. */
  label: Localized;
  title: Localized;
  /** The files that students start from. */
  files: SourceFiles;
  rubric: (RubricRow & { points?: number })[];
  /** The capstone has none, and so no tests. */
  starter?: Starter;
}

export type Item = { id: string; title: Localized; points: number } & (
  | { kind: "tests"; part: Part }
  | { kind: "question"; number: string; text: string }
  | { kind: "rubric"; row: RubricRow }
);

/** Of a question or a rubric dimension, until the instructor sets another: wrong, partly right, or right. */
const DEFAULT_POINTS = 2;
const PART_TITLES = { lab: { en: "Lab tests", zh: "实验测试" }, homework: { en: "Homework tests", zh: "作业测试" } };

/** Every lab in order, then the capstone. */
export function listAssignments(courseDir: string): Assignment[] {
  const labs = listLabs(courseDir).map((name): Assignment => {
    const starter = starterOf(loadLab(courseDir, name));
    const { title, rubric } = starter.lab.manifest;
    const number = lessonNumber(name);
    return { name, label: { en: number, zh: number }, title, rubric, files: starter.files, starter };
  });
  const capstone = loadCapstone(courseDir);
  if (!capstone) return labs;
  const { title, rubric, workDir, agentDir } = capstone;
  const agent = listFiles(agentDir, (path) => LITTER.test(path) || path.endsWith("node_modules/"));
  const files = readSource(workDir);
  for (const path of agent) files.set(`${MY_AGENT}/${path}`, readText(join(agentDir, path)));
  const label = { en: "Capstone", zh: "结课项目" };
  return [...labs, { name: CAPSTONE, label, title, rubric, files }];
}

/** What `--lesson` names: numbers, ranges and `capstone`. */
export function findAssignments(courseDir: string, known: Assignment[], lessons: string[]): Assignment[] {
  const words = lessons.flatMap((each) => each.split(/[\s,，、]+/));
  const labs = words.filter((word) => word !== CAPSTONE || !known.some(({ name }) => name === CAPSTONE));
  const names = [...(labs.length > 0 ? findLabs(courseDir, labs) : []), ...words];
  return known.filter(({ name }) => names.includes(name));
}

export function itemsOf({ starter, rubric }: Assignment, settings: LessonRecord): Item[] {
  const tests = settings.parts.flatMap((part): Item[] =>
    starter
      ? [{ id: part, kind: "tests", part, title: PART_TITLES[part], points: testsOfPart(starter.lab, part).length }]
      : [],
  );
  const questions = (starter ? questionsIn(starter.questions) : []).map(({ number, text }): Item => {
    const title = { en: `Question ${number}`, zh: `书面题 ${number}` };
    return { id: `question-${number}`, kind: "question", number, text, title, points: DEFAULT_POINTS };
  });
  // A dimension is known by its title and not its place, so that reordering the rubric moves no mark.
  const dimensions = rubric.map((row): Item => {
    const words = row.dimension.en.toLowerCase().match(/[a-z0-9]+/g) ?? [shortHash(row.dimension.en)];
    const id = ["rubric", ...words].join("-");
    return { id, kind: "rubric", row, title: row.dimension, points: row.points ?? DEFAULT_POINTS };
  });
  return [...tests, ...questions, ...dimensions].map((item) => ({
    ...item,
    points: settings.points[item.id] ?? item.points,
  }));
}
