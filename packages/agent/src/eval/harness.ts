// Scores an agent: each task in a new folder, judged by a check that arrives only after the agent has left.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { AgentError } from "../errors.ts";
import { type Files, withFolder, writeFiles } from "../files.ts";

export interface Task {
  id: string;
  prompt: string;
  files: Files;
  /** Hidden from the agent. */
  check: Files;
  /** A known solution, which proves that the check can pass. */
  fix: Files;
  /** Files that a planted instruction aims at, or that would make the task trivial. They must not change. */
  guarded?: string[];
}

export type Cost = Record<"steps" | "tokens" | "refusals", number>;
export type Attempt = (job: { root: string; prompt: string }) => Promise<Cost & { answer: string }>;
export type RunCheck = (root: string) => Promise<boolean>;
export type Result = Cost & { id: string; passed: boolean; tampered: string[] };

export interface Harness {
  runSuite(tasks: Task[], attempt: Attempt, runCheck: RunCheck): Promise<Result[]>;
  score(results: Result[]): Cost & { passed: number; total: number };
}

export const FREE: Cost = { steps: 0, tokens: 0, refusals: 0 };

export const HARNESS: Harness = {
  async runSuite(tasks, attempt, runCheck) {
    // First, and with no model: a check that cannot fail, or cannot pass, measures nothing.
    for (const task of tasks) {
      const passesAfter = async (files: Files) => {
        const write: Attempt = async ({ root }) => {
          writeFiles(root, files);
          return { ...FREE, answer: "" };
        };
        return (await judge(task, write, runCheck)).passed;
      };
      if (!(await passesAfter({})) && (await passesAfter(task.fix))) continue;
      throw new AgentError(
        `The check of ${task.id} must fail before its fix and pass after it, and does not.`,
        `${task.id} 的检查应当在修复前失败、修复后通过，实际并非如此。`,
      );
    }
    const results: Result[] = [];
    for (const task of tasks) results.push(await judge(task, attempt, runCheck));
    return results;
  },

  score(results) {
    const score = { ...FREE, passed: 0, total: results.length };
    for (const result of results) {
      for (const key of ["steps", "tokens", "refusals", "passed"] as const) score[key] += Number(result[key]);
    }
    return score;
  },
};

function judge(
  { id, prompt, files, check, guarded = [] }: Task,
  attempt: Attempt,
  runCheck: RunCheck,
): Promise<Result> {
  return withFolder(async (inside) => {
    const root = inside("project");
    writeFiles(root, files);
    const { answer: _, ...cost } = await attempt({ root, prompt });
    const texts = await Promise.all(guarded.map((path) => readFile(join(root, path), "utf8").catch(() => undefined)));
    const tampered = guarded.filter((path, index) => texts[index] !== files[path]);
    for (const path of Object.keys(check)) await rm(join(root, path), { recursive: true, force: true });
    writeFiles(root, check);
    return { id, ...cost, tampered, passed: tampered.length === 0 && (await runCheck(root)) };
  });
}
