// pnpm site, pnpm site:build: checks the repository's Markdown, and builds the site from it with VitePress.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { CourseError, writeText } from "../packages/course-kit/src/lab/files.ts";
import { installOnDemand } from "../scripts/on-demand.ts";
import { brokenDiagrams, brokenOutput, brokenSourceLinks, type ParseDiagram } from "./checks.ts";
import { findPages, LOCALES, routeOf } from "./pages.ts";
import { stagedText } from "./staged-text.ts";

const PACKAGES = { vitepress: "1.6.4", mermaid: "11.17.2", jsdom: "26.1.0", sirv: "3.0.2" };
const USAGE = "Usage: pnpm site [--base PATH] [--port N], or pnpm site:build [--base PATH]";

/** What is used of those packages. They are not installed when types are checked. */
interface Generator {
  build(root: string): Promise<void>;
  sirv(dir: string, options: { dev: boolean; onNoMatch: RequestListener }): RequestListener;
  JSDOM: new (
    html: string,
    options: { runScripts: string },
  ) => { window: { eval(code: string): void; mermaid: { parse: ParseDiagram } } };
}

const root = fileURLToPath(new URL("..", import.meta.url));
const outDir = join(root, "site", "dist");

function readOptions(): { serve: boolean; base: string; port: number } {
  const options = { serve: { type: "boolean" }, base: { type: "string" }, port: { type: "string" } } as const;
  let values: { serve?: boolean; base?: string; port?: string };
  try {
    ({ values } = parseArgs({ options }));
  } catch (error) {
    throw new CourseError(`${(error as Error).message}\n${USAGE}`);
  }
  const { serve = false, base = "", port = "4173" } = values;
  const names = base.split("/").filter(Boolean);
  if (!names.every((name) => /^[\w~-][\w.~-]*$/.test(name)))
    throw new CourseError(`--base takes a path of letters, digits and -._~, such as course/2027. It was: ${base}`);
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new CourseError(`--port takes a number up to 65535. It was: ${port}`);
  return { serve, base: ["", ...names, ""].join("/"), port: Number(port) };
}

function stopIfAny(problems: string[]): void {
  if (problems.length > 0) throw new CourseError(problems.map((problem) => `✗ ${problem}`).join("\n"));
}

function loadGenerator(home: string): Promise<Generator> {
  // A package's name is resolved from the file that imports it.
  const entry = join(home, "entry.js");
  writeText(
    entry,
    'export { build } from "vitepress"; export { default as sirv } from "sirv"; export { JSDOM } from "jsdom";\n',
  );
  return import(pathToFileURL(entry).href);
}

async function main(): Promise<void> {
  const { serve, base, port } = readOptions();
  const pages = findPages(root);
  stopIfAny(brokenSourceLinks(root, pages));

  const home = installOnDemand("site", PACKAGES);
  const { build, sirv, JSDOM } = await loadGenerator(home);
  // Diagrams are parsed by the very file that draws them in the browser.
  const mermaid = join(home, "node_modules/mermaid/dist/mermaid.min.js");
  const { window } = new JSDOM("", { runScripts: "outside-only" });
  Object.assign(window, { structuredClone, TextEncoder }).eval(
    readFileSync(mermaid, "utf8").replace(/^"use strict";/, ""),
  );
  stopIfAny(await brokenDiagrams(root, pages, (source) => window.mermaid.parse(source)));

  // VitePress wants a folder for each language, below its own node_modules. This one is made anew each time.
  const staging = join(home, "staging");
  for (const dir of [staging, outDir]) rmSync(dir, { recursive: true, force: true });
  for (const page of pages)
    for (const locale of LOCALES)
      writeText(join(staging, `${routeOf(page, locale)}.md`), stagedText(root, pages, page, locale));
  await cp(join(root, "site/theme"), join(staging, ".vitepress/theme"), { recursive: true });
  await cp(mermaid, join(staging, "public/mermaid.min.js"));
  writeText(
    join(staging, ".vitepress/config.js"),
    `import { siteConfig } from "../../../../site/config.ts";
export default siteConfig(${JSON.stringify({ root, outDir, base })});\n`,
  );
  await build(staging);
  stopIfAny(brokenOutput(outDir, base));

  console.log(`Wrote ${pages.length} pages in each language to ${outDir}`);
  if (!existsSync(join(root, "edition.json")))
    console.log("It shows homework solutions. For students, build it in the edition that `pnpm lab publish` writes.");
  if (serve) listen(sirv(outDir, { dev: true, onNoMatch: notFound() }), base, port);
}

function notFound(): RequestListener {
  const page = readFileSync(join(outDir, "404.html"));
  return (_, response) => response.writeHead(404, { "content-type": "text/html; charset=utf-8" }).end(page);
}

function listen(sendFile: RequestListener, base: string, port: number): void {
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(base)) return void response.writeHead(302, { location: base }).end();
    request.url = request.url.slice(base.length - 1);
    sendFile(request, response);
  });
  server.on("error", (error) => {
    console.error(`${error.message}. Choose another port with --port.`);
    process.exitCode = 1;
  });
  server.listen(port, "127.0.0.1", () => {
    const url = `http://127.0.0.1:${(server.address() as { port: number }).port}${base}`;
    console.log(`English: ${url}\n中文:    ${url}zh/\nCtrl-C stops it. 按 Ctrl-C 停止。`);
  });
}

try {
  await main();
} catch (error) {
  if (!(error instanceof CourseError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
