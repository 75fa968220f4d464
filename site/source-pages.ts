// Writes a page for each source file or folder that the built pages link to. Nothing else of the repository is published.
// They are plain HTML with the site's style sheet, since VitePress would take minutes over so many.
import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { CourseError, readText, writeText } from "../packages/course-kit/src/lab/files.ts";
import { type MenuItem, menusOf } from "./config.ts";
import { escapeHtml } from "./html.ts";
import { folderOf, LOCALES, type Locale, linkTo, type Page, routeOf, sourceRoute, titleOf } from "./pages.ts";
import { publishedFiles, publishedText } from "./published.ts";
import { WORDS } from "./words.ts";

/** Gives a <pre> with a `<span class="line">` for each line. */
export type Highlight = (code: string, language: string, attributes: string) => string;

interface Site {
  root: string;
  outDir: string;
  base: string;
  pages: Page[];
}

/** Follows the choice that VitePress stores, and lets the button change it. */
const APPEARANCE = `const key = "vitepress-theme-appearance", classes = document.documentElement.classList;
const choice = localStorage.getItem(key) ?? "auto";
classes.toggle("dark", choice === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : choice === "dark");
function switchAppearance() { localStorage.setItem(key, classes.toggle("dark") ? "dark" : "light"); }`;

export function writeSourcePages(site: Site, highlight: Highlight): void {
  const { root, outDir, base, pages } = site;
  const sheet = /href="([^"]+\/style\.[^"]+\.css)"/.exec(readText(join(outDir, "index.html")))?.[1];
  const navs = { en: menusOf(root, pages, "en").nav, zh: menusOf(root, pages, "zh").nav };
  const link = ({ text, link }: MenuItem) => `<a href="${base}${link.replace(/^\//, "")}">${escapeHtml(text)}</a>`;

  for (const [path, readers] of linkedSources(site)) {
    const files = statSync(join(root, path)).isDirectory() ? publishedFiles(root, path) : undefined;
    const code = files ? undefined : numbered(path, publishedText(root, path), highlight);
    for (const locale of LOCALES) {
      const words = WORDS[locale];
      const other: Locale = locale === "en" ? "zh" : "en";
      const menu = [...navs[locale], { text: WORDS[other].language, link: sourceRoute(path, other) }];
      const ways = [...readers].map((page) => link({ text: titleOf(root, page[locale]), link: linkTo(page, locale) }));
      const items = files?.map((file) => link({ text: posix.relative(path, file), link: sourceRoute(file, locale) }));
      writeText(
        join(outDir, folderOf(locale), "source", `${path}.html`),
        `<!doctype html>
<html lang="${words.tag}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(posix.basename(path))} | ${words.title}</title>
<link rel="icon" type="image/svg+xml" href="${base}mark.svg">
<link rel="stylesheet" href="${sheet}">
<script>${APPEARANCE}</script>
<body class="source">
<header>
<a class="home" href="${base}${folderOf(locale)}"><img src="${base}mark.svg" alt="">${words.title}</a>
<nav>${menu.map(link).join("")}<button onclick="switchAppearance()" aria-label="${words.appearance}">◐</button></nav>
</header>
<main>
<p class="back">← ${words.linkedFrom} ${ways.join(" · ")}</p>
<h1>${escapeHtml(path)}</h1>
${items ? `<ul><li>${items.join("<li>")}</ul>` : (code ?? `<p>${words.edited}</p>`)}
</main>
`,
      );
    }
  }
}

/** The pages that lead to each source file or folder. */
function linkedSources({ root, outDir, base, pages }: Site): Map<string, Set<Page>> {
  const readers = new Map<string, Set<Page>>();
  const pattern = new RegExp(`href="${base}(?:zh/)?source/([^"]+)\\.html"`, "g");
  for (const page of pages) {
    const html = LOCALES.map((locale) => readText(join(outDir, `${routeOf(page, locale)}.html`))).join("");
    for (const path of new Set([...html.matchAll(pattern)].map(([, route = ""]) => decodeURIComponent(route)))) {
      if (path.split("/")[0] === "..") throw new CourseError(`${page.en} links to ${path}, outside the repository.`);
      const inside = statSync(join(root, path)).isDirectory() ? publishedFiles(root, path) : [];
      for (const each of [path, ...inside]) readers.set(each, (readers.get(each) ?? new Set()).add(page));
    }
  }
  return readers;
}

function numbered(path: string, text: string | undefined, highlight: Highlight): string | undefined {
  if (text === undefined) return undefined;
  const language = /\.[cm]?(ts|js|jsonc?|md|sh|ya?ml)$/.exec(path)?.[1] ?? "txt";
  let line = 0;
  return highlight(text, language, "").replaceAll(
    '<span class="line">',
    () => `<span class="line" id="L${++line}"><a href="#L${line}" tabindex="-1" aria-label="${line}"></a>`,
  );
}
