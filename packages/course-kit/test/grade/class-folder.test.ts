import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needs } from "../../../tools/test/support/needs.ts";
import { MIB, makeZip } from "../../src/lab/archive.ts";
import { makeCheckout, PATIENT, snapshot } from "../support/checkout.ts";
import { IN_LAB } from "../support/edition.ts";
import { MANIFEST, NAME } from "../support/fixture-lab.ts";
import { writeFiles } from "./layouts.ts";
import { makeTerm, RIGHT, ROSTER, WRONG, work } from "./term.ts";

const answers = async (desk) =>
  (await desk.cards(NAME, "question-1"))
    .map(({ text }) => [...text.matchAll(/<bdi>(.*?)<|dir="auto">(.*?)</g)].map((m) => m[1] ?? m[2]).join(": "))
    .sort();

describe("a class folder", PATIENT, () => {
  test("reruns only what changed, keeps hand marks, and flags work that changed after them", async () => {
    const term = makeTerm();
    const first = {
      "leeana_11_1_a.zip": work({ code: WRONG, answer: "First." }),
      "yangli_12_2_a.zip": work({ code: WRONG, answer: "Mine. ".repeat(MIB / 4) }),
    };
    expect((await term.add(first, [])).output).toMatch(/Absent \(1\): Li, Yang.*were run: 1\./s);
    const desk = await term.desk();
    await desk.mark("First.", 2);
    await desk.mark("Lee, Ana", 1, { item: "rubric-sums" });
    const marked = snapshot(join(term.root, "class"));
    expect((await term.add(first, [])).output).toContain("were run: 0.");
    expect(snapshot(join(term.root, "class"))).toEqual(marked);

    const late = { "leeana_LATE_11_9_fixed.zip": work({ code: RIGHT, answer: "First." }) };
    expect((await term.add({ ...first, ...late })).output).toMatch(
      /by hand \(1\): Lee, Ana.*Late \(1\): Lee, Ana.*were run: 1\./s,
    );
    expect((await desk.cards(NAME, "question-1")).map(({ state }) => state)).toEqual(["marked", "waiting"]);
    expect((await desk.cards(NAME, "rubric-sums")).map(({ state }) => state)).toEqual(["changed", "marked"]);
    expect((await term.add(first)).output).toContain(
      "Kept their later work; --force takes this download's (1): Lee, Ana",
    );

    await desk.mark("Lee, Ana", 2, { item: "rubric-sums" });
    expect(await desk.read("gradebook.csv")).toContain('"Lee, Ana",\'007,,6,100');
    term.append(`${IN_LAB}/tests/lab.test.ts`, "// revised\n");
    expect((await term.grade("--student", "liy")).output).toContain("[1/1] Yang, Li: 1/2 failed");
  });

  test("takes the submission of the first release, for the student that is named", async () => {
    const { run, root } = makeCheckout();
    const submission = join(import.meta.dirname, "..", "fixtures", "released", "submission.zip");
    const grade = (...args: string[]) => run(["grade", "--class", "class", "--unsandboxed", "--no-homework", ...args]);
    writeFiles(root, [["roster.csv", "id,name\n1,Ana\n2,Bo\n"]]);
    expect((await grade(submission, "--roster", "roster.csv", "--student", "2")).output).toContain("Bo: 5/5 passed");
    expect(Object.values(snapshot(join(root, "class", "work"))).join()).toContain(
      '"1": "It swaps a folder for a link after the check."',
    );
  });

  test("marks only the lessons that were set", async () => {
    const term = makeTerm();
    // Code that is not UTF-8 shows that a lab was begun, and runs nothing.
    const begun = (...labs: string[]) =>
      makeZip(labs.map((lab) => [`labs/${lab}/starter/src/index.ts`, Buffer.from([0xff])]));
    const ahead = { "leeana_11_1_a.zip": begun(NAME, "02-again") };
    const { output } = await term.add({ ...ahead, "yangli_12_2_a.zip": begun(NAME) }, []);
    expect(output).toContain("only if --lesson names them: 02-again (1/2)");
    await term.add(ahead, []);
    expect(term.has("class/lessons/02-again.json")).toBe(false);
    await term.add(ahead, ["--lesson", "1-2"]);
    expect(term.has("class/lessons/02-again.json")).toBe(true);

    const both = [NAME, "02-again"].flatMap((lab) => [
      `labs/${lab}/starter/src/index.ts`,
      `labs/${lab}/starter/ANSWERS.md`,
    ]);
    const later = { "leeana_11_5_a.zip": makeZip(both.map((path) => [path, Buffer.from([0xff])])) };
    expect((await term.add(later, [])).stderr).toContain("would change work in 01-arithmetic, 02-again");
  });

  test("asks a person whose work it is once, remembers, and can take it back", async () => {
    const term = makeTerm();
    const download = (number: number, answer: string) => ({
      [`Li Yang_${number}_assignsubmission_file/a.zip`]: work({ answer }),
      [`Ana Lee_${number + 1}_assignsubmission_file/a.zip`]: work({ answer: "Ana's." }),
    });
    expect((await term.add(download(1, "Li's."))).output).toContain("at the desk (1): Li Yang");
    const desk = await term.desk();
    expect(await answers(desk)).toEqual(["Lee, Ana: Ana's."]);
    await desk.submit("people", "match", { owners: [await desk.keyOf("Li, Yang")] });
    await desk.submit("people", "match", { owners: [] });
    expect(await answers(desk)).toEqual(["Lee, Ana: Ana's."]);
    await desk.submit("people", "match", { owners: [await desk.keyOf("Yang, Li")] });
    // Moodle gives each student a new number in each assignment.
    expect((await term.add(download(7, "Again."))).output).not.toContain("Not matched");
    expect(await answers(desk)).toEqual(["Lee, Ana: Ana's.", "Yang, Li: Again."]);
  });

  test("places unmatched work, and keeps marks, when a roster comes later", async () => {
    const term = makeTerm(null);
    await term.add({
      "yangli_12_1_a.zip": work({ answer: "Li's." }),
      "liyang_13_2_a.zip": work({ answer: "Yang's." }),
    });
    const desk = await term.desk();
    await desk.mark("Li's.", 2);
    term.write("roster.csv", ROSTER);
    await term.grade("--roster", "roster.csv");
    expect(await answers(desk)).toEqual(["Li, Yang: Yang's.", "Yang, Li: Li's."]);
    expect(await desk.read("gradebook.csv")).toContain('"Yang, Li",\'008,,2,');
  });

  test.for([
    ["Blackboard", (time: string) => `Lab_1_ana_attempt_2026-03-0${time}-10-11-12_a${time}.zip`],
    ["Brightspace", (time: string) => `48211-90317 - Ana Lee - Mar ${time}, 2026 1011 PM/a.zip`],
  ] as const)("takes the last attempt from %s, which is late after the due date", async ([, nameAt]) => {
    const term = makeTerm();
    await term.add({
      [nameAt("2")]: work({ answer: "Early." }),
      [nameAt("4")]: work({ answer: "Late." }),
      "index.html": "",
    });
    const desk = await term.desk();
    await desk.mark("Late.", 2);
    const settings = { lab: 2, "question-1": 4, "rubric-sums": 0, weight: 1, latePenalty: 25, due: "2026-03-03T23:59" };
    await desk.submit(`lesson/${NAME}`, "lesson", settings);
    expect(await desk.read("gradebook.csv")).toContain('"Lee, Ana",\'007,,3,50');
  });

  test("shows the capstone with its rubric", async () => {
    const term = makeTerm();
    const rubric = [{ ...MANIFEST.rubric[0], points: 5 }];
    term.write(
      "bootcamps/coding-agent/capstone/capstone.json",
      JSON.stringify({ version: 1, title: MANIFEST.title, rubric }),
    );
    const files = { "capstone/work/REPORT.md": "My report.", "capstone/work/my-agent/index.ts": "myTool();" };
    await term.add({ "leeana_11_1_a.zip": makeZip(Object.entries(files)) }, []);
    const desk = await term.desk();
    expect(await desk.read(`lesson/capstone/student/${await desk.keyOf("Lee, Ana")}`)).toMatch(
      /My report\..*myTool.*Full marks/s,
    );
    await desk.mark("Lee, Ana", 4, { lesson: "capstone", item: "rubric-sums" });
    expect(await desk.read("gradebook.csv")).toContain('"Lee, Ana",\'007,,4,80');
  });

  test("merges two assistants' marks through git, and names a file that both changed", async () => {
    needs("git");
    const term = makeTerm();
    const env = { ...process.env, GIT_CONFIG_GLOBAL: join(term.root, "none"), GIT_CONFIG_NOSYSTEM: "1" };
    const git = (dir: string, ...args: string[]) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.invalid", ...args], {
        cwd: join(term.root, dir),
        env,
        stdio: "pipe",
      });
    const commit = (dir: string) => [git(dir, "add", "-A"), git(dir, "commit", "-m", "Mark")];
    await term.add({ "leeana_11_1_a.zip": work({ answer: "Ana's." }), "yangli_12_2_a.zip": work({ answer: "Li's." }) });
    git("class", "init");
    commit("class");
    git("", "clone", "class", "other");
    const [ours, theirs] = [await term.desk(), await term.desk("other")];
    const markAndMerge = async (one: string, other: string) => {
      await Promise.all([ours.mark(one, 1, { comment: other }), theirs.mark(other, 2, { comment: one })]);
      for (const dir of ["class", "other"]) commit(dir);
      git("class", "pull", "--no-rebase", "--no-edit", join(term.root, "other"));
    };
    await markAndMerge("Lee, Ana", "Yang, Li");
    expect((await ours.cards(NAME, "question-1")).map(({ state }) => state)).toEqual(["marked", "marked"]);
    await expect(markAndMerge("Ana's.", "Ana's.")).rejects.toThrow();
    expect(await ours.read("")).toMatch(/lee-ana-\w+\.json holds a git conflict/);
  });

  test("is not made among other files", async () => {
    const term = makeTerm();
    term.write("class/thesis.docx", "");
    expect(await term.add({ "ana.zip": work({ answer: "A." }) })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not a class folder"),
    });
    expect(snapshot(join(term.root, "class"))).toEqual({ "thesis.docx": "" });
  });
});
