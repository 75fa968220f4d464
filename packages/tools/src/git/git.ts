// Runs git so that it starts no program and writes nothing, whatever a repository's configuration holds.
// A list of settings to turn off would always lag behind git. So git never sees that configuration: it works in a
// private git folder, into which only the settings that describe the data are copied.

import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ToolError, throwIfAborted, toToolError, unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { joinPath } from "../core/paths.ts";
import { scratchFolder } from "../system/files.ts";
import {
  findProgram,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
  trustedFolders,
} from "../system/run-process.ts";
import { findRepository, type GitFolders, gitFoldersOf } from "./repository.ts";

/** How the repository is stored, how files compare, what is ignored, and each branch's upstream. None names a program. */
const KEPT_SETTING = new RegExp(
  `^(?:${[
    "core\\.(?:repositoryformatversion|filemode|symlinks|ignorecase|precomposeunicode|longpaths|trustctime|checkstat)",
    "core\\.(?:autocrlf|eol|excludesfile|attributesfile|sparsecheckout|sparsecheckoutcone)",
    "extensions\\.(?:objectformat|refstorage)",
    "branch\\..+\\.(?:remote|merge)",
    "remote\\..+\\.fetch",
  ].join("|")})$`,
);
const HOME_VARIABLES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"];
export const ASK_GIT = '"git status" shows the user why.';
const LISTING_BYTES = 64 * LIMITS.maxBytes;

export interface GitOptions {
  /** For all the runs together. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** If `root` is a folder inside the workspace: no program may come from the rest of it either. */
  workspaceRoot?: string;
}

interface RunOptions extends Partial<Pick<ProcessRequest, "maxOutputBytes" | "input" | "onStdout">> {
  /** For a command that stores an object. If the repository has it already, git would update that file's time. */
  withoutObjects?: boolean;
}

/** The git on the PATH, never one that the workspace supplies. */
export function findGit(root: string): string | undefined {
  return findProgram("git", trustedFolders(process.env.PATH, root), root);
}

/**
 * Calls `use` with a git for the repository that holds `root`. Gives undefined if there is no repository, or no git.
 * A submodule is a repository of its own: call this again with its folder, and never let git recurse into one.
 *
 * @example
 * const tracked = await withGit(root, { timeoutMs: 5000 }, (git) => git.list(["ls-files", "-z", ...git.within([])]));
 */
export async function withGit<T>(
  root: string,
  options: GitOptions,
  use: (git: Git) => Promise<T>,
): Promise<T | undefined> {
  try {
    const { top, folder } = findRepository(root);
    const folders = gitFoldersOf(top);
    const { workspaceRoot = root } = options;
    const program = fs.existsSync(join(folders.own, "HEAD")) && findGit(workspaceRoot);
    if (!program) return undefined;
    using temporary = scratchFolder("agent-git-");
    const scratch = temporary.path;

    const deadline = performance.now() + options.timeoutMs;
    const home = Object.fromEntries(HOME_VARIABLES.map((name) => [name, process.env[name]]));
    const inherited = { ...home, PATH: trustedFolders(process.env.PATH, workspaceRoot).join(delimiter) };
    const launcher =
      (cwd: string, env: NodeJS.ProcessEnv): Launcher =>
      (args, run) =>
        runProcess({
          argv: [program, "--no-pager", "--no-optional-locks", ...args],
          cwd,
          env: { ...inherited, ...env, ...(run?.withoutObjects && { GIT_OBJECT_DIRECTORY: scratch }) },
          timeoutMs: Math.max(deadline - performance.now(), 1),
          signal: options.signal,
          ...run,
          maxOutputBytes: run?.maxOutputBytes ?? LISTING_BYTES,
        });

    const settings = await keptSettings(folders, launcher(scratch, { GIT_CEILING_DIRECTORIES: dirname(scratch) }));
    const gitDir = borrowRepository(scratch, folders, [...settings, ["core.quotepath", "false"]]);
    // The user's own settings can name programs too, such as a filter that .gitattributes then turns on.
    const alone = { GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: join(scratch, ".git", "none") };
    return await use(new Git(top, folder, launcher(top, { ...alone, GIT_DIR: gitDir, GIT_WORK_TREE: top })));
  } catch (error) {
    throwIfAborted(options.signal);
    throw toToolError(error, "The git repository");
  }
}

type Launcher = (args: string[], options?: RunOptions) => Promise<ProcessResult>;

/** Has git parse the user's and the repository's configuration as plain files, from outside any repository. */
async function keptSettings({ own, common }: GitFolders, run: Launcher): Promise<Setting[]> {
  const files = [join(common, "config"), join(own, "config.worktree")];
  const includes = files.flatMap((file) => ["-c", `include.path=${file}`]);
  const listed = await run([...includes, "config", "--includes", "--list", "-z"]);
  if (listed.ending === "timeout") throw new ToolError("TIMEOUT", "git took too long to start");
  if (!succeeded(listed)) throw new ToolError("IO_ERROR", "git cannot read its configuration", { hint: ASK_GIT });
  return recordsOf(listed).flatMap((record): Setting[] => {
    const [key = "", ...lines] = record.split("\n");
    // A key with no value means true.
    return KEPT_SETTING.test(key) ? [[key, lines.length > 0 ? lines.join("\n") : "true"]] : [];
  });
}

