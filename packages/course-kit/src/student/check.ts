// `lab check`: runs the tests once, and shows the first failure.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../lab/files.ts";
import { type Lab, LESSON_FILES, sourceDir, testsOf } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import type { Assessment } from "../run/assess.ts";
import type { Problem } from "../run/problem.ts";
import { TestProcess } from "../run/test-process.ts";
import type { Context, Ui } from "../ui/ui.ts";
import { labAfter } from "./current-lab.ts";
import { type Observation, readProgress, updateSuite } from "./progress.ts";
import { remindOfConflicts } from "./update/conflicts.ts";

const MAX_LINES = 12;

/** `lab check`. Resolves to whether every test passed. */
export async function check(context: Context, lab: Lab, suite: Suite): Promise<boolean> {
  const { ui } = context;
  showHeading(ui, lab, suite);
  const assessment = await observe(context, lab, suite);
  showAssessment(ui, lab, suite, assessment);
  remindOfConflicts(context, lab.dir);

  const next = labAfter(lab);
  const suggest = (en: string, zh: string, command: string) => ui.say(`${en}: ${command}`, `${zh}：${command}`);
  if (assessment.status === "failed") suggest("For a hint", "需要提示", ui.labCommand("hint", lab.name, suite));
  if (assessment.status === "missing")
    suggest("To get the starter back", "恢复起始代码", ui.labCommand("reset", lab.name));
  if (assessment.status !== "passed") return false;
  if (suite === "lab") suggest("Homework", "课后作业", ui.labCommand("check", lab.name, "homework"));
  showWhatFollows(ui, lab);
  if (next) suggest("Then run", "然后运行", ui.labCommand("watch", next));
  return true;
}

/** For a lab that has passed: the command with which its lesson ends, if it has one, and the lesson to read next. */
export function showWhatFollows(ui: Ui, lab: Lab): void {
  const lesson = join(lab.dir, ui.pick(LESSON_FILES));
  const scene = existsSync(lesson) && /^pnpm (agent --mine --show \d+)$/m.exec(readText(lesson))?.[1];
  if (scene) ui.say(`See it in your agent: ${ui.command(scene)}`, `在你的 Agent 里看效果：${ui.command(scene)}`);
  const next = labAfter(lab);
  const path = next && ui.shownPath(join(lab.dir, "..", next, ui.pick(LESSON_FILES)));
  if (path) ui.say(`Next lesson: ${path}`, `下一课：${path}`);
}

/** Runs the student's starter, and records the result as their progress. */
export async function observe(
  context: Context,
  lab: Lab,
  suite: Suite,
  signal?: AbortSignal,
  warm: TestProcess = new TestProcess(lab, { env: context.ui.terminal.env }),
): Promise<Assessment> {
  let assessment: Assessment;
  try {
    // A progress file that must not be written is reported before the wait, not after it.
    readProgress(context);
    // The parser is slow to load, so that happens while vitest starts.
    const { assess } = await import("../run/assess.ts");
    assessment = await assess(lab, suite, sourceDir(lab, "starter"), { signal, warm });
  } finally {
    await warm.discard();
  }
  signal?.throwIfAborted();
  const last: Observation = {
    fingerprint: assessment.fingerprint,
    ran: !assessment.obstacle,
    passed: assessment.tests.filter(({ passed }) => passed).map(({ id }) => id),
  };
  updateSuite(context, lab, suite, { last });
  return assessment;
}

export function showHeading(ui: Ui, lab: Lab, suite: Suite): void {
  const homework = suite === "homework" ? ui.t(" (homework)", "（作业）") : "";
  ui.line(`${lab.name}: ${ui.pick(lab.manifest.title)}${homework}`, "bold");
}

export function showAssessment(ui: Ui, lab: Lab, suite: Suite, assessment: Assessment): void {
  const { tests, obstacle, pitfalls, output } = assessment;
  if (output) ui.line(`${ui.t("Your code printed:", "你的代码输出了：")}\n${indented(output)}`, "dim");
  if (obstacle) {
    ui.say("✗ No test counts until this is mended:", "✗ 先解决这个问题，测试才能计分：", "red");
    showProblem(ui, lab, obstacle);
    return;
  }
  for (const [index, { id, topic }] of testsOf(lab, suite).entries()) {
    const { passed, checksPassed = 0 } = tests[index] ?? {};
    const progress = checksPassed > 0 ? progressWithin(ui, checksPassed) : "";
    ui.line(`  ${passed ? "✓" : "✗"} ${ui.t(id, `${id}（${topic.zh}）`)}${progress}`, passed ? "green" : "red");
  }
  const first = tests.find(({ passed }) => !passed);
  if (first?.problem) {
    ui.say(`\nFirst failure: ${first.id}`, `\n第一个失败：${first.id}`, "bold");
    showProblem(ui, lab, first.problem);
  }
  for (const { title, fails, anchor } of pitfalls) {
    const where = `${ui.shownPath(join(lab.dir, ui.pick(LESSON_FILES)))}#${anchor}`;
    ui.say(
      `\nThe failure of ${fails.join(", ")} looks like a known pitfall: ${title.en}`,
      `\n${fails.join("、")} 的失败像是一个常见错误：${title.zh}`,
      "yellow",
    );
    ui.say(`  See ${where}`, `  参见 ${where}`);
  }
  const passed = tests.filter((test) => test.passed).length;
  ui.say(
    `\n${passed} of ${tests.length} passed.`,
    `\n共 ${tests.length} 项，通过 ${passed} 项。`,
    first ? "red" : "green",
  );
}

/** A test can hold several mistakes. This number rises as each is mended, while the test still fails. */
function progressWithin(ui: Ui, count: number): string {
  const checks = count === 1 ? "check" : `${count} checks`;
  return ui.t(`: passes its first ${checks}`, `：前 ${count} 处检查已通过`);
}

function showProblem(ui: Ui, lab: Lab, { message, diff, places }: Problem): void {
  ui.line(indented(ui.pick(message)));
  if (diff) ui.line(indented(diff));
  for (const { file, line, code } of places) {
    ui.line(`  ${ui.shownPath(join(lab.dir, file))}:${line}`, "cyan");
    if (code) ui.line(`    ${code}`, "dim");
  }
}

function indented(text: string): string {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "");
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), "…"] : lines;
  return shown.map((line) => `  ${line}`).join("\n");
}
