// `lab list`: shows progress, and what to do next.
import { join } from "node:path";
import { type Lab, LESSON_FILES, listLabs, loadLab, testsOf } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import type { Context, Ui } from "../ui/ui.ts";
import { editedSince, isDone, nextToDo } from "./current-lab.ts";
import { type Progress, progressOf, readProgress } from "./progress.ts";
import { remindOfConflicts } from "./update/conflicts.ts";

export function list(context: Context): void {
  const { courseDir, ui } = context;
  const progress = readProgress(context);
  const labs = listLabs(courseDir).map((name) => loadLab(courseDir, name));
  const rows = labs.map((lab) => [
    lab.name,
    ui.pick(lab.manifest.title),
    describeProgress(ui, progress, lab, "lab"),
    describeProgress(ui, progress, lab, "homework"),
  ]);
  const heading = [ui.t("Lesson", "课程"), ui.t("Title", "标题"), ui.t("Lab", "实验"), ui.t("Homework", "作业")];
  const done = labs.map((lab) => isDone(progress, lab, "lab"));
  ui.table([heading, ...rows], (index) => (done[index] ? "green" : undefined));
  ui.line();
  remindOfConflicts(context);

  for (const suite of ["lab", "homework"] as const) {
    const next = nextToDo(context, progress, suite);
    if (!next) continue;
    const lesson = ui.shownPath(join(next.dir, ui.pick(LESSON_FILES)));
    const watch = ui.labCommand("watch", next.name, suite);
    ui.say(`Next: read ${lesson}\n      then run ${watch}`, `下一步：阅读 ${lesson}\n        然后运行 ${watch}`);
    return;
  }
  ui.say("Every lab and all the homework have passed.", "所有实验和作业都已通过。", "green");
}

/** The last result of a suite, as a table cell. */
export function describeProgress(ui: Ui, progress: Progress, lab: Lab, suite: Suite): string {
  const { last } = progressOf(progress, lab, suite);
  if (!last) return "-";
  const tests = testsOf(lab, suite);
  const score = `${tests.filter(({ id }) => last.passed.includes(id)).length}/${tests.length}`;
  const state = last.ran ? `${isDone(progress, lab, suite) ? "✓" : "✗"} ${score}` : ui.t("✗ did not run", "✗ 未能运行");
  return editedSince(last, lab) ? `${state}${ui.t(", edited since", "，之后有改动")}` : state;
}
