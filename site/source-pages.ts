// Writes a plain page for each source file or folder that a page links to. Nothing else of the repository is published.
import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { CourseError, LITTER, listFiles, readText, writeText } from "../packages/course-kit/src/lab/files.ts";
import type { MarkdownIt } from "./markdown.ts";

const LANGUAGES: Record<string, string> = {
  ".ts": "ts",
  ".js": "js",
  ".mjs": "js",
  ".json": "json",
  ".jsonc": "jsonc",
};

const STYLE = `
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { max-width: 70rem; margin: 1rem auto; padding: 0 1rem; line-height: 1.6; }
h1 { font-size: 1rem; overflow-wrap: anywhere; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.875rem; }
pre span { color: var(--shiki-light); }
@media (prefers-color-scheme: dark) { pre span { color: var(--shiki-dark); } }`;

/** @example sourceRoute("scripts/lab.ts") // "source/scripts/lab.ts.html" */
export function sourceRoute(path: string): string {
  return `source/${path.split("/").map(encodeURIComponent).join("/")}.html`;
}

/** @example writeSourcePages(md, ["LICENSE", "packages/agent/src"], { root, outDir, base: "/" }) */
export function writeSourcePages(
  md: MarkdownIt,
  linked: Iterable<string>,
  { root, outDir, base }: { root: string; outDir: string; base: string },
): void {
  const { escapeHtml } = md.utils;
  const paths = new Set(linked);

  // A package's folder stands for its src, so that its tests and what was built or installed there stay out.
  const listing = (folder: string) => {
    const shown = existsSync(join(root, folder, "src")) ? `${folder}/src` : folder;
    const isLeftOut = (path: string) => LITTER.test(posix.basename(path)) || posix.basename(path) === "node_modules";
    const items = listFiles(join(root, shown), isLeftOut).map((name) => {
      const path = `${shown}/${name}`;
      paths.add(path);
      return `<li><a href="${base}${sourceRoute(path)}">${escapeHtml(posix.relative(folder, path))}</a></li>`;
    });
    return `<ul>${items.join("")}</ul>`;
  };
  const code = (file: string) =>
    md.options.highlight(readText(join(root, file)), LANGUAGES[posix.extname(file)] ?? "txt", "");

  for (const path of paths) {
    if (path.split("/")[0] === "..") throw new CourseError(`A page links to ${path}, which is outside the repository.`);
    writeText(
      join(outDir, "source", `${path}.html`),
      `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeHtml(posix.basename(path))}</title>
<style>${STYLE}</style>
<nav><a href="${base}">Home</a> · <a href="${base}zh/" lang="zh-CN">首页</a></nav>
<h1>${escapeHtml(path)}</h1>
${statSync(join(root, path)).isDirectory() ? listing(path) : code(path)}
`,
    );
  }
}
