// `pnpm verify:lesson`: judges the chosen labs and prints each verdict.
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { CourseError } from "../lab/files.ts";
import { findLab, listLabs } from "../lab/lab.ts";
import type { Ui } from "../ui/ui.ts";
import { type Observed, summaryLines } from "./summary.ts";
import { type Verdict, verifyLab } from "./verify-lab.ts";

export interface GateFlags {
  all?: boolean;
  published?: boolean;
  json?: boolean;
}

/** Resolves to whether every lesson passed. */
export async function verifyLessons(ui: Ui, courseDir: string, lessons: string[], flags: GateFlags): Promise<boolean> {
  const known = listLabs(courseDir);
  const named = lessons.map((lesson) => findLab(courseDir, lesson));
  const names = flags.all ? known : [...new Set(named)];
  if (names.length === 0) throw new CourseError(`Name a lesson, or use --all. Known lessons: ${known.join(", ")}`);

  const verdicts: Verdict[] = [];
  const limit = pLimit(availableParallelism());
  for (const running of names.map((name) => limit(verifyLab, courseDir, name, flags))) {
    const verdict = await running;
    if (!flags.json) ui.line(`${verdicts.length > 0 ? "\n" : ""}${describe(verdict)}`);
    verdicts.push(verdict);
  }
  const failed = verdicts.filter(({ ok }) => !ok).map(({ lesson }) => lesson);
  if (flags.json) ui.line(JSON.stringify({ version: 1, ok: failed.length === 0, lessons: verdicts }, null, 2));
  else if (names.length > 1) {
    const which = failed.length > 0 ? `; failed: ${failed.join(", ")}` : "";
    ui.line(`\n${names.length - failed.length} of ${names.length} lessons passed${which}`);
  }
  return failed.length === 0;
}

function describe(verdict: Verdict): string {
  const { lesson, title, ok, problems } = verdict;
  return [
    title ? `${lesson}: ${title.en} (${title.zh})` : lesson,
    ...(verdict.starter ? summaryLines(verdict as Observed) : []),
    ...problems.map((problem) => `✗ ${problem.trim().replaceAll("\n", "\n  ")}`),
    `result: ${ok ? "PASS" : "FAIL"}`,
  ].join("\n");
}
