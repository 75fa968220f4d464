// Checks the repository's Markdown, and builds the site from it with VitePress.
import { readFileSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isEdition } from "../packages/course-kit/src/lab/edition.ts";
import { CourseError, writeText } from "../packages/course-kit/src/lab/files.ts";
import { installOnDemand } from "../scripts/on-demand.ts";
import { brokenOutput, brokenSourceLinks } from "./checks.ts";
import { CODE_THEME } from "./config.ts";
import { drawDiagrams, type JsDom, loadMermaid } from "./diagrams.ts";
import { frontPage } from "./front/page.ts";
import { linkedPath, NOT_A_PATH, type Prepared } from "./markdown.ts";
import { findPages, folderOf, LOCALES, routeOf, textsOf } from "./pages.ts";
import { sharedIds, unmatchedSections } from "./sections.ts";
import { type Highlight, writeSourcePages } from "./source-pages.ts";
import { stagedText } from "./staged-text.ts";

const PACKAGES = {
  vitepress: "1.6.4",
  mermaid: "11.17.2",
  jsdom: "26.1.0",
  sirv: "3.0.2",
  "image-dimensions": "2.6.0",
};
const ENTRY = `export { build, createMarkdownRenderer } from "vitepress";
export { default as sirv } from "sirv";
export { JSDOM } from "jsdom";
export { imageDimensionsFromData } from "image-dimensions";
`;

/** What is used of those packages. They are not installed when types are checked. */
interface Generator {
  home: string;
  build(root: string): Promise<void>;
  createMarkdownRenderer(root: string, options: object): Promise<{ options: { highlight: Highlight } }>;
  sirv(dir: string, options: { dev: boolean; onNoMatch: RequestListener }): RequestListener;
  JSDOM: JsDom;
  imageDimensionsFromData(bytes: Uint8Array): { width: number; height: number } | undefined;
}

export interface BuildOptions {
  root: string;
  outDir: string;
  /** Starts and ends with `/`. */
  base: string;
  /** Where readers get the code. */
  repository?: string;
}

export async function loadGenerator(): Promise<Generator> {
  const home = installOnDemand("site", PACKAGES);
  // A package's name is resolved from the file that imports it.
  writeText(join(home, "entry.js"), ENTRY);
  return { home, ...(await import(pathToFileURL(join(home, "entry.js")).href)) };
}

/** Resolves to the number of pages in each language. */
export async function buildSite(options: BuildOptions): Promise<number> {
  const { root, outDir, base, repository } = options;
  const pages = findPages(root);
  const texts = textsOf(root, pages);
  stopIfAny([...brokenSourceLinks(root, pages), ...unmatchedSections(pages, texts)]);

  const generator = await loadGenerator();
  const diagrams = await drawDiagrams(texts, loadMermaid(generator.home, generator.JSDOM));

  // VitePress wants a folder for each language, below its own node_modules. This one is made anew each time.
  const staging = join(generator.home, "staging");
  for (const dir of [staging, outDir]) rmSync(dir, { recursive: true, force: true });
  const textOf = (file: string) => texts.get(file) ?? "";
  for (const locale of LOCALES) {
    writeText(join(staging, folderOf(locale), "index.md"), frontPage(options, pages, locale));
    for (const page of pages) {
      let text = textOf(page[locale]);
      // The package is installed from the whole repository, which an edition is not.
      if (repository?.includes("://") && !isEdition(root)) text = text.replaceAll("git+<URL>", `git+${repository}`);
      writeText(join(staging, `${routeOf(page, locale)}.md`), stagedText(text, page, locale));
    }
  }
  await cp(join(root, "site/theme"), join(staging, ".vitepress/theme"), { recursive: true });
  await cp(join(root, "site/theme/mark.svg"), join(staging, "public/mark.svg"));
  writeText(join(staging, ".vitepress/theme/diagrams.css"), diagrams.css);

  const translated = pages.filter(({ en, zh }) => en !== zh);
  const prepared: Prepared = {
    base,
    pages,
    sections: Object.fromEntries(translated.map(({ en, zh }) => [zh, sharedIds(textOf(en), textOf(zh))])),
    diagrams: diagrams.html,
    images: stageImages(root, texts, join(staging, "public/images"), generator),
  };
  writeText(
    join(staging, ".vitepress/config.js"),
    `import { siteConfig } from "../../../../site/config.ts";
export default siteConfig(...${JSON.stringify([root, outDir, prepared])});\n`,
  );
  await generator.build(staging);
  const renderer = await generator.createMarkdownRenderer(staging, { theme: CODE_THEME });
  writeSourcePages({ ...options, pages }, renderer.options.highlight);
  stopIfAny(brokenOutput(outDir, base));
  return pages.length;
}

/** Copies the images that the pages show, and measures them. */
function stageImages(root: string, texts: Map<string, string>, dir: string, generator: Generator): Prepared["images"] {
  const images: Prepared["images"] = {};
  for (const [file, text] of texts) {
    const prose = text.replace(/(`+).+?\1/gs, "");
    for (const [, target = ""] of prose.matchAll(/!\[[^\]]*\]\(([^\s)]+)/g)) {
      if (NOT_A_PATH.test(target)) continue;
      const path = linkedPath(file, target);
      if (path.startsWith("../")) throw new CourseError(`${file} shows ${path}, which is outside the repository.`);
      const bytes = readFileSync(join(root, path));
      writeText(join(dir, path), bytes);
      const { width, height } = generator.imageDimensionsFromData(new Uint8Array(bytes)) ?? {};
      images[path] = { width, height };
    }
  }
  return images;
}

function stopIfAny(problems: string[]): void {
  if (problems.length > 0) throw new CourseError(problems.map((problem) => `✗ ${problem}`).join("\n"));
}
