import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { proveTask, runSuite, runTask, score } from "#lab";
import { makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";
import { agentThat, COST, FREE, filesIn, runCheck, TASK, writing } from "./support.ts";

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

  const doubtsItself = async (job) => ({ ...(await writing(TASK.fix, "")(job)), error: "oops", tampered: ["a.csv"] });
  expect(await runTask(TASK, doubtsItself, runCheck), "only the costs are taken from its report").toEqual(modest);

  const cost = { steps: 500, tokens: 0, refusals: 40 };
  const wasteful = async (job) => ({ ...(await writing(TASK.fix, "")(job)), ...cost });
  expect(await runTask(TASK, wasteful, runCheck), "costs decide nothing").toEqual({ ...modest, ...cost });

  const events = [];
  const failingCheck = async () => !events.push("check");
  await runTask(
    TASK,
    agentThat(() => events.push("agent")),
    failingCheck,
  );
  expect(events, "a failure gets no second try").toEqual(["agent", "check"]);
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

  // The check runs where the agent worked, on all that it left.
  const task = { ...TASK, check: { ...TASK.check, "c.csv": "from the check" } };
  let home: string;
  const worker = agentThat((root) => {
    home = root;
    rmSync(join(root, "b.csv"));
    writeFiles(root, { "new.txt": "new" });
  });
  await runTask(task, worker, async (root) => Boolean((seen = { root, files: filesIn(root) })));
  expect(seen).toEqual({ root: home, files: { "src/sum.txt": "?", "a.csv": "1,2", "new.txt": "new", ...task.check } });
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
  const untidyCheck = (root) => runCheck(root).finally(() => rmSync(join(root, "a.csv")));
  expect(await runTask(task, writing(TASK.fix), untidyCheck)).toMatchObject({ passed: true, tampered: [] });
  expect((await runTask(replacing, writing({ "a.csv": "longer" }), runCheck)).tampered).toEqual(["a.csv"]);

  // Tampering is reported whether or not the answer is right, and still costs what it cost.
  expect(await runTask(task, writing({ "a.csv": "1,3" }), runCheck), "a wrong answer that tampers").toEqual({
    id: "sum",
    passed: false,
    tampered: ["a.csv"],
    ...COST,
  });
  const lines = { ...task, files: { ...TASK.files, "c.csv": "3\n" } };
  expect((await runTask(lines, writing({ "c.csv": "3\r\n" }), runCheck)).tampered, "a line end").toEqual(["c.csv"]);
  expect(task.guarded, "the caller's list").toEqual(["c.csv", "b.csv", "a.csv"]);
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

  // A failure, a harmed file and a task that cannot be set up leave no folder either.
  const temporary = makeWorkspace().root;
  for (const name of ["TMPDIR", "TMP", "TEMP"]) vi.stubEnv(name, temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  await runTask(TASK, writing({}), runCheck);
  await runTask({ ...TASK, guarded: ["a.csv"] }, writing({ "a.csv": "" }), runCheck);
  await runTask({ ...TASK, files: { a: "a file", "a/b/c": "in a folder" } }, writing({}), runCheck).catch(() => {});
  expect(readdirSync(temporary), "folders left behind").toEqual([]);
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

  let tries = 0;
  const atOnce = () => {
    tries++;
    throw Object.assign(new TypeError("no key"), COST);
  };
  const result = await runTask(TASK, atOnce, brokenCheck);
  expect(result, "an agent that throws at once").toEqual({
    id: "sum",
    passed: false,
    tampered: [],
    error: "no key",
    ...FREE,
  });
  expect(tries, "times that it was run").toBe(1);
});

test("proof: a check must fail before the fix and pass after it", async () => {
  expect(await proveTask(TASK, runCheck)).toBe("sound");
  expect(await proveTask(TASK, async () => true), "a check that cannot fail").toBe("passes-unfixed");
  expect(await proveTask({ ...TASK, check: { "expected.txt": "?" } }, runCheck)).toBe("passes-unfixed");
  expect(await proveTask({ ...TASK, fix: { "src/sum.txt": "7" } }, runCheck)).toBe("fails-fixed");
  expect(await proveTask({ ...TASK, guarded: ["src/sum.txt"] }, runCheck), "the fix tampers").toBe("fails-fixed");
  expect(await proveTask({ ...TASK, fix: { "expected.txt": "?" } }, runCheck), "the fix forges").toBe("fails-fixed");

  // Each trial has a new folder, and the fix goes over the task's files.
  const seen = [];
  const litteringCheck = async (root) => {
    seen.push(filesIn(root));
    writeFiles(root, { "litter.txt": "" });
    return runCheck(root);
  };
  const task = structuredClone(TASK);
  await proveTask(task, litteringCheck);
  expect(seen).toHaveLength(2);
  expect(seen).toContainEqual({ ...TASK.files, ...TASK.check });
  expect(seen).toContainEqual({ ...TASK.files, ...TASK.fix, ...TASK.check });
  expect(task, "the caller's task").toEqual(TASK);
  await expect(proveTask(TASK, () => Promise.reject(new Error("no checker")))).rejects.toThrow("no checker");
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

  expect(await runSuite([], agent, runCheck)).toEqual([]);
  const failed = { id: "sum", passed: false, tampered: [], ...COST };
  expect(await runSuite([TASK, TASK], writing({}, ""), runCheck), "one task twice").toEqual([failed, failed]);
  await expect(runSuite([TASK, { ...unfixable, id: "sum" }], agent, runCheck)).rejects.toThrow("fails-fixed");
  const breaksLater = (root) =>
    "late.txt" in filesIn(root) ? Promise.reject(new Error("no checker")) : runCheck(root);
  await expect(runSuite([TASK], writing({ "late.txt": "" }), breaksLater)).rejects.toThrow("no checker");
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

  expect(score([result(true, 0, 0, 9)]).tokensPerPass, "a pass that cost nothing").toBe(0);
  const thirds = score([result(true, 1, 1, 0), result(true, 1, 0, 0), result(true, 1, 0, 0)]);
  expect(thirds.tokensPerPass, "not rounded").toBe(1 / 3);
  const harmful = [
    { ...result(false, 1, 2, 3), tampered: ["a.csv"] },
    { ...result(false, 1, 2, 3), error: "late" },
  ];
  expect(score(harmful)).toEqual({ passed: 0, total: 2, steps: 2, tokens: 4, refusals: 6 });
});
