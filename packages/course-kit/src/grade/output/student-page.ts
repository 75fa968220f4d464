// The page to hand back to one student: marks, failures and what to do next. It names no classmate and no hidden test.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { readText } from "../../lab/files.ts";
import { type Lab, LESSON_FILES, lessonNumber } from "../../lab/lab.ts";
import type { Language, Pitfall } from "../../lab/manifest.ts";
import { countPassed } from "../../run/assess.ts";
import type { Problem } from "../../run/problem.ts";
import { type LabResult, type Mark, PART_NAMES, STATUS_NAMES, type StudentResult, scoreOf } from "../results.ts";
import { type Content, html, inBoth, page, t } from "./html.ts";

export function studentPage({ student, id, labs }: StudentResult, language: Language): string {
  return page(student, language, [pageHeading(student, id), labs.map(labSection)]);
}

export function pageHeading(student: string, id: string | undefined): Content {
  return [html`<h1><bdi>${student}</bdi></h1>`, id && !student.includes(id) && html`<p class="dim">${id}</p>`];
}

function labSection({ lab, marks, source, answers }: LabResult): Content {
  return [
    html`<h2>${lab.name}: ${lab.manifest.title}</h2>`,
    source && html`<p class="dim">${t("What was marked: ", "评分所用的代码：")}<code>${source}</code></p>`,
    marks.map((mark) => markSection(lab, mark)),
    answers && html`<h3>${t("Your written answers", "你的书面回答")}</h3><pre>${answers}</pre>`,
  ];
}

export function markSection(lab: Lab, mark: Mark): Content {
  const { part, status, obstacle, pitfalls, tests } = mark;
  const heading = html`<h3>${PART_NAMES[part]}${t(": ", "：")}${scoreOf(mark)} ${obstacle && STATUS_NAMES[status]}</h3>`;
  if (obstacle) return [heading, html`<div class="box warn">${problemDetails(obstacle)}</div>`, nextStep(lab, mark)];
  const [visible, hidden] = [tests.filter((test) => !test.hidden), tests.filter((test) => test.hidden)];
  const passed = visible.filter((test) => test.passed).map(({ topic }) => html`<div>✓ ${topic}</div>`);
  const count = `${countPassed(hidden)}/${hidden.length}`;
  return [
    heading,
    passed.length > 0 && html`<div class="box good">${passed}</div>`,
    hidden.length > 0 && html`<p class="box">${t(`Hidden tests passed: ${count}`, `隐藏测试通过：${count}`)}</p>`,
    nextStep(lab, mark),
    pitfalls.map((pitfall) => pitfallSection(lab, pitfall)),
    visible.filter((test) => !test.passed).map(failure),
  ];
}

/** Empty if every test passed. */
export function nextStepFor(lab: Lab, { part, tests }: Mark, language: Language): string {
  const failed = tests.filter(({ passed }) => !passed);
  const lesson = `bootcamps/${basename(lab.courseDir)}/labs/${lab.name}/${LESSON_FILES[language]}`;
  const check = `pnpm lab check ${lessonNumber(lab.name)}${part === "homework" ? " --homework" : ""}`;
  if (failed.length === 0) return "";
  return failed.every(({ hidden }) => hidden)
    ? {
        en: `Next: your code passes the tests that you can run. Compare it with each sentence of the contract in ${lesson}`,
        zh: `下一步：你能运行的测试都通过了。请对照这份课文里的约定，逐句检查代码：${lesson}`,
      }[language]
    : { en: `Next: see this on your own machine with ${check}`, zh: `下一步：在自己的电脑上运行 ${check}` }[language];
}

/** Where the lesson explains a pitfall, from the top of the student's checkout. */
export function pitfallAddress(lab: Lab, { anchor }: Pitfall, language: Language): string {
  return `bootcamps/${basename(lab.courseDir)}/labs/${lab.name}/${LESSON_FILES[language]}#${anchor}`;
}

function nextStep(lab: Lab, mark: Mark): Content {
  const text = inBoth((language) => nextStepFor(lab, mark, language));
  return text.en && html`<p><b>${text}</b></p>`;
}

/** The section is quoted, because a page that comes from a learning system cannot link to the student's disk. */
function pitfallSection(lab: Lab, pitfall: Pitfall): Content {
  const section = inBoth((language) => {
    const file = join(lab.dir, LESSON_FILES[language]);
    const [, after = ""] = (existsSync(file) ? readText(file) : "").split(`<a id="${pitfall.anchor}"></a>`);
    return (after.replace(/^\s*#+ .*/, "").split(/^(?:<a id=|#{1,3} )/m)[0] ?? "").trim();
  });
  return html`<div class="box warn">${t("This looks like a pitfall from the lesson: ", "这像是课文里讲过的一种常见错误：")}<b>${pitfall.title}</b>
    <div class="en quote" lang="en">${prose(section.en)}</div><div class="zh quote" lang="zh-CN">${prose(section.zh)}</div>
    <div><code>${inBoth((language) => pitfallAddress(lab, pitfall, language))}</code></div></div>`;
}

/** The little Markdown that a failure case uses: code, bold text and bullets. A link keeps only its text. */
function prose(markdown: string): Content {
  const text = markdown
    .replace(/\[([^\]]+)\]\([^)]+\)/g, "$1")
    .replace(/^- /gm, "• ")
    .replace(/\n {2}(?=\S)/g, " ");
  return text.split(/(```.*?```|`[^`]+`|\*\*[^*]+\*\*)/s).map((part) => {
    if (part.startsWith("`")) return html`<code>${part.replace(/^```\w*\n|^`|`+$/g, "")}</code>`;
    return part.startsWith("**") ? html`<b>${part.slice(2, -2)}</b>` : part;
  });
}

/** The first hint shows. The later ones give more away, so each waits for a click. */
function failure({ id, topic, hints, problem }: Mark["tests"][number]): Content {
  const [first, ...later] = hints;
  return html`<div class="box"><h4>✗ ${topic} <code class="dim">${id}</code></h4>
    ${problem && problemDetails(problem)}
    ${first && html`<p><b>${t("Hint: ", "提示：")}</b>${first}</p>`}
    ${later.map((hint, index) => html`<details><summary>${t("Hint", "提示")} ${index + 2}</summary>${hint}</details>`)}</div>`;
}

export function problemDetails({ message, diff, places }: Problem): Content {
  return [
    html`<pre>${message}${diff && `\n\n${diff}`}</pre>`,
    places.map(
      ({ file, line, code }) => html`<div><code><span class="dim">${file}:${line}</span> ${code}</code></div>`,
    ),
  ];
}
