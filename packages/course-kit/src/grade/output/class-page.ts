// The instructor's page: students by tests at a glance, the commonest pitfalls, and what needs a person's eye.
import type { Lab } from "../../lab/lab.ts";
import type { Language } from "../../lab/manifest.ts";
import { clip } from "../../run/problem.ts";
import {
  type ClassResult,
  commonPitfalls,
  type Mark,
  PART_NAMES,
  passRates,
  reasonFor,
  resultOn,
  STATUS_NAMES,
  type StudentResult,
  scoreOf,
} from "../results.ts";
import { type Content, html, inBoth, page, t } from "./html.ts";

export const FEEDBACK_DIR = "feedback";

export function classPage(result: ClassResult, language: Language): string {
  const { students, labs, passedOver, sandbox } = result;
  const title = t("Marks of the class", "全班成绩");
  const [absent, unlisted] = [students.filter((each) => each.absent), students.filter((each) => each.unlisted)];
  const handedIn = students.length - absent.length;
  const notice = (heading: Content, items: Content[]) =>
    items.length > 0 && html`<p class="box warn"><b>${heading} (${items.length})</b><br>${separated(items)}</p>`;
  return page(title[language], language, [
    html`<h1>${title}</h1><p class="dim">${t(`Handed in: ${handedIn}.`, `提交人数：${handedIn}。`)}
      ${!sandbox && t("The code ran without a sandbox.", "本次评分没有使用沙箱。")}</p>`,
    notice(t("Absent", "缺交"), absent.map(linkTo)),
    notice(t("Not matched to the roster", "无法与名单对应"), unlisted.map(linkTo)),
    notice(t("Files that belong to no student", "不属于任何学生的文件"), passedOver),
    labs.map((lab) => [
      html`<h2>${lab.name}: ${lab.manifest.title}</h2>`,
      pitfalls(result, lab),
      similarWork(result, lab),
      matrix(result, lab),
    ]),
  ]);
}

function matrix(result: ClassResult, lab: Lab): Content {
  const rates = passRates(result, lab);
  const perPart = (cells: (own: typeof rates) => Content) =>
    result.parts.map((part) => cells(rates.filter((rate) => rate.part === part)));
  const headings = perPart((own) => [
    html`<th class="cell">${PART_NAMES[own[0]?.part ?? "lab"]}</th>`,
    own.map(
      ({ test }) =>
        html`<th class="test" title="${test.id}"><div>${test.topic}${test.hidden && t(" (hidden)", "（隐藏）")}</div></th>`,
    ),
  ]);
  const totals = perPart((own) => [
    html`<td class="cell">${own[0]?.ran}</td>`,
    own.map(({ passed }) => html`<td class="cell">${passed}</td>`),
  ]);
  return html`<h3>${t("Students by tests", "每位学生的每项测试")}</h3><table>
    <thead><tr><th>${t("Student", "学生")}</th>${headings}<th class="test"><div>${PART_NAMES.answers}</div></th><th>${t("Note", "说明")}</th></tr></thead>
    <tbody>${result.students.map((student) => row(student, lab))}</tbody>
    <tfoot><tr><th>${t("Ran, and passed", "运行人数与通过人数")}</th>${totals}<td colspan="2"></td></tr></tfoot></table>`;
}

function row(student: StudentResult, lab: Lab): Content {
  const { marks, notes, answers } = resultOn(student, lab);
  const obstacle = marks.find((mark) => mark.obstacle);
  const remarks = [
    ...(student.late ? [t("Late.", "迟交。")] : []),
    ...(obstacle ? [inBoth((language) => clip(reasonFor(obstacle, language), 200))] : []),
    ...marks.flatMap((mark) => mark.pitfalls.map(({ title }) => title)),
    ...notes,
    ...student.notes,
  ];
  return html`<tr><th>${linkTo(student)}</th>${marks.map(cells)}<td class="cell">${answers ? "✎" : ""}</td>
    <td class="note">${remarks.map((remark) => html`<div>${remark}</div>`)}</td></tr>`;
}

function cells(mark: Mark): Content {
  const score = html`<td class="cell"><b>${scoreOf(mark)}</b></td>`;
  const isEmpty = mark.status === "missing" || mark.status === "not-started";
  if (mark.obstacle) {
    return html`${score}<td class="cell ${isEmpty ? "dim" : "warn"}" colspan="${mark.tests.length}">${STATUS_NAMES[mark.status]}</td>`;
  }
  const results = mark.tests.map(({ passed, problem }) =>
    passed
      ? html`<td class="cell good">✓</td>`
      : html`<td class="cell bad" title="${clip(problem?.message.en ?? "", 300)}">✗</td>`,
  );
  return [score, results];
}

function pitfalls(result: ClassResult, lab: Lab): Content {
  const items = commonPitfalls(result, lab).map(
    ({ pitfall, students }) =>
      html`<li><b>${pitfall.title} (${students.length})</b><br>${separated(students.map(linkTo))}</li>`,
  );
  return items.length > 0 && html`<h3>${t("Commonest pitfalls", "最常见的错误")}</h3><ol>${items}</ol>`;
}

function similarWork({ similar, students }: ClassResult, lab: Lab): Content {
  const items = similar
    .filter(({ lesson }) => lesson === lab.name)
    .map((group) => {
      const members = students.filter(({ student }) => group.students.includes(student));
      return html`<li><b>${PART_NAMES[group.kind]}, ${group.overlap}%</b><br>${separated(members.map(linkTo))}</li>`;
    });
  const caution = t(
    "A reason to read the work, and no proof. No mark was changed.",
    "这只是提醒你去读一读，不能当作证据。分数没有因此改动。",
  );
  return (
    items.length > 0 &&
    html`<h3>${t("Near-identical work", "高度相似的提交")}</h3><p class="dim">${caution}</p><ul>${items}</ul>`
  );
}

function linkTo({ student, fileName }: StudentResult): Content {
  return html`<a href="${FEEDBACK_DIR}/${encodeURIComponent(fileName)}.html"><bdi>${student}</bdi></a>`;
}

function separated(items: Content[]): Content {
  return items.map((item, index) => [index > 0 && " · ", item]);
}
