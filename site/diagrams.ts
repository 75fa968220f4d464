// Draws the Mermaid diagrams when the site is built. A diagram drawn in the browser would move the text below it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CourseError, sha256 } from "../packages/course-kit/src/lab/files.ts";
import { addMeasuring, FONT_SIZE } from "./text-metrics.ts";

export type JsDom = new (
  html: string,
  options: object,
) => {
  window: {
    eval(code: string): void;
    close(): void;
    SVGElement: { prototype: object };
    mermaid: { initialize(options: object): void; render(id: string, source: string): Promise<{ svg: string }> };
  };
};

/** Resolves to an SVG, and rejects if the diagram is not valid. */
export type Draw = (id: string, source: string) => Promise<string>;

export interface Diagrams {
  /** The HTML of each diagram, by its source with no white space at either end of a line. */
  html: Record<string, string>;
  css: string;
}

const DIAGRAM = /^[ >]*(`{3,}|~{3,}) *mermaid *\n(.*?)^[ >]*\1/gms;
/** Labels shrink to this size to fit the page. After that the diagram scrolls sideways. */
const SMALLEST_LABEL = 11;

/** Mermaid computes with colours, so it cannot take CSS variables. It gets these, which are then replaced. */
const COLOURS = { fill: "#e6f4f1", line: "#0f766e", text: "#213547", page: "#fffffe" };
const THEME = {
  fontFamily: "Arial, Helvetica, sans-serif",
  fontSize: `${FONT_SIZE}px`,
  useGradient: false,
  ...colouring(COLOURS.fill, "primaryColor noteBkgColor"),
  ...colouring(COLOURS.line, "primaryBorderColor lineColor arrowheadColor noteBorderColor clusterBorder signalColor"),
  ...colouring(COLOURS.text, "primaryTextColor textColor noteTextColor titleColor"),
  ...colouring(COLOURS.page, "edgeLabelBackground clusterBkg"),
};

function colouring(colour: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(" ").map((name) => [name, colour]));
}

export function diagramKey(source: string): string {
  return source.replace(/^[ >]+|\s+$/gm, "").trim();
}

/** `home` is the folder that Mermaid is installed in. */
export function loadMermaid(home: string, JSDOM: JsDom): Draw {
  const { window } = new JSDOM("", { runScripts: "outside-only" });
  addMeasuring(window.SVGElement.prototype);
  const code = readFileSync(join(home, "node_modules/mermaid/dist/mermaid.min.js"), "utf8");
  Object.assign(window, { structuredClone, TextEncoder }).eval(code.replace(/^"use strict";/, ""));
  window.mermaid.initialize({
    startOnLoad: false,
    htmlLabels: false,
    theme: "base",
    themeVariables: THEME,
    flowchart: { nodeSpacing: 24, rankSpacing: 32, padding: 10 },
    sequence: { mirrorActors: false, diagramMarginX: 8, width: 120, height: 44 },
  });
  return async (id, source) => (await window.mermaid.render(id, source)).svg;
}

/** `texts` holds each page's Markdown, by file. Throws with the place of every diagram that cannot be drawn. */
export async function drawDiagrams(texts: Map<string, string>, draw: Draw): Promise<Diagrams> {
  const html: Diagrams["html"] = {};
  const styles = new Set<string>();
  const problems: string[] = [];
  for (const [file, text] of texts) {
    for (const { 2: source = "", index } of text.matchAll(DIAGRAM)) {
      const id = `diagram-${Object.keys(html).length}`;
      try {
        const { figure, css } = forPage(id, await draw(id, source.replace(/^( *>)+/gm, "")));
        html[diagramKey(source)] ??= figure;
        styles.add(css);
      } catch (error) {
        const line = text.slice(0, index).split("\n").length;
        problems.push(`✗ ${file}:${line}: the diagram cannot be drawn. ${(error as Error).message}`);
      }
    }
  }
  if (problems.length > 0) throw new CourseError(problems.join("\n"));
  return { html, css: [...styles].join("\n") };
}

/** Vue allows no <style> in a page, so the diagram's rules go to the site's style sheet, under a class of their own. */
function forPage(id: string, drawn: string): { figure: string; css: string } {
  let svg = drawn;
  for (const [name, colour] of Object.entries(COLOURS)) svg = svg.replaceAll(colour, `var(--diagram-${name})`);
  const sheets = [...svg.matchAll(/<style>(.*?)<\/style>/gs)].map(([, css = ""]) => css.replaceAll("&gt;", ">"));
  const shared = sheets.join("").replaceAll(`#${id}`, ".SCOPE");
  const scope = `diagram-${sha256(shared).slice(0, 8)}`;
  const width = Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)?.[1]);
  const style = `min-width:${Math.ceil((width * SMALLEST_LABEL) / FONT_SIZE)}px;max-width:${Math.ceil(width * 0.9)}px`;
  const picture = `<div class="${scope}" style="${style}">${svg.replace(/<style>.*?<\/style>/gs, "")}</div>`;
  return {
    figure: `<div class="diagram" tabindex="0">${picture.replaceAll("\n", " ")}</div>\n`,
    css: shared.replaceAll(".SCOPE", `.${scope}`),
  };
}
