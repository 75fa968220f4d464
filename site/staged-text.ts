// Gives a page's Markdown as VitePress should read it: the README gains a banner, an untranslated page a notice.
import { join } from "node:path";
import { readText } from "../packages/course-kit/src/lab/files.ts";
import { COURSE_MAP, LESSON, type Locale, linkTo, type Page, titleOf } from "./pages.ts";
import { ENGLISH_ONLY, WORDS } from "./words.ts";

/** @example stagedText(root, pages, { en: "docs/api.md", zh: "docs/api.md" }, "zh") */
export function stagedText(root: string, pages: Page[], page: Page, locale: Locale): string {
  let text = readText(join(root, page[locale]));
  // `source` and `locale` are for the links; see markdown.ts.
  const frontMatter: Record<string, unknown> = { source: page[locale], locale };
  if (page.en === "README.md") {
    const { start, map } = WORDS[locale];
    const button = (label: string, kind: RegExp, theme: string) => {
      const target = pages.find(({ en }) => kind.test(en));
      return target ? [{ text: label, link: linkTo(target, locale), theme }] : [];
    };
    const actions = [...button(start, LESSON, "brand"), ...button(map, COURSE_MAP, "alt")];
    Object.assign(frontMatter, { layout: "home", hero: { text: titleOf(root, page[locale]), actions } });
    text = text.replace(/^# .+/m, "");
  }
  if (locale === "zh" && page.zh === page.en) text = `::: info ${ENGLISH_ONLY}\n:::\n\n${text}`;
  // JSON is YAML too.
  return `---\n${JSON.stringify(frontMatter)}\n---\n\n${text}`;
}
