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
import { checkApart } from "../output/folder.ts";
import { type Part, STATUS_NAMES, scoreOf } from "../results.ts";
import { requireSoundLab } from "../trial.ts";
import { type Assignment, findAssignments, listAssignments } from "./assignment.ts";
import { type Change, planChanges, refuseWideChange } from "./changes.ts";
import { ClassFolder } from "./folder.ts";
import { addRoster, findStudent, type People, placeSubmissions } from "./people.ts";
import type { LessonRecord } from "./records.ts";
import { showClass } from "./report.ts";
import { outdatedCode, type Run, runTests } from "./run-tests.ts";
import { isStudent, listRecords } from "./scores.ts";
import { giveWork } from "./work.ts";

/** Without a download, it marks again what the class already holds. Nothing is written until every check has passed. */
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
  const marked = known.filter(({ name }) => folder.lessons.all().has(name));
  const named = options.lesson && findAssignments(courseDir, known, options.lesson);
  const before = folder.students.all();
  const people: People = new Map(before);
  if (options.roster) addRoster(people, readRoster(options.roster));
  const only = options.student && findStudent(listRecords(people).filter(isStudent), options.student).key;

  const { searched = [], passedOver = [] } = download ? await readClass(download, known, only ? asOne : undefined) : {};
  await screenCode(searched.map(({ findings }) => findings));
  const assignments = download
    ? (named ?? assignmentsSet(searched, known, marked, download))
    : marked.filter((assignment) => named?.includes(assignment) ?? true);
  if (!named) sayLeftOut(ui, searched, known, assignments);
  const submissions = searched.map(({ submission }) => submission);
  const placed = only
    ? new Map(submissions.map((each) => [each, { owners: [only] }]))
    : placeSubmissions(people, submissions, assignments.map(({ name }) => name).join(), options.groups);
  const changes = planChanges(folder, assignments, { searched, placed }, options);
  if (!named) refuseWideChange(changes, marked);

  const runs = assignments.flatMap((assignment) => planRun(folder, assignment, changes, { ...options, student: only }));
  const total = runs.reduce((count, { owners }) => count + owners.size, 0);
  // A roster or a capstone runs no code, and so needs no sandbox.
  const sandbox = total > 0 && (await chooseSandbox(ui, options.unsandboxed));
  const hidden = [dir, stateDir, download, options.roster].filter((path) => path !== undefined);
  const marking = { ...options, confinement: { sandbox, hidden } };
  for (const { starter, parts } of runs) await requireSoundLab(starter.lab, { ...marking, parts });

  // Whatever a record refers to is written before it, so the folder is whole wherever this is stopped.
  folder.create();
  for (const [key, record] of people) if (record !== before.get(key)) folder.students.write(key, record);
  for (const { name } of assignments) folder.lessons.write(name, settingsOf(folder, name, options.parts));
  for (const { assignment, key, files, work } of changes) {
    for (const each of files) folder.saveFiles(each);
    folder.work(assignment.name).write(key, work);
  }
  // A better roster may have placed work that has been waiting since an earlier lesson.
  for (const [key, { givenTo }] of people)
    if (givenTo && !before.get(key)?.givenTo) giveWork(folder, known, key, givenTo);

  let finished = 0;
  for (const run of runs) {
    await runTests(folder, run, marking, (keys, marks) => {
      const names = keys.slice(0, 3).map((key) => people.get(key)?.name ?? key);
      const scores = marks.map((each) => `${scoreOf(each)} ${ui.pick(STATUS_NAMES[each.status])}`);
      ui.warn(`[${++finished}/${total}] ${oneLine(names.join("; "))}: ${scores.join(", ")}`);
    });
  }
  showClass(ui, folder, { assignments, changes, ran: total, submissions, passedOver, sandbox });
}

/** The code of one lesson that has to be run, if there is any. `student` is a key. */
function planRun(folder: ClassFolder, assignment: Assignment, changes: Change[], options: GradeOptions): Run | [] {
  const { starter, name } = assignment;
  if (!starter) return [];
  const { parts } = settingsOf(folder, name, options.parts);
  const works = new Map(folder.work(name).all());
  for (const { key, work } of changes.filter((change) => change.assignment === assignment)) works.set(key, work);
  const isOutdated = outdatedCode(folder, starter.lab, parts);
  const owners = new Map<string, string[]>();
  for (const [key, { code }] of works) {
    if (!code || (options.student && key !== options.student)) continue;
    if (options.force || isOutdated(code)) owners.set(code, [...(owners.get(code) ?? []), key]);
  }
  return owners.size > 0 ? { starter, parts, owners } : [];
}

function settingsOf(folder: ClassFolder, lesson: string, parts: Part[] | undefined): LessonRecord {
  const stored = folder.lessons.read(lesson) ?? { parts: ["lab", "homework"], points: {}, weight: 1, latePenalty: 0 };
  return { ...stored, parts: parts ?? stored.parts };
}

/** One student's folder may hold several files, each of which looks like a submission. */
function asOne(submissions: Submission[]): Submission[] {
  const accounts = new Set(submissions.flatMap(({ systemId, id }) => systemId ?? id ?? []));
  if (accounts.size <= 1) return [joinSubmissions(submissions)];
  throw new CourseError({
    en: "Nothing was changed. With --student, the download must be that student's work alone.",
    zh: "未作任何改动。使用 --student 时，下载的内容只能是这位学生一个人的作业。",
  });
}
