// VitePress's configuration: the two languages, their menus, and the search.
import { join } from "node:path";
import { slug } from "../packages/course-kit/src/gate/links.ts";
import { readText } from "../packages/course-kit/src/lab/files.ts";
import { coursePath } from "./course-path.ts";
import { adaptMarkdown, type MarkdownIt, type Prepared } from "./markdown.ts";
import { COURSE_MAP, type Locale, linkTo, MANUAL, type Page, titleOf } from "./pages.ts";
import { boostDocument, tokenize } from "./search.ts";
import { CHINESE_SEARCH, CHINESE_THEME, WORDS } from "./words.ts";

export interface MenuItem {
  text: string;
  link: string;
}

/** Comments hold each lab's contract, and these themes give them enough contrast. */
export const CODE_THEME: object = { light: "github-light-default", dark: "github-dark-default" };

export function siteConfig(root: string, outDir: string, site: Prepared): object {
  const { base, pages } = site;
  return {
    base,
    outDir,
    head: [["link", { rel: "icon", type: "image/svg+xml", href: `${base}mark.svg` }]],
    locales: { root: localeConfig(root, pages, "en"), zh: localeConfig(root, pages, "zh") },
    // One file for what every page shares, in place of a copy in each.
    metaChunk: true,
    markdown: {
      // As on GitHub, where the same files are read: its anchors, and no meaning for {braces}.
      anchor: { slugify: (heading: string) => slug(`\`${heading}\``) },
      theme: CODE_THEME,
      attrs: { disable: true },
      config: (md: MarkdownIt) => adaptMarkdown(md, site),
    },
    // The search index is one large file, which is loaded only when someone searches.
    vite: { build: { chunkSizeWarningLimit: 4000 } },
    themeConfig: {
      logo: { src: "/mark.svg", alt: "" },
      search: {
        provider: "local",
        options: {
          miniSearch: { options: { tokenize }, searchOptions: { combineWith: "AND", fuzzy: false, boostDocument } },
          locales: { zh: { translations: CHINESE_SEARCH } },
        },
      },
    },
  };
}

/** The links at the top of every page, and the groups of the side menu. */
export function menusOf(root: string, pages: Page[], locale: Locale): { nav: MenuItem[]; sidebar: object[] } {
  const words = WORDS[locale];
  const item = (page: Page, text = titleOf(root, page[locale])) => ({ text, link: linkTo(page, locale) });

  const maps = pages.filter(({ en }) => COURSE_MAP.test(en));
  const course = maps.flatMap((map) => [
    item(map, maps.length === 1 ? words.map : undefined),
    ...coursePath(root, pages, map, locale)
      .map(({ title, stops }) => ({
        text: title,
        items: stops.flatMap(({ title, link }) => (link ? [{ text: title, link }] : [])),
      }))
      .filter(({ items }) => items.length > 0),
  ]);

  // The manual is in the order of the README's last mention of each page, which is its table of pages.
  const readme = readText(join(root, "README.md"));
  const place = ({ en }: Page) => readme.lastIndexOf(`(${en})`) + 1 || readme.length;
  const docs = pages.filter(({ en }) => MANUAL.test(en)).sort((a, b) => place(a) - place(b));
  const guides = docs.filter(({ en, zh }) => en !== zh).map((page) => item(page));
  const manual = [
    ...pages.filter(({ en }) => en === "README.md").map((page) => item(page, words.overview)),
    ...docs.filter(({ en, zh }) => en === zh).map((page) => item(page)),
  ];
  const sidebar = [
    { text: words.course, items: course },
    { text: words.guides, items: guides },
    { text: words.manual, items: manual },
  ];
  const nav = sidebar.flatMap(({ text, items: [first] }) =>
    first && "link" in first ? [{ text, link: first.link }] : [],
  );
  return { nav, sidebar };
}

function localeConfig(root: string, pages: Page[], locale: Locale): object {
  const { language, tag, title } = WORDS[locale];
  return {
    label: language,
    lang: tag,
    title,
    description: titleOf(root, pages.find(({ en }) => en === "README.md")?.[locale] ?? "README.md"),
    themeConfig: { ...menusOf(root, pages, locale), ...(locale === "zh" && CHINESE_THEME) },
  };
}
