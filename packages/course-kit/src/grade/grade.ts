import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { probeSandbox } from "@coding-agent/tools/internal";
import { CourseError, timestamp } from "../lab/files.ts";
import { findLab, type Lab, listLabs, loadLab } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { oneLine } from "../ui/escape.ts";
import type { Context, Ui } from "../ui/ui.ts";
import { type Grade, type Marking, mark } from "./mark.ts";
import { checkOutput } from "./output-folder.ts";
import { CSV_FILE, GRADESCOPE_DIR, JSON_FILE, writeGradeBook, writeGradescope } from "./reports.ts";
import { listStudents, locate } from "./submission.ts";
import { STATUS_NAMES, showSummary } from "./summary.ts";
import { requireSoundLab } from "./trial.ts";

export interface GradeOptions {
  suite: Suite;
  /** How many submissions run at once. */
  jobs: number;
  /** By default, every lesson that anyone handed in. */
  lesson?: string;
  out?: string;
  /** Replace marks that `out` already holds. */
  force?: boolean;
  timeoutMs?: number;
  requireSandbox?: boolean;
}

/** `lab grade` */
export async function grade(context: Context, folder: string, options: GradeOptions): Promise<void> {
  const { ui, courseDir, stateDir } = context;
  const { suite, lesson, timeoutMs, out = join(stateDir, "grades", timestamp()) } = options;
  const students = listStudents(folder);
  const labs =
    lesson === undefined ? labsHandedIn(context, folder, students) : [loadLab(courseDir, findLab(courseDir, lesson))];
  checkOutput(out, folder, options.force);

  const sandbox = await chooseSandbox(ui, options.requireSandbox);
  const confinement = { sandbox, hidden: [folder, out, stateDir] };
  const marking: Marking = { suite, language: ui.language, timeoutMs, confinement, env: ui.terminal.env };
  for (const lab of labs) await requireSoundLab(lab, marking);
  mkdirSync(out, { recursive: true });

  let finished = 0;
  const marked = await inParallel(students, options.jobs, async (student) => {
    const grades: Grade[] = [];
    for (const [lab, located] of locate(join(folder, student), labs)) {
      grades.push(await mark(student, lab, located, marking));
    }
    const marks = grades.map(({ passed, total, status }) => `${passed}/${total} ${ui.pick(STATUS_NAMES[status])}`);
    ui.warn(`[${++finished}/${students.length}] ${oneLine(student)}: ${marks.join(", ")}`);
    return { student, grades };
  });

  const grades = marked.flatMap((each) => each.grades);
  writeGradeBook(out, { version: 1, suite, sandbox, grades });
  if (options.force) rmSync(join(out, GRADESCOPE_DIR), { recursive: true, force: true });
  for (const each of marked) writeGradescope(out, each.student, each.grades);
  for (const lab of labs)
    showSummary(
      ui,
      lab,
      suite,
      grades.filter(({ lesson }) => lesson === lab.name),
    );
  const files = `${CSV_FILE}, ${JSON_FILE}, ${GRADESCOPE_DIR}/`;
  ui.say(`\nWrote ${files} in ${ui.shownPath(out)}`, `\n已在 ${ui.shownPath(out)} 写入 ${files}`);
  if (!sandbox) ui.say("These submissions ran without a sandbox.", "本次评分没有使用沙箱。", "yellow");
}

function labsHandedIn({ courseDir }: Context, folder: string, students: string[]): Lab[] {
  const known = listLabs(courseDir).map((name) => loadLab(courseDir, name));
  const handedIn = new Set<Lab>();
  for (const student of students) {
    for (const [lab, located] of locate(join(folder, student), known)) if ("dir" in located) handedIn.add(lab);
  }
  if (handedIn.size > 0) return known.filter((lab) => handedIn.has(lab));
  throw new CourseError({
    en: `No work on any lab was recognised in the subfolders of ${folder}. Name a lab with --lesson, and each student's row will say what is wrong.`,
    zh: `在 ${folder} 的子文件夹里没有认出任何做过的实验。请用 --lesson 指定一课，每位学生的那一行会说明原因。`,
  });
}

async function chooseSandbox(ui: Ui, required = false): Promise<boolean> {
  const status = await probeSandbox();
  if (status.available) {
    ui.say("Each submission runs in a sandbox (bubblewrap).", "每份提交都在沙箱（bubblewrap）中运行。");
    return true;
  }
  const none = { en: `There is no sandbox here: ${status.reason}.`, zh: `这台机器上没有沙箱：${status.reason}。` };
  if (required) throw new CourseError(none);
  ui.say(
    `${none.en}\nStudents' code will run as you, and can read and change whatever you can.`,
    `${none.zh}\n学生的代码将以你的身份运行，你能读写的东西它都能读写。`,
    "yellow",
  );
  return false;
}

/** Results are in the order of `items`. */
async function inParallel<T, R>(items: T[], jobs: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: jobs }, worker));
  return results;
}
