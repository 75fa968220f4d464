import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { verifyLessonMain } from "../../src/cli/verify-lesson.ts";
import { readSource, writeText } from "../../src/lab/files.ts";
import { LESSON, makeLab, NAME, SOLUTION } from "../support/fixture-lab.ts";
import { startInProcess } from "../support/terminal.ts";

const gate = (root: string, ...args: string[]) => startInProcess(verifyLessonMain, root, args).ended;

describe("verify:lesson", { timeout: 600_000 }, () => {
  test("passes a sound lab saved with a BOM and CRLF, once however often it is named", async () => {
    const { root, dir } = makeLab();
    for (const [path, text] of readSource(dir)) {
      writeText(join(dir, path), `${path.endsWith("package.json") ? "" : "\uFEFF"}${text.replaceAll("\n", "\r\n")}`);
    }
    const { code, stdout, stderr } = await gate(root, "--", "1", "01", NAME);
    expect(stdout.split("\n")).toEqual([
      "01-arithmetic: Arithmetic (算术)",
      "starter: 2 failed, 0 passed",
      "solution: 2 passed, 0 failed",
      "pitfalls: 1 of 1 caught",
      "homework: 1 passed, 0 failed",
      "observedTests: 2",
      "covers: add / double",
      "覆盖: 加法 / 加倍",
      "result: PASS",
      "",
    ]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  });

  test("fails a solved starter kindly, still checks the lesson, and goes on to the next lab", async () => {
    const { root } = makeLab({
      "starter/src/index.ts": SOLUTION,
      "README.md": `${LESSON}[Next](../03-none)`,
      "../02-broken/lab.json": "{",
    });
    const { code, stdout } = await gate(root, "--all");
    expect(stdout).toContain("starter: 0 failed, 2 passed");
    expect(stdout).toContain("If you are solving this lab, nothing is wrong");
    expect(stdout).toContain("pnpm lab check 01");
    expect(stdout).toContain("pnpm verify:lesson 01 --published");
    expect(stdout).toContain("✗ README.md: dead link to ../03-none");
    expect(stdout).toMatch(/02-broken\n✗ .*lab\.json is not valid JSON/);
    expect(stdout).toContain("0 of 2 lessons passed; failed: 01-arithmetic, 02-broken");
    expect(code).toBe(1);
  });

  test("--published passes a solved lab and leaves the work alone; --json is one document", async () => {
    const { root, dir } = makeLab({ "starter/src/index.ts": SOLUTION });
    const { code, stdout } = await gate(root, "--", "01", "--published", "--json");
    expect(JSON.parse(stdout)).toEqual({
      version: 1,
      ok: true,
      lessons: [
        {
          lesson: NAME,
          title: { en: "Arithmetic", zh: "算术" },
          ok: true,
          starter: { passed: 0, failed: 2, skipped: 0 },
          solution: { passed: 2, failed: 0, skipped: 0 },
          homework: { passed: 1, failed: 0, skipped: 0 },
          pitfalls: { caught: 1, total: 1 },
          observedTests: 2,
          covers: { en: ["add", "double"], zh: ["加法", "加倍"] },
          problems: [],
        },
      ],
    });
    expect(code).toBe(0);
    expect(readFileSync(join(dir, "starter/src/index.ts"), "utf8")).toBe(SOLUTION);
  });

  test("--json reports a wrong quoted count, and exits 1", async () => {
    const { code, stdout } = await gate(makeLab({ "README.md": `${LESSON}observedTests: 3` }).root, "1", "--json");
    const problems = ['README.md: quotes "observedTests: 3", but the gate observed "observedTests: 2"'];
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, lessons: [{ ok: false, problems }] });
    expect(code).toBe(1);
  });

  test.for([
    [["99"], 'Unknown lesson "99". Known lessons: 01-arithmetic\n'],
    [[], "Name a lesson, or use --all. Known lessons: 01-arithmetic\n"],
  ] as const)("lists the known lessons when given %j", async ([args, stderr]) => {
    expect(await gate(makeLab().root, ...args)).toMatchObject({ code: 1, stdout: "", stderr });
  });
});
