// `git-add` and `git-commit`. The preview comes from the private git of git/git.ts, which runs nothing. Only after a
// person approves does the user's own git run, with their configuration and hooks.

import { cutText, listSome } from "../../core/cut.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { isInside, levelsOf } from "../../core/paths.ts";
import { findGit, type Git, succeeded, withGit } from "../../git/git.ts";
import { isSecretVariable } from "../../secrets/named-values.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import { accessOf, type BuiltInContext, requireGrant, showPath } from "../../tool-parts.ts";
import { type Action, refusal } from "../actions.ts";
import { environmentOf, type PreparedCommand, showArgv, start } from "../launch.ts";
import { resultOf, withNotes } from "../output.ts";
import { diff, STATUS } from "./content.ts";
import { type GitCall, type GitRequest, resolveOperands, sortWords } from "./request.ts";

const AS_THE_USER = {
  reason: "runs as you, outside the sandbox, with your git hooks; undo does not cover it",
  hint: "A person must approve each git-add and git-commit, and no one can be asked. Leave that step to the user.",
};
const PREVIEW_ROOM = { lines: 2_000, bytes: 200_000 };
const NAMES_SHOWN = 10;
/** These would point git at another repository or index than the one that was previewed. */
const REDIRECTS_GIT = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE)$/i;

/** One line of `git status`. */
interface Entry {
  /** Two letters: the change in the index, then the change in the working tree. */
  status: string;
  /** From the repository's top folder. */
  path: string;
  /** Whether it lies in the workspace, and the file rules allow it. */
  isAllowed: boolean;
}

/** What an action is about to do. It is worked out again after the approval, and must then be the same. */
interface Plan {
  top: string;
  summary: string;
  message?: string;
  entries: Entry[];
  diff: string;
  notes: string[];
  run(usersGit: (words: string[], input?: string[]) => Promise<ProcessResult>): Promise<ProcessResult>;
}

export function prepareAdd(action: Action, args: string[], context: BuiltInContext): Promise<PreparedCommand> {
  const call = sortWords(action, args, context);
  if (args.every((word) => word === "--")) throw refusal(action, '"git-add" needs a path, such as "."');
  return prepare(action, context, (git) => planAdd(git, call));
}

export function prepareCommit(action: Action, args: string[], context: BuiltInContext): Promise<PreparedCommand> {
  // Models often send git's own "-m". As in git, each further message is a paragraph.
  const paragraphs = args.filter((word) => word !== "-m" && word !== "--message");
  const message = paragraphs.join("\n\n").trim();
  if (message === "" || paragraphs.some((word) => /^--?[a-z][\w-]*(?:=|$)/i.test(word))) {
    throw refusal(action, '"git-commit" takes a message, and no options');
  }
  if (message.length > PREVIEW_ROOM.bytes) throw refusal(action, "The message is too long");
  return prepare(action, context, (git) => planCommit(git, action, context, message));
}

async function prepare(action: Action, context: BuiltInContext, makePlan: (git: Git) => Promise<Plan>) {
  const { root, signal } = context;
  const { timeoutMs, maxOutputBytes } = action;
  const currentPlan = async () => {
    const plan = await withGit(root, { timeoutMs, signal }, makePlan);
    if (!plan) throw new ToolError("NOT_FOUND", "The workspace is not in a git repository");
    return plan;
  };
  const plan = await currentPlan();
  const usersGit = (words: string[], input?: string[]) => {
    const argv = [findGit(root) ?? "git", "--no-pager", ...words] as const;
    const env = { ...usersEnvironment(), ...environmentOf({}, root) };
    // With `keepsEnds`, a hook that prints too much does not stop the commit halfway.
    return start({ argv, cwd: plan.top, env, input, timeoutMs, maxOutputBytes, keepsEnds: true, signal });
  };
  return {
    preview: { summary: plan.summary, detail: describe(plan) },
    mustAsk: AS_THE_USER,
    async run() {
      if (JSON.stringify(await currentPlan()) !== JSON.stringify(plan)) {
        throw new ToolError("STALE_CONTENT", "The files changed while the user was deciding, so git was not run", {
          hint: "Send the request again.",
        });
      }
      const result = resultOf(await plan.run(usersGit), action);
      return withNotes(result, result.exitCode === 0 ? plan.notes : []);
    },
  };
}

async function planAdd(git: Git, call: GitCall): Promise<Plan> {
  // In a conflict, git's usual diff leaves out every part where one side was taken whole. So compare with our side.
  const request = { ...(await resolveOperands(git, call)), options: ["--ours"] };
  const changed = (await statusOf(request, git.within(request.paths))).filter(({ status }) => status[1] !== " ");
  // If a file has replaced a folder, staging it would also stage the deletion of a protected file that was there.
  const deleted = changed.filter(({ status, isAllowed }) => status[1] === "D" && !isAllowed);
  const refused = new Set(deleted.flatMap(({ path }) => levelsOf(path)));
  const entries = changed.filter(({ path, isAllowed }) => isAllowed && !refused.has(path));
  const left = changed.length - entries.length;
  const notes =
    left > 0 ? [`Left unstaged, as protected files, nested repositories or names that are not UTF-8: ${left}`] : [];
  if (entries.length === 0) {
    throw new ToolError("NO_MATCH", "There is nothing to stage there", {
      hint: notes[0] ?? '"git-status" lists the changed files. Files that git ignores are never staged.',
    });
  }
  const paths = entries.map(({ path }) => path);
  const run: Plan["run"] = async (usersGit) => {
    // `git add a` would also stage a/.env if the file "a" has become a folder. This command takes exact names.
    const stage = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
    const staged = await usersGit(stage, [`${paths.join("\0")}\0`]);
    return succeeded(staged) ? { ...staged, stdout: Buffer.from(`Files staged: ${paths.length}\n`) } : staged;
  };
  return { top: git.top, summary: `Stage ${namesOf(paths)}`, entries, notes, diff: await diffOf(request), run };
}

