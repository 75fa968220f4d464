// Runs a lab's solution as a submission would be run, so that a fault of this machine is never marked as a student's.
import { CourseError, readSource } from "../lab/files.ts";
import { type Lab, sourceDir } from "../lab/lab.ts";
import { runVariants } from "../run/runner.ts";
import { type Marking, suitesOf } from "./mark.ts";

/** Throws unless the solution passes the lab's tests and its hidden tests, and the homework's tests can be loaded. */
export async function requireSoundLab(lab: Lab, marking: Marking): Promise<void> {
  const source = readSource(sourceDir(lab, "solution"));
  const variants = suitesOf(lab, marking.parts).map((suite) => ({ source, suite }));
  const runs = await runVariants(lab, variants, { ...marking, shareWorker: true, failTogether: true });
  const [reason] = runs.flatMap(({ tests, faults }, index) => {
    const mustPass = variants[index]?.suite === "homework" ? [] : tests;
    const failures = [...faults, ...mustPass.flatMap((test) => test.failures)].map(({ message }) => message);
    return tests.length > 0 ? failures : [...failures, "no tests ran"];
  });
  if (reason === undefined) return;
  throw new CourseError({
    en: `Nothing was marked, because the solution of ${lab.name} does not pass here: ${reason}\nTry a longer --timeout, pnpm lab doctor, or pnpm verify:lesson ${lab.name} --published`,
    zh: `没有评分，因为 ${lab.name} 的参考答案在这里都无法通过：${reason}\n可以加大 --timeout，或运行 pnpm lab doctor、pnpm verify:lesson ${lab.name} --published`,
  });
}
