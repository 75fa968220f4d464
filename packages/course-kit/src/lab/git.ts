// Runs git for `lab publish` and `lab update`, with the user's own settings and credentials.
import { spawnSync } from "node:child_process";
import { CourseError } from "./files.ts";

export interface GitOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

/** What git printed, or undefined if it failed or is not installed. */
export function tryGit(args: string[], options: GitOptions): string | undefined {
  const { status, stdout } = spawnSync("git", args, { ...options, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

export function git(args: string[], options: GitOptions): string {
  // In this process's terminal, so that git can ask for a password.
  const { status, stdout, stderr, error } = spawnSync("git", args, { ...options, encoding: "utf8" });
  if (status === 0) return stdout.trim();
  const reason = error?.message ?? stderr.trim();
  throw new CourseError({ en: `git failed: ${reason}`, zh: `git 执行失败：${reason}` });
}
