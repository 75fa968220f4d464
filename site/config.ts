// VitePress's configuration: the two languages, their menus, and the search.
import { join } from "node:path";
import { slug } from "../packages/course-kit/src/gate/links.ts";
import { readText } from "../packages/course-kit/src/lab/files.ts";
import { adaptMarkdown, type MarkdownIt } from "./markdown.ts";
import { COURSE_MAP, findPages, LESSON, type Locale, linkTo, MANUAL, type Page, titleOf } from "./pages.ts";
import { tokenize } from "./search.ts";
import { writeSourcePages } from "./source-pages.ts";
import { CHINESE_SEARCH, CHINESE_THEME, WORDS } from "./words.ts";

/** @example export default siteConfig({ root, outDir: join(root, "site/dist"), base: "/course/" }); */
export function siteConfig(site: { root: string; outDir: string; base: string }): object {
  const { root, outDir, base } = site;
  const pages = findPages(root);
  let writeSources = () => {};
  return {
    base,
    outDir,
    head: [["link", { rel: "icon", href: "data:," }]],
    locales: { root: localeConfig(root, pages, "en"), zh: localeConfig(root, pages, "zh") },
    markdown: {
      // As on GitHub, where the same files are read: its anchors, and no meaning for {braces}.
      anchor: { slugify: (heading: string) => slug(`\`${heading}\``) },
      attrs: { disable: true },
      config(md: MarkdownIt) {
        const linked = adaptMarkdown(md, pages, base);
        writeSources = () => writeSourcePages(md, linked, site);
      },
    },
    buildEnd: () => writeSources(),
    // The search index is one large file, which is loaded only when someone searches.
    vite: { build: { chunkSizeWarningLimit: 4000 } },
    themeConfig: {
      search: {
        provider: "local",
        options: {
          miniSearch: { options: { tokenize }, searchOptions: { combineWith: "AND" } },
          locales: { zh: { translations: CHINESE_SEARCH } },
        },
      },
    },
  };
}

function localeConfig(root: string, pages: Page[], locale: Locale): object {
  const words = WORDS[locale];
  const item = (page: Page) => ({
    text: COURSE_MAP.test(page.en) ? words.map : titleOf(root, page[locale]),
    link: linkTo(page, locale),
  });

  // The manual is in the order of the README's last mention of each page, which is its table of pages.
  const readme = readText(join(root, "README.md"));
  const place = ({ en }: Page) => readme.lastIndexOf(`(${en})`) + 1 || readme.length;
  const manual = pages.filter(({ en }) => MANUAL.test(en)).sort((a, b) => place(a) - place(b));
  const sidebar = [
    { text: words.course, items: pages.filter(({ en }) => COURSE_MAP.test(en) || LESSON.test(en)).map(item) },
    { text: words.guides, items: manual.filter(({ en, zh }) => en !== zh).map(item) },
    { text: words.manual, items: manual.filter(({ en, zh }) => en === zh).map(item) },
  ];
  const nav = sidebar.flatMap(({ text, items: [first] }) => (first ? [{ text, link: first.link }] : []));
  return {
    label: words.language,
    lang: words.tag,
    title: words.title,
    description: titleOf(root, pages.find(({ en }) => en === "README.md")?.[locale] ?? "README.md"),
    themeConfig: { nav, sidebar, ...(locale === "zh" && CHINESE_THEME) },
  };
}