async function planCommit(git: Git, action: Action, context: BuiltInContext, message: string): Promise<Plan> {
  const request = { git, action, context, paths: [], options: ["--staged"], revisions: [] };
  // A commit takes the whole index, also what the user staged outside the workspace.
  const entries = (await statusOf(request, ["--untracked-files=no"])).filter(({ status }) => status[0] !== " ");
  const conflicts = entries.filter(({ status }) => /U|AA|DD/.test(status));
  if (conflicts.length > 0) throw unresolved(conflicts, git);
  const merged = await git.run(["rev-parse", "--quiet", "--verify", "--short", "MERGE_HEAD"]);
  // A merge that kept our side of every file changes nothing, and must still be committed.
  if (entries.length === 0 && !succeeded(merged)) {
    throw new ToolError("NO_MATCH", "Nothing is staged", { hint: 'Stage the files with "git-add" first.' });
  }
  const notes = succeeded(merged) ? [`This commit concludes the merge of ${merged.stdout.toString().trim()}`] : [];
  const subject = showArgv(message.split("\n", 1));
  const summary = `Commit ${entries.length} file${entries.length === 1 ? "" : "s"} as ${subject}`;
  const run: Plan["run"] = async (usersGit) => {
    // Without --quiet, git would print the names of protected files.
    const committed = await usersGit(["commit", "--quiet", "--file=-"], [message]);
    if (!succeeded(committed)) return committed;
    const made = await usersGit(["log", "-n1", "--no-show-signature", "--format=Committed %h: %s"]);
    return { ...committed, stdout: Buffer.concat([committed.stdout, made.stdout]) };
  };
  return { top: git.top, summary, message, entries, notes, diff: await diffOf(request), run };
}

async function statusOf({ git, context }: GitRequest, words: string[]): Promise<Entry[]> {
  const { records, run } = await git.list([...STATUS, "--untracked-files=all", ...words]);
  if (!succeeded(run)) throw new ToolError("IO_ERROR", "git could not list the changed files");
  const allRules = [context, requireGrant(context, "read_file")].map(({ rules }) => accessOf(context, rules).rules);
  return records.map((record) => {
    const path = record.slice("XY ".length);
    // A path that ends in "/" is a nested repository. One that was not UTF-8 cannot be given back to git.
    const isFile = !/\/$|\uFFFD/.test(path) && isInside(git.folder, path);
    const isAllowed = isFile && allRules.every((rules) => rules.allows(git.fromRoot(path), "file"));
    return { status: record.slice(0, 2), path, isAllowed };
  });
}

/** The diff that `git-diff` would give, but not masked: a person must see what goes into the history. */
async function diffOf(request: GitRequest): Promise<string> {
  const action = { ...request.action, maxOutputBytes: LIMITS.changeBytes };
  const run = await diff({ ...request, action });
  if (run.ending === "overflow" || succeeded(run)) return run.stdout.toString();
  throw new ToolError("IO_ERROR", "git could not show the changes");
}

function describe({ message, entries, notes, diff }: Plan): string {
  const files = entries.map(
    ({ status, path, isAllowed }) =>
      `${status} ${showPath(path)}${isAllowed ? "" : "  (protected or outside the workspace, so not shown below)"}`,
  );
  const warnings = /^(?:\+[ +]?| \+)<{7} /m.test(diff) ? ["Warning: this holds conflict markers"] : [];
  const shown = cutText(diff, PREVIEW_ROOM);
  const rest = shown === diff ? "" : "[The diff is cut here. The list above is complete]";
  return [message, [...notes, ...warnings, ...files].join("\n"), shown + rest].filter(Boolean).join("\n\n");
}

function unresolved(conflicts: Entry[], git: Git): ToolError {
  const names = conflicts.filter(({ isAllowed }) => isAllowed).map(({ path }) => git.fromRoot(path));
  const hidden = conflicts.length - names.length;
  const hints = [
    names.length > 0 && `Resolve ${namesOf(names)}, then stage each with "git-add".`,
    hidden > 0 && `Only the user can resolve those in files that the rules do not show: ${hidden}.`,
  ];
  return new ToolError("COMMAND_NOT_ALLOWED", "There are unresolved conflicts", {
    hint: hints.filter(Boolean).join(" "),
  });
}

function namesOf(paths: readonly string[]): string {
  return listSome(paths.map(showPath), NAMES_SHOWN);
}

/** Hooks and signing need the user's variables. But a hook may run code that the model wrote, so keys are left out. */
function usersEnvironment(): NodeJS.ProcessEnv {
  const isKept = ([name, value = ""]: [string, string | undefined]) =>
    !REDIRECTS_GIT.test(name) &&
    !/^PATH$/i.test(name) &&
    (name.startsWith("GIT_CONFIG") || !isSecretVariable(name, value));
  return Object.fromEntries(Object.entries(process.env).filter(isKept));
}
