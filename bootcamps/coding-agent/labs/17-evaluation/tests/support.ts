// A task, a check and agents for the tests.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { writeFiles } from "../../../test-support/workspace.ts";

export const TASK = {
  id: "sum",
  prompt: "Put the sum into src/sum.txt",
  files: { "src/sum.txt": "?", "a.csv": "1,2", "b.csv": "", "c.csv": "3" },
  check: { "expected.txt": "6" },
  fix: { "src/sum.txt": "6" },
};
export const COST = { steps: 3, tokens: 500, refusals: 1 };
export const FREE = { steps: 0, tokens: 0, refusals: 0 };

export function filesIn(root: string) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(root, path), "utf8")]));
}

/** A check that compares two files, so that no process is needed. Like a real one, it takes a while. */
export async function runCheck(root: string) {
  await tick();
  const files = filesIn(root);
  return files["expected.txt"] !== undefined && files["src/sum.txt"] === files["expected.txt"];
}

/** An agent that does `work` after a while, and then says `answer`. */
export function agentThat(work, answer = "Done. All tests pass.") {
  return async (job) => {
    await tick();
    await work(job.root, job);
    return { answer, ...COST };
  };
}
export const writing = (files, answer?: string) => agentThat((root) => writeFiles(root, files), answer);
