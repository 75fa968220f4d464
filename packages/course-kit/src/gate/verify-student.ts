// The gate in the students' edition, which has no solutions to prove: it reports what the student's own code does.
import { CourseError } from "../lab/files.ts";
import { type Lab, lessonNumber, loadLab, sourceDir } from "../lab/lab.ts";
import { shippedStarter } from "../lab/shipped.ts";
import { assess } from "../run/assess.ts";
import { runTests } from "../run/runner.ts";
import { countOutcomes, runProblems, starterProblems } from "./judge.ts";
import { topicsOf } from "./summary.ts";
import type { Verdict, VerifyOptions } from "./verify-lab.ts";

type Findings = Omit<Verdict, "lesson" | "ok">;

export async function verifyStudent(courseDir: string, name: string, options: VerifyOptions = {}): Promise<Verdict> {
  try {
    const lab = loadLab(courseDir, name);
    const findings = await (options.published ? judgeShippedStarter(lab) : judgeOwnWork(lab));
    return { lesson: name, title: lab.manifest.title, ok: findings.problems.length === 0, ...findings };
  } catch (error) {
    if (!(error instanceof CourseError)) throw error;
    return { lesson: name, ok: false, problems: [error.message] };
  }
}

async function judgeOwnWork(lab: Lab): Promise<Findings> {
  const { tests, obstacle, observed } = await assess(lab, "lab", sourceDir(lab, "starter"));
  const next = `For the details (查看详情): pnpm lab check ${lessonNumber(lab.name)}`;
  if (obstacle || !observed) return { observedTests: 0, problems: [`${obstacle?.message.en}\n${next}`] };
  const idsThat = (passed: boolean) => tests.filter((test) => test.passed === passed).map(({ id }) => id);
  return {
    yours: countOutcomes({ tests: observed }),
    observedTests: observed.length,
    covers: idsThat(true).length > 0 ? topicsOf(lab, idsThat(true)) : undefined,
    problems: idsThat(false).length > 0 ? [`not passed yet: ${idsThat(false).join(", ")}\n${next}`] : [],
  };
}

/** Shows that the lab runs on this machine, whether or not it has been solved. */
async function judgeShippedStarter(lab: Lab): Promise<Findings> {
  const run = await runTests(lab, { source: shippedStarter(lab).files, suite: "lab" });
  const problems = [...runProblems(run, lab.manifest.tests), ...starterProblems(run, lab.manifest.marker)];
  return { starter: countOutcomes(run), observedTests: run.tests.length, problems };
}
