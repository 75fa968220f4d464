// What `lab grade --class` prints: what changed, and whatever needs a person.
import { oneLine } from "../../ui/escape.ts";
import type { Ui } from "../../ui/ui.ts";
import { labelOf } from "../input/match-roster.ts";
import type { Submission } from "../input/submissions.ts";
import { sayList } from "../output/summary.ts";
import type { Assignment } from "./assignment.ts";
import type { Change } from "./changes.ts";
import type { ClassFolder } from "./folder.ts";
import { nearCopies } from "./near-copies.ts";
import { isStudent, isUnmatched, listRecords, type Score, scoreLesson } from "./scores.ts";
import type { Update } from "./work.ts";

export interface Outcome {
  assignments: Assignment[];
  changes: Change[];
  /** How many pieces of code were run. */
  ran: number;
  submissions: Submission[];
  passedOver: string[];
  sandbox: boolean;
}

export function showClass(ui: Ui, folder: ClassFolder, outcome: Outcome): void {
  const records = listRecords(folder.students.all());
  const students = records.filter(isStudent);
  for (const assignment of outcome.assignments) {
    const lesson = scoreLesson(folder, assignment, students);
    if (!lesson) continue;
    const who = (test: (score: Score) => unknown) => lesson.scores.filter(test).map(({ student }) => student.label);
    const own = outcome.changes.filter((change) => change.assignment === assignment);
    const whose = (kind: Update["outcome"]) =>
      who(({ student }) => own.some((each) => each.key === student.key && each.outcome === kind));
    const [handedIn, passed, open] = [
      who(({ work }) => work),
      who(({ results }) => results.length > 0 && results.every(({ status }) => status === "passed")),
      who((score) => score.open.length > 0),
    ].map(({ length }) => length);
    ui.line(`\n${assignment.name}: ${ui.pick(assignment.title)}`, "bold");
    ui.say(
      `Handed in: ${handedIn} of ${students.length}. ${assignment.starter ? `Passed every test: ${passed}. ` : ""}Waiting for hand marks: ${open}.`,
      `已提交：${handedIn}/${students.length}。${assignment.starter ? `通过全部测试：${passed}。` : ""}等待人工评分：${open}。`,
    );
    sayList(ui, "Handed in again", "重新提交", whose("replaced"));
    sayList(
      ui,
      "Changed after it was marked by hand",
      "人工评分之后又有改动",
      who(({ items }) => items.some(({ state }) => state === "changed")),
    );
    sayList(
      ui,
      "Kept their later work; --force takes this download's",
      "保留了更新的版本；加 --force 才会改用这次下载的",
      whose("older"),
    );
    sayList(
      ui,
      "The new upload is unreadable, so the earlier code stands",
      "新提交的内容无法读取，仍按原来的代码评分",
      whose("unreadable"),
    );
    sayList(
      ui,
      "Late",
      "迟交",
      who(({ late }) => late),
    );
    sayList(
      ui,
      "Unreadable",
      "无法读取",
      who(({ status }) => status === "unreadable"),
    );
    sayList(
      ui,
      "Absent",
      "缺交",
      who(({ work }) => !work),
    );
    const groups = nearCopies(folder, lesson).length;
    if (groups > 0) ui.say(`\nGroups of near-identical work: ${groups}`, `\n高度相似的提交：${groups} 组`, "yellow");
  }
  const renamed = outcome.submissions.filter(({ notes }) => notes.length > 0).map(labelOf);
  sayList(
    ui,
    "Matched by id, under another name; if it is a group's, add a Group column to the roster",
    "编号对得上，名字不同；如果是小组作业，请在名单里加一列“小组”",
    renamed,
  );
  const unmatched = records.filter(isUnmatched).map(labelOf);
  sayList(ui, "Not matched to a student; say whose it is at the desk", "无法确定是谁的作业，请在评分台指认", unmatched);
  sayList(ui, "Files that belong to no student", "不属于任何学生的文件", outcome.passedOver);

  const path = oneLine(ui.shownPath(folder.dir));
  const desk = ui.command(`lab desk ${/[\s()&;'$]/.test(path) ? `"${path}"` : path}`);
  ui.say(
    `\nPieces of code that were run: ${outcome.ran}. To mark by hand: ${desk}`,
    `\n本次运行了 ${outcome.ran} 份代码。人工评分请运行：${desk}`,
  );
  if (!outcome.sandbox && outcome.ran > 0)
    ui.say("These submissions ran without a sandbox.", "本次评分没有使用沙箱。", "yellow");
}
