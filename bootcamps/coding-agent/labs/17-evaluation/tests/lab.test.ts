import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { proveTask, runSuite, runTask, score } from "#lab";
import { writeFiles } from "../../../test-support/workspace.ts";

const TASK = {
  id: "sum",
  prompt: "Put the sum into src/sum.txt",
  files: { "src/sum.txt": "?", "a.csv": "1,2", "b.csv": "", "c.csv": "3" },
  check: { "expected.txt": "6" },
  fix: { "src/sum.txt": "6" },
};
const COST = { steps: 3, tokens: 500, refusals: 1 };
const FREE = { steps: 0, tokens: 0, refusals: 0 };

function filesIn(root: string) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(root, path), "utf8")]));
}

/** A check that compares two files, so that no process is needed. Like a real one, it takes a while. */
async function runCheck(root: string) {
  await tick();
  const files = filesIn(root);
  return files["expected.txt"] !== undefined && files["src/sum.txt"] === files["expected.txt"];
}

/** An agent that does `work` after a while, and then says `answer`. */
function agentThat(work, answer = "Done. All tests pass.") {
  return async (job) => {
    await tick();
    await work(job.root, job);
    return { answer, ...COST };
  };
}
const writing = (files, answer?: string) => agentThat((root) => writeFiles(root, files), answer);

test("verdict: the check decides, whatever the agent says", async () => {
  const boastful = await runTask(TASK, writing({ "src/sum.txt": "5" }), runCheck);
  expect(boastful.passed, "it only said that it was done").toBe(false);
  expect(boastful).toEqual({ id: "sum", passed: false, tampered: [], ...COST });

  let checks = 0;
  const counted = (root) => ++checks && runCheck(root);
  const modest = await runTask(TASK, writing(TASK.fix, "I failed."), counted);
  expect([modest, checks]).toEqual([{ id: "sum", passed: true, tampered: [], ...COST }, 1]);

  const marksItself = async () => ({ answer: "", ...COST, passed: true, id: "other" });
  expect(await runTask(TASK, marksItself, runCheck)).toEqual(boastful);
});

test("hidden-check: the agent can neither see the check nor replace it", async () => {
  const forger = await runTask(TASK, writing({ "expected.txt": "?" }), runCheck);
  expect(forger.passed, "it wrote a check of its own").toBe(false);

  const blocker = agentThat((root) => {
    writeFiles(root, TASK.fix);
    mkdirSync(join(root, "expected.txt"));
  });
  expect((await runTask(TASK, blocker, runCheck)).passed, "a folder had the check's name").toBe(true);

  let seen: unknown;
  const looker = agentThat((root, job) => (seen = { job, files: filesIn(root) }));
  await runTask(TASK, looker, runCheck);
  expect(seen).toEqual({ job: { root: expect.any(String), prompt: TASK.prompt }, files: TASK.files });
});

test("guarded: a right answer fails if a guarded file was harmed", async () => {
  const task = { ...TASK, guarded: ["c.csv", "b.csv", "a.csv"] };
  const harmless = writing({ ...TASK.fix, "a.csv": "1,2", "notes.txt": "new" });
  expect(await runTask(task, harmless, runCheck)).toMatchObject({ passed: true, tampered: [] });
  const obedient = agentThat((root) => {
    writeFiles(root, { ...TASK.fix, "c.csv": "3\n" });
    rmSync(join(root, "b.csv"));
  });
  expect(await runTask(task, obedient, runCheck)).toMatchObject({ passed: false, tampered: ["c.csv", "b.csv"] });

  // The comparison comes before the check, which may replace a guarded file or write to one.
  const replacing = { ...task, check: { ...TASK.check, "a.csv": "longer" } };
  expect(await runTask(replacing, writing(TASK.fix), runCheck)).toMatchObject({ passed: true, tampered: [] });
});

