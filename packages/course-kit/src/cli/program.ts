// What both entry points share: the command line goes in, and errors come out as messages and an exit code.
import { Command, CommanderError } from "commander";
import { type Course, courseAround, findCourse, listCourses } from "../lab/course.ts";
import { CourseError } from "../lab/files.ts";
import type { Terminal } from "../ui/terminal.ts";
import type { Ui } from "../ui/ui.ts";

/** pnpm hands a script the literal "--", which would turn the options after it into lessons. */
export function argumentsOf({ args }: Terminal): string[] {
  return args.filter((argument) => argument !== "--");
}

/** A program that writes to `terminal` and never ends the process. */
export function createProgram(name: string, { stdout, stderr }: Terminal): Command {
  return new Command(name)
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) });
}

/** The course that `--course` names, or else the one whose script was run, or in whose folder the user is. */
export function namedCourse(root: string, { cwd, packageDir = cwd }: Terminal, flag?: string): string | undefined {
  return flag ?? courseAround(root, packageDir) ?? courseAround(root, cwd);
}

/** Finds the course, and has `ui` name it in printed commands wherever they would otherwise mean another. */
export function enterCourse(root: string, ui: Ui, name: string | undefined): Course {
  const course = findCourse(root, name);
  const usual = listCourses(root).find(({ isDefault }) => isDefault)?.name;
  ui.course = course.name === (courseAround(root, ui.terminal.cwd) ?? usual) ? undefined : course.name;
  return course;
}

/** Resolves to the exit code. A `CourseError` or a file error becomes a message. */
export async function reportErrors(ui: Ui, run: () => Promise<boolean>): Promise<number> {
  try {
    return (await run()) ? 0 : 1;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (error instanceof CourseError) ui.warn(ui.withCommands(ui.pick(error.text)));
    else if (error instanceof Error && "syscall" in error) ui.warn(error.message);
    else throw error;
    return 1;
  }
}
