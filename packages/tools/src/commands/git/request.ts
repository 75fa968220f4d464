// What each git action is given, and what it gives back.

import type { Git } from "../../git/git.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import type { BuiltInContext } from "../../tool-parts.ts";
import type { Action } from "../actions.ts";
import type { Operands } from "./arguments.ts";

export interface GitRequest extends Operands {
  git: Git;
  action: Action;
  options: string[];
  context: BuiltInContext;
}

export interface GitOutput extends ProcessResult {
  /** Counts the files that the rules keep out of the output. */
  withheld?: number;
  notes?: string[];
  /** Of the output, where that is not the action's own. */
  encoding?: string;
}

/** A run whose output is replaced by `text`, within the action's limit. */
export function withOutput(run: ProcessResult, text: string | Buffer, { maxOutputBytes }: Action): ProcessResult {
  const stdout = Buffer.from(text);
  return {
    ...run,
    stdout: stdout.subarray(0, maxOutputBytes),
    ending: stdout.length > maxOutputBytes ? "overflow" : run.ending,
  };
}