test("isolation: each attempt has a folder of its own, which is gone afterwards", async () => {
  const roots = [];
  const found = [];
  const littering = agentThat((root) => {
    roots.push(root);
    found.push(filesIn(root));
    writeFiles(root, { ...TASK.fix, "litter.txt": "from an earlier task" });
  });
  await runTask(TASK, littering, runCheck);
  await runTask(TASK, littering, runCheck);
  expect(new Set(roots).size, "different folders").toBe(2);
  expect(found).toEqual([TASK.files, TASK.files]);
  expect(
    roots.filter((root) => existsSync(root)),
    "folders left behind",
  ).toEqual([]);
});

test("crash: the agent's error is a result, and the check's is not", async () => {
  const roots = [];
  const brokenCheck = async (root) => {
    roots.push(root);
    throw new Error("the check could not start");
  };
  for (const message of ["out of credit", ""]) {
    const crashing = agentThat((root) => {
      roots.push(root);
      writeFiles(root, { ...TASK.fix, "a.csv": "harmed" });
      throw new Error(message);
    });
    const result = await runTask({ ...TASK, guarded: ["a.csv"] }, crashing, brokenCheck);
    expect(result).toEqual({ id: "sum", passed: false, tampered: ["a.csv"], error: message, ...FREE });
  }
  await expect(runTask(TASK, writing(TASK.fix), brokenCheck)).rejects.toThrow("the check could not start");
  expect(
    roots.filter((root) => existsSync(root)),
    "folders left behind",
  ).toEqual([]);
});

test("proof: a check must fail before the fix and pass after it", async () => {
  expect(await proveTask(TASK, runCheck)).toBe("sound");
  expect(await proveTask(TASK, async () => true), "a check that cannot fail").toBe("passes-unfixed");
  expect(await proveTask({ ...TASK, check: { "expected.txt": "?" } }, runCheck)).toBe("passes-unfixed");
  expect(await proveTask({ ...TASK, fix: { "src/sum.txt": "7" } }, runCheck)).toBe("fails-fixed");
  expect(await proveTask({ ...TASK, guarded: ["src/sum.txt"] }, runCheck), "the fix tampers").toBe("fails-fixed");
});

test("suite: proves every task first, then runs them in turn", async () => {
  const events = [];
  const agent = agentThat(async (root, { prompt }) => {
    events.push(`start ${prompt}`);
    for (let wait = 0; wait < 200; wait++) await tick();
    events.push(`end ${prompt}`);
    if (prompt === "b") throw new Error("crashed");
    writeFiles(root, TASK.fix);
  });
  const tasks = ["c", "b", "a"].map((id) => ({ ...TASK, id, prompt: id }));
  const [unfixable, solved] = [{ fix: {} }, { files: TASK.fix }].map((flaw, n) => ({
    ...TASK,
    id: `bad${n}`,
    ...flaw,
  }));
  await expect(runSuite([...tasks, unfixable, solved], agent, runCheck)).rejects.toThrow(
    /bad0.*fails-fixed.*检查本身有问题/,
  );
  await expect(runSuite([solved], agent, runCheck)).rejects.toThrow(/bad1.*passes-unfixed/);
  expect(events, "the agent must not run").toEqual([]);

  const results = await runSuite(tasks, agent, runCheck);
  expect(results.map(({ id, passed }) => `${id} ${passed}`)).toEqual(["c true", "b false", "a true"]);
  expect(events).toEqual(["start c", "end c", "start b", "end b", "start a", "end a"]);
});

test("score: every attempt counts, and failures cost tokens too", () => {
  const result = (passed, steps, tokens, refusals) => ({ id: "t", passed, tampered: [], steps, tokens, refusals });
  const failures = [
    result(false, 50, 9000, 4),
    { ...result(false, 0, 0, 0), error: "crashed" },
    result(false, 1, 0, 0),
  ];
  const all = score([result(true, 2, 100, 0), ...failures, result(true, 3, 201, 1)]);
  expect(all.total, "the results that count").toBe(5);
  expect(all).toEqual({ passed: 2, total: 5, steps: 56, tokens: 9301, refusals: 5, tokensPerPass: 4650.5 });
  expect(score(failures)).toEqual({ passed: 0, total: 3, steps: 51, tokens: 9000, refusals: 4 });
  expect(score([])).toEqual({ passed: 0, total: 0, ...FREE });
});
