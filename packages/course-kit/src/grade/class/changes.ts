// Works out what a download changes in a class, before anything is written.
import { CourseError } from "../../lab/files.ts";
import { joinSubmissions } from "../input/match-roster.ts";
import type { Submission } from "../input/submissions.ts";
import type { Searched } from "../mark-class.ts";
import type { Assignment } from "./assignment.ts";
import type { ClassFolder } from "./folder.ts";
import type { Placed } from "./people.ts";
import { type Arrival, arrivalOf, type Update, updateWork } from "./work.ts";

/** What happens to one student's work on one lesson. */
export interface Change extends Arrival, Update {
  assignment: Assignment;
  /** Of the student, or of the unmatched record. */
  key: string;
}

export function planChanges(
  folder: ClassFolder,
  assignments: Assignment[],
  download: { searched: Searched[]; placed: Map<Submission, Placed> },
  options: { force?: boolean; late?: boolean },
): Change[] {
  const receivers = new Map<string, { own: Searched[]; via?: string; team?: string }>();
  for (const each of download.searched) {
    const { owners = [], via } = download.placed.get(each.submission) ?? {};
    const team = owners.length > 1 ? owners.toSorted()[0] : each.submission.team;
    for (const key of via ? [via, ...owners] : owners)
      receivers.set(key, { own: [...(receivers.get(key)?.own ?? []), each], via: key === via ? undefined : via, team });
  }
  return assignments.flatMap((assignment) =>
    [...receivers].map(([key, { own, via, team }]) => {
      const arrival = arrivalOf(joined(own), assignment, assignments.length === 1);
      const stored = folder.work(assignment.name).read(key);
      const { outcome, work } = updateWork(stored, { ...arrival.version, via, team }, options.force);
      return { ...arrival, assignment, key, outcome, work: options.late ? { ...work, late: true } : work };
    }),
  );
}

/** `lab submit` packs every lab that was begun, so week 8's download also holds later work on week 1. */
export function refuseWideChange(changes: Change[], marked: Assignment[]): void {
  const isNewWork = ({ outcome, files }: Change) => files.length > 0 && (outcome === "new" || outcome === "replaced");
  const names = marked
    .filter((assignment) => changes.some((change) => change.assignment === assignment && isNewWork(change)))
    .map(({ name }) => name);
  if (names.length <= 1) return;
  throw new CourseError({
    en: `Nothing was changed. This download would change work in ${names.join(", ")}. Say which it is for with --lesson.`,
    zh: `未作任何改动。这次下载会改动 ${names.join("、")} 里的作业。请用 --lesson 指明它属于哪几课。`,
  });
}

/** A student may have handed in twice, under two names. */
function joined(own: Searched[]): Searched {
  const all = own.map(({ findings }) => findings);
  const findings = {
    candidates: all.flatMap((each) => each.candidates),
    answers: all.flatMap((each) => each.answers),
    capstones: all.flatMap((each) => each.capstones),
    unopened: all.flatMap((each) => each.unopened),
    otherFiles: all.flatMap((each) => each.otherFiles),
  };
  return { submission: joinSubmissions(own.map(({ submission }) => submission)), findings };
}
