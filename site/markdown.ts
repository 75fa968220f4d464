// Teaches VitePress to read Markdown that was written for a repository: links to files, section ids, diagrams, commands.
import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { commandsHtml } from "./commands.ts";
import { diagramKey } from "./diagrams.ts";
import { type Locale, type Page, pageLink, sourceRoute } from "./pages.ts";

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

type Rule = (state: State) => void;

/** What is used of markdown-it. */
export interface MarkdownIt {
  core: { ruler: { before(other: string, name: string, rule: Rule): void } };
}

/** What was worked out from the pages before VitePress starts. It is passed as JSON. */
export interface Prepared {
  base: string;
  pages: Page[];
  /** For each translation, the English id of each of its own section ids, in order. */
  sections: Record<string, [own: string, shared: string][]>;
  diagrams: Record<string, string>;
  images: Record<string, { width?: number; height?: number }>;
}

export const NOT_A_PATH: RegExp = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/** The file that a link in the page `source` names, from the top of the repository. */
export function linkedPath(source: string, target: string): string {
  return target ? posix.join(posix.dirname(source), decodePercents(target)).replace(/\/$/, "") : source;
}

export function adaptMarkdown(md: MarkdownIt, site: Prepared): void {
  // The rule "anchor" keeps an id that a heading already has.
  md.core.ruler.before("anchor", "repository", ({ tokens, env, inlineMode, Token }) => {
    const { source, locale = "en" } = env.frontmatter ?? {};
    if (!source || inlineMode) return;

    const headings = tokens.filter(({ type }) => type === "heading_open");
    for (const [index, [, id]] of (site.sections[source] ?? []).entries()) headings[index]?.attrSet("id", id);

    for (const token of tokens.flatMap((each) => each.children ?? [])) {
      if (token.type === "link_open") adaptLink(token, source, locale, site);
      if (token.type === "image") adaptImage(token, source, site);
    }
    for (const { children } of tokens) joinChineseLines(children ?? []);

    const html = (content: string) => Object.assign(new Token("html_block", "", 0), { content });
    for (const [index, { type, info, content }] of tokens.entries()) {
      if (type !== "fence") continue;
      const language = info.trim();
      const replacement = language === "mermaid" ? site.diagrams[diagramKey(content)] : commandsHtml(language, content);
      if (replacement) tokens[index] = html(replacement);
    }

    // Otherwise Vue would evaluate {{ braces }} in the text.
    tokens.unshift(html("<div v-pre>\n"));
    tokens.push(html("</div>\n"));
  });
}

function adaptLink(token: Token, source: string, locale: Locale, { base, pages, sections }: Prepared): void {
  const href = token.attrGet("href");
  if (!href || NOT_A_PATH.test(href)) return;
  const [target = "", anchor = ""] = href.split("#");
  const path = linkedPath(source, target);
  const id = new Map(sections[path]).get(decodePercents(anchor)) ?? anchor;
  const page = target ? pageLink(pages, path, locale) : "";
  // A source page has no sections.
  token.attrSet("href", page === undefined ? base + sourceRoute(path, locale) : page + (id && `#${id}`));
  // With a target, VitePress's router leaves the link to the browser.
  if (page === undefined) token.attrSet("target", "_self");
}

/** With its size stated, an image takes its room before it has loaded. */
function adaptImage(token: Token, source: string, { images }: Prepared): void {
  const path = linkedPath(source, token.attrGet("src") ?? "");
  const size = images[path];
  if (!size) return;
  token.attrSet("src", `/images/${encodeURI(path)}`);
  for (const [name, value] of Object.entries(size)) token.attrSet(name, String(value));
}

/** A browser shows a line break as a space, which Chinese has neither between its characters nor after its punctuation. */
export function joinChineseLines(tokens: Pick<Token, "type" | "content">[]): void {
  for (const [index, token] of tokens.entries()) {
    const around = `${tokens[index - 1]?.content.at(-1)}\n${tokens[index + 1]?.content.at(0)}`;
    if (token.type === "softbreak" && /^[，。、；：！？）]|^\p{sc=Han}\n\p{sc=Han}/u.test(around)) token.type = "text";
  }
}
