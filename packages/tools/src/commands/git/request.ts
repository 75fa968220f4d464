// What a git action is given, and what it gives back. Its arguments are sorted into options, revisions and paths,
// and each is checked, so that none can be read by git as something else.

import { quote, ToolError, unlessFailing } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { parsePath } from "../../core/paths.ts";
import type { Git } from "../../git/git.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import { accessOf, type BuiltInContext } from "../../tool-parts.ts";
import { lookUp } from "../../workspace-path.ts";
import { type Action, refusal } from "../actions.ts";

const DIFF_OPTIONS = "--stat|--numstat|--name-only|--name-status|-w|-U\\d{1,4}";
const OPTIONS: Record<string, RegExp> = {
  "git-status": /^(?:-s|-b|-sb|--short|--branch|--porcelain)$/,
  "git-diff": new RegExp(`^(?:--staged|--cached|${DIFF_OPTIONS})$`),
  "git-log": /^(?:--oneline|-n(?:[1-9]\d{0,2}|1000))$/,
  "git-show": new RegExp(`^(?:${DIFF_OPTIONS})$`),
  "git-add": /^(?:-A|--all)$/,
  "git-blame": /^(?:-w|-L[1-9]\d{0,8}(?:,\+?[1-9]\d{0,8})?)$/,
};
const REVISION = /^[\p{L}\p{N}_@][\p{L}\p{N}_@{}~^./+-]*$/u;

/** A request whose options have been checked. Only git can tell which of its other words are revisions. */
export interface GitCall {
  action: Action;
  context: BuiltInContext;
  options: string[];
  /** The words before any "--": revisions, then paths. */
  operands: string[];
  /** Undefined if there is no "--". */
  afterDashes?: string[];
}

export interface GitRequest extends Pick<GitCall, "action" | "context" | "options"> {
  git: Git;
  /** Commits by their full hash, or ranges of two. A tree or a blob is refused: it has no path to check the rules on. */
  revisions: string[];
  /** Checked against the rules. They need not exist. */
  paths: string[];
}

export function sortWords(action: Action, args: string[], context: BuiltInContext): GitCall {
  const dashes = args.indexOf("--");
  const left = dashes === -1 ? [...args] : args.slice(0, dashes);
  const call: GitCall = { action, context, options: [], operands: [] };
  if (dashes !== -1) call.afterDashes = args.slice(dashes + 1);
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (word === "-n" || word === "-L") word += left.shift() ?? "";
    if (action.name === "git-log") word = word.replace(/^(?:-|--max-count=)?(\d{1,5})$/, "-n$1");
    if (Buffer.byteLength(word) > LIMITS.argumentBytes) throw refusal(action, "An argument is too long");
    if (!word.startsWith("-")) call.operands.push(word);
    else if (OPTIONS[action.name]?.test(word)) call.options.push(word);
    else throw refusal(action, `${quote(action.name)} does not take ${quote(word.replace(/=.*/s, ""))}`);
  }
  return call;
}

/** As in git, revisions come first, and "--" settles a word that could be either. */
export async function resolveOperands(git: Git, { operands, afterDashes, ...call }: GitCall): Promise<GitRequest> {
  const { action, context } = call;
  const access = accessOf(context);
  const takesRevisions = action.name !== "git-status" && action.name !== "git-add";
  const revisions = takesRevisions ? await resolveRevisions(git, operands) : [];
  const rest = operands.slice(revisions.length);
  if (afterDashes && rest[0] !== undefined && takesRevisions) throw noRevision(rest[0]);
  const exists = (word: string) => unlessFailing(() => lookUp(access, word, "either").exists);
  const twin = !afterDashes && operands.slice(0, revisions.length).find(exists);
  if (twin) throw refusal(action, `${quote(twin)} is both a revision and a file: put "--" between revisions and paths`);

  const paths = [...rest, ...(afterDashes ?? [])].map((word) => parsePath(word, access.root).path);
  const missing = paths.filter((path) => !lookUp(access, path, "either").exists);
  for (const path of missing) {
    // git would print nothing for a misspelt revision or path, which looks the same as "no changes".
    if (await isKnownToGit(git, path, revisions)) continue;
    throw new ToolError("NOT_FOUND", `${quote(path)} names no ${takesRevisions ? "commit and no " : ""}file`, {
      hint: '"git-log" lists the commits, and "git-status" the changed files.',
    });
  }
  return { ...call, git, revisions, paths };
}

/** Whether a path that is not on the disk is in the index, or in the history of HEAD or of these revisions. */
async function isKnownToGit(git: Git, path: string, revisions: readonly string[]): Promise<boolean> {
  const prints = async (...words: string[]) => (await git.run([...words, ...git.within([path])])).stdout.length > 0;
  const commits = revisions.flatMap((range) => range.split(/\.+/));
  return (await prints("ls-files")) || prints("rev-list", "-n1", "--full-history", "HEAD", ...commits);
}

/** The hashes of the first one or two words, as far as those are revisions. */
export async function resolveRevisions(git: Git, words: readonly string[]): Promise<string[]> {
  const revisions: string[] = [];
  for (const word of words.slice(0, 2)) {
    const [, first = word, dots = "", second = ""] = /^(.*?)(\.{2,3})(.*)$/.exec(word) ?? [];
    const ends = (dots ? [first, second] : [first]).map((end) => (end === "" && word !== dots ? "HEAD" : end));
    if (!ends.every((end) => REVISION.test(end))) break;
    const { stdout } = await git.run(["cat-file", "--batch-check"], { input: ends.map((end) => `${end}^{commit}\n`) });
    const hashes = stdout.toString().match(/^[\da-f]+(?= commit )/gm) ?? [];
    if (hashes.length < ends.length) break;
    revisions.push(hashes.join(dots));
  }
  return revisions;
}

export function noRevision(word: string): ToolError {
  return new ToolError("NOT_FOUND", `${quote(word)} names no commit`, { hint: '"git-log" lists the commits.' });
}

export interface GitOutput extends ProcessResult {
  /** Counts the files that the rules keep out of the output. */
  withheld?: number;
  notes?: string[];
  /** The output's encoding, if it differs from the action's. */
  encoding?: string;
}

/** Replaces a run's output with `text`, and applies the action's output limit to it. */
export function withOutput(run: GitOutput, text: string | Buffer, { maxOutputBytes }: Action): GitOutput {
  const stdout = Buffer.from(text);
  if (stdout.length <= maxOutputBytes) return { ...run, stdout };
  return { ...run, stdout: stdout.subarray(0, maxOutputBytes), ending: "overflow" };
}
