// Finds the relative links in a Markdown file that lead nowhere.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { readText } from "../lab/files.ts";

const CODE_BLOCK = /^ *(`{3,}|~{3,})[\s\S]*?^ *\1/gm;
const CODE_SPAN = /(`+)(.+?)\1/g;
/** `[text](target)`, `[text](<target>)`, `[label]: target`, and HTML's `href` and `src`. */
const LINK = /(?:\]\(|^\[[^\]^]+\]: +)(?:<([^>]+)>|((?:[^\s()]|\([^\s()]*\))+))|\b(?:href|src)="([^"]+)"/gm;
const EXTERNAL = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/** The files that links may lead to, by absolute path. */
export interface LinkTargets {
  has(path: string): boolean;
  read(path: string): string;
}

const DISK: LinkTargets = { has: existsSync, read: readText };

/** The relative links in a Markdown file that lead to no file, or to no anchor in a Markdown one. */
export function deadLinks(file: string, text: string, targets: LinkTargets = DISK): string[] {
  const prose = text.replace(CODE_BLOCK, "").replace(CODE_SPAN, "");
  return [...prose.matchAll(LINK)]
    .map(([, ...forms]) => forms.find(Boolean) ?? "")
    .filter((link) => !EXTERNAL.test(link) && !leadsSomewhere(file, link, targets));
}

function leadsSomewhere(file: string, link: string, targets: LinkTargets): boolean {
  const [path, anchor] = link.split("#").map((part) => decodePercents(part.replace(/\?.*/, "")));
  const target = path ? resolve(dirname(file), path) : file;
  if (!targets.has(target)) return false;
  return !anchor || !target.endsWith(".md") || anchorsOf(targets.read(target)).includes(anchor);
}

/** Explicit anchors, and those that GitHub makes of headings. */
export function anchorsOf(text: string): string[] {
  const prose = text.replace(CODE_BLOCK, "");
  const explicit = [...prose.matchAll(/<a id="([^"]+)"/g)].map(([, id = ""]) => id);
  const slugs = [...prose.matchAll(/^#+ +(.+)/gm)].map(([, heading = ""]) => slug(heading));
  const numbered = slugs.map((name, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 ? `${name}-${earlier}` : name;
  });
  return [...explicit, ...numbered];
}

/** Code in a heading counts as text; a tag or a link's target does not. */
export function slug(heading: string): string {
  return heading
    .replace(/`([^`]*)`|<[^>]*>|\]\([^)]*\)/g, "$1")
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
