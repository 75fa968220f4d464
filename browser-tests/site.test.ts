// Builds the site once, and reads it in Chromium. Set SITE_URL to test one that is served already.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { findPages, LOCALES, linkTo } from "../site/pages.ts";
import { CHROMIUM, launchBrowser } from "./browser.ts";

const ROOT = join(import.meta.dirname, "..");
const REPOSITORY = "https://example.org/school/coding-agent.git";
const LESSON = "bootcamps/coding-agent/labs/08-safe-file-tools/";
const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 375, height: 740 };

describe.skipIf(!CHROMIUM)("the site (skipped without Chromium)", () => {
  let dir: string;
  let server: ChildProcess | undefined;
  let url: string;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  const errors: string[] = [];

  function buildAndServe(): Promise<string> {
    const options = ["--serve", "--port", "0", "--base", "course", "--repository", REPOSITORY, "--out", dir];
    const env = { ...process.env, NODE_ENV: undefined };
    const child = spawn(process.execPath, ["--import", "tsx", "site/main.ts", ...options], { cwd: ROOT, env });
    server = child;
    let output = "";
    return new Promise((resolve, reject) => {
      child.on("close", () => reject(new Error(output)));
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (data) => {
          output += data;
          const [, address] = /English: (\S+)\n/.exec(output) ?? [];
          if (address) resolve(address);
        });
    });
  }

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "site-"));
    url = process.env.SITE_URL ?? (await buildAndServe());
    browser = await launchBrowser();
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    server?.kill();
    await browser?.close();
    rmSync(dir, { recursive: true, force: true });
  });

  async function open(path: string, options: object = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await (await browser.newContext({ viewport: DESKTOP, permissions, ...options })).newPage();
    page.on("pageerror", (error: Error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(`${page.url()}: ${message.text()}`));
    await page.goto(url + path);
    await started(page);
    return page;
  }
  const started = (page) => page.waitForFunction(() => document.querySelector("#app")?.__vue_app__);

  /** The heading is just below the bars at the top, once nothing more is loading. */
  async function expectAt(page, id: string) {
    await page.waitForLoadState("networkidle");
    const top = () => page.locator(`[id="${id}"]`).evaluate((element) => element.getBoundingClientRect().top);
    await expect.poll(async () => Math.abs((await top()) - 100)).toBeLessThan(70);
  }
  async function search(page, query: string) {
    await page.locator(".DocSearch-Button").click();
    await page.locator("#localsearch-input").fill(query);
    return page.locator("a.result").first();
  }
  async function switchLanguage(page) {
    await page.locator(".VPNavBarTranslations button").hover();
    await page.locator(".VPNavBarTranslations a").click();
  }
  async function copied(page, block): Promise<string[]> {
    const texts: string[] = [];
    for (const button of await block.locator("button.copy").all()) {
      await button.click();
      await expect.poll(() => button.getAttribute("class")).toContain("copied");
      texts.push(await page.evaluate(() => navigator.clipboard.readText()));
    }
    return texts;
  }

  test.each([
    ["", DESKTOP],
    ["zh/", DESKTOP],
    ["zh/", PHONE],
  ])("an address and a reload land on a section below a diagram: /%s at %o", async (locale, viewport) => {
    const page = await open(`${locale}${LESSON}#homework`, { viewport });
    await expectAt(page, "homework");
    await page.reload();
    await started(page);
    await expectAt(page, "homework");
  });

  test("a link from a Chinese page lands on the section that it names in Chinese", async () => {
    const page = await open("zh/bootcamps/coding-agent/labs/01-first-agent/");
    await page.locator('.vp-doc a[href$="agent.html#setting-a-model"]').first().click();
    await expectAt(page, "setting-a-model");
  });

  test("every page has the same section ids in both languages, and every diagram is drawn", async () => {
    for (const page of findPages(ROOT)) {
      const texts = await Promise.all(
        LOCALES.map(async (each) => (await fetch(url + linkTo(page, each).slice(1))).text()),
      );
      const [english, chinese] = texts.map((html) => html.match(/<h\d id="[^"]+"/g));
      expect(english, page.en).not.toBeNull();
      expect(chinese, page.zh).toEqual(english);
      expect(texts.join(""), page.en).not.toContain("language-mermaid");
    }
  });

  test("the language switch keeps the section, whether it was linked to or scrolled to", async () => {
    const page = await open(`${LESSON}#the-lab`);
    await switchLanguage(page);
    await page.waitForSelector("html[lang=zh-CN]");
    await expectAt(page, "the-lab");

    await page.locator("#homework").evaluate((element) => scrollBy(0, element.getBoundingClientRect().top + 50));
    await page.mouse.move(0, 500);
    await switchLanguage(page);
    await page.waitForSelector("html[lang=en]");
    expect(page.url()).toBe(`${url}${LESSON}#homework`);
    await expectAt(page, "homework");
  });

  test.each([
    ["", "STALE_CONTENT", "docs/errors.html#stale_content"],
    ["", "TIMEOUT", "docs/errors.html#timeout"],
    ["zh/", "outside_workspace", "docs/errors.html#outside_workspace"],
    ["", "symbolic link", LESSON],
    ["zh/", "软链接", LESSON],
  ])("the first hit in /%s for %s is %s", async (locale, query, target) => {
    const hit = await search(await open(locale), query);
    await expect.poll(() => hit.getAttribute("href")).toContain(`/course/${locale}${target}`);
  });

  test("a search hit lands on its section", async () => {
    const page = await open("");
    const hit = await search(page, "Dropping the assistant's turn");
    await hit.click();
    await expectAt(page, "dropping-the-assistants-turn");
  });

  test("each copy button gives one command, with no prompt, comment or output", async () => {
    const lesson = await open(LESSON);
    expect(await copied(lesson, lesson.locator(".commands", { hasText: "path.posix.resolve" }))).toEqual([
      `node -p "path.posix.resolve('/repo', '/etc/hosts')"`,
    ]);
    const overview = await open("overview.html");
    expect(await copied(overview, overview.locator(".commands", { hasText: "--allow-git" }))).toEqual([
      `npm install --allow-git=root "@coding-agent/tools@git+${REPOSITORY}"`,
      expect.stringMatching(/^pnpm add [^\n]+$/),
      expect.stringMatching(/^npm install [^\n#]+$/),
    ]);
  });

  test.each(["", "zh/"])("the front page /%s leads from the code to lesson 01, and fits a phone", async (locale) => {
    const page = await open(locale, { viewport: PHONE });
    expect(await page.locator(".run").innerText()).toMatch(/Exit code 1.*edit_file.*Exit code 0/s);
    const lessons = findPages(ROOT).filter(({ en }) => /(labs\/[^/]+|capstone)\/README/.test(en));
    expect(await page.locator(".part a").count()).toBe(lessons.length);
    expect(await copied(page, page.locator(".steps"))).toEqual([
      `git clone ${REPOSITORY} coding-agent`,
      "cd coding-agent",
      "npx -y pnpm@10 lab doctor",
      "npx -y pnpm@10 lab watch 01",
    ]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    await page.locator(".steps .button").click();
    await page.waitForURL(`${url}${locale}bootcamps/coding-agent/labs/01-first-agent/`);
  });

  test.each(LOCALES)("on a phone, every diagram's labels in %s are legible and inside it", async (locale) => {
    const context = await browser.newContext({ viewport: PHONE, javaScriptEnabled: false });
    const page = await context.newPage();
    let count = 0;
    for (const each of findPages(ROOT)) {
      const address = url + linkTo(each, locale).slice(1);
      if (!(await (await fetch(address)).text()).includes('class="diagram"')) continue;
      await page.goto(address);
      const labels = await page.locator(".diagram text").evaluateAll((texts) =>
        texts
          .filter(({ textContent }) => textContent)
          .map((text) => {
            const shape = text.closest(".node")?.querySelector(".label-container") ?? text.ownerSVGElement;
            const [box, frame] = [text.getBoundingClientRect(), shape.getBoundingClientRect()];
            const size = Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
            return { text: text.textContent, size, isInside: box.left > frame.left - 2 && box.right < frame.right + 2 };
          }),
      );
      count += labels.length;
      expect(
        labels.filter(({ size, isInside }) => size < 10.5 || !isInside),
        address,
      ).toEqual([]);
    }
    expect(count).toBeGreaterThan(100);
  });

  test("a source page has the site's header and appearance, line numbers and a way back", async () => {
    const page = await open(`zh/${LESSON}`, { colorScheme: "dark" });
    await page.locator(".vp-doc a", { hasText: "starter/src/workspace-path.ts" }).first().click();
    await page.waitForSelector("html.dark .source #L10");
    expect(await page.locator("header").innerText()).toContain("Coding Agent 训练营");
    expect(await page.locator("pre").innerText()).toContain("EXERCISE_NOT_IMPLEMENTED");
    await page.locator(".back a", { hasText: "08" }).click();
    await page.waitForURL(`${url}zh/${LESSON}`);
  });
});