/** One version of a file in the repository. */
export type Version = { path: string; blob: string; stage?: string };

/** git, started in the repository's top folder. */
export class Git {
  /** The repository's top folder. git prints paths from there. */
  readonly top: string;
  /** The way from there to the workspace root; "" if they are the same. */
  readonly folder: string;
  readonly run: Launcher;

  constructor(top: string, folder: string, run: Launcher) {
    this.top = top;
    this.folder = folder;
    this.run = run;
  }

  /** Runs a command with `-z`. Its records may name protected files, so `run` comes back without them. */
  async list(args: string[], options?: RunOptions): Promise<{ records: string[]; run: ProcessResult }> {
    const run = await this.run(args, options);
    return { records: recordsOf(run), run: { ...run, stdout: Buffer.alloc(0) } };
  }

  /** The files in the index below the workspace root, from the repository's top folder. */
  async index(): Promise<Version[]> {
    const { records, run } = await this.list(["ls-files", "--stage", "-z", ...this.within([])]);
    if (run.ending === "timeout") throw new ToolError("COMMAND_TIMEOUT", "git took too long to read its index");
    if (!succeeded(run)) throw new ToolError("IO_ERROR", "git could not read its index", { hint: ASK_GIT });
    return records.map((record) => {
      const [, blob = "", stage, path = ""] = /^\d+ (\w+) (\d)\t(.*)/s.exec(record) ?? [];
      return { path, blob, stage };
    });
  }

  /** The workspace path of a path that git printed. */
  fromRoot(path: string): string {
    return this.folder === "" ? path : path.slice(this.folder.length + 1);
  }

  /** The end of an argv: these workspace paths, with no wildcards, or else the whole workspace. */
  within(paths: readonly string[]): string[] {
    const wanted = paths.length > 0 || this.folder === "" ? paths : [""];
    return ["--", ...wanted.map((path) => `:(literal)${(path ? joinPath(this.folder, path) : this.folder) || "."}`)];
  }
}

function recordsOf({ stdout }: ProcessResult): string[] {
  return stdout.toString().split("\0").slice(0, -1);
}

export function succeeded({ ending, exitCode }: ProcessResult): boolean {
  return ending === "exit" && exitCode === 0;
}

/** The commands that we run only read these, so a link is enough. */
const LINKED = ["refs", "reftable", "logs", "info"];
/** `git diff` rewrites the index even when told not to, so it gets a copy. */
const COPIED = /^(?:\w*HEAD|index|sharedindex\.\w+|packed-refs|shallow)$/;

/** Makes the private git folder, with the repository's data but no hooks or configuration. Returns the GIT_DIR. */
function borrowRepository(folder: string, from: GitFolders, settings: readonly Setting[]): string {
  // Under this name it is protected, should the temporary folder lie in a workspace.
  const common = join(folder, ".git");
  fs.mkdirSync(join(common, "objects", "info"), { recursive: true });
  // git reads an "alternate" object store, and puts any new object in its own.
  fs.writeFileSync(join(common, "objects", "info", "alternates"), `${quoted(join(from.common, "objects"))}\n`);
  fs.writeFileSync(join(common, "config"), settings.map(configEntry).join(""));
  borrow(from.common, common);
  if (from.own === from.common) return common;

  const own = join(common, "worktrees", "own");
  fs.mkdirSync(own, { recursive: true });
  fs.writeFileSync(join(own, "commondir"), "../..\n");
  borrow(from.own, own);
  return own;
}

function borrow(source: string, target: string): void {
  for (const name of fs.readdirSync(source)) {
    const [from, to] = [join(source, name), join(target, name)];
    // The user's own git may remove a file at any moment.
    if (LINKED.includes(name)) fs.symlinkSync(from, to, "junction");
    else if (COPIED.test(name)) unlessFailing(() => copyWithTime(from, to), ["ENOENT"]);
  }
}

/** git compares the content of files that are as new as the index. A copy with a later time would hide such an edit. */
function copyWithTime(from: string, to: string): void {
  const seconds = Math.floor(fs.statSync(from).mtimeMs / 1000);
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(to, seconds, seconds);
}

export type Setting = readonly [key: string, value: string];

/** The key "branch.v1.2.remote" is `remote` in the section `[branch "v1.2"]`. */
function configEntry([key, value]: Setting): string {
  const [section, ...middle] = key.split(".");
  const name = middle.pop();
  return `[${section}${middle.length > 0 ? ` ${quoted(middle.join("."))}` : ""}]\n${name} = ${quoted(value)}\n`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
