// One lesson: what is left to mark, what each item is worth, how the tests went, and near copies.
import type { Item } from "../class/assignment.ts";
import { nearCopies } from "../class/near-copies.ts";
import { type LessonScores, rounded, type Score, sum } from "../class/scores.ts";
import { revisionOf } from "../class/shelf.ts";
import { type Content, html, t } from "../output/html.ts";
import { PART_NAMES, testsOfPart } from "../results.ts";
import type { Desk } from "./desk.ts";
import {
  badge,
  bar,
  flags,
  lessonLink,
  lessonTitle,
  type Page,
  percent,
  separated,
  studentLink,
  tile,
} from "./layout.ts";

export function lessonPage(desk: Desk, lesson: LessonScores): Page {
  const { assignment, settings, items, scores } = lesson;
  const handedIn = scores.filter(({ work }) => work);
  const outOf = sum(items.map(({ points }) => points));
  const field = (label: Content, input: Content, note: Content) =>
    html`<label>${label}${input}<small>${note}</small></label>`;
  const body = html`<div class="heading"><h1>${lessonTitle(assignment)}</h1></div>
<div class="tiles" id="tiles" data-live>${[
    tile(`${handedIn.length} / ${scores.length}`, t("handed in", "已提交")),
    tile(
      `${handedIn.filter(({ open }) => open.length === 0).length} / ${handedIn.length}`,
      t("fully marked", "已评完"),
    ),
    tile(
      percent(sum(handedIn.map(({ points }) => points)) / sum(handedIn.map(({ outOfSoFar }) => outOfSoFar))),
      t("mean so far", "目前的平均分"),
    ),
    tile(rounded(outOf), t("points", "满分")),
  ]}</div>
<div class="columns"><div>
<form class="panel" autocomplete="off" data-save="lesson" data-lesson="${assignment.name}" data-revision="${revisionOf(settings)}">
  <h2>${t("Marking", "评分项")}</h2>
  <table class="list"><thead><tr><th>${t("Item", "项目")}</th><th>${t("Points", "分值")}</th><th colspan="3">${t("Progress", "进度")}</th></tr></thead>
  <tbody>${items.map((item, index) => itemRow(lesson, item, index))}</tbody></table>
  <p class="dim small">${t("An item with 0 points needs no mark. Marks already given are scaled when its points change.", "分值为 0 的项目不用评分。修改分值后，已给的分数会按比例换算。")}</p>
  <div class="fields">${[
    field(
      t("Weight", "权重"),
      html`<input type="number" name="weight" min="0" step="any" required value="${settings.weight}">`,
      t("in the term's total", "在总评中所占的份额"),
    ),
    field(
      t("Late penalty, %", "迟交扣分（%）"),
      html`<input type="number" name="latePenalty" min="0" max="100" step="any" value="${settings.latePenalty}">`,
      t("0 is off", "0 表示不扣分"),
    ),
    scores.some(({ work }) => work?.at) &&
      field(
        t("Due", "截止时间"),
        html`<input type="datetime-local" name="due" value="${settings.due}">`,
        t("work after this is late", "晚于这个时间算迟交"),
      ),
  ]}</div>
</form>
<section class="panel" id="students" data-live><h2>${t("Students", "学生")}</h2><table class="list sortable">
  <thead><tr><th><button>${t("Student", "学生")}</button></th><th class="number"><button>${t("Tests", "测试")}</button></th><th class="number"><button>${t("Points", "得分")}</button></th><th></th></tr></thead>
  <tbody>${scores.map((score) => studentRow(lesson, score))}</tbody></table></section>
</div><div>${copies(desk, lesson)}${pitfalls(lesson)}${passRates(lesson)}</div></div>`;
  return { title: lessonTitle(assignment), section: lessonLink(assignment), body };
}

