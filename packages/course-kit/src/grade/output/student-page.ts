// The page to hand back to one student: marks, failures and hints. It names no classmate and quotes no hidden test.
import type { Language } from "../../lab/manifest.ts";
import type { Problem } from "../../run/problem.ts";
import { type LabResult, type Mark, PART_NAMES, STATUS_NAMES, type StudentResult, scoreOf } from "../results.ts";
import { type Content, html, page, t } from "./html.ts";

export function studentPage({ student, id, labs }: StudentResult, language: Language): string {
  const number = id && !student.includes(id) && html`<p class="dim">${id}</p>`;
  return page(student, language, [html`<h1><bdi>${student}</bdi></h1>`, number, labs.map(labSection)]);
}

function labSection({ lab, marks, source, answers }: LabResult): Content {
  return [
    html`<h2>${lab.name}: ${lab.manifest.title}</h2>`,
    source && html`<p class="dim">${t("What was marked: ", "评分所用的代码：")}<code>${source}</code></p>`,
    marks.map(markSection),
    answers && html`<h3>${t("Your written answers", "你的书面回答")}</h3><pre>${answers}</pre>`,
  ];
}

function markSection(mark: Mark): Content {
  const { part, status, obstacle, pitfalls, tests } = mark;
  const heading = html`<h3>${PART_NAMES[part]}${t(": ", "：")}${scoreOf(mark)} ${obstacle && STATUS_NAMES[status]}</h3>`;
  if (obstacle) return [heading, html`<div class="box warn">${details(obstacle)}</div>`];
  const passed = tests.filter((test) => test.passed).map(({ topic }) => html`<div>✓ ${topic}</div>`);
  return [
    heading,
    passed.length > 0 && html`<div class="box good">${passed}</div>`,
    pitfalls.map(
      ({ title }) =>
        html`<p class="box warn">${t("This looks like a pitfall from the lesson: ", "这像是课文里讲过的一种常见错误：")}<b>${title}</b></p>`,
    ),
    tests.filter((test) => !test.passed).map(failure),
  ];
}

/** The first hint shows. The later ones give more away, so each waits for a click. */
function failure({ id, topic, hidden, hints, problem }: Mark["tests"][number]): Content {
  const [first, ...later] = hints;
  return html`<div class="box"><h4>✗ ${topic} <code class="dim">${id}</code></h4>
    ${hidden ? html`<p class="dim">${t("This test is hidden.", "这是一项隐藏测试。")}</p>` : problem && details(problem)}
    <p><b>${t("Hint: ", "提示：")}</b>${first}</p>
    ${later.map((hint, index) => html`<details><summary>${t("Hint", "提示")} ${index + 2}</summary>${hint}</details>`)}</div>`;
}

function details({ message, diff, places }: Problem): Content {
  return [
    html`<pre>${message}${diff && `\n\n${diff}`}</pre>`,
    places.map(
      ({ file, line, code }) => html`<div><code><span class="dim">${file}:${line}</span> ${code}</code></div>`,
    ),
  ];
}
