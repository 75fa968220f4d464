// Marks a class of 30 at the desk, in Chromium, and kills the desk halfway.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readZip } from "../packages/course-kit/src/lab/archive.ts";
import { writeFiles } from "../packages/course-kit/test/grade/layouts.ts";
import { CHECKOUT, lab, startDesk } from "../scripts/class-check/checkouts.ts";
import { gradeSample } from "../scripts/class-check/term.ts";
import { CHROMIUM, launchBrowser } from "./browser.ts";

const LESSON = "lesson/08-safe-file-tools";
const QUESTION = `${LESSON}/mark/question-1`;
const COMMENT = "Why is a second check no help? <b>再想想</b>";

describe.skipIf(!CHROMIUM)("the marking desk (skipped without Chromium)", () => {
  let dir: string;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let desk: Awaited<ReturnType<typeof startDesk>>;
  const errors: string[] = [];

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "desk-"));
    await gradeSample(CHECKOUT, dir, ["8"]);
    [browser, desk] = await Promise.all([launchBrowser(), startDesk(CHECKOUT, join(dir, "class"))]);
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), desk?.kill()]);
    rmSync(dir, { recursive: true, force: true });
    expect(errors).toEqual([]);
  });

  async function open(path: string) {
    const page = await browser.newPage();
    page.on("pageerror", (error: Error) => errors.push(error.message));
    await page.goto(desk.url + path);
    return page;
  }
  const shows = (page, selector: string) => expect.poll(() => page.locator(selector).first().innerText());
  function marksOnDisk() {
    const folder = join(dir, "class", "marks", "08-safe-file-tools", "question-1");
    return readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  }

  test("a question is marked from the keyboard, and killing the desk loses no mark", async () => {
    let page = await open(QUESTION);
    await shows(page, "#marked").toBe("0 / 29");
    await shows(page, ".card.current header").toContain("2 identical");
    expect(await page.locator("main").textContent()).toContain('<img src=x onerror="document.title=1">');
    expect(await page.locator("main img").count()).toBe(0);

    await page.keyboard.press("Enter");
    await page.keyboard.type(COMMENT);
    for (const key of ["Enter", "1", "a", "2", "0", "u", "2", "p"]) await page.keyboard.press(key);
    await page.keyboard.type("1.5\n");
    await shows(page, "#marked").toBe("10 / 29");
    await shows(page, "#status").toBe("Saved");
    await shows(page, "#comments").toContain(COMMENT);

    await desk.kill();
    await page.keyboard.press("2");
    await shows(page, "#alert").toContain("Not saved. The desk has stopped.");
    const saved = marksOnDisk().map(({ points, comment }) => `${points} ${comment}`);
    expect(saved.sort()).toEqual([...Array(4).fill(`1 ${COMMENT}`), "1.5 ", "1.5 ", ...Array(4).fill("2 ")]);

    desk = await startDesk(CHECKOUT, join(dir, "class"));
    page = await open(QUESTION);
    await shows(page, "#marked").toBe("10 / 29");
    for (let left = await page.locator("[data-state=waiting]").count(); left > 0; left--)
      await page.keyboard.press("a");
    await shows(page, "#marked").toBe("29 / 29");
    expect(marksOnDisk().filter(({ comment }) => comment === COMMENT).length).toBe(23);
  });

  test("a stale tab cannot overwrite a newer mark", async () => {
    const path = `${LESSON}/mark/rubric-real-boundary`;
    const [stale, fresh] = [await open(path), await open(path)];
    await shows(fresh, ".card.current .code").toContain("realpath");
    await fresh.keyboard.press("2");
    await shows(fresh, "#status").toBe("Saved");
    await stale.keyboard.press("0");
    await shows(stale, "#alert").toContain("changed in another tab");
    await stale.reload();
    expect(await stale.locator(".card input").first().inputValue()).toBe("2");
  });

  test("a late penalty and excused work reach the totals", async () => {
    const page = await open(LESSON);
    await page.getByLabel("Late penalty").fill("50");
    await page.keyboard.press("Tab");
    await shows(page, "#status").toBe("Saved");
    await page.locator("#students").getByRole("link", { name: "García, Ana María" }).click();
    await shows(page, "#score").toContain("off for lateness");
    await page.getByLabel("Excused").check();
    await shows(page, "#score").toBe("Excused");
  });

  test("work that fits two students is given to one of them", async () => {
    const [upload] = (await readZip(join(dir, "lab8.zip"))).values();
    writeFiles(dir, [["by-name/Li Yang.zip", upload]]);
    await lab(CHECKOUT, ["grade", join(dir, "by-name"), "--class", join(dir, "class"), "--unsandboxed"]);
    const page = await open("people");
    await page.getByLabel("Yang, Li").check();
    await page.getByRole("button", { name: "Give it to them" }).click();
    await shows(page, ".decided").toMatch(/Li Yang\s+→ Yang, Li/);
    await page.goto(desk.url + QUESTION);
    await shows(page, ".card.current header").toContain("changed since marked");
  });

  test("the term can be sorted and searched, in Chinese too", async () => {
    const page = await open("");
    await page.getByRole("link", { name: "中文" }).click();
    await page.getByRole("button", { name: "总评" }).click();
    const totals = (await page.locator("td.total").allTextContents()).map(
      (text: string) => Number.parseFloat(text) || 0,
    );
    expect(totals).toEqual(totals.toSorted((a: number, b: number) => a - b));
    expect(totals.at(-1)).toBeGreaterThan(0);
    await page.getByLabel("查找学生").fill("garcia, pat");
    await shows(page, "tbody tr:visible").toContain("08 没有做");
    await page.locator("tbody tr:visible td").last().click();
    await shows(page, "h1").toContain("García, Pat");
  });
});
