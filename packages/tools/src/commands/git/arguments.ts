// Sorts a git action's arguments into options, revisions and paths. No word of a request reaches git as it was sent.

import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";
import { parsePath } from "../../core/paths.ts";
import type { Git } from "../../git/git.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp } from "../../workspace-path.ts";
import { type Action, usageOf } from "../actions.ts";

const DIFF_OPTIONS = "--stat|--numstat|--name-only|--name-status|-w|-U\\d{1,4}";
const OPTIONS: Record<string, RegExp> = {
  "git-status": /^(?:-s|-b|-sb|--short|--branch|--porcelain)$/,
  "git-diff": new RegExp(`^(?:--staged|--cached|${DIFF_OPTIONS})$`),
  "git-log": /^(?:--oneline|-n(?:[1-9]\d{0,2}|1000))$/,
  "git-show": new RegExp(`^(?:${DIFF_OPTIONS})$`),
  "git-blame": /^(?:-w|-L[1-9]\d{0,8}(?:,\+?[1-9]\d{0,8})?)$/,
};
const REVISION = /^[\p{L}\p{N}_@][\p{L}\p{N}_@{}~^./+-]*$/u;

export interface Words {
  options: string[];
  /** Before any "--": revisions, then paths. */
  operands: string[];
  /** After it. Undefined if there is none. */
  paths: string[] | undefined;
}

export function refusal(action: Action, problem: string): ToolError {
  return new ToolError("COMMAND_NOT_ALLOWED", problem, { hint: `Usage: ${usageOf(action)}` });
}

export function sortWords(action: Action, args: readonly string[]): Words {
  const dashes = args.indexOf("--");
  const left = dashes === -1 ? [...args] : args.slice(0, dashes);
  const words: Words = { options: [], operands: [], paths: dashes === -1 ? undefined : args.slice(dashes + 1) };
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (word === "-n" || word === "-L") word += left.shift() ?? "";
    if (action.name === "git-log") word = word.replace(/^(?:-|--max-count=)?(\d{1,5})$/, "-n$1");
    if (Buffer.byteLength(word) > LIMITS.argumentBytes) throw refusal(action, "An argument is too long");
    if (!word.startsWith("-")) words.operands.push(word);
    else if (OPTIONS[action.name]?.test(word)) words.options.push(word);
    else throw refusal(action, `${quote(action.name)} does not take ${quote(word.replace(/=.*/s, ""))}`);
  }
  return words;
}

export interface Operands {
  /** Commits by their full hash, or ranges of two. Never a tree or a blob, whose path no rule could judge. */
  revisions: string[];
  /** Checked against the rules. They need not exist. */
  paths: string[];
  /** Those that no file has as its name now. */
  missing: string[];
}

/** As in git, revisions come first, and "--" settles a word that could be either. */
export async function resolveOperands(git: Git, action: Action, words: Words, access: Access): Promise<Operands> {
  const resolved = action.name === "git-status" ? [] : await resolveRevisions(git, words.operands);
  const rest = words.operands.slice(resolved.length);
  if (words.paths && rest[0] !== undefined && action.name !== "git-status") throw noRevision(rest[0]);
  const twin = words.paths ? undefined : words.operands.slice(0, resolved.length).find((word) => exists(access, word));
  if (twin) throw refusal(action, `${quote(twin)} is both a revision and a file: put "--" between revisions and paths`);

  const paths = [...rest, ...(words.paths ?? [])].map((word) => parsePath(word, access.root).path);
  return { revisions: resolved, paths, missing: paths.filter((path) => !lookUp(access, path, "either").exists) };
}

/** The leading words that are revisions, resolved. */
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

function exists(access: Access, word: string): boolean {
  try {
    return lookUp(access, word, "either").exists;
  } catch {
    return false;
  }
}
