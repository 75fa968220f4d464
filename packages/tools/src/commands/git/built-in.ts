// The git actions, as a policy and a model know them.

import type { Slot } from "../slots.ts";

/** request.ts checks the arguments. These slots only tell the executor how to repair and log them. */
const args: Slot[] = [{ type: "path", optional: true, repeat: true, mustExist: false }];
const message: Slot[] = [{ type: "text", pattern: "[^]*", repeat: true }];
/** The user's hooks may run a whole test suite. */
const WRITING = { mode: "ask", timeoutMs: 600_000 } as const;

type GitAction = { args: Slot[]; usage: string } & Partial<typeof WRITING>;

export const GIT_ACTIONS: readonly (readonly [string, GitAction])[] = [
  ["git-status", { args, usage: "[path]..." }],
  ["git-diff", { args, usage: "[--staged] [--stat] [revision]... [path]..." }],
  ["git-log", { args, usage: "[count] [revision] [path]..." }],
  ["git-show", { args, usage: "[--stat] [revision | revision:path] [path]..." }],
  ["git-blame", { args, usage: "[-L first,last] [revision] <path>" }],
  ["git-add", { ...WRITING, args, usage: "<path>..." }],
  ["git-commit", { ...WRITING, args: message, usage: "<message>" }],
];

const GIT_WRITE =
  /(?:^|[\s;&|(])git(?:\s+-[cC]\s+\S+)*[\s-]+(add|commit|rm|mv|merge|rebase|cherry-pick|revert|reset|restore|checkout|switch|stash|push|pull|fetch)(?![\w-])/;

/** What to tell a model whose script or command line tries to change the repository. Undefined for any other line. */
export function gitWriteAdvice(line: string, actionNames: readonly string[]): string | undefined {
  if (!GIT_WRITE.test(line)) return undefined;
  return actionNames.includes("git-add") && actionNames.includes("git-commit")
    ? 'To stage and commit, call run_command with {"command":"git-add","args":["<path>"]}, then {"command":"git-commit","args":["<message>"]}. Only the user can change the repository in other ways.'
    : 'Only the user can change the repository. They can name "git-add" and "git-commit" among the actions of the policy.';
}
