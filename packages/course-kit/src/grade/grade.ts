// `lab grade`: reads a download, marks the class, and writes the gradebook and the pages.
import { dirname, join } from "node:path";
import { probeSandbox } from "@coding-agent/tools/internal";
import { CourseError, timestamp } from "../lab/files.ts";
import { oneLine } from "../ui/escape.ts";
import type { Context, Ui } from "../ui/ui.ts";
import { type Assignment, findAssignments, listAssignments } from "./class/assignment.ts";
import { matchRoster } from "./input/match-roster.ts";
import { BoundedReader, CLASS_LIMITS, openPath } from "./input/open.ts";
import { readRoster } from "./input/roster.ts";
import { screenCode } from "./input/screen.ts";
import { searchSubmission } from "./input/search.ts";
import { listSubmissions, type Submission } from "./input/submissions.ts";
import { assignmentsSet, sayLeftOut } from "./lessons-set.ts";
import { markClass, type Searched } from "./mark-class.ts";
import { checkOutput, writeOutput } from "./output/folder.ts";
import { nameStudents } from "./output/names.ts";
import { sayList, showSummary } from "./output/summary.ts";
import { carryOver, latestGradebook, readTypedMarks } from "./output/typed-marks.ts";
import { type Part, STATUS_NAMES, type StudentResult, scoreOf } from "./results.ts";
import { requireSoundLab } from "./trial.ts";

export interface GradeOptions {
  /** By default both, or those that the class was last marked on. */
  parts?: Part[];
  /** How many submissions run at once. */
  jobs: number;
  /** By default, the lessons that most students have begun. */
  lesson?: string[];
  /** A CSV file of the students. */
  roster?: string;
  out?: string;
  /** Set aside marks that `out` already holds. In a class, run all the code again and accept older work. */
  force?: boolean;
  timeoutMs?: number;
  unsandboxed?: boolean;
  /** One member's work counts for each member of their group who handed in none. */
  groups?: boolean;
  /** In a class, whose work the download is, or whom to mark again. */
  student?: string;
  late?: boolean;
}

/** @example await grade(context, "/downloads/submissions.zip", { parts: ["lab", "homework"], jobs: 2 }); */
export async function grade(context: Context, download: string, options: GradeOptions): Promise<void> {
  const { ui, courseDir, stateDir } = context;
  const { parts = ["lab", "homework"], jobs, timeoutMs, out = join(stateDir, "grades", timestamp()) } = options;
  const known = listAssignments(courseDir);
  const named = options.lesson && findAssignments(courseDir, known, options.lesson);
  const roster = options.roster === undefined ? undefined : readRoster(options.roster);
  checkOutput(out, download, options.force);

  const sandbox = await chooseSandbox(ui, options.unsandboxed);

  const place = roster && ((found: Submission[]) => matchRoster(found, roster, options.groups));
  const { searched, passedOver } = await readClass(download, known, place);
  await screenCode(searched.map(({ findings }) => findings));
  const assignments = named ?? assignmentsSet(searched, known, [], download);
  if (!named) sayLeftOut(ui, searched, known, assignments);
  const starters = assignments.flatMap(({ starter }) => starter ?? []);
  if (starters.length < assignments.length && (named || starters.length === 0)) throw new CourseError(BY_HAND);
  const labs = starters.map(({ lab }) => lab);
  const names = labs.map(({ name }) => name);
  const people = nameStudents(searched.map(({ submission }) => submission)).map(({ student }) => student);
  const earlier = options.out ? readTypedMarks(out) : latestGradebook(dirname(out), names, people);

  const hidden = [download, out, stateDir, ...(options.roster ? [options.roster] : [])];
  const marking = { parts, jobs, timeoutMs, confinement: { sandbox, hidden } };
  for (const lab of labs) await requireSoundLab(lab, marking);

  let finished = 0;
  const onMarked = ({ student, labs: results }: StudentResult) => {
    const marks = results
      .flatMap((each) => each.marks)
      .map((each) => `${scoreOf(each)} ${ui.pick(STATUS_NAMES[each.status])}`);
    ui.warn(`[${++finished}/${searched.length}] ${oneLine(student)}: ${marks.join(", ")}`);
  };
  const result = {
    labs,
    parts,
    passedOver,
    sandbox,
    ...(await markClass(searched, starters, { ...marking, onMarked })),
  };

  const { typed, lost } = earlier ? carryOver(earlier, result.students) : { typed: undefined, lost: [] };
  const replaced = writeOutput(out, { ...result, typed }, ui.language);
  showSummary(ui, result, out, replaced);
  if (earlier && typed?.size) {
    const file = ui.shownPath(earlier.file);
    ui.say(
      `What was typed into ${file} is kept. Rows: ${typed.size}`,
      `${file} 里手动填写的内容已保留，共 ${typed.size} 行。`,
    );
  }
  sayList(
    ui,
    "Marks typed for these students fit no row now, and stay in the earlier gradebook",
    "这些学生手动填写的分数找不到对应的行，仍留在原来的成绩册里",
    lost,
  );
}