function itemRow({ assignment, scores }: LessonScores, item: Item, index: number): Content {
  const states = scores.flatMap(({ items, overall }) => (overall?.excused ? [] : items[index]?.state));
  const [done, all] = [
    states.filter((state) => state === "marked").length,
    states.filter((state) => state !== "automatic").length,
  ];
  const progress =
    item.kind === "tests"
      ? html`<td colspan="3" class="dim">${all > 0 ? t(`Not run: ${all}. Grade again.`, `${all} 份未运行，请重新 grade。`) : t("Marked by the tests", "由测试自动评分")}</td>`
      : html`<td>${bar(done, all)}</td><td class="number dim">${done} / ${all}</td>
        <td class="number"><a class="button${done < all && item.points > 0 && " primary"}" href="${lessonLink(assignment, "mark", item.id)}">${done < all ? t("Mark", "评分") : t("Review", "查看")}</a></td>`;
  return html`<tr><th scope="row">${item.title} ${item.kind === "rubric" && badge("plain", t("rubric", "评分标准"))}</th>
    <td><input type="number" name="${item.id}" min="0" step="any" required value="${item.points}" aria-label="${item.title}"></td>${progress}</tr>`;
}

function studentRow({ assignment }: LessonScores, score: Score): Content {
  const { passRate, points, open } = score;
  return html`<tr><th scope="row">${studentLink(assignment, score)}</th><td class="number" data-sort="${passRate ?? -1}">${percent(passRate)}</td>
    <td class="number" data-sort="${points}">${rounded(points)}</td>
    <td>${flags(score)}${open.length > 0 && html`<span class="dim small">${t(`${open.length} to mark`, `还有 ${open.length} 项`)}</span>`}</td></tr>`;
}

function copies(desk: Desk, lesson: LessonScores): Content {
  const { assignment, scores } = lesson;
  const groups = nearCopies(desk.folder, lesson).map(({ kind, overlap, students }) => {
    const members = scores.filter(({ student }) => students.includes(student.key));
    return html`<li><div>${badge("warn", `${overlap}%`)} <b>${PART_NAMES[kind]}</b>
      <a class="aside" href="${lessonLink(assignment, "compare", ...students.slice(0, 2))}">${t("Side by side", "并排比较")}</a></div>
      ${separated(members.map((score) => studentLink(assignment, score)))}</li>`;
  });
  return (
    groups.length > 0 &&
    html`<section class="panel"><h2>${t("Near copies", "高度相似的提交")}</h2><ul class="rows">${groups}</ul>
    <p class="dim small">${t("A reason to read the work, and no proof. No mark was changed.", "这只是提醒你去读一读，不能当作证据。分数没有因此改动。")}</p></section>`
  );
}

function pitfalls({ assignment, scores }: LessonScores): Content {
  const rows = (assignment.starter?.lab.manifest.pitfalls ?? [])
    .map(({ id, title }) => ({
      title,
      who: scores.filter(({ results }) => results.some((each) => each.pitfalls.includes(id))),
    }))
    .filter(({ who }) => who.length > 0)
    .sort((a, b) => b.who.length - a.who.length)
    .map(
      ({ title, who }) =>
        html`<li><div>${badge("bad", who.length)} <b>${title}</b></div>${separated(who.map((score) => studentLink(assignment, score)))}</li>`,
    );
  return (
    rows.length > 0 &&
    html`<section class="panel"><h2>${t("Commonest pitfalls", "最常见的错误")}</h2><ul class="rows">${rows}</ul></section>`
  );
}

function passRates({ assignment: { starter }, settings, scores }: LessonScores): Content {
  if (!starter) return undefined;
  const rows = settings.parts.flatMap((part) => {
    const ran = scores.flatMap(({ results }) => results.filter((each) => each.part === part && !each.obstacle));
    return testsOfPart(starter.lab, part).map(({ id, topic, hidden }) => {
      const passed = ran.filter(({ tests }) => tests.some((test) => test.id === id && test.passed)).length;
      const kind = hidden ? t("hidden", "隐藏") : part === "homework" && PART_NAMES.homework;
      return html`<tr><th scope="row">${topic} ${kind && badge("plain", kind)}</th><td>${bar(passed, ran.length || 1)}</td><td class="number dim">${passed} / ${ran.length}</td></tr>`;
    });
  });
  return html`<section class="panel"><h2>${t("Tests passed, of those whose code ran", "各项测试的通过人数（代码能运行的）")}</h2><table class="list"><tbody>${rows}</tbody></table></section>`;
}
