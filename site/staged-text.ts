// Gives a page's Markdown as VitePress should read it.
import type { Locale, Page } from "./pages.ts";
import { ENGLISH_ONLY } from "./words.ts";

/** A page with no translation gains a notice on the Chinese side. */
export function stagedText(text: string, page: Page, locale: Locale): string {
  const notice = locale === "zh" && page.zh === page.en ? `::: info ${ENGLISH_ONLY}\n:::\n\n` : "";
  // `source` and `locale` are for the links; see markdown.ts.
  return withFrontMatter({ source: page[locale], locale }, notice + text);
}

export function withFrontMatter(fields: object, text: string): string {
  // JSON is YAML too.
  return `---\n${JSON.stringify(fields)}\n---\n\n${text}`;
}
