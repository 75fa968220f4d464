// One student's lesson: their failures, their code against the starter, and every mark.
import { countPassed } from "../../run/assess.ts";
import { nearCopies } from "../class/near-copies.ts";
import { withWording } from "../class/run-tests.ts";
import { type LessonScores, rounded, type Score } from "../class/scores.ts";
import { revisionOf } from "../class/shelf.ts";
import { ANSWERS_FILE } from "../class/work.ts";
import { type Content, html, t } from "../output/html.ts";
import { problemDetails } from "../output/student-page.ts";
import { PART_NAMES, STATUS_NAMES } from "../results.ts";
import { codeAgainstStarter } from "./code.ts";
import type { Desk } from "./desk.ts";
import { badge, crumb, flags, lessonLink, type Page, separated } from "./layout.ts";
import { answerOf, brief, card } from "./marking-page.ts";

export function studentPage(desk: Desk, lesson: LessonScores, score: Score): Page {
  const { assignment, scores } = lesson;
  const { student, work, items } = score;
  const step = (by: number, label: Content) => {
    const other = scores[scores.indexOf(score) + by]?.student;
    return (
      other &&
      html`<a class="button" href="${lessonLink(assignment, "student", other.key)}" title="${other.label}">${label}</a>`
    );
  };
  const cards = items.map((each) => {
    const { item } = each;
    if (item.kind === "tests") return undefined;
    return card(assignment, [score], each, html`<b>${item.title}</b>`, [
      brief(item),
      item.kind === "question" && answerOf(item, score, each),
    ]);
  });
  const whole = work?.answersFile && desk.folder.readFiles(work.answersFile).get(ANSWERS_FILE);
  const body = html`${crumb(assignment)}
<div class="heading"><h1><bdi>${student.label}</bdi> <span class="dim">${[student.id, student.email].filter(Boolean).join(" · ")}</span></h1>
  <span id="flags" data-live>${flags(score)}</span>
  <nav>${step(-1, t("← Previous", "← 上一位"))}${step(1, t("Next →", "下一位 →"))}
  <a class="button" href="${lessonLink(assignment, "feedback", student.key)}">${t("See their feedback", "预览反馈")}</a></nav></div>
<div class="columns student"><div>${notices(desk, lesson, score)}${testResults(lesson, score)}
  <section class="panel"><h2>${t("Their work, against the starter", "与起始代码的差异")} <code class="dim aside">${work?.source}</code></h2>${codeAgainstStarter(desk, lesson, score)}
  ${whole && html`<details><summary>${t("ANSWERS.md as it was handed in", "提交的 ANSWERS.md 原文")}</summary><div class="answer">${whole}</div></details>`}</section>
</div><div>${overallForm(lesson, score)}${cards}</div></div>`;
  return { title: student.label, section: lessonLink(assignment), body };
}

function notices(desk: Desk, lesson: LessonScores, { student, work }: Score): Content {
  const { assignment, scores } = lesson;
  const others = scores.filter((each) => each.student !== student);
  const copies = nearCopies(desk.folder, lesson)
    .filter(({ students }) => students.includes(student.key))
    .map(({ kind, students }) => {
      const links = others
        .filter((each) => students.includes(each.student.key))
        .map(
          ({ student: { key, label } }) =>
            html`<a href="${lessonLink(assignment, "compare", student.key, key)}"><bdi>${label}</bdi></a>`,
        );
      return [t(`Near copies (${PART_NAMES[kind].en}): `, `${PART_NAMES[kind].zh}高度相似：`), separated(links)];
    });
  const team = others.flatMap((each) =>
    work?.team && each.work?.team === work.team ? html`<bdi>${each.student.label}</bdi>` : [],
  );
  const version = (work?.earlier.length ?? 0) + 1;
  return [
    ...copies,
    ...(work?.notes ?? []),
    team.length > 0 && [t("Handed in together with ", "共同提交的还有："), separated(team)],
    version > 1 && t(`This is version ${version} of their work.`, `这是第 ${version} 次提交的版本。`),
  ].map((notice) => notice && html`<p class="notice warn">${notice}</p>`);
}

function testResults({ assignment: { starter } }: LessonScores, { results }: Score): Content {
  return results.map((result) => {
    if (!starter) return undefined;
    const { part, status, tests, obstacle, pitfalls } = withWording(starter.lab, result);
    const failures = tests
      .filter(({ passed }) => !passed)
      .map(
        ({ topic, hidden, problem }, index) =>
          html`<details class="failure"${part === "lab" && index < 3 && html` open`}><summary>${topic} ${hidden && badge("plain", t("hidden", "隐藏"))}</summary>${problem && problemDetails(problem)}</details>`,
      );
    const count = `${countPassed(tests)} / ${tests.length}`;
    return html`<section class="panel"><h2>${part === "lab" ? t("Lab tests", "实验测试") : t("Homework tests", "作业测试")}
      ${badge(status === "passed" ? "good" : "bad", obstacle ? STATUS_NAMES[status] : count)}</h2>
      ${pitfalls.map(({ title }) => html`<p class="notice warn">${t("Likely pitfall: ", "可能的原因：")}<b>${title}</b></p>`)}
      ${obstacle ? problemDetails(obstacle) : failures}</section>`;
  });
}

function overallForm({ assignment }: LessonScores, { student, overall, points, outOf, penalty, open }: Score): Content {
  const choices = [
    ["", undefined, t("As downloaded", "以下载的为准")],
    ["yes", true, t("Late", "算迟交")],
    ["no", false, t("On time", "不算迟交")],
  ] as const;
  const notes = [
    open.length > 0 && t(`${open.length} to mark`, `还有 ${open.length} 项`),
    penalty > 0 && t(`${rounded(penalty)} off for lateness`, `迟交扣了 ${rounded(penalty)} 分`),
  ].filter(Boolean);
  return html`<form class="panel" autocomplete="off" data-save="overall" data-lesson="${assignment.name}" data-student="${student.key}" data-revision="${revisionOf(overall)}">
  <p class="score" id="score" data-live><b>${overall?.excused ? t("Excused", "免交") : rounded(points)}</b>${!overall?.excused && html` / ${rounded(outOf)}`} <span class="dim aside">${separated(notes)}</span></p>
  <div class="fields"><label>${t("Add or take points", "加减分")}<input type="number" name="adjustment" step="any" value="${overall?.adjustment ?? 0}"></label>
  <label>${t("Lateness", "迟交")}<select name="late">${choices.map(([value, late, label]) => html`<option value="${value}"${overall?.late === late && html` selected`}>${label}</option>`)}</select></label>
  <label class="check"><input type="checkbox" name="excused"${overall?.excused && html` checked`}> ${t("Excused", "免交")}</label></div>
  <textarea name="comment" rows="2" maxlength="20000" placeholder="${t("A comment on the whole", "总体评语")}" aria-label="${t("A comment on the whole", "总体评语")}">
${overall?.comment}</textarea></form>`;
}
