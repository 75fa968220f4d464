import { type Lab, testsOf } from "../lab/lab.ts";
import type { Localized, Suite } from "../lab/manifest.ts";
import type { Status } from "../run/assess.ts";
import { clip } from "../run/problem.ts";
import type { Style, Ui } from "../ui/ui.ts";
import type { Grade } from "./mark.ts";

export const STATUS_NAMES: Record<Status, Localized> = {
  passed: { en: "passed", zh: "通过" },
  failed: { en: "failed", zh: "未通过" },
  error: { en: "error", zh: "出错" },
  timeout: { en: "timeout", zh: "超时" },
  refused: { en: "refused", zh: "导入被拒" },
  unreadable: { en: "unreadable", zh: "无法读取" },
  missing: { en: "missing", zh: "未提交" },
  "not-started": { en: "not-started", zh: "未开始" },
};

const STYLES: Partial<Record<Status, Style>> = { passed: "green", failed: "yellow" };

/** One lab's three tables: students, tests and pitfalls. */
export function showSummary(ui: Ui, lab: Lab, suite: Suite, grades: Grade[]): void {
  ui.line(`\n${lab.name}: ${ui.pick(lab.manifest.title)}\n`, "bold");
  const students = grades.map(({ student, passed, total, status, pitfalls, note }) => [
    student,
    `${passed}/${total}`,
    ui.pick(STATUS_NAMES[status]),
    clip(note.replace(/\s+/g, " "), 90) + (pitfalls.length > 0 ? ` [${pitfalls.join(", ")}]` : ""),
  ]);
  const heading = [ui.t("Student", "学生"), ui.t("Tests", "得分"), ui.t("Status", "状态"), ui.t("Note", "说明")];
  ui.table([heading, ...students], (index) => STYLES[(grades[index] as Grade).status] ?? "red");

  const rates = testsOf(lab, suite).map(({ id }, index) => {
    const passed = grades.filter(({ tests }) => tests[index]?.passed).length;
    return [id, `${passed}/${grades.length}`, `${Math.round((100 * passed) / grades.length)}%`];
  });
  ui.line();
  ui.table([[ui.t("Test", "测试"), ui.t("Passed", "通过人数"), ui.t("Rate", "通过率")], ...rates]);

  const pitfalls = lab.manifest.pitfalls
    .map(({ id, title }) => ({ id, title, count: grades.filter(({ pitfalls }) => pitfalls.includes(id)).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ id, title, count }) => [id, String(count), ui.pick(title)]);
  if (pitfalls.length === 0) return;
  ui.line();
  ui.table([[ui.t("Pitfall", "常见错误"), ui.t("Students", "人数"), ""], ...pitfalls]);
}