const BY_HAND = {
  en: "The capstone has no tests, and is marked at the desk. Add it to a class: --class <folder>",
  zh: "结课项目没有测试，要在评分台人工评分。请把它加入班级：--class <文件夹>",
};

/** Every student in a download, with the code that each handed in. `place` turns the submissions into students. */
export async function readClass(
  download: string,
  known: Pick<Assignment, "starter">[],
  place: (found: Submission[]) => Submission[] = (found) => found,
): Promise<{ searched: Searched[]; passedOver: string[] }> {
  const starters = known.flatMap(({ starter }) => starter ?? []);
  const reader = new BoundedReader(CLASS_LIMITS);
  try {
    const labNames = starters.map(({ lab }) => lab.name);
    const labFiles = starters.flatMap(({ files }) => [...files.keys()]);
    const { submissions, passedOver } = await listSubmissions(openPath(download), reader, { labNames, labFiles });
    const collator = new Intl.Collator("zh", { numeric: true });
    submissions.sort((a, b) => collator.compare(a.name, b.name));
    const searched: Searched[] = [];
    for (const submission of place(submissions)) {
      searched.push({ submission, findings: await searchSubmission(submission.nodes, starters) });
    }
    return { searched, passedOver };
  } finally {
    reader.close();
  }
}

/** Whether there is a sandbox. Without one, it throws unless the instructor has accepted that. */
export async function chooseSandbox(ui: Ui, unsandboxed = false): Promise<boolean> {
  const status = await probeSandbox();
  if (status.available) {
    ui.say("Each submission runs in a sandbox (bubblewrap).", "每份提交都在沙箱（bubblewrap）中运行。");
    return true;
  }
  const en = `There is no sandbox here: ${status.reason}.\nStudents' code would run as you, and could read and change whatever you can.`;
  const zh = `这台机器上没有沙箱：${status.reason}。\n学生的代码将以你的身份运行，你能读写的东西它都能读写。`;
  if (unsandboxed) {
    ui.say(en, zh, "yellow");
    return false;
  }
  throw new CourseError({
    en: `Nothing was marked. ${en} The safe ways are:
  - Mark on Linux with bubblewrap, which includes WSL 2 and a virtual machine. The desk then runs on any machine.
  - Let Gradescope run the code: pnpm lab autograder --lesson <lesson>
  - Add --unsandboxed, in a container or virtual machine that you can throw away.`,
    zh: `没有评分。${zh}安全的做法有：
  - 在装有 bubblewrap 的 Linux 上评分，WSL 2 和虚拟机都可以。之后评分台在任何机器上都能用。
  - 让 Gradescope 运行代码：pnpm lab autograder --lesson <课号>
  - 在用完即弃的容器或虚拟机里，加上 --unsandboxed。`,
  });
}
