// `pnpm verify:lesson`: judges the chosen labs, side by side, and prints each verdict in order.
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Course } from "../lab/course.ts";
import { CourseError } from "../lab/files.ts";
import { findLab, listLabs, loadLab } from "../lab/lab.ts";
import { isStarted } from "../lab/shipped.ts";
import type { Ui } from "../ui/ui.ts";
import { summaryLines } from "./summary.ts";
import { type Verdict, verifyLab } from "./verify-lab.ts";

export interface GateFlags {
  all?: boolean;
  started?: boolean;
  published?: boolean;
  json?: boolean;
  /** In the students' edition, it is their own work that is judged. */
  forStudent?: boolean;
}

/** Resolves to whether every lesson passed. */
export async function verifyLessons(ui: Ui, courses: Course[], lessons: string[], flags: GateFlags): Promise<boolean> {
  const verify = flags.forStudent ? (await import("./verify-student.ts")).verifyStudent : verifyLab;
  // The labs on processes and deadlines spend much of their time waiting, so one lab for each core leaves cores idle.
  const limit = pLimit(availableParallelism() + 2);
  const chosen = courses.flatMap((course) => chooseLabs(course.dir, lessons, flags).map((name) => ({ course, name })));
  const runs = chosen.map(({ course, name }) => ({ course, running: limit(() => verify(course.dir, name, flags)) }));

  const verdicts: Verdict[] = [];
  for (const { course, running } of runs) {
    const verdict = await running;
    if (courses.length > 1) {
      verdict.lesson = `${course.name}/${verdict.lesson}`;
      ui.course = course.name;
    }
    verdict.problems = verdict.problems.map((problem) => ui.withCommands(problem));
    if (!flags.json) ui.line(`${verdicts.length > 0 ? "\n" : ""}${describe(verdict)}`);
    verdicts.push(verdict);
  }
  const failed = verdicts.filter(({ ok }) => !ok).map(({ lesson }) => lesson);
  if (flags.json) ui.line(JSON.stringify({ version: 1, ok: failed.length === 0, lessons: verdicts }, null, 2));
  else if (verdicts.length === 0) ui.line("No lab has been started yet. 还没有开始做任何实验。");
  else if (verdicts.length > 1) {
    const which = failed.length > 0 ? `; failed: ${failed.join(", ")}` : "";
    ui.line(`\n${verdicts.length - failed.length} of ${verdicts.length} lessons passed${which}`);
  }
  return failed.length === 0;
}

function chooseLabs(courseDir: string, lessons: string[], { all, started }: GateFlags): string[] {
  const known = listLabs(courseDir);
  const named = lessons.map((lesson) => findLab(courseDir, lesson));
  if (all) return known;
  if (started) return known.filter((name) => named.includes(name) || isStarted(loadLab(courseDir, name)));
  if (named.length > 0) return [...new Set(named)];
  throw new CourseError(`Name a lesson, or use --all. Known lessons: ${known.join(", ")}`);
}

function describe(verdict: Verdict): string {
  const { lesson, title, ok, problems } = verdict;
  return [
    title ? `${lesson}: ${title.en} (${title.zh})` : lesson,
    ...summaryLines(verdict),
    ...problems.map((problem) => `✗ ${problem.trim().replaceAll("\n", "\n  ")}`),
    `result: ${ok ? "PASS" : "FAIL"}`,
  ].join("\n");
}
