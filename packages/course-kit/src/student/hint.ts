// `lab hint`: shows one step more each time.
import { join } from "node:path";
import { CourseError } from "../lab/files.ts";
import { hasSolution, type Lab, LESSON_FILES, testsOf } from "../lab/lab.ts";
import type { ManifestTest, Suite } from "../lab/manifest.ts";
import type { Context } from "../ui/ui.ts";
import { observe, showAssessment } from "./check.ts";
import { editedSince } from "./current-lab.ts";
import { progressOf, readProgress, updateSuite } from "./progress.ts";

/** `lab hint`: for the named test, or else for the first that the code fails as it is now. */
export async function hint(context: Context, lab: Lab, suite: Suite, testId?: string): Promise<void> {
  if (testId !== undefined) return revealStep(context, lab, suite, namedTest(lab, suite, testId));
  const { last } = progressOf(readProgress(context), lab, suite);
  if (!last?.ran || editedSince(last, lab)) {
    context.ui.say("Running the tests to see where you are…", "先运行测试，看看你做到了哪一步…", "dim");
    const assessment = await observe(context, lab, suite);
    if (assessment.obstacle) return showAssessment(context.ui, lab, suite, assessment);
  }
  hintAtFirstFailure(context, lab, suite);
}

/** Goes by the last observed run. */
export function hintAtFirstFailure(context: Context, lab: Lab, suite: Suite): void {
  const { ui } = context;
  const { last } = progressOf(readProgress(context), lab, suite);
  const test = testsOf(lab, suite).find(({ id }) => !last?.passed.includes(id));
  if (last && !last.ran) ui.say("Hints start once the tests can run.", "测试能运行之后，才有提示可看。");
  else if (test) revealStep(context, lab, suite, test);
  else ui.say("Every test passes, so you need no hint.", "所有测试都已通过，不需要提示了。", "green");
}

/** Shows one step more than last time, after those already seen. */
function revealStep(context: Context, lab: Lab, suite: Suite, test: ManifestTest): void {
  const { ui } = context;
  const { hints } = progressOf(readProgress(context), lab, suite);
  const seen = new Map(Object.entries(hints)).get(test.id) ?? 0;
  const steps = test.hints.slice(0, seen + 1);
  updateSuite(context, lab, suite, { hints: { ...hints, [test.id]: steps.length } });

  const count = `${steps.length}/${test.hints.length}`;
  ui.say(`Hint ${count} for ${test.id}`, `${test.id}（${test.topic.zh}）的提示 ${count}`, "bold");
  for (const [index, step] of steps.entries()) {
    ui.line(
      `  ${index + 1}. ${ui.withCommands(ui.pick(step)).replaceAll("\n", "\n     ")}`,
      index + 1 < steps.length ? "dim" : undefined,
    );
  }
  if (seen < test.hints.length) return;
  const lesson = ui.shownPath(join(lab.dir, ui.pick(LESSON_FILES)));
  const diff = ui.labCommand("diff", lab.name, suite);
  const orDiff = hasSolution(lab) ? ui.t(`, or see the answer with ${diff}`, `，或用 ${diff} 查看答案`) : "";
  ui.say(
    `There are no more hints for this test. Read the failure cases in ${lesson}${orDiff}`,
    `这项测试没有更多提示了。可以阅读 ${lesson} 里的失败案例${orDiff}`,
  );
}

function namedTest(lab: Lab, suite: Suite, id: string): ManifestTest {
  const tests = testsOf(lab, suite);
  const test = tests.find((each) => each.id === id);
  if (test) return test;
  const ids = tests.map((each) => each.id);
  throw new CourseError({
    en: `There is no test ${JSON.stringify(id)}. Tests: ${ids.join(", ")}`,
    zh: `没有 ${JSON.stringify(id)} 这项测试。现有测试：${ids.join("、")}`,
  });
}
