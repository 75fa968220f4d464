// The built-in git actions, which show only what the file rules allow.

import { compileRules } from "../../boundary/file-rules.ts";
import { canBeAskedFor, levelsOf } from "../../boundary/path-syntax.ts";
import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { pacer } from "../../core/pace.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import type { ToolContext } from "../../tool.ts";
import { requireGrant, showPath } from "../../tool-parts.ts";
import { lookUp, type Workspace, workspaceOf } from "../../workspace-path.ts";
import type { Action } from "../actions.ts";
import type { Argument } from "../arguments.ts";
import { withCommandLock } from "../command-lock.ts";
import { showArgv } from "../launch.ts";
import { resultOf } from "../output.ts";
import type { PreparedCommand } from "../program-action.ts";
import { Git, succeeded } from "./git.ts";

interface GitRequest {
  /** The subcommand and the request's options. */
  words: string[];
  paths: string[];
  maxOutputBytes: number;
  context: ToolContext;
}

/** `withheld` counts the files that the rules keep out of the output. */
type GitOutput = ProcessResult & { withheld?: number };

const DEFAULT_COMMITS = "20";
// Looking inside a submodule would start a git that obeys the submodule's own configuration.
const COMPARING = ["--no-renames", "--ignore-submodules=dirty"];
const DIFF_FLAGS = [...COMPARING, "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"];
const LOG_FLAGS = ["--no-show-signature", "--no-patch", "--no-color", "--date=short", "--format=%h %ad %an: %s"];
/** Windows takes 32,767 characters for a whole command line. */
const BATCH_CHARACTERS = 20_000;
const PATHSPEC_CHARACTERS = 40;

export function prepareGit(action: Action, args: Argument[], context: ToolContext): PreparedCommand {
  const paths = args.filter(({ type }) => type === "path").map(({ value }) => value);
  const options = args.filter(({ type }) => type !== "path").map(({ value }) => value);
  const { words, perform, needs } = planOf(action.name, options);
  const openGit = () => new Git(action, context.root, context.signal);
  // If git is missing, that is said before anyone is asked.
  openGit();
  const request = { words, paths, maxOutputBytes: action.maxOutputBytes, context };
  return {
    preview: {
      summary: `Run ${showArgv(["git", ...words, ...(paths.length > 0 ? ["--", ...paths.map((path) => path || ".")] : [])])}`,
      detail: `Built-in action ${quote(action.name)}: hooks, filters and external programs are off`,
    },
    needs,
    async run() {
      const { withheld, ...run } = await withCommandLock(action, context, () => perform(openGit(), request));
      const notes = [
        ...(withheld ? [`Changed files that the rules do not show: ${withheld}`] : []),
        // "main" or "HEAD~1" would otherwise look like a revision with no changes.
        ...missingAmong(paths, context).map(
          (path) => `No file is named ${quote(path)}. Arguments are paths, not revisions`,
        ),
      ];
      return { ...resultOf(run, action), ...(notes.length > 0 && { notes }) };
    },
  };
}

function missingAmong(paths: string[], context: ToolContext): string[] {
  return paths.filter((path) => !lookUp(workspaceOf(context.root, context), path, "either").exists);
}

function planOf(name: string, options: string[]) {
  if (name === "git-status") return { words: ["status"], perform: status };
  if (name === "git-diff") return { words: ["diff", ...options], perform: diff, needs: ["read_file"] };
  return { words: ["log", "-n", options[0] ?? DEFAULT_COMMITS], perform: log };
}

function log(git: Git, { words, paths }: GitRequest): Promise<GitOutput> {
  return git.run([...words, ...LOG_FLAGS, ...git.within(paths)]);
}

/** As `git status --short --branch`, with only the names that a listing could show. */
async function status(git: Git, { words, paths, maxOutputBytes, context }: GitRequest): Promise<GitOutput> {
  const failed = await git.disableFilters();
  if (failed) return failed;
  const flags = ["--porcelain=v1", "-z", "--branch", "--untracked-files=normal", ...COMPARING];
  const { records, run } = await git.list([...words, ...flags, ...git.within(paths)]);
  if (!succeeded(run)) return run;

  const rules = [context.rules, context.grantOf("list_files")?.rules ?? context.rules].map(compileRules);
  const [branch, ...changes] = records;
  const lines = changes.flatMap((record) => {
    const path = record.slice("XY ".length + (git.folder ? git.folder.length + 1 : 0));
    const kind = record.endsWith("/") ? "folder" : "file";
    const isShown = rules.every((each) => each.allows(path.replace(/\/$/, ""), kind));
    return isShown ? [`${record.slice(0, 2)} ${showPath(path || "./")}`] : [];
  });
  const text = Buffer.from(`${[branch, ...lines].join("\n")}\n`);
  const ending = text.length > maxOutputBytes ? "overflow" : "exit";
  return { ...run, ending, stdout: text.subarray(0, maxOutputBytes), withheld: changes.length - lines.length };
}

/** No pathspec can express our rules. So git is asked for names first, then for the changes of those that pass. */
async function diff(git: Git, { words, paths, maxOutputBytes, context }: GitRequest): Promise<GitOutput> {
  // Outside a repository, git diff would compare any two files instead.
  const { run: found } = await git.list(["rev-parse"]);
  const failed = succeeded(found) ? await git.disableFilters() : found;
  if (failed) return failed;
  const command = [...words, ...DIFF_FLAGS, ...(git.folder ? [`--relative=${git.folder}/`] : [])];
  const { records, run } = await git.list([...command, "--name-only", "-z", ...git.within(paths)]);
  if (!succeeded(run)) return run;

  const changed = new Set(records);
  const shown = await readableAmong(changed, context);
  let total: ProcessResult = { ...run, stderr: Buffer.alloc(0) };
  for (const batch of inBatches(shown)) {
    const room = maxOutputBytes - total.stdout.length - total.stderr.length;
    const part = await git.run([...command, "--src-prefix=a/", "--dst-prefix=b/", ...git.within(batch)], room);
    const joined = (stream: "stdout" | "stderr") => Buffer.concat([total[stream], part[stream]]);
    total = { ...part, stdout: joined("stdout"), stderr: joined("stderr") };
    if (!succeeded(part)) break;
  }
  return { ...total, withheld: changed.size - shown.length };
}

async function readableAmong(paths: Set<string>, context: ToolContext): Promise<string[]> {
  const grants = [context, requireGrant(context, "read_file")];
  const workspaces = grants.map(({ rules }) => workspaceOf(context.root, { rules }));
  const pace = pacer(context.signal);
  const refused = new Set<string>();
  for (const path of paths) {
    // A file may have taken the place of a folder, and its name would bring in all that the folder held.
    if (!workspaces.every((workspace) => mayRead(workspace, path)))
      for (const level of levelsOf(path)) refused.add(level);
    await pace();
  }
  return [...paths].filter((path) => !refused.has(path));
}

/** The check of `read_file`, except that the file may have been deleted. */
function mayRead(workspace: Workspace, path: string): boolean {
  if (!canBeAskedFor(path) || path.includes("\uFFFD")) return false;
  try {
    lookUp(workspace, path, "file");
    return true;
  } catch (error) {
    // Deleted too: a file now stands where its folder was.
    return error instanceof ToolError && error.code === "NOT_A_DIRECTORY";
  }
}

function inBatches(paths: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (room <= 0) {
      batches.push([]);
      room = BATCH_CHARACTERS;
    }
    batches.at(-1)?.push(path);
    room -= path.length + PATHSPEC_CHARACTERS;
  }
  return batches;
}
