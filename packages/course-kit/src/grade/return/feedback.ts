// A student's feedback from a class folder: the mark, the marker's comments, and the test results.
import type { Language } from "../../lab/manifest.ts";
import { withWording } from "../class/run-tests.ts";
import { type ItemScore, type LessonScores, rounded, type Score } from "../class/scores.ts";
import { type Content, html, page, t } from "../output/html.ts";
import { markSection, pageHeading } from "../output/student-page.ts";

/** `index` is the student's place in each lesson's scores. */
export function feedbackPage(lessons: LessonScores[], index: number, language: Language): string {
  const { label, id } = ((lessons[0] as LessonScores).scores[index] as Score).student;
  const sections = lessons.map((lesson) => lessonSection(lesson, lesson.scores[index] as Score));
  return page(label, language, [pageHeading(label, id), sections]);
}

function lessonSection({ assignment, settings }: LessonScores, score: Score): Content {
  const { work, overall, items, results } = score;
  const lab = assignment.starter?.lab;
  const row = (title: Content, points: Content, comment?: Content) =>
    html`<tr><th>${title}</th><td class="cell">${points}</td><td class="note comment">${comment}</td></tr>`;
  const counted = items.filter(({ item, mark }) => item.points > 0 || mark?.comment);
  const total = overall?.excused ? t("Excused", "免交") : `${rounded(score.points)} / ${rounded(score.outOf)}`;
  return [
    html`<h2>${assignment.name}: ${assignment.title}</h2><table><tbody>
      ${counted.map((each) => row(each.item.title, pointsOf(each), each.mark?.comment))}
      ${Boolean(overall?.adjustment) && row(t("Adjustment", "调整"), overall?.adjustment)}
      ${score.penalty > 0 && row(t(`Late, less ${settings.latePenalty}%`, `迟交，扣 ${settings.latePenalty}%`), -rounded(score.penalty))}
      ${row(html`<b>${t("Total", "总分")}</b>`, html`<b>${total}</b>`, overall?.comment)}</tbody></table>`,
    !work && html`<p class="box warn">${t("Nothing was handed in.", "没有提交任何内容。")}</p>`,
    work?.problem &&
      html`<div class="box warn">${work.problem.reason}<p><b>${t("Next: pack your work with", "下一步：用这条命令打包作业")}
        <code>pnpm lab submit ${assignment.name.replace(/-.*/, "")}</code></b></p></div>`,
    lab &&
      results
        .filter(({ part }) => settings.parts.includes(part))
        .map((result) => markSection(lab, withWording(lab, result))),
    items.map(({ item }) => {
      const answer = item.kind === "question" && work?.answers[item.number];
      return answer && html`<h3>${item.title}${t(": your answer", "：你的回答")}</h3><pre>${answer}</pre>`;
    }),
  ];
}

function pointsOf({ item, points }: ItemScore): string {
  return item.points > 0 ? `${points === undefined ? "–" : rounded(points)} / ${item.points}` : "";
}
