// The frame around each page of the desk, and the small pieces that several pages share.
import type { Language, Localized } from "../../lab/manifest.ts";
import type { Assignment } from "../class/assignment.ts";
import { isUnmatched, type Score } from "../class/scores.ts";
import { type Content, html, render, t } from "../output/html.ts";
import { STATUS_NAMES } from "../results.ts";
import type { Desk } from "./desk.ts";

export interface Page {
  title: Localized | string;
  body: Content;
  /** The link in the top bar that this page belongs under. */
  section?: string;
}

/** What desk.js says. */
const WORDS = {
  saving: t("Saving…", "正在保存…"),
  saved: t("Saved", "已保存"),
  failed: t("Not saved. ", "未保存。"),
  offline: t(
    "The desk has stopped. Start it again, and open the new address.",
    "评分台已停止。请重新启动，并打开新的地址。",
  ),
  reword: t("Change this comment for everyone who has it", "修改所有人的这条评语"),
};

/** Links are relative to `base`, which holds the token. Without `desk`, the class is not read: it may be what failed. */
export function layout(
  desk: Desk | undefined,
  page: Page,
  view: { base: string; path: string; language: Language },
): string {
  const { base, path, language } = view;
  const link = (href: string, label: Content) =>
    html`<a href="${href}"${page.section === href && html` aria-current="page"`}>${label}</a>`;
  const unmatched = [...(desk?.folder.students.all().values() ?? [])].filter(isUnmatched).length;
  const words = JSON.stringify(Object.fromEntries(Object.entries(WORDS).map(([key, text]) => [key, text[language]])));
  return render(
    html`<!doctype html>
<html lang="${t("en", "zh-CN")}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<base href="${base}">
<title>${page.title} · ${t("Marking desk", "评分台")}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="desk.css">
<script type="module" src="desk.js"></script>
</head>
<body data-words="${words}">
<header class="top">
  <a class="brand" href=".">${t("Marking desk", "评分台")} <bdi>${desk?.name}</bdi></a>
  <nav>${link(".", t("Term", "学期总览"))}${link("people", [t("Matching", "作业指认"), unmatched > 0 && html` <b class="count">${unmatched}</b>`])}</nav>
  <nav class="lessons">${desk?.marked().map((each) => link(lessonLink(each), each.label))}</nav>
  <span id="status" role="status"></span>
  <a href="${path}?lang=${t("zh", "en")}" lang="${t("zh-CN", "en")}">${t("中文", "English")}</a>
</header>
<p id="alert" class="notice bad" role="alert" hidden></p>
<main>${page.body}</main>
</body>
</html>
`,
    language,
  );
}

export function lessonLink({ name }: Assignment, ...rest: string[]): string {
  return ["lesson", name, ...rest].join("/");
}

export function studentLink(assignment: Assignment, { student }: Score): Content {
  return html`<a href="${lessonLink(assignment, "student", student.key)}"><bdi>${student.label}</bdi></a>`;
}

export function lessonTitle({ label, title, starter }: Assignment): Localized {
  return starter ? t(`${label.en} ${title.en}`, `${label.zh} ${title.zh}`) : title;
}

export function crumb(assignment: Assignment): Content {
  return html`<p class="crumb"><a href="${lessonLink(assignment)}">← ${lessonTitle(assignment)}</a></p>`;
}

export function badge(kind: "good" | "warn" | "bad" | "plain", text: Content): Content {
  return html`<span class="badge ${kind}">${text}</span>`;
}

/** What is unusual about one student's lesson. */
export function flags({ status, late, overall, items }: Score): Content {
  return [
    overall?.excused && badge("plain", t("excused", "免交")),
    status !== "passed" && status !== "failed" && badge("bad", STATUS_NAMES[status]),
    late && badge("warn", t("late", "迟交")),
    items.some(({ state }) => state === "changed") && badge("warn", t("changed since marked", "评分后有改动")),
  ];
}

export function bar(done: number, all: number): Content {
  return html`<progress value="${all > 0 ? done : 1}" max="${all || 1}"></progress>`;
}

export function tile(value: Content, label: Content): Content {
  return html`<div class="tile"><b>${value}</b><span>${label}</span></div>`;
}

/** Not with commas, which many names hold. */
export function separated(items: Content[]): Content {
  return items.map((item, index) => [index > 0 && html`<span class="dim"> · </span>`, item]);
}

export function percent(share: number | undefined): string {
  return share === undefined || Number.isNaN(share) ? "–" : `${Math.round(100 * share)}%`;
}
