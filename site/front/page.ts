// Writes the front page: what a student will build, how to start, the path, and the ways in for other readers.
import { posix } from "node:path";
import { listCourses } from "../../packages/course-kit/src/lab/course.ts";
import { isEdition } from "../../packages/course-kit/src/lab/edition.ts";
import { lessonNumber } from "../../packages/course-kit/src/lab/lab.ts";
import type { BuildOptions } from "../build.ts";
import { commandsHtml } from "../commands.ts";
import { coursePath, type Part, type Stop } from "../course-path.ts";
import { escapeHtml } from "../html.ts";
import { COURSE_MAP, LESSON, type Locale, linkTo, type Page, titleOf } from "../pages.ts";
import { withFrontMatter } from "../staged-text.ts";
import { agentRunHtml } from "./agent-run.ts";
import { FRONT } from "./words.ts";

/** The headline and the agent's run are about this course. An edition of another gets its map's title instead. */
const AGENT_COURSE = "bootcamps/coding-agent/README.md";
const PNPM = "npx -y pnpm@10";

const prose = (text: string) => escapeHtml(text).replace(/`(.+?)`/g, "<code>$1</code>");
const commands = (...lines: string[]) => `<div class="vp-doc">${commandsHtml("sh", lines.join("\n"))}</div>`;

export function frontPage({ root, base, repository }: BuildOptions, pages: Page[], locale: Locale): string {
  const words = FRONT[locale];
  const href = (link: string) => base + link.slice(1);
  const link = (file: string, text: string, kind: string, hash = "") => {
    const page = pages.find(({ en }) => en === file);
    return page ? `<a class="${kind}" href="${href(linkTo(page, locale))}${hash}">${prose(text)} →</a>` : "";
  };

  const maps = pages.filter(({ en }) => COURSE_MAP.test(en));
  const course = listCourses(root).find(({ isDefault }) => isDefault)?.name;
  const map = maps.find(({ en }) => en === `bootcamps/${course}/README.md`) ?? maps[0];
  const first = pages.find(({ en }) => LESSON.test(en) && en.startsWith(`${posix.dirname(map?.en ?? "bootcamps/")}/`));
  const number = lessonNumber(posix.basename(posix.dirname(first?.en ?? "")));
  const isAgentCourse = map?.en === AGENT_COURSE;

  const hero = `<section class="hero"><div>
    <p class="eyebrow">${words.eyebrow}</p>
    <h1>${prose(isAgentCourse ? words.headline : titleOf(root, map?.[locale] ?? "README.md"))}</h1>
    <p class="lead">${isAgentCourse ? words.lead : words.pathText}</p>
    <p class="actions"><a class="button main" href="#start">${words.start}</a><a class="button" href="#path">${words.browse}</a></p>
    <ul class="facts">${words.facts.map((fact) => `<li>${fact}</li>`).join("")}</ul>
  </div>${isAgentCourse ? runHtml(root, locale) : ""}</section>`;

  const start = `<section><h2 id="start">${words.startTitle}</h2><p class="intro">${prose(words.needs)}</p><ol class="steps">
    <li><div><h3>${words.get}</h3><p>${words.getText}</p></div><div>${gettingHtml(repository, course ?? "course", locale)}</div></li>
    <li><div><h3>${words.check}</h3><p>${prose(words.checkText)}</p></div><div>${commands(`${PNPM} lab doctor`)}</div></li>
    <li><div><h3>${words.solve}</h3><p>${prose(words.solveText)}</p></div><div>${commands(`${PNPM} lab watch ${number}`)}
    ${link(first?.en ?? "", `${words.open} ${number}`, "button main")}</div></li>
  </ol></section>`;

  const parts = map ? coursePath(root, pages, map, locale) : [];
  const path = `<section><h2 id="path">${words.pathTitle}</h2>
    <p class="intro">${words.pathText} ${link(map?.en ?? "", words.map, "more")}</p>
    ${parts.map((part) => partHtml(part, href)).join("")}</section>`;

  // An edition's README is for students, and does not say how to install the package.
  const usage = isEdition(root)
    ? link("docs/executor.md", words.use, "more")
    : link("README.md", words.useLink, "more", "#install-the-package");
  const others = `<section><h2 id="others">${words.othersTitle}</h2><div class="others">
    <div><h3>${words.teach}</h3><p>${words.teachText}</p>${link("docs/instructors.md", words.teachLink, "more")}</div>
    <div><h3>${words.use}</h3><p>${prose(words.useText)}</p>${usage}</div>
  </div></section>`;

  // On one line, so that Markdown takes it all for one block of HTML.
  const html = `<div class="front" role="main" v-pre>${hero}${start}${path}${others}</div>`.replace(/\n\s*/g, "");
  return withFrontMatter({ layout: "page", sidebar: false, search: false }, html);
}

function runHtml(root: string, locale: Locale): string {
  return `<figure class="run"><div class="bar">pnpm agent --demo</div><pre>${agentRunHtml(root, locale)}</pre>
    <figcaption>${FRONT[locale].runCaption}</figcaption></figure>`;
}

function gettingHtml(repository: string | undefined, folder: string, locale: Locale): string {
  const { noAddress, download, unzip } = FRONT[locale];
  if (!repository) return `<p>${noAddress}</p>`;
  if (!repository.endsWith(".zip")) return commands(`git clone ${repository} ${folder}`, `cd ${folder}`);
  return `<p>${prose(unzip)}</p><a class="button" href="${escapeHtml(repository)}" download>${download}</a>`;
}

function partHtml({ title, stops }: Part, href: (link: string) => string): string {
  const stopHtml = ({ title, summary, link }: Stop) => {
    const [, number = "★", name = title] = /^(\d+) (.+)/.exec(title) ?? [];
    const content = `<span class="number">${number}</span><b>${prose(name)}</b><span>${prose(summary)}</span>`;
    return `<li>${link ? `<a href="${href(link)}">${content}</a>` : `<div>${content}</div>`}</li>`;
  };
  return `<div class="part"><h3>${prose(title)}</h3><ol>${stops.map(stopHtml).join("")}</ol></div>`;
}
