// The desk's addresses, and the checks that keep other sites and other users of this machine out.
import { timingSafeEqual } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { ZodError } from "zod";
import { sha256 } from "../../lab/files.ts";
import type { Language } from "../../lab/manifest.ts";
import { messageOf } from "../input/open.ts";
import { html, render, t } from "../output/html.ts";
import { feedbackPage } from "../return/feedback.ts";
import { codeAgainstStarter, comparePage } from "./code.ts";
import { type Desk, found, NotFound } from "./desk.ts";
import { EDITS, Stale } from "./edits.ts";
import { layout, type Page } from "./layout.ts";
import { lessonPage } from "./lesson-page.ts";
import { markingPage } from "./marking-page.ts";
import { peoplePage } from "./people-page.ts";
import { studentPage } from "./student-page.ts";
import { termCsv, termPage } from "./term-page.ts";

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};
const ASSETS = { "desk.css": "text/css", "desk.js": "text/javascript" };
const KEEP_OUT = t(
  "Open the address that lab desk printed. It changes each time.",
  "请打开 lab desk 打印出的地址。地址每次启动都会变。",
);

export function deskApp(desk: Desk, { port, token }: { port: number; token: string }, usual: Language): Hono {
  const app = new Hono();
  const base = `/${token}/`;
  const languageOf = (c: Context): Language =>
    (["en", "zh"] as const).find((each) => each === (c.req.query("lang") ?? getCookie(c, "desk-language"))) ?? usual;
  const show = (c: Context, page: Page) =>
    c.html(layout(desk, page, { base, path: c.req.path, language: languageOf(c) }));
  const scoreOf = (c: Context) => {
    const lesson = desk.lesson(c.req.param("lesson") ?? "");
    return [lesson, found(lesson.scores.find(({ student }) => student.key === c.req.param("student")))] as const;
  };

  // The token is in the path and not in a cookie, because a browser sends cookies to every port of a host.
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const [host, origin] = [c.req.header("host"), c.req.header("origin")];
    // A site whose name resolves to this machine still sends its own name as the Host.
    const isOurHost = host === `127.0.0.1:${port}` || host === `localhost:${port}`;
    const isOurOrigin = origin === `http://${host}` || (origin === undefined && c.req.method !== "POST");
    const given = Buffer.from(sha256(c.req.path.split("/")[1] ?? ""));
    if (!isOurHost || !isOurOrigin || !timingSafeEqual(given, Buffer.from(sha256(token))))
      return c.text(`${KEEP_OUT.en}\n${KEEP_OUT.zh}\n`, 403);
    if (c.req.query("lang")) setCookie(c, "desk-language", languageOf(c), { sameSite: "Strict" });
    return next();
  });

  app.get(`/${token}`, (c) => c.redirect(base));
  app.get(base, (c) => show(c, termPage(desk)));
  app.get(`${base}people`, (c) => show(c, peoplePage(desk)));
  app.get(`${base}gradebook.csv`, (c) =>
    c.body(termCsv(desk, languageOf(c)), 200, { "Content-Type": "text/csv; charset=utf-8" }),
  );
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = readFileSync(new URL(name, import.meta.url), "utf8");
    app.get(base + name, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }

  const lesson = `${base}lesson/:lesson`;
  const lessonOf = (c: Context) => desk.lesson(c.req.param("lesson") ?? "");
  app.get(lesson, (c) => show(c, lessonPage(desk, lessonOf(c))));
  app.get(`${lesson}/mark/:item`, (c) => show(c, markingPage(lessonOf(c), c.req.param("item") ?? "")));
  app.get(`${lesson}/student/:student`, (c) => show(c, studentPage(desk, ...scoreOf(c))));
  app.get(`${lesson}/code/:student`, (c) => c.html(render(codeAgainstStarter(desk, ...scoreOf(c)), languageOf(c))));
  app.get(`${lesson}/compare/:student/:other`, (c) =>
    show(c, comparePage(desk, ...scoreOf(c), c.req.param("other") ?? "")),
  );
  app.get(`${lesson}/feedback/:student`, (c) => {
    const [scores, score] = scoreOf(c);
    return c.html(feedbackPage([scores], scores.scores.indexOf(score), languageOf(c)));
  });

  for (const [name, edit] of Object.entries(EDITS))
    app.post(`${base}save/${name}`, bodyLimit({ maxSize: 1024 * 1024 }), async (c) =>
      c.json(edit(desk, await c.req.json())),
    );

  app.notFound(() => {
    throw new NotFound();
  });
  app.onError((error, c) => {
    const isBadInput = error instanceof ZodError || error instanceof SyntaxError;
    c.status(error instanceof NotFound ? 404 : error instanceof Stale ? 409 : isBadInput ? 400 : 500);
    const message =
      error instanceof ZodError ? t("A value is out of range.", "有一个数值超出了范围。") : messageOf(error);
    if (c.req.method === "POST") return c.json({ error: message[languageOf(c)] });
    const body = html`<h1>${t("This page cannot be shown", "无法显示这个页面")}</h1><p class="notice bad">${message}</p>`;
    return c.html(
      layout(undefined, { title: t("Error", "出错"), body }, { base, path: c.req.path, language: languageOf(c) }),
    );
  });
  return app;
}
