// What `lab grade` prints: a few tables for each lab, then whatever needs a person's eye.
import type { Lab } from "../../lab/lab.ts";
import { clip } from "../../run/problem.ts";
import { oneLine } from "../../ui/escape.ts";
import type { Style, Ui } from "../../ui/ui.ts";
import {
  type ClassResult,
  commonPitfalls,
  type Mark,
  noteFor,
  PART_NAMES,
  passRates,
  resultOn,
  STATUS_NAMES,
  scoreOf,
} from "../results.ts";

const STYLES: Partial<Record<Mark["status"], Style>> = { passed: "green", failed: "yellow" };

/** `replaced` is the folder to which earlier marks were moved. */
export function showSummary(ui: Ui, result: ClassResult, out: string, replaced?: string): void {
  for (const lab of result.labs) showLab(ui, result, lab);

  const list = (en: string, zh: string, names: string[]) => sayList(ui, en, zh, names);
  const who = (flag: "absent" | "unlisted") =>
    result.students.filter((each) => each[flag]).map(({ student }) => student);
  list("Absent", "缺交", who("absent"));
  list("Not matched to the roster", "无法与名单对应", who("unlisted"));
  list("Files that belong to no student", "不属于任何学生的文件", result.passedOver);
  for (const { lesson, kind, overlap, students } of result.similar) {
    const { en, zh } = PART_NAMES[kind];
    list(
      `Near-identical ${en} in ${lesson}, ${overlap}% alike`,
      `${lesson} 的${zh}高度相似，重合 ${overlap}%`,
      students,
    );
  }

  const folder = ui.shownPath(out);
  ui.say(
    `\nThe marks are in ${folder}: open gradebook.csv or class.html. Each student's page is in feedback/.`,
    `\n成绩已写入 ${folder}：请打开 gradebook.csv 或 class.html。每位学生的反馈页面在 feedback/ 里。`,
  );
  if (replaced)
    ui.say(`The earlier marks are in ${ui.shownPath(replaced)}.`, `原来的成绩已移到 ${ui.shownPath(replaced)}。`);
  if (!result.sandbox) ui.say("These submissions ran without a sandbox.", "本次评分没有使用沙箱。", "yellow");
}

/** A heading, a count and the names. It prints nothing if there are none. */
export function sayList(ui: Ui, en: string, zh: string, names: string[]): void {
  const items = names.map(oneLine).join(ui.t("; ", "；"));
  if (items) ui.say(`\n${en} (${names.length}): ${items}`, `\n${zh}（${names.length}）：${items}`, "yellow");
}

function showLab(ui: Ui, result: ClassResult, lab: Lab): void {
  ui.line(`\n${lab.name}: ${ui.pick(lab.manifest.title)}\n`, "bold");
  const firstMarks = result.students.map((student) => resultOn(student, lab).marks[0] as Mark);
  const rows = result.students.map((student, index) => {
    const [own, first] = [resultOn(student, lab), firstMarks[index] as Mark];
    const pitfalls = first.pitfalls.map(({ id }) => ` [${id}]`).join("");
    const note = clip(noteFor(student, own, first, ui.language), 90) + pitfalls;
    return [student.student, ...own.marks.map(scoreOf), ui.pick(STATUS_NAMES[first.status]), note];
  });
  const parts = result.parts.map((part) => (part === "lab" ? ui.t("Lab", "实验") : ui.t("Homework", "作业")));
  const heading = [ui.t("Student", "学生"), ...parts, ui.t("Status", "状态"), ui.t("Note", "说明")];
  ui.table([heading, ...rows], (index) => STYLES[(firstMarks[index] as Mark).status] ?? "red");

  const rates = passRates(result, lab).map(({ part, test, passed, ran }) => [
    test.id,
    test.hidden ? ui.t("hidden", "隐藏") : ui.pick(PART_NAMES[part]),
    `${passed}/${ran}`,
    ran > 0 ? `${Math.round((100 * passed) / ran)}%` : "",
  ]);
  ui.line();
  ui.table([[ui.t("Test", "测试"), "", ui.t("Passed/ran", "通过/运行"), ui.t("Rate", "通过率")], ...rates]);

  const pitfalls = commonPitfalls(result, lab).map(({ pitfall, students }) => [
    pitfall.id,
    String(students.length),
    ui.pick(pitfall.title),
  ]);
  if (pitfalls.length === 0) return;
  ui.line();
  ui.table([[ui.t("Pitfall", "常见错误"), ui.t("Students", "人数"), ""], ...pitfalls]);
}
