// The entry point of `pnpm verify:lesson`.

import { verifyLessons } from "../gate/verify-lessons.ts";
import { listCourses } from "../lab/course.ts";
import { isEdition } from "../lab/edition.ts";
import { launcherOf } from "../ui/launcher.ts";
import { processTerminal, type Terminal } from "../ui/terminal.ts";
import { Ui } from "../ui/ui.ts";
import { argumentsOf, createProgram, enterCourse, namedCourse, reportErrors } from "./program.ts";

/** Runs the gate in the checkout at `root`, and resolves to its exit code. */
export function verifyLessonMain(root: string, terminal: Terminal = processTerminal()): Promise<number> {
  const ui = new Ui(terminal, "en");
  ui.launcher = launcherOf(terminal, root);
  return reportErrors(ui, () => {
    const program = createProgram("verify:lesson", terminal)
      .description(
        isEdition(root)
          ? "Runs a lab's tests on your code, and passes once you have solved it."
          : "Proves that a lab is sound: its starter fails, its solutions pass and its pitfalls are caught.",
      )
      .argument("[lessons...]", "8, 08 or a lab's folder name")
      .option("--all", "every lesson")
      .option("--started", "every lesson whose starter has been edited")
      .option("--course <name>", "a folder in bootcamps, if there are several")
      .option("--published", "judge each starter as it ships, not as it is on disk")
      .option("--json", "print one JSON document")
      .parse(argumentsOf(terminal), { from: "user" });
    const flags = program.opts();
    const name = namedCourse(root, terminal, flags.course);
    const everyCourse = flags.all && name === undefined ? listCourses(root) : [];
    const courses = everyCourse.length > 1 ? everyCourse : [enterCourse(root, ui, name)];
    return verifyLessons(ui, courses, program.args, { ...flags, forStudent: isEdition(root) });
  });
}
