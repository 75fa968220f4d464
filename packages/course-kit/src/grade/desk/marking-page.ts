// One question or rubric dimension across the whole class. Identical work shares a card, and is marked once.
import type { Localized } from "../../lab/manifest.ts";
import type { Assignment, Item } from "../class/assignment.ts";
import { type ItemScore, type LessonScores, rounded, type Score, subjectOf } from "../class/scores.ts";
import { revisionOf } from "../class/shelf.ts";
import { type Content, html, t } from "../output/html.ts";
import { found } from "./desk.ts";
import { badge, crumb, lessonLink, type Page, percent, separated, studentLink } from "./layout.ts";

const KEYS: [string, Localized][] = [
  ["0-9", t("Give points, and go on", "给分，并转到下一份")],
  ["A-H", t("Reuse a comment, and go on", "套用评语，并转到下一份")],
  ["Enter", t("Write a comment", "写评语")],
  ["P", t("Type any points, such as 1.5", "输入任意分数，如 1.5")],
  ["J K", t("Next, previous", "下一份、上一份")],
  ["N", t("Next unmarked", "下一份未评的")],
  ["U", t("Undo", "撤销")],
  ["X", t("Clear the points", "清除分数")],
];

export function markingPage({ assignment, items, scores }: LessonScores, id: string): Page {
  const byHand = items.filter(({ kind }) => kind !== "tests");
  const item = found(byHand.find((each) => each.id === id));
  const own = (score: Score) => score.items[items.indexOf(item)] as ItemScore;
  const counted = scores.filter(({ overall }) => !overall?.excused);
  const blank = counted.filter((score) => own(score).state === "automatic");

  // Those who already have different marks stay apart, so that no mark is replaced unseen.
  const groups = new Map<string, Score[]>();
  for (const score of counted.filter((each) => !blank.includes(each))) {
    const { state, points, mark } = own(score);
    const key = JSON.stringify([subjectOf(item, score.work), state, points, mark?.comment || undefined]);
    groups.set(key, [...(groups.get(key) ?? []), score]);
  }
  const cards = [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const [first] = group as [Score];
      const heading = [
        group.length > 1 && badge("plain", t(`${group.length} identical`, `${group.length} 份相同`)),
        separated(group.map((score) => studentLink(assignment, score))),
        item.kind === "rubric" &&
          assignment.starter &&
          html`<span class="dim aside">${t("tests", "测试")} ${percent(first.passRate)}</span>`,
      ];
      const code = html`<div class="code" data-code="${lessonLink(assignment, "code", first.student.key)}"></div>`;
      return card(
        assignment,
        group,
        own(first),
        heading,
        item.kind === "question" ? answerOf(item, first, own(first)) : code,
      );
    });

  const tabs = byHand.map(
    (each) =>
      html`<a href="${lessonLink(assignment, "mark", each.id)}"${each === item && html` aria-current="page"`}>${each.title}</a>`,
  );
  const body = html`${crumb(assignment)}<nav class="tabs">${tabs}</nav>
<div class="columns marking"><div>${cards}
  ${cards.length === 0 && html`<p class="panel dim">${t("There is nothing to mark here.", "这里没有需要评分的内容。")}</p>`}
  ${blank.length > 0 && html`<p class="panel small"><b>${t("Nothing to mark, so 0 points", "没有作答，记 0 分")} (${blank.length})</b><br>${separated(blank.map((score) => studentLink(assignment, score)))}</p>`}
</div><aside>
  <section class="panel"><h2>${item.title} <span class="dim aside">${t(`out of ${item.points}`, `满分 ${item.points}`)}</span></h2>${brief(item)}
    <div class="progress"><progress id="progress"></progress><span id="marked"></span></div></section>
  <section class="panel"><h2>${t("Comments to reuse", "可套用的评语")}</h2><ol id="comments"></ol>
    <p class="dim small if-empty">${t("Each comment that you write appears here, with its points.", "你写过的评语会连同分数出现在这里。")}</p></section>
  <section class="panel"><dl class="keys">${KEYS.map(([keys, does]) => html`<dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${does}</dd>`)}</dl></section>
</aside></div>`;
  return { title: item.title, section: lessonLink(assignment), body };
}

/** The controls that mark one item for one student, or for several with the same work. desk.js drives them. */
export function card(
  assignment: Assignment,
  group: Score[],
  { item, state, points, mark }: ItemScore,
  heading: Content,
  body: Content,
): Content {
  const marks = group.map(({ student, work, items }) => ({
    student: student.key,
    revision: revisionOf(items.find((each) => each.item === item)?.mark),
    work: subjectOf(item, work),
  }));
  const target = JSON.stringify({ lesson: assignment.name, item: item.id, outOf: item.points, marks });
  const whole =
    item.points < 10 ? Array.from({ length: Math.floor(item.points) + 1 }, (_, value) => value) : [0, item.points];
  const value = state === "automatic" || points === undefined ? "" : rounded(points);
  return html`<article class="card" tabindex="0" data-state="${state}" data-target="${target}">
  <header>${heading}<span class="badge warn if-changed">${t("changed since marked: mark it again", "评分后有改动，请重新给分")}</span></header>${body}
  <footer><div class="points">${whole.map((each) => html`<button tabindex="-1" value="${each}">${each}</button>`)}
    <input type="number" autocomplete="off" min="0" max="${item.points}" step="any" value="${value}" placeholder="–" aria-label="${t("Points", "分数")}"><span class="dim">/ ${item.points}</span></div>
    <textarea autocomplete="off" rows="1" maxlength="20000" placeholder="${t("Comment for the student", "给学生的评语")}" aria-label="${t("Comment", "评语")}">
${mark?.comment}</textarea></footer></article>`;
}

/** If the answer changed after it was marked, the marked one is there to compare with. */
export function answerOf(item: Item & { kind: "question" }, { work }: Score, { state, mark }: ItemScore): Content {
  const marked = work?.earlier.find((version) => subjectOf(item, version) === mark?.work)?.answers[item.number];
  return [
    html`<div class="answer" dir="auto">${work?.answers[item.number] ?? html`<span class="dim">${t("No answer.", "没有作答。")}</span>`}</div>`,
    state === "changed" &&
      marked &&
      html`<details open><summary>${t("The answer that was marked", "评分时的回答")}</summary><div class="answer dim" dir="auto">${marked}</div></details>`,
  ];
}

/** The question in the reader's language, or what the rubric says. */
export function brief(item: Item): Content {
  if (item.kind === "rubric") {
    return html`<dl class="rubric"><dt>${t("Full marks", "达标要求")}</dt><dd>${item.row.pass}</dd><dt>${t("Often lost by", "常见失分")}</dt><dd>${item.row.commonLoss}</dd></dl>`;
  }
  const paragraphs = item.kind === "question" ? item.text.split(/\n\s*\n/) : [];
  const inLanguage = (isChinese: boolean) => {
    const own = paragraphs.filter((text) => /\p{Script=Han}/u.test(text) === isChinese);
    return (own.length > 0 ? own : paragraphs).join(" ").replaceAll("`", "");
  };
  return html`<p class="question">${t(inLanguage(false), inLanguage(true))}</p>`;
}
