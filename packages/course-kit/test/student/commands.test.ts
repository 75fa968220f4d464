import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSource, writeSource, writeText } from "../../src/lab/files.ts";
import { sourceDir } from "../../src/lab/lab.ts";
import { derivePitfall } from "../../src/lab/pitfall.ts";
import { deriveStarter } from "../../src/lab/starter.ts";
import { assess } from "../../src/run/assess.ts";
import { LAB, makeCheckout, PATIENT, snapshot } from "../support/checkout.ts";

const RESOLVER = "workspace-path.ts";

describe("check, hint and list", PATIENT, () => {
  test("follow a student from the starter, through a pitfall, to a pass", async () => {
    const { run, lab, src, edit } = makeCheckout();
    const hints = (id: string) => lab.manifest.tests.find((each) => each.id === id)?.hints ?? [];
    const line = readFileSync(join(src, RESOLVER), "utf8").split("throw new Error")[0].split("\n").length;

    const red = await run(["check", "--", "8"]);
    expect(red.code).toBe(1);
    expect(red.output).toContain(`${join(LAB, "starter", "src", RESOLVER)}:${line}\n`);
    expect(red.output).toContain("0 of 5 passed");
    expect(red.output).toContain("This part is not written yet");
    expect(red.output).not.toMatch(/pitfall|\p{Cc}\[/u);

    const [nudge, step] = hints("read-and-list");
    const first = await run(["hint", "08"]);
    expect(first.output).toContain(nudge.en);
    expect(first.output).not.toContain(step.en);
    expect((await run(["hint"], { env: { LC_ALL: "zh_CN.UTF-8" } })).output).toContain(step.zh);

    writeSource(src, derivePitfall(lab, "prefix-check"));
    expect((await run([])).output).toContain("✗ 0/5, edited since");
    expect((await run(["hint"])).output).toContain(hints("symlink-escape")[0].en);
    const pitfall = await run(["check", "--lang", "zh"]);
    expect(pitfall.output.match(/README.*/g)).toEqual(["README.zh-CN.md#pitfall-prefix-check"]);

    writeSource(src, readSource(sourceDir(lab, "solution")));
    edit(RESOLVER, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    expect(await run(["check", LAB])).toMatchObject({ code: 0, output: expect.stringContaining("5 of 5 passed") });
    expect((await run(["check", "08", "--homework"])).code).toBe(1);
    const { output } = await run(["list"]);
    expect(output).toMatch(/✓ 5\/5 +✗ 3\/5\n/);
    expect(output).toContain("pnpm lab watch 08 --homework");
  });

  test("each failure points at the student's own code, and says how far its test got", async () => {
    const { lab } = makeCheckout();
    const solution = readSource(sourceDir(lab, "solution"));
    const mistakes = [
      ['path.split("/").includes("..")', 'path.includes("..")'],
      ["return target;", "return realTarget;"],
      ["refusal(input, ABSOLUTE_PATH)", "refusal(input, PARENT_SEGMENT)"],
    ];
    const failures = async (count: number) => {
      const text = mistakes.slice(-count).reduce((code, [from, to]) => code.replace(from, to), solution.get(RESOLVER));
      const { tests } = await assess(lab, "lab", new Map(solution).set(RESOLVER, text));
      return tests.flatMap(({ problem, checksPassed }) => (problem ? [[checksPassed, problem.places[0].code]] : []));
    };
    const wrongReason = [0, expect.stringContaining("throw refusal(input, PARENT_SEGMENT)")];

    expect(await failures(3)).toEqual([[3, expect.stringContaining('path.includes("..")')], wrongReason]);
    expect(await failures(2)).toEqual([[5, expect.stringContaining("function resolveWorkspacePath")], wrongReason]);
  });

  test("a pass names the lesson's scene, if it has one, and the next lesson", async () => {
    const { run, lab, src } = makeCheckout();
    writeSource(src, readSource(sourceDir(lab, "solution")));
    await run(["new", "09-more"]);
    const { output } = await run(["check", "08", "--lang", "zh"]);
    expect(output).toContain("pnpm agent --mine --show 08\n");
    expect(output).toContain(`下一课：${join("bootcamps", "coding-agent", "labs", "09-more", "README.zh-CN.md")}\n`);

    writeText(join(lab.dir, "README.md"), "# A lesson with no scene\n");
    expect(await run(["check", "08"])).toMatchObject({ code: 0, output: expect.not.stringContaining("--show") });
  });

  test("skipped and missing tests are not a pass", async () => {
    const { run, lab, src } = makeCheckout();
    writeSource(src, readSource(sourceDir(lab, "solution")));
    const tests = join(lab.dir, "tests", "lab.test.ts");
    const text = readFileSync(tests, "utf8");
    writeText(
      tests,
      text.replace('test("traversal', 'test.skip("traversal').replace('test("size-limit', 'void ("size-limit'),
    );

    const { code, output } = await run(["check", "08"]);
    expect(code).toBe(1);
    expect(output).toContain("skipped or is missing");
    expect(output).toContain("3 of 5 passed");
  });

  test("an endless loop is stopped and named", async () => {
    const { run, edit, setTimeoutMs } = makeCheckout();
    setTimeoutMs(1000);
    edit("index.ts", (text) => `while (Date) {}\n${text}`);
    expect(await run(["check", "08"])).toMatchObject({ code: 1, output: expect.stringContaining("endless loop") });
  });

  test("a rejection that nothing awaits spoils a pass, and printed escapes are not obeyed", async () => {
    const { run, lab, src, edit } = makeCheckout();
    writeSource(src, readSource(sourceDir(lab, "solution")));
    edit("index.ts", (text) => `console.log("\\x1b[2J");\nPromise.reject(new Error("stray\\x1b[2K"));\n${text}`);
    const { code, output } = await run(["check", "08"]);
    expect(code).toBe(1);
    expect(output).toContain("Is an await missing? stray<U+001B>[2K");
    expect(output).toContain("\\u001b[2J");
  });

  test.each([
    [["check", "99", "--lang", "zh"], '没有 "99" 这一课'],
    [["hint", "08", "--test", "constructor"], "Tests: read-and-list, traversal"],
    [["chekc"], "Did you mean check?"],
    [["--lang", "fr"], "Allowed choices are en, zh"],
  ])("%j is refused with its cause", async (args, message) => {
    expect(await makeCheckout().run(args)).toMatchObject({ code: 1, output: expect.stringContaining(message) });
  });
});

describe("the progress file", PATIENT, () => {
  test.each(['{ "version": 1, "la', '{ "version": 1, "labs": [] }'])("is kept when damaged: %s", async (text) => {
    const { run, progressFile } = makeCheckout();
    writeText(progressFile, text);
    const { code, output } = await run(["hint", "08", "--test", "traversal"]);
    const [kept] = readdirSync(dirname(progressFile)).filter((name) => name.includes("damaged"));

    expect(code).toBe(0);
    expect(output).toContain(`kept as ${join(".lab", kept)}`);
    expect(readFileSync(join(dirname(progressFile), kept), "utf8")).toBe(text);
    expect(JSON.parse(readFileSync(progressFile, "utf8"))).toEqual({
      version: 1,
      labs: { [LAB]: { lab: { hints: { traversal: 1 } } } },
    });
  });

  test("is left alone when a newer course wrote it", async () => {
    const { run, progressFile } = makeCheckout();
    writeText(progressFile, '{ "version": 2 }');
    expect(await run(["check", "08"])).toMatchObject({ code: 1, output: expect.stringContaining("newer course") });
    expect(snapshot(dirname(progressFile))).toEqual({ "progress.json": '{ "version": 2 }' });
  });
});

describe("diff and reset", PATIENT, () => {
  test("diff shows the answer only after a yes", async () => {
    const { run } = makeCheckout();
    const declined = await run(["diff", "08"], { input: "n\n" });
    expect(declined.code).toBe(1);
    expect(declined.output).not.toContain("realpath");

    const { output } = await run(["diff", "08"], { input: "ｙ\r\n" });
    expect(output).toMatch(/^-.*EXERCISE_NOT_IMPLEMENTED/m);
    expect(output).toMatch(/^\+.*await realpath\(root\)/m);
    expect(output).not.toContain("#region");
  });

  test("reset asks, then keeps every byte of the work in the backup that it names", async () => {
    const { run, root, lab, src } = makeCheckout();
    writeFileSync(join(src, RESOLVER), Buffer.from([0x2f, 0x2f, 0xc4, 0xe3, 0xba, 0xc3]));
    writeText(join(src, "notes", ".todo"), "mine\r\n");
    const work = snapshot(src);

    expect((await run(["reset", "08"])).code).toBe(1);
    expect(snapshot(src)).toEqual(work);

    const { output } = await run(["reset", "08"], { input: "y\n" });
    await run(["reset", "08", "--yes"]);
    expect(snapshot(join(root, /saved in (.*)/.exec(output)?.[1] ?? "unnamed"))).toEqual(work);
    expect(readSource(src)).toEqual(deriveStarter(lab));
    expect(existsSync(join(src, "notes"))).toBe(false);
  });

  test("reset changes nothing when it cannot make the backup", async () => {
    const { run, root, src, edit } = makeCheckout();
    edit(RESOLVER, () => "mine");
    writeText(join(root, ".lab", "backups"), "a file in the way");
    expect(await run(["reset", "08", "-y"])).toMatchObject({ code: 1, output: expect.stringContaining("backups") });
    expect(readFileSync(join(src, RESOLVER), "utf8")).toBe("mine");
  });

  test("reset brings back a starter that was deleted", async () => {
    const { run, lab, src } = makeCheckout();
    rmSync(src, { recursive: true });
    expect((await run(["check", "08"])).output).toContain("pnpm lab reset 08");
    await run(["reset", "08", "-y"]);
    expect(readSource(src)).toEqual(deriveStarter(lab));
  });
});

test("doctor gives a remedy for each missing program", PATIENT, async () => {
  const { runProcess, root } = makeCheckout();
  const { code, output } = await runProcess(["doctor"], { env: { PATH: root } });
  expect(code).toBe(1);
  expect(output).toMatch(new RegExp(`^(✓ Node|! Node:) ${process.versions.node}`));
  expect(output).toMatch(/✓ ripgrep \d+\./);
  expect(output).toMatch(/✗ pnpm: .*\n.*npm(\.cmd)? install --global pnpm/);
  expect(output).toMatch(/! git: .*\n.*git-scm\.com/);
  expect(output).toMatch(
    process.platform === "linux" ? /! sandbox: .*\n.*\n.*bubblewrap.*AppArmor.*sysctl/ : /! sandbox: .*\n.*WSL/,
  );
});
