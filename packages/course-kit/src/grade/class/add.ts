// `lab grade --class`: adds a download to a class folder, and runs the tests on whatever changed.
import { CourseError } from "../../lab/files.ts";
import { oneLine } from "../../ui/escape.ts";
import type { Context } from "../../ui/ui.ts";
import { chooseSandbox, type GradeOptions, readClass } from "../grade.ts";
import { joinSubmissions } from "../input/match-roster.ts";
import { readRoster } from "../input/roster.ts";
import { screenCode } from "../input/screen.ts";
import type { Submission } from "../input/submissions.ts";
import { assignmentsSet, sayLeftOut } from "../lessons-set.ts";
import type { Searched } from "../mark-class.ts";
import { checkApart } from "../output/folder.ts";
import { type Mark, type Part, STATUS_NAMES, scoreOf } from "../results.ts";
import { requireSoundLab } from "../trial.ts";
import { type Assignment, findAssignments, listAssignments } from "./assignment.ts";
import { ClassFolder } from "./folder.ts";
import { addRoster, findStudent, type People, placeSubmissions } from "./people.ts";
import { type Change, showClass } from "./report.ts";
import { outdatedCode, runTests } from "./run-tests.ts";
import { isStudent, listRecords } from "./scores.ts";
import { type Arrival, arrivalOf, giveWork, updateWork } from "./work.ts";

/** Without a download, it marks again what the class already holds. */
export async function addToClass(
  context: Context,
  dir: string,
  download: string | undefined,
  options: GradeOptions,
): Promise<void> {
  const { ui, courseDir, stateDir } = context;
  const folder = new ClassFolder(dir, courseDir, download !== undefined || options.roster !== undefined);
  if (download) checkApart(dir, download);
  const known = listAssignments(courseDir);
  const named = options.lesson && findAssignments(courseDir, known, options.lesson);
  const before = folder.students.all();
  const people: People = new Map(before);
  if (options.roster) addRoster(people, readRoster(options.roster));
  const only = options.student && findStudent(listRecords(people).filter(isStudent), options.student);

  const set = known.filter(({ name }) => folder.lessons.all().has(name));
  const read = download ? await readClass(download, known, only ? asOne : undefined) : undefined;
  const searched = read?.searched ?? [];
  await screenCode(searched.map(({ findings }) => findings));
  const assignments = named ?? (read ? assignmentsSet(searched, known, set, download ?? "") : set);
  if (!named) sayLeftOut(ui, searched, known, assignments);

  const submissions = searched.map(({ submission }) => submission);
  const placed = only
    ? new Map(submissions.map((each) => [each, { owners: [only.key], via: undefined }]))
    : placeSubmissions(people, submissions, assignments.map(({ name }) => name).join(), options.groups);
  const receivers = new Map<string, { own: Searched[]; via?: string; team?: string }>();
  for (const each of searched) {
    const { owners = [], via } = placed.get(each.submission) ?? {};
    const team = owners.length > 1 ? owners.toSorted()[0] : each.submission.team;
    for (const key of via ? [via, ...owners] : owners)
      receivers.set(key, { own: [...(receivers.get(key)?.own ?? []), each], via: key === via ? undefined : via, team });
  }

  const changes = assignments.flatMap((assignment) =>
    [...receivers].map(([key, { own, via, team }]): Change & Arrival => {
      const { version, files } = arrivalOf(joined(own), assignment, assignments.length === 1);
      const update = updateWork(folder.work(assignment.name).read(key), { ...version, via, team }, options.force);
      if (options.late) update.work.late = true;
      return { assignment, key, version, files, ...update };
    }),
  );
  if (!named) refuseWideReplacement(changes);

  const hidden = [dir, stateDir, ...[download, options.roster].filter((path) => path !== undefined)];
  const partsFor = ({ name }: Assignment): Part[] =>
    options.parts ?? folder.lessons.read(name)?.parts ?? ["lab", "homework"];
  const runs = assignments.flatMap((assignment) => {
    const { starter, name } = assignment;
    const parts = partsFor(assignment);
    const works = new Map(folder.work(name).all());
    for (const { key, work } of changes.filter((change) => change.assignment === assignment)) works.set(key, work);
    const codes = [
      ...new Set([...works].flatMap(([key, { code }]) => (code && (!only || key === only.key) ? code : []))),
    ];
    if (!starter) return [];
    return { starter, parts, works, codes: options.force ? codes : outdatedCode(folder, starter.lab, codes, parts) };
  });
  // A roster or a capstone runs no code, and so needs no sandbox.
  const total = runs.flatMap(({ codes }) => codes).length;
  const sandbox = total > 0 && (await chooseSandbox(ui, options.unsandboxed));
  const marking = { ...options, confinement: { sandbox, hidden } };
  for (const { starter, parts, codes } of runs)
    if (codes.length > 0) await requireSoundLab(starter.lab, { ...marking, parts });

  // Whatever a record refers to is written before it, so the folder is whole wherever this is stopped.
  folder.create();
  for (const [key, record] of people) if (record !== before.get(key)) folder.students.write(key, record);
  for (const assignment of assignments) {
    const settings = folder.lessons.read(assignment.name) ?? { points: {}, weight: 1, latePenalty: 0 };
    if (read || set.includes(assignment))
      folder.lessons.write(assignment.name, { ...settings, parts: partsFor(assignment) });
  }
  for (const { assignment, key, files, work } of changes) {
    for (const each of files) folder.saveFiles(each);
    folder.work(assignment.name).write(key, work);
  }
  // A better roster may have placed work that has been waiting since an earlier lesson.
  for (const [key, { givenTo }] of people)
    if (givenTo && !before.get(key)?.givenTo) giveWork(folder, known, key, givenTo);

  let finished = 0;
  for (const { starter, parts, works, codes } of runs) {
    const onRun = (code: string, marks: Mark[]) => {
      const names = [...works].flatMap(([key, work]) => (work.code === code ? (people.get(key)?.name ?? key) : []));
      const scores = marks.map((each) => `${scoreOf(each)} ${ui.pick(STATUS_NAMES[each.status])}`);
      ui.warn(`[${++finished}/${total}] ${oneLine(names.slice(0, 3).join(", "))}: ${scores.join(", ")}`);
    };
    await runTests(folder, starter, codes, { ...marking, parts }, onRun);
  }
  showClass(ui, folder, { assignments, changes, ran: total, submissions, passedOver: read?.passedOver ?? [], sandbox });
}

const asOne = (submissions: Submission[]) => {
  const accounts = new Set(submissions.flatMap(({ systemId, id }) => systemId ?? id ?? []));
  if (accounts.size <= 1) return [joinSubmissions(submissions)];
  throw new CourseError({
    en: "Nothing was changed. With --student, the download must be that student's work alone.",
    zh: "未作任何改动。使用 --student 时，下载的内容只能是这位学生一个人的作业。",
  });
};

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

/** `lab submit` packs every lab that was begun, so week 8's download also holds later edits of week 1. */
function refuseWideReplacement(changes: Change[]): void {
  const replaced = new Set(
    changes.flatMap(({ assignment, outcome }) => (outcome === "replaced" ? assignment.name : [])),
  );
  if (replaced.size <= 1) return;
  throw new CourseError({
    en: `Nothing was changed. This download would replace work in ${[...replaced].join(", ")}. Say which it is for with --lesson.`,
    zh: `未作任何改动。这次下载会替换 ${[...replaced].join("、")} 里已有的作业。请用 --lesson 指明它属于哪几课。`,
  });
}
