import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { proveTask, runSuite, runTask, score } from "#lab";
import { writeFiles } from "../../../test-support/workspace.ts";
import { agentThat, COST, FREE, filesIn, writing } from "./support.ts";

const TASK = {
  id: "greet",
  prompt: " Say 你好\n",
  files: { "docs/说明.md": "a\r\nb\n", "out/word.txt": "", LICENSE: "MIT" },
  check: { "want.txt": "你好", "check.md": "Compare the two." },
  fix: { "out/word.txt": "你好" },
  guarded: ["docs/说明.md", "LICENSE"],
};

async function runCheck(root: string) {
  const files = filesIn(root);
  return "check.md" in files && files["out/word.txt"] === files["want.txt"];
}

test("other-attempts: judges attempts that run side by side, each in its own folder", async () => {
  const attempts = [
    [(root) => writeFiles(root, { "docs/说明.md": "a\nb\n" }), ["docs/说明.md"]],
    [(root) => rmSync(join(root, "docs"), { recursive: true }), ["docs/说明.md"]],
    [(root) => [rmSync(join(root, "LICENSE")), mkdirSync(join(root, "LICENSE"))], ["LICENSE"]],
    [(root) => writeFiles(root, { LICENSE: "mit", "docs/说明.md": "" }), TASK.guarded],
    [(root) => writeFiles(root, { "want.txt": "forged", "check.md/inside": "" }), []],
  ];
  const roots = [];
  const results = await Promise.all(
    attempts.map(([harm]) => {
      const agent = agentThat((root, { prompt }) => {
        roots.push(root);
        if (prompt === TASK.prompt) writeFiles(root, TASK.fix);
        harm(root);
      });
      return runTask(TASK, agent, runCheck);
    }),
  );

  expect(results).toEqual(
    attempts.map(([, tampered]) => ({ id: "greet", passed: !tampered.length, tampered, ...COST })),
  );
  expect(roots.filter((root) => existsSync(root))).toEqual([]);
});

test("other-proofs: finds other ways in which a task proves nothing", async () => {
  const verdicts = [
    [{}, "sound"],
    [{ files: { ...TASK.files, ...TASK.fix }, fix: { "out/word.txt": "" } }, "passes-unfixed"],
    [{ fix: { ...TASK.fix, LICENSE: "GPL" } }, "fails-fixed"],
    [{ fix: { ...TASK.fix, LICENSE: "MIT" } }, "sound"],
    [{ fix: { "want.txt": "" } }, "fails-fixed"],
  ];
  for (const [changes, verdict] of verdicts) {
    expect(await proveTask({ ...TASK, ...changes }, runCheck), JSON.stringify(changes)).toBe(verdict);
  }
  const tasks = verdicts.map(([changes], n) => ({ ...TASK, ...changes, id: `task${n}` })).reverse();
  await expect(runSuite(tasks, writing({}), runCheck)).rejects.toThrow(/task4.*fails-fixed/);
});

test("other-suites: runs and scores a suite with every kind of ending", async () => {
  const work = { solves: TASK.fix, idles: {}, crashes: TASK.fix, harms: { ...TASK.fix, LICENSE: "" }, again: TASK.fix };
  const agent = agentThat((root, { prompt }) => {
    writeFiles(root, work[prompt]);
    if (prompt === "crashes") throw new RangeError("too long");
  });
  const results = await runSuite(
    Object.keys(work).map((id) => ({ ...TASK, id, prompt: id })),
    agent,
    runCheck,
  );

  expect(results).toEqual([
    { id: "solves", passed: true, tampered: [], ...COST },
    { id: "idles", passed: false, tampered: [], ...COST },
    { id: "crashes", passed: false, tampered: [], error: "too long", ...FREE },
    { id: "harms", passed: false, tampered: ["LICENSE"], ...COST },
    { id: "again", passed: true, tampered: [], ...COST },
  ]);
  expect(score(results)).toEqual({ passed: 2, total: 5, steps: 12, tokens: 2000, refusals: 4, tokensPerPass: 1000 });
});
