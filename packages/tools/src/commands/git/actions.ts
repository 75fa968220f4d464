// The built-in git actions. Those that read show only what the file rules allow, and start git through git/git.ts,
// which keeps it from running any program that a repository's configuration names.

import { quote, ToolError } from "../../core/errors.ts";
import { parsePath } from "../../core/paths.ts";
import { findGit, type Git, succeeded, withGit } from "../../git/git.ts";
import { accessOf, type BuiltInContext, showPath } from "../../tool-parts.ts";
import type { Action } from "../actions.ts";
import { type PreparedCommand, showArgv } from "../launch.ts";
import { resultOf, withNotes } from "../output.ts";
import { prepareAdd, prepareCommit } from "./commit.ts";
import { blame, diff, STATUS, show, showFile } from "./content.ts";
import {
  type GitCall,
  type GitOutput,
  type GitRequest,
  noRevision,
  resolveOperands,
  resolveRevisions,
  sortWords,
  withOutput,
} from "./request.ts";

const DEFAULT_COMMITS = "-n20";
const SHOWS_CONTENT = new Map([
  ["git-diff", diff],
  ["git-show", show],
  ["git-blame", blame],
]);

/** What git itself answers outside a repository. */
const NO_REPOSITORY: GitOutput = {
  ending: "exit",
  exitCode: 128,
  signal: null,
  stdout: Buffer.alloc(0),
  stderr: Buffer.from("fatal: not a git repository\n"),
};

export async function prepareGit(action: Action, args: string[], context: BuiltInContext): Promise<PreparedCommand> {
  // Say that git is missing before anyone is asked to approve.
  if (!findGit(context.root)) throw new ToolError("NOT_FOUND", 'The program "git" is not on the PATH');
  if (action.name === "git-add") return prepareAdd(action, args, context);
  if (action.name === "git-commit") return prepareCommit(action, args, context);
  const call = sortWords(action, args, context);
  return {
    preview: {
      summary: `Run ${showArgv(["git", action.name.slice("git-".length), ...args])}`,
      detail: `Built-in action ${quote(action.name)}: it starts no other program, and writes nothing`,
    },
    needs: SHOWS_CONTENT.has(action.name) ? ["read_file"] : [],
    async run() {
      const limits = { timeoutMs: action.timeoutMs, signal: context.signal };
      const output = await withGit(context.root, limits, (git) => perform(git, call));
      const { withheld, notes = [], encoding = action.encoding, ...run } = output ?? NO_REPOSITORY;
      if (withheld) notes.push(`Changed files that the rules do not show: ${withheld}`);
      return withNotes(resultOf(run, { ...action, encoding }), notes);
    },
  };
}

async function perform(git: Git, call: GitCall): Promise<GitOutput> {
  const { action, operands, context } = call;
  // "revision:path" is a file in a commit. ":path" and ":2:path" are in the index.
  const [, revision, stage, file] = /^(?:([^:]+):|:(?:([0-3]):)?)(.*)$/s.exec(operands[0] ?? "") ?? [];
  if (action.name === "git-show" && file !== undefined && operands.length === 1) {
    const revisions = revision ? await resolveRevisions(git, [revision]) : [];
    if (revision && (revisions.length === 0 || revisions[0]?.includes(".."))) throw noRevision(revision);
    return showFile({ ...call, git, revisions, paths: [parsePath(file, context.root).path] }, stage);
  }
  const run = SHOWS_CONTENT.get(action.name) ?? (action.name === "git-log" ? log : status);
  return run(await resolveOperands(git, call));
}

function log({ git, action, options, revisions, paths }: GitRequest): Promise<GitOutput> {
  const count = options.findLast((option) => option.startsWith("-n")) ?? DEFAULT_COMMITS;
  const args = ["log", count, "--date=short", "--format=%h %ad %an: %s", ...revisions, ...git.within(paths)];
  return git.run(args, { maxOutputBytes: action.maxOutputBytes });
}

/** As `git status --short --branch`, with only the names that a listing could show. */
async function status({ git, action, paths, context }: GitRequest): Promise<GitOutput> {
  const { records, run } = await git.list([...STATUS, "--branch", "--untracked-files=normal", ...git.within(paths)]);
  if (!succeeded(run)) return run;

  const grants = [context, context.grantOf("list_files") ?? context];
  const listers = grants.map(({ rules }) => accessOf(context, rules));
  const [branch, ...changes] = records;
  const lines = changes.flatMap((record) => {
    const path = git.fromRoot(record.slice("XY ".length));
    const kind = record.endsWith("/") ? "folder" : "file";
    const isShown = listers.every(({ rules }) => rules.allows(path.replace(/\/$/, ""), kind));
    return isShown ? [`${record.slice(0, 2)} ${showPath(path || "./")}`] : [];
  });
  return { ...withOutput(run, `${[branch, ...lines].join("\n")}\n`, action), withheld: changes.length - lines.length };
}
