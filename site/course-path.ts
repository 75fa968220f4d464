// Reads the path through a course from its map, for the front page and the menu.
import { join, posix } from "node:path";
import { readText } from "../packages/course-kit/src/lab/files.ts";
import { linkedPath } from "./markdown.ts";
import { LESSON, type Locale, linkTo, type Page, titleOf } from "./pages.ts";
import { WORDS } from "./words.ts";

export interface Stop {
  title: string;
  /** Markdown, from the map's second column. */
  summary: string;
  /** Undefined for a lesson that is not released yet. */
  link?: string;
}

export interface Part {
  title: string;
  stops: Stop[];
}

/** Each table that lists lessons is a part, named by the heading above it. Lessons in no table make a last part. */
export function coursePath(root: string, pages: Page[], map: Page, locale: Locale): Part[] {
  const folder = `${posix.dirname(map.en)}/`;
  const unlisted = new Set(pages.filter((page) => page !== map && page.en.startsWith(folder)));
  const parts: Part[] = [];
  for (const section of readText(join(root, map[locale])).split(/^#+ +/m)) {
    const stops: Stop[] = [];
    for (const [, first = "", summary = ""] of section.matchAll(/^\| *(.*?) *\| *(.*?) *\|/gm)) {
      const [, title = first, target] = /^\[(.+)\]\((.+)\)$/.exec(first) ?? [];
      const path = target && linkedPath(map[locale], target);
      const page = [...unlisted].find(({ en, zh }) => en === path || zh === path);
      if (page) unlisted.delete(page);
      if (page || /^\d+ /.test(title)) stops.push({ title, summary, link: page && linkTo(page, locale) });
    }
    if (stops.length > 0) parts.push({ title: section.slice(0, section.indexOf("\n")), stops });
  }
  const stops = [...unlisted]
    .filter(({ en }) => LESSON.test(en))
    .map((page) => ({ title: titleOf(root, page[locale]), summary: "", link: linkTo(page, locale) }));
  return stops.length > 0 ? [...parts, { title: WORDS[locale].lessons, stops }] : parts;
}
