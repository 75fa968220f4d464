// Starts git without trusting the repository's configuration.

import { dirname } from "node:path";
import { joinPath } from "../../boundary/path-syntax.ts";
import { ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { findRepository } from "../../system/find-repository.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import type { Action } from "../actions.ts";
import { environmentOf, locate, start } from "../launch.ts";

const SETTINGS = [
  "core.fsmonitor=",
  // Git for Windows knows this name too.
  "core.hooksPath=/dev/null",
  // Without it, a few ordinary files (HEAD, config, refs/, objects/) would pass for a repository.
  "safe.bareRepository=explicit",
  "core.quotePath=false",
];
const ENVIRONMENT = {
  // For the user's own ignore list, line-end settings and safe.directory.
  passEnv: ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"],
  // A partial clone would fetch what it lacks, by a command of the repository's choosing.
  env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
};
const LISTING_BYTES = 64 * LIMITS.maxBytes;

/** Runs git, under one deadline, in a repository whose configuration is not trusted to name programs. */
export class Git {
  /** The way from the repository's top to the workspace root; "" if they are the same. */
  readonly folder: string;
  readonly #top: string;
  readonly #program: string;
  readonly #env: Record<string, string>;
  readonly #action: Action;
  readonly #signal: AbortSignal;
  readonly #settings = [...SETTINGS];
  #deadline: number | undefined;

  constructor(action: Action, root: string, signal: AbortSignal) {
    ({ top: this.#top, folder: this.folder } = findRepository(root));
    // git passes over a .git that is no repository, and would then compare this folder with one above it.
    this.#env = { ...environmentOf(ENVIRONMENT, root), GIT_CEILING_DIRECTORIES: dirname(this.#top) };
    this.#program = locate("git", this.#env, root);
    this.#action = action;
    this.#signal = signal;
  }

  run(args: string[], maxOutputBytes: number = this.#action.maxOutputBytes): Promise<ProcessResult> {
    this.#deadline ??= performance.now() + this.#action.timeoutMs;
    const flags = ["--no-pager", "--no-optional-locks", `--work-tree=${this.#top}`];
    return start({
      argv: [this.#program, ...flags, ...this.#settings.flatMap((setting) => ["-c", setting]), ...args],
      cwd: this.#top,
      env: this.#env,
      timeoutMs: Math.max(this.#deadline - performance.now(), 1),
      maxOutputBytes,
      signal: this.#signal,
    });
  }

  /** Runs a command with `-z`. Its records may name protected files, so `run` comes back without them. */
  async list(args: string[]): Promise<{ records: string[]; run: ProcessResult }> {
    const run = await this.run(args, LISTING_BYTES);
    return { records: run.stdout.toString().split("\0").slice(0, -1), run: { ...run, stdout: Buffer.alloc(0) } };
  }

  /** No flag turns clean filters off, so each is blanked by name. Gives the failed run if they cannot be listed. */
  async disableFilters(): Promise<ProcessResult | undefined> {
    const { records, run } = await this.list(["config", "-z", "--name-only", "--get-regexp", "^filter\\..*\\."]);
    // 1 means that there are none.
    if (run.ending !== "exit" || (run.exitCode !== 0 && run.exitCode !== 1)) return run;
    for (const filter of new Set(records.map((key) => key.slice(0, key.lastIndexOf("."))))) {
      if (/[=\uFFFD]/.test(filter)) {
        throw new ToolError("COMMAND_NOT_ALLOWED", "The repository configures a filter that cannot be turned off");
      }
      this.#settings.push(`${filter}.clean=`, `${filter}.process=`, `${filter}.required=false`);
    }
    return undefined;
  }

  /** The end of an argv: these workspace paths, with no wildcards, or else the whole workspace. */
  within(paths: string[]): string[] {
    const wanted = paths.length > 0 || this.folder === "" ? paths : [""];
    return ["--", ...wanted.map((path) => `:(literal)${(path ? joinPath(this.folder, path) : this.folder) || "."}`)];
  }
}

export function succeeded({ ending, exitCode }: ProcessResult): boolean {
  return ending === "exit" && exitCode === 0;
}
