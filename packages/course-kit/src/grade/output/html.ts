// Builds pages in which every value is escaped, and which load nothing and run no script.
import type { Language, Localized } from "../../lab/manifest.ts";
import { escapeControls } from "../../ui/escape.ts";

/** Markup that `html` made. Anything else that goes into a page is text. */
export class Html {
  readonly parts: readonly string[];
  readonly values: Content[];

  constructor(parts: readonly string[], values: Content[] = []) {
    this.parts = parts;
    this.values = values;
  }
}

export type Content = Html | Localized | string | number | false | undefined | Content[];

/** @example render(html`<td>${"<b>"}</td>`); // "<td>&#60;b&#62;</td>" */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts, values);
}

export function t(en: string, zh: string): Localized {
  return { en, zh };
}

export function inBoth(text: (language: Language) => string): Localized {
  return { en: text("en"), zh: text("zh") };
}

/** Most values need no escaping, and the term's page has tens of thousands of them. */
const IS_PLAIN = /^[\w ./%-]*$/;

/** Without a language, both go into the page, and the reader chooses. */
export function render(value: Content, language?: Language): string {
  if (value === undefined || value === false) return "";
  if (typeof value === "number") return String(value);
  if (typeof value === "string")
    return IS_PLAIN.test(value)
      ? value
      : escapeControls(value).replace(/[&<>"']/g, (each) => `&#${each.charCodeAt(0)};`);
  if (value instanceof Html)
    return value.parts.reduce((text, part, at) => text + part + render(value.values[at], language), "");
  if (Array.isArray(value)) return value.reduce<string>((text, each) => text + render(each, language), "");
  if (language || value.en === value.zh) return render(value[language ?? "en"]);
  return render(html`<span class="en" lang="en">${value.en}</span><span class="zh" lang="zh-CN">${value.zh}</span>`);
}

export function page(title: string, language: Language, body: Content): string {
  const choice = (id: Language, label: string) =>
    html`<input type="radio" name="language" id="${id}"${id === language && html` checked`}><label for="${id}">${label}</label>`;
  return render(html`<!doctype html>
<html lang="${language === "zh" ? "zh-CN" : "en"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html([STYLE])}</style>
</head>
<body>
${choice("en", "English")} ${choice("zh", "中文")}
<main>${body}</main>
</body>
</html>
`);
}

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --good: #2da44e30; --bad: #e5534b38; --warn: #d4a72c38; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; }
#en:checked ~ main .zh, #zh:checked ~ main .en { display: none; }
label { margin-right: 1em; }
h1 { margin: .6em 0 .2em; overflow-wrap: anywhere; }
h2 { margin-top: 1.8em; border-bottom: 1px solid var(--line); }
h3::first-letter, thead .cell::first-letter { text-transform: uppercase; }
h4 { margin: 0; }
table { border-collapse: collapse; }
th, td { border: 1px solid var(--line); padding: .15em .5em; text-align: left; }
thead { position: sticky; top: 0; background: Canvas; }
thead th { vertical-align: bottom; }
tbody th { font-weight: normal; min-width: 9em; overflow-wrap: anywhere; }
.test { font-weight: normal; padding: .4em .2em .8em; }
.test > div { writing-mode: vertical-lr; margin: auto; white-space: nowrap; }
.cell { text-align: center; white-space: nowrap; padding: .15em .35em; }
.note { font-size: 13px; min-width: 14em; overflow-wrap: anywhere; }
.comment, .quote { white-space: pre-wrap; font-size: inherit; }
.quote { margin: .4em 0; }
.good { background: var(--good); }
.bad { background: var(--bad); }
.warn { background: var(--warn); }
.box { border: 1px solid var(--line); border-radius: 6px; padding: .5em .9em; margin: .6em 0; overflow-wrap: anywhere; }
.dim { opacity: .7; }
pre { font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere; background: #8881; padding: .6em; margin: .5em 0; }
code { font-size: 13px; }
summary { cursor: pointer; }
`;
