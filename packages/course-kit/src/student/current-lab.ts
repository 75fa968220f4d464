// Where a student stands in the course, going by what was last observed. Nothing here runs a test.

import { CourseError } from "../lab/files.ts";
import { findLab, type Lab, listLabs, loadLab, sourceDir, testsOf } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { fingerprintOf } from "../lab/student-code.ts";
import type { Context } from "../ui/ui.ts";
import { type Observation, type Progress, progressOf, readProgress } from "./progress.ts";

export function isDone(progress: Progress, lab: Lab, suite: Suite): boolean {
  const { last } = progressOf(progress, lab, suite);
  return testsOf(lab, suite).every(({ id }) => last?.passed.includes(id));
}

export function editedSince(last: Observation, lab: Lab): boolean {
  return fingerprintOf(sourceDir(lab, "starter")) !== last.fingerprint;
}

/** The lab that `lesson` names; without one, the lab that is next to do. */
export function chooseLab(context: Context, lesson: string | undefined, suite: Suite): Lab {
  const { courseDir } = context;
  if (lesson !== undefined) return loadLab(courseDir, findLab(courseDir, lesson));
  const lab = nextToDo(context, readProgress(context), suite);
  if (lab) return lab;
  throw new CourseError({
    en: "Every lab has passed. Name a lesson to go back to it.",
    zh: "所有实验都已通过。要重做某一课，请写上课号。",
  });
}

/** The furthest lab that was checked and has not passed, or else the first one not yet passed. */
export function nextToDo({ courseDir }: Context, progress: Progress, suite: Suite): Lab | undefined {
  const names = listLabs(courseDir);
  const begun = names.filter((name) => progress.labs[name]?.[suite]?.last).reverse();
  for (const name of [...begun, ...names]) {
    const lab = loadLab(courseDir, name);
    if (!isDone(progress, lab, suite)) return lab;
  }
  return undefined;
}

/** The name of the lab after this one. */
export function labAfter(lab: Lab): string | undefined {
  const names = listLabs(lab.courseDir);
  return names[names.indexOf(lab.name) + 1];
}
