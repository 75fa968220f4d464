// Finds what would be broken on the site. Each function returns one line for each problem.
import { join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { deadLinks } from "../packages/course-kit/src/gate/links.ts";
import { listFiles, readText } from "../packages/course-kit/src/lab/files.ts";
import { type Page, textsOf } from "./pages.ts";

/** @example brokenSourceLinks(root, pages) // ["docs/api.md: dead link to gone.md"] */
export function brokenSourceLinks(root: string, pages: Page[]): string[] {
  return [...textsOf(root, pages)].flatMap(([file, text]) =>
    deadLinks(join(root, file), text).map((link) => `${file}: dead link to ${link}`),
  );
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
