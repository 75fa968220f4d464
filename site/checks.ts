// Finds what would be broken on the site. Each function returns one line for each problem.
import { join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { deadLinks } from "../packages/course-kit/src/gate/links.ts";
import { listFiles, readText } from "../packages/course-kit/src/lab/files.ts";
import type { Page } from "./pages.ts";

/** Rejects if the diagram is not valid. */
export type ParseDiagram = (source: string) => Promise<unknown>;

const DIAGRAM = /^ *(`{3,}|~{3,}) *mermaid *\n(.*?)^ *\1/gms;

function textsOf(root: string, pages: Page[]): [file: string, text: string][] {
  return [...new Set(pages.flatMap(({ en, zh }) => [en, zh]))].map((file) => [file, readText(join(root, file))]);
}

/** @example brokenSourceLinks(root, pages) // ["docs/api.md: dead link to gone.md"] */
export function brokenSourceLinks(root: string, pages: Page[]): string[] {
  return textsOf(root, pages).flatMap(([file, text]) =>
    deadLinks(join(root, file), text).map((link) => `${file}: dead link to ${link}`),
  );
}

/** @example await brokenDiagrams(root, pages, mermaid.parse) // ["docs/api.md:12: the diagram does not parse. …"] */
export async function brokenDiagrams(root: string, pages: Page[], parse: ParseDiagram): Promise<string[]> {
  const problems: string[] = [];
  for (const [file, text] of textsOf(root, pages)) {
    for (const { 2: source = "", index } of text.matchAll(DIAGRAM)) {
      const line = text.slice(0, index).split("\n").length;
      await parse(source).catch((error: Error) =>
        problems.push(`${file}:${line}: the diagram does not parse. ${error.message}`),
      );
    }
  }
  return problems;
}

/**
 * In the built HTML, every link and anchor must lead somewhere below `base`, and only an <a> may name another host.
 * @example brokenOutput("site/dist", "/course/") // ["index.html: loads https://example.com/a.png from another host"]
 */
export function brokenOutput(outDir: string, base: string): string[] {
  const origin = "http://site.invalid";
  const files = new Map(
    listFiles(outDir).map((file) => [file, file.endsWith(".html") ? readText(join(outDir, file)) : ""]),
  );
  const leadsSomewhere = ({ pathname, hash }: URL) => {
    const file = decodePercents(pathname.replace(/\/$/, "/index.html").slice(base.length));
    const html = pathname.startsWith(base) ? files.get(file) : undefined;
    return html !== undefined && (!hash || html.includes(` id="${decodePercents(hash.slice(1))}"`));
  };

  const problems = new Set<string>();
  for (const [file, html] of files) {
    for (const [, tag, link = ""] of html.matchAll(/<(\w+)(?: [^<>]*?)? (?:href|src)="(?!data:)([^"]*)"/g)) {
      const url = new URL(link, origin + base + file);
      if (url.origin === origin && !leadsSomewhere(url)) problems.add(`${file}: dead link to ${link}`);
      if (url.origin !== origin && tag !== "a") problems.add(`${file}: loads ${link} from another host`);
    }
  }
  return [...problems];
}
