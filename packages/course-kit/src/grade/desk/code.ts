// Shows a student's code: against the starter, or beside a classmate's.
import { diffArrays, structuredPatch } from "diff";
import type { SourceFiles } from "../../lab/files.ts";
import { GAP_MARKER } from "../../lab/manifest.ts";
import { nearCopies } from "../class/near-copies.ts";
import type { LessonScores, Score } from "../class/scores.ts";
import { type Content, html, t } from "../output/html.ts";
import { type Desk, found } from "./desk.ts";
import { crumb, lessonLink, type Page, studentLink } from "./layout.ts";

/** Comparing two files takes time in the square of their differences. Past this, the file is shown whole. */
const MAX_EDITS = 1000;
const MAX_LINES = 3000;

export function codeAgainstStarter(desk: Desk, { assignment }: LessonScores, { work }: Score): Content {
  if (!work?.code)
    return html`<p class="notice warn">${work?.problem?.reason ?? t("Nothing was handed in.", "没有提交任何内容。")}</p>`;
  const files = changedFiles(desk.folder.readFiles(work.code), assignment.files);
  if (files.length === 0) return html`<p class="dim">${t("The starter is unchanged.", "起始代码没有改动。")}</p>`;
  return files.map(([path, text]) => {
    const given = assignment.files.get(path);
    // A report is read as prose, and not as changes to its template.
    if (path.endsWith(".md")) return fileBox(path, html`<div class="answer" dir="auto">${text}</div>`);
    const patch = structuredPatch(path, path, given ?? "", text, "", "", { context: 4, maxEditLength: MAX_EDITS });
    const hunks = patch?.hunks ?? [{ newStart: 1, lines: text.split("\n").map((line) => `+${line}`) }];
    const rows = hunks.flatMap(({ newStart, lines }, index) => {
      let number = newStart;
      const own = lines
        .filter((line) => !line.startsWith("\\"))
        .map((line) => {
          const kind = line[0] === "-" ? "removed" : line[0] === "+" && given !== undefined ? "added" : "";
          return html`<tr class="${kind}"><th>${kind === "removed" ? "−" : number++}</th><td>${line.slice(1)}</td></tr>`;
        });
      return index > 0 ? [html`<tr class="gap"><th>⋯</th><td></td></tr>`, ...own] : own;
    });
    return fileBox(
      [path, given === undefined && html` <span class="dim">${t("new file", "新文件")}</span>`],
      linesTable(rows),
    );
  });
}

export function comparePage(desk: Desk, lesson: LessonScores, one: Score, otherKey: string): Page {
  const { assignment, scores, items } = lesson;
  const other = found(scores.find(({ student }) => student.key === otherKey));
  const [left, right] = [one, other].map(({ work }): SourceFiles => {
    return new Map(work?.code ? changedFiles(desk.folder.readFiles(work.code), assignment.files) : []);
  }) as [SourceFiles, SourceFiles];
  const names = html`<div class="pair names"><h2>${studentLink(assignment, one)}</h2><h2>${studentLink(assignment, other)}</h2></div>`;
  const code = [...new Set([...left.keys(), ...right.keys()])].map((path) =>
    fileBox(path, sideBySide(left.get(path), right.get(path), assignment.files.get(path))),
  );
  const answers = items.map((item) => {
    const texts = item.kind === "question" ? [one, other].map(({ work }) => work?.answers[item.number]) : [];
    return (
      texts.some(Boolean) &&
      fileBox(
        item.title,
        html`<div class="pair">${texts.map((text) => html`<div class="answer" dir="auto">${text}</div>`)}</div>`,
      )
    );
  });
  const alike = new Set(
    nearCopies(desk.folder, lesson).flatMap(({ students }) => (students.includes(one.student.key) ? students : [])),
  );
  const tabs = scores
    .filter((score) => score !== one && alike.has(score.student.key))
    .map(
      ({ student }) =>
        html`<a href="${lessonLink(assignment, "compare", one.student.key, student.key)}"${student.key === otherKey && html` aria-current="page"`}><bdi>${student.label}</bdi></a>`,
    );
  const title = t("Side by side", "并排比较");
  const legend = t(
    "Shaded lines are the same in both, apart from names and spacing, and did not come with the starter.",
    "带底色的行两人相同（不计命名和空格），而且不是起始代码里原有的。",
  );
  const body = html`${crumb(assignment)}<div class="heading"><h1>${title}</h1><span class="dim small">${legend}</span></div>
    ${tabs.length > 1 && html`<nav class="tabs">${tabs}</nav>`}${names}${code}${answers}`;
  return { title, section: lessonLink(assignment), body };
}

function sideBySide(left = "", right = "", given = ""): Content {
  const [ours, theirs] = [left.split("\n"), right.split("\n")];
  const shapeOf = (line: string) =>
    line
      .replace(/[\w$]+/g, "x")
      .replace(/\s+/g, "")
      .replace(/["`]/g, "'")
      .replace(/;$/, "");
  const changes = diffArrays(ours.map(shapeOf), theirs.map(shapeOf), { maxEditLength: MAX_EDITS }) ?? [];
  const starter = new Set(given.split("\n").map((line) => line.trim()));
  const rows: Content[] = [];
  let [a, b, endA, endB] = [0, 0, 0, 0];
  const side = (lines: string[], at?: number) =>
    at === undefined ? html`<th></th><td></td>` : html`<th>${at + 1}</th><td>${lines[at]}</td>`;
  const addRows = (isShared: boolean) => {
    while (a < endA || b < endB) {
      const kind = isShared && !starter.has(ours[a]?.trim() ?? "") ? "shared" : "";
      rows.push(
        html`<tr class="${kind}">${side(ours, a < endA ? a++ : undefined)}${side(theirs, b < endB ? b++ : undefined)}</tr>`,
      );
    }
  };
  for (const { added, removed, count } of changes) {
    if (!added && !removed) addRows(false);
    [endA, endB] = [endA + (added ? 0 : count), endB + (removed ? 0 : count)];
    if (!added && !removed) addRows(true);
  }
  [endA, endB] = [ours.length, theirs.length];
  addRows(false);
  return linesTable(rows);
}

/** The files with the exercise in them, or the capstone's report, come first. */
function changedFiles(code: SourceFiles, given: SourceFiles): [string, string][] {
  const rank = (path: string) => (given.get(path)?.includes(GAP_MARKER) || /^[^/]+\.md$/.test(path) ? 0 : 1);
  return [...code].filter(([path, text]) => given.get(path) !== text).sort(([a], [b]) => rank(a) - rank(b));
}

function linesTable(rows: Content[]): Content {
  const more = rows.length - MAX_LINES;
  return html`<table class="lines"><tbody>${rows.slice(0, MAX_LINES)}</tbody></table>
    ${more > 0 && html`<p class="notice warn">${t(`${more} more lines are not shown.`, `还有 ${more} 行没有显示。`)}</p>`}`;
}

function fileBox(name: Content, content: Content): Content {
  return html`<section class="file"><h3>${name}</h3>${content}</section>`;
}
