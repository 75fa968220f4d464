// Scores an agent: each task in a new folder, judged by a check that arrives only after the agent has left.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { AgentError, textOf } from "../errors.ts";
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
export type Result = Cost & { id: string; passed: boolean; tampered: string[]; error?: string };
export type Score = Cost & { passed: number; total: number; tokensPerPass?: number };
export type Verdict = "sound" | "passes-unfixed" | "fails-fixed";

export interface Harness {
  runSuite(tasks: Task[], attempt: Attempt, runCheck: RunCheck): Promise<Result[]>;
  score(results: Result[]): Score;
}

export const FREE: Cost = { steps: 0, tokens: 0, refusals: 0 };
export const HARNESS: Harness = { runSuite, score };

export async function runSuite(tasks: readonly Task[], attempt: Attempt, runCheck: RunCheck): Promise<Result[]> {
  // A check that cannot fail, or cannot pass, measures nothing. Find that out before any token is spent.
  for (const task of tasks) {
    const verdict = await proveTask(task, runCheck);
    if (verdict === "sound") continue;
    throw new AgentError(
      `The check of ${task.id} must fail before its fix and pass after it, and does not: ${verdict}.`,
      `${task.id} 的检查本身有问题（${verdict}）：它应当在修复前失败、修复后通过。`,
    );
  }
  const results: Result[] = [];
  for (const task of tasks) results.push(await runTask(task, attempt, runCheck));
  return results;
}

export async function proveTask(task: Task, runCheck: RunCheck): Promise<Verdict> {
  async function passesWith(files: Files): Promise<boolean> {
    const write: Attempt = async ({ root }) => {
      writeFiles(root, files);
      return { ...FREE, answer: "" };
    };
    return (await runTask(task, write, runCheck)).passed;
  }
  if (await passesWith({})) return "passes-unfixed";
  return (await passesWith(task.fix)) ? "sound" : "fails-fixed";
}

export function runTask(task: Task, attempt: Attempt, runCheck: RunCheck): Promise<Result> {
  const { id, prompt, files, check, guarded = [] } = task;
  return withFolder(async (inside) => {
    const root = inside("project");
    writeFiles(root, files);
    let outcome: Cost & { error?: string };
    try {
      const { steps, tokens, refusals } = await attempt({ root, prompt });
      outcome = { steps, tokens, refusals };
    } catch (error) {
      outcome = { ...FREE, error: textOf(error).en };
    }
    const texts = await Promise.all(guarded.map((path) => readFile(join(root, path), "utf8").catch(() => undefined)));
    const tampered = guarded.filter((path, index) => texts[index] !== files[path]);
    if (tampered.length > 0 || "error" in outcome) return { id, ...outcome, tampered, passed: false };

    for (const path of Object.keys(check)) await rm(join(root, path), { recursive: true, force: true });
    writeFiles(root, check);
    return { id, ...outcome, tampered, passed: await runCheck(root) };
  });
}

/** Failed attempts count too: they cost tokens like the others. */
export function score(results: readonly Result[]): Score {
  const sum = (key: keyof Cost | "passed") => results.reduce((total, result) => total + Number(result[key]), 0);
  const [passed, tokens] = [sum("passed"), sum("tokens")];
  const tokensPerPass = passed > 0 ? tokens / passed : undefined;
  return { passed, total: results.length, steps: sum("steps"), tokens, refusals: sum("refusals"), tokensPerPass };
}
