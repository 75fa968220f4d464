// The entry point for a program that runs a student's code, such as `pnpm agent --mine`: which labs pass as they stand.
import { join } from "node:path";
import { findCourse } from "../lab/course.ts";
import { type Lab, lessonNumber, listLabs, loadLab, sourceDir } from "../lab/lab.ts";
import { readStudentCode } from "../lab/student-code.ts";
import { observe } from "../student/check.ts";
import { editedSince, isDone } from "../student/current-lab.ts";
import { progressOf, readProgress } from "../student/progress.ts";
import { processTerminal, type Terminal } from "../ui/terminal.ts";
import { type Context, Ui } from "../ui/ui.ts";

export interface Standing {
  number: string;
  passes: boolean;
  /** The starter's index.ts. */
  entry: string;
}

/** Takes the last check of code that is unchanged since. Other code is tested now, unless it still has a gap. */
export async function labStandings(
  root: string,
  onCheck: (lab: string) => void,
  terminal: Terminal = processTerminal(),
): Promise<Standing[]> {
  const { dir: courseDir, stateDir } = findCourse(root);
  const context: Context = { root, courseDir, stateDir, ui: new Ui(terminal, "en"), exitWith() {} };

  async function passes(lab: Lab): Promise<boolean> {
    const progress = readProgress(context);
    const { last } = progressOf(progress, lab, "lab");
    if (last && !editedSince(last, lab)) return isDone(progress, lab, "lab");
    if (hasGap(lab)) return false;
    onCheck(lessonNumber(lab.name));
    return (await observe(context, lab, "lab")).status === "passed";
  }

  const standings: Standing[] = [];
  for (const lab of listLabs(courseDir).map((name) => loadLab(courseDir, name))) {
    const entry = join(sourceDir(lab, "starter"), "index.ts");
    standings.push({ number: lessonNumber(lab.name), passes: await passes(lab), entry });
  }
  return standings;
}

/** A gap as it ships: the throw, straight after its TODO. One that is left behind below an answer does not count. */
function hasGap(lab: Lab): boolean {
  try {
    const texts = [...readStudentCode(sourceDir(lab, "starter")).values()];
    return texts.some((text) => /\/\/ TODO.*\n\s*throw new Error\("EXERCISE_NOT_IMPLEMENTED/.test(text));
  } catch {
    // The check will say why it cannot be read.
    return false;
  }
}
