// The built-in git actions, which show only what the file rules allow. git/git.ts is what keeps git harmless.

import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { parsePath } from "../../core/paths.ts";
import { findGit, type Git, succeeded, withGit } from "../../git/git.ts";
import { accessOf, type BuiltInContext, showPath } from "../../tool-parts.ts";
import type { Action } from "../actions.ts";
import { showArgv } from "../launch.ts";
import { resultOf } from "../output.ts";
import type { PreparedCommand } from "../program-action.ts";
import { noRevision, resolveOperands, resolveRevisions, sortWords, type Words } from "./arguments.ts";
import { COMPARING, diff, show } from "./diff.ts";
import { blame, showFile } from "./file-history.ts";
import { type GitOutput, type GitRequest, withOutput } from "./request.ts";

const DEFAULT_COMMITS = "-n20";
const SHOWS_CONTENT = new Map([
  ["git-diff", diff],
  ["git-show", show],
  ["git-blame", blame],
]);

/** What git itself answers there. */
const NO_REPOSITORY: GitOutput = {
  ending: "exit",
  exitCode: 128,
  signal: null,
  stdout: Buffer.alloc(0),
  stderr: Buffer.from("fatal: not a git repository\n"),
};

export function prepareGit(action: Action, args: readonly string[], context: BuiltInContext): PreparedCommand {
  const words = sortWords(action, args);
  // If git is missing, that is said before anyone is asked.
  if (!findGit(context.root)) throw new ToolError("NOT_FOUND", 'The program "git" is not on the PATH');
  return {
    preview: {
      summary: `Run ${showArgv(["git", action.name.slice("git-".length), ...args])}`,
      detail: `Built-in action ${quote(action.name)}: it starts no other program, and writes nothing`,
    },
    needs: SHOWS_CONTENT.has(action.name) ? ["read_file"] : [],
    async run() {
      const limits = { timeoutMs: action.timeoutMs, signal: context.signal };
      const output = await withGit(context.root, limits, (git) => perform(git, action, words, context));
      const { withheld, notes: own = [], encoding = action.encoding, ...run } = output ?? NO_REPOSITORY;
      const notes = [...own, ...(withheld ? [`Changed files that the rules do not show: ${withheld}`] : [])];
      return { ...resultOf(run, { ...action, encoding }), ...(notes.length > 0 && { notes }) };
    },
  };
}

async function perform(git: Git, action: Action, words: Words, context: BuiltInContext): Promise<GitOutput> {
  const known = { git, action, options: words.options, context };
  const [, revision, file] = /^([^:]+):(.*)$/s.exec(words.operands[0] ?? "") ?? [];
  if (action.name === "git-show" && revision && words.operands.length === 1) {
    const revisions = await resolveRevisions(git, [revision]);
    if (revisions.length === 0 || revisions[0]?.includes("..")) throw noRevision(revision);
    return showFile({ ...known, revisions, paths: [parsePath(file, context.root).path], missing: [] });
  }

  const operands = await resolveOperands(git, action, words, accessOf(context));
  const run = SHOWS_CONTENT.get(action.name) ?? (action.name === "git-log" ? log : status);
  const output: GitOutput = await run({ ...known, ...operands });
  // A misspelt revision would otherwise look like one with no changes.
  const unknown = operands.missing.filter((path) => action.name !== "git-blame" && !output.stdout.includes(path));
  const notes = unknown.map((path) => `${quote(path)} is no revision, and no file has that name now`);
  return { ...output, notes: [...(output.notes ?? []), ...notes] };
}

function log({ git, action, options, revisions, paths }: GitRequest): Promise<GitOutput> {
  const count = options.findLast((option) => option.startsWith("-n")) ?? DEFAULT_COMMITS;
  const format = ["--date=short", "--format=%h %ad %an: %s"];
  return git.run(["log", count, ...format, ...revisions, ...git.within(paths)], {
    maxOutputBytes: action.maxOutputBytes,
  });
}

/** As `git status --short --branch`, with only the names that a listing could show. */
async function status({ git, action, paths, context }: GitRequest): Promise<GitOutput> {
  const flags = ["--porcelain=v1", "-z", "--branch", "--untracked-files=normal", ...COMPARING];
  const { records, run } = await git.list(["status", ...flags, ...git.within(paths)]);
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
