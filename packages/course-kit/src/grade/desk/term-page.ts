// The term at a glance: every student by every lesson, with totals, and who needs help.
import type { Language, Localized } from "../../lab/manifest.ts";
import { isUnmatched, type LessonScores, rounded, type Score, sum, termTotal } from "../class/scores.ts";
import { type Content, html, t } from "../output/html.ts";
import { forExcel } from "../output/tables.ts";
import type { Desk } from "./desk.ts";
import { badge, lessonLink, lessonTitle, type Page, percent, studentLink, tile } from "./layout.ts";

/** A student needs help if this share of the lab's own tests fails in either of their last lessons. */
const STRUGGLING = 0.5;
const RECENT_LESSONS = 2;
const ROOM_FOR_TITLES = 4;

export function termPage(desk: Desk): Page {
  const { students, lessons } = desk.term();
  const totals = students.map((_, index) => termTotal(lessons, index));
  const needs = students.map((_, index) => needsHelp(lessons, index));
  const known = totals.filter((total) => total !== undefined).sort((a, b) => a - b);
  const median =
    ((known[Math.floor((known.length - 1) / 2)] ?? Number.NaN) + (known[Math.floor(known.length / 2)] ?? 0)) / 2;
  const open = sum(lessons.flatMap(({ scores }) => scores.map((score) => score.open.length)));

  const latest = lessons.at(-1);
  const rows = students.map(
    (
      student,
      index,
    ) => html`<tr data-student="${student.key}"><th scope="row" title="${student.label}">${latest ? studentLink(latest.assignment, latest.scores[index] as Score) : html`<bdi>${student.label}</bdi>`}</th><td class="dim">${student.id}</td>
<td class="total" data-sort="${totals[index] ?? -1}">${totals[index] === undefined ? "–" : `${totals[index]?.toFixed(1)}%`}</td>
<td data-sort="${-(needs[index]?.length ?? 0)}">${needs[index]?.map((reason) => badge("bad", reason))}</td>${lessons.map((lesson) => cell(lesson.scores[index] as Score))}</tr>`,
  );
  const headings = lessons.map(
    ({ assignment, items }) =>
      html`<th title="${assignment.title}" data-link="${lessonLink(assignment, "student")}"><button>${lessons.length <= ROOM_FOR_TITLES ? lessonTitle(assignment) : assignment.label}</button><small>/ ${rounded(sum(items.map(({ points }) => points)))}</small></th>`,
  );
  const body = html`<div class="heading"><h1>${t("The term", "学期总览")}</h1>
  <a class="button" href="gradebook.csv" download>${t("Download as CSV", "下载 CSV")}</a></div>
<div class="tiles">${[
    tile(students.length, t("students", "名学生")),
    tile(percent(median / 100), t("median so far", "目前的中位数")),
    tile(open, t("hand marks to give", "项等待人工评分")),
    tile(needs.filter(({ length }) => length > 0).length, t("need help", "人需要帮助")),
  ]}</div>
${toDo(desk, lessons)}
<section class="panel flush">
<div class="toolbar"><input type="search" id="filter" placeholder="${t("Find a student", "查找学生")}" aria-label="${t("Find a student", "查找学生")}">
  <span class="dim legend"><i class="dot"></i> ${t("hand marks to give", "等待人工评分")} <i class="dot changed"></i> ${t("changed since marked", "评分后有改动")} <sup>${LATE}</sup> ${t("late", "迟交")}</span></div>
<div class="scroll"><table class="grid sortable${lessons.length <= ROOM_FOR_TITLES && " roomy"}"><thead><tr><th><button>${t("Student", "学生")}</button></th><th><button>${t("ID", "学号")}</button></th>
<th><button>${t("Total", "总评")}</button><small>${t("so far", "目前")}</small></th><th><button>${t("Needs help", "需要帮助")}</button></th>${headings}</tr></thead>
<tbody>${rows}</tbody></table></div></section>`;
  return { title: t("Term", "学期总览"), section: ".", body };
}

const LATE = t("L", "迟");

function toDo(desk: Desk, lessons: LessonScores[]): Content {
  const unmatched = [...desk.folder.students.all().values()].filter(isUnmatched).length;
  const links = lessons.flatMap(({ assignment, scores }) => {
    const open = sum(scores.map((score) => score.open.length));
    return open > 0
      ? html`<a class="button" href="${lessonLink(assignment)}">${lessonTitle(assignment)} <b>${open}</b></a>`
      : [];
  });
  if (unmatched > 0)
    links.unshift(
      html`<a class="button primary" href="people">${t("Say whose work it is", "指认作业")} <b>${unmatched}</b></a>`,
    );
  return links.length > 0 && html`<p class="panel to-do"><b>${t("To do", "待办")}</b>${links}</p>`;
}

/** desk.js makes a cell a link when it is pointed at, because thousands of links slow the page down. */
function cell(score: Score): Content {
  const { work, overall, open, points, outOfSoFar: outOf, late } = score;
  const isScored = !overall?.excused && (work || points > 0);
  const share = outOf > 0 ? points / outOf : 1;
  const isChanged = open.some(({ state }) => state === "changed");
  const level = share >= 0.8 ? "good" : share >= 0.5 ? "warn" : "bad";
  const kind = overall?.excused ? "dim" : `${level}${isChanged ? " open changed" : open.length > 0 ? " open" : ""}`;
  const text = overall?.excused ? t("excused", "免交") : isScored ? rounded(points) : "–";
  return html`<td class="${kind}" data-sort="${isScored ? rounded(points) : -1}">${text}${late && html`<sup>${LATE}</sup>`}</td>`;
}

function needsHelp(lessons: LessonScores[], index: number): Localized[] {
  const labs = lessons.filter(({ assignment }) => assignment.starter).slice(-RECENT_LESSONS);
  return labs.flatMap(({ assignment: { label }, scores }) => {
    const { work, status, results, overall } = scores[index] as Score;
    const tests = results[0]?.tests ?? [];
    const failed = tests.filter(({ passed }) => !passed).length;
    if (overall?.excused || status === "passed") return [];
    if (!work || status === "missing" || status === "not-started")
      return t(`${label.en} not done`, `${label.zh} 没有做`);
    if (status !== "failed") return t(`${label.en} broken`, `${label.zh} 无法运行`);
    return failed >= STRUGGLING * tests.length ? t(`${label.en} fails ${failed}`, `${label.zh} 错 ${failed} 项`) : [];
  });
}

/** A lesson whose hand marks are not all given is blank, and so is the total. */
export function termCsv(desk: Desk, language: Language): string {
  const { students, lessons } = desk.term();
  const heading = [t("Student", "姓名"), t("Student ID", "学号"), t("Email", "邮箱")].map((each) => each[language]);
  const columns = lessons.map(
    ({ assignment, items }) => `${assignment.name} (${rounded(sum(items.map(({ points }) => points)))})`,
  );
  const rows = students.map(({ label, id, email }, index) => {
    const marks = lessons.map(({ scores }) => {
      const { overall, open, points } = scores[index] as Score;
      return overall?.excused ? "EX" : open.length > 0 ? undefined : rounded(points);
    });
    const total = marks.includes(undefined) ? undefined : termTotal(lessons, index);
    return [label, id, email, ...marks, total && rounded(total)];
  });
  return forExcel([[...heading, ...columns, t("Total (%)", "总评 (%)")[language]], ...rows]);
}
