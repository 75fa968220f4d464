// Teaches VitePress to read Markdown that was written for a repository: links to files, and Mermaid diagrams.
import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { type Locale, type Page, pageLink } from "./pages.ts";
import { sourceRoute } from "./source-pages.ts";

interface Token {
  type: string;
  info: string;
  content: string;
  children: Token[] | null;
  attrGet(name: string): string | null;
  attrSet(name: string, value: string): void;
}

interface State {
  tokens: Token[];
  inlineMode: boolean;
  env: { frontmatter?: { source?: string; locale: Locale } };
  Token: new (type: string, tag: string, nesting: number) => Token;
}

/** What is used of markdown-it. */
export interface MarkdownIt {
  core: { ruler: { push(name: string, rule: (state: State) => void): void } };
  options: { highlight(code: string, language: string, attributes: string): string };
  utils: { escapeHtml(text: string): string };
}

const NOT_A_PATH = /^([a-z][a-z0-9+.-]*:|\/\/|#)/i;

/**
 * Returns a set that fills, as pages are rendered, with the files and folders that they link to.
 * @example const linked = adaptMarkdown(md, pages, "/");
 */
export function adaptMarkdown(md: MarkdownIt, pages: Page[], base: string): Set<string> {
  const linked = new Set<string>();
  md.core.ruler.push("repository", ({ tokens, env, inlineMode, Token }) => {
    const { source, locale = "en" } = env.frontmatter ?? {};
    if (!source || inlineMode) return;

    for (const token of tokens.flatMap((each) => each.children ?? [])) {
      const href = token.type === "link_open" && token.attrGet("href");
      if (!href || NOT_A_PATH.test(href)) continue;
      const [target = "", anchor] = href.split("#");
      const path = posix.join(posix.dirname(source), decodePercents(target)).replace(/\/$/, "");
      const page = pageLink(pages, path, locale);
      token.attrSet("href", (page ?? base + sourceRoute(path)) + (anchor ? `#${anchor}` : ""));
      if (page) continue;
      linked.add(path);
      // With a target, VitePress's router leaves the link to the browser.
      token.attrSet("target", "_self");
    }

    for (const { children } of tokens) joinChineseLines(children ?? []);

    const html = (content: string) => Object.assign(new Token("html_block", "", 0), { content });
    for (const [index, { type, info, content }] of tokens.entries())
      if (type === "fence" && info.trim() === "mermaid")
        tokens[index] = html(
          `<div class="diagram" tabindex="0" data-source="${md.utils.escapeHtml(content)}"></div>\n`,
        );

    // Otherwise Vue would evaluate {{ braces }} in the text.
    tokens.unshift(html("<div v-pre>\n"));
    tokens.push(html("</div>\n"));
  });
  return linked;
}

/** A browser shows a line break as a space, which Chinese has neither between its characters nor after its punctuation. */
export function joinChineseLines(tokens: Pick<Token, "type" | "content">[]): void {
  for (const [index, token] of tokens.entries()) {
    const around = `${tokens[index - 1]?.content.at(-1)}\n${tokens[index + 1]?.content.at(0)}`;
    if (token.type === "softbreak" && /^[，。、；：！？）]|^\p{sc=Han}\n\p{sc=Han}/u.test(around)) token.type = "text";
  }
}
