// Says which Markdown files are pages of the site, and at which address each one stands.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFiles, readText } from "../packages/course-kit/src/lab/files.ts";

export const LOCALES = ["en", "zh"] as const;
export type Locale = (typeof LOCALES)[number];

/** The file of each language, from the top of the repository. A page with no translation names the same file twice. */
export type Page = Record<Locale, string>;

export const COURSE_MAP: RegExp = /^bootcamps\/[^/]+\/README\.md$/;
export const LESSON: RegExp = /^bootcamps\/[^/]+\/labs\/[^/]+\/README\.md$/;
export const CAPSTONE: RegExp = /^bootcamps\/[^/]+\/capstone\/(README|example\/REPORT)\.md$/;
export const MANUAL: RegExp = /^(docs\/[^/]+(?<!\.zh-CN)|CONTRIBUTING)\.md$/;
const FOLDER_OF_PAGES = /^(docs|bootcamps(\/[^/]+(\/labs(\/[^/]+)?|\/capstone(\/example)?)?)?)\/$/;

/** @example findPages(root)[0] // { en: "CONTRIBUTING.md", zh: "CONTRIBUTING.md" } */
export function findPages(root: string): Page[] {
  return listFiles(root, (path) => path.endsWith("/") && !FOLDER_OF_PAGES.test(path))
    .filter((path) => path === "README.md" || [COURSE_MAP, LESSON, CAPSTONE, MANUAL].some((kind) => kind.test(path)))
    .map((en) => {
      const zh = en.replace(/\.md$/, ".zh-CN.md");
      return { en, zh: existsSync(join(root, zh)) ? zh : en };
    });
}

/**
 * The two routes of a page differ only by `zh/`, which is what keeps the language switch on the page.
 * The top README is not the index, since the front page is.
 * @example routeOf({ en: "README.md", zh: "README.zh-CN.md" }, "zh") // "zh/overview"
 */
export function routeOf(page: Page, locale: Locale): string {
  const route = page.en === "README.md" ? "overview" : page.en.replace(/\/README\.md$/, "/index").replace(/\.md$/, "");
  return folderOf(locale) + route;
}

/** The part of an address that names its language. */
export function folderOf(locale: Locale): string {
  return locale === "zh" ? "zh/" : "";
}

/** The Markdown of every page, by file. */
export function textsOf(root: string, pages: Page[]): Map<string, string> {
  return new Map(pages.flatMap(({ en, zh }) => [en, zh]).map((file) => [file, readText(join(root, file))]));
}

/** @example linkTo({ en: "docs/api.md", zh: "docs/api.md" }, "zh") // "/zh/docs/api.html" */
export function linkTo(page: Page, locale: Locale): string {
  return `/${routeOf(page, locale)}.html`.replace(/\/index\.html$/, "/");
}

/**
 * The address for a link to `path`, if that is a page or its folder. A link to one of two translations means that one.
 * Any other keeps the reader's language.
 * @example pageLink(pages, "docs/api.md", "zh") // "/zh/docs/api.html"
 */
export function pageLink(pages: Page[], path: string, locale: Locale): string | undefined {
  const readme = path === "." ? "README.md" : `${path}/README.md`;
  const page = pages.find(({ en, zh }) => en === path || zh === path || en === readme);
  if (!page) return undefined;
  if (page.en === page.zh || page.en === readme) return linkTo(page, locale);
  return linkTo(page, path === page.zh ? "zh" : "en");
}

/** @example titleOf(root, "docs/api.md") // "API" */
export function titleOf(root: string, file: string): string {
  return /^# +(.+)/m.exec(readText(join(root, file)))?.[1] ?? file;
}

/** @example sourceRoute("scripts/lab.ts", "zh") // "zh/source/scripts/lab.ts.html" */
export function sourceRoute(path: string, locale: Locale): string {
  return `${folderOf(locale)}source/${path.split("/").map(encodeURIComponent).join("/")}.html`;
}
