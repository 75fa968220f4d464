// `git-diff` and `git-show`. A pathspec cannot express the file rules, so we first ask git which files changed, and
// then for the diff of those that the rules allow.

import { inBatches } from "../../core/collections.ts";
import { succeeded } from "../../git/git.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import { type GitOutput, type GitRequest, refusal, withOutput } from "./request.ts";
import { type Version, visibleAmong } from "./visible.ts";

/**
 * Rename detection could show a protected file as the old side of an ordinary one. And to look inside a submodule, git
 * would obey that submodule's configuration, which can start programs.
 */
const COMPARING = ["--no-renames", "--ignore-submodules=dirty"];
export const STATUS: readonly string[] = ["status", "--porcelain=v1", "-z", ...COMPARING];
const NEW_FILES_SHOWN = 1_000;
/** git cuts the heading of a hunk at 80 bytes. */
const WHOLE_HEADING_BYTES = 76;

export async function diff(request: GitRequest): Promise<GitOutput> {
  const { options, revisions } = request;
  const staged = options.filter((option) => /^--(?:staged|cached)$/.test(option));
  const isOfWorkTree = staged.length === 0 && revisions.length < 2 && !revisions[0]?.includes("..");
  const notes = isOfWorkTree ? await addNewFiles(request) : [];
  return { ...(await changesOf(["diff", ...staged, ...revisions], request)), notes };
}

export async function show(request: GitRequest): Promise<GitOutput> {
  const { git, action } = request;
  const [commit = "HEAD", another] = request.revisions;
  if (another || commit.includes("..")) throw refusal(action, '"git-show" takes one commit. "git-diff" compares two');
  const header = await git.run(["show", "--no-patch", "--date=iso", commit, "--"]);
  if (!succeeded(header)) return withOutput(header, "", action);
  // A merge is shown as what it brought into its first parent.
  const changes = await changesOf(["show", "--format=", "-m", "--first-parent", commit], {
    ...request,
    revisions: [commit],
  });
  const gap = Buffer.from(changes.stdout.length > 0 ? "\n" : "");
  return { ...changes, ...withOutput(changes, Buffer.concat([header.stdout, gap, changes.stdout]), action) };
}

/** Marks untracked files as "to be added" in our copy of the index, so that git shows each as new. */
async function addNewFiles({ git, paths }: GitRequest): Promise<string[]> {
  const { records, run } = await git.list(["ls-files", "-z", "--others", "--exclude-standard", ...git.within(paths)]);
  // A path that ends in "/" is a nested repository.
  const files = records.filter((path) => !path.endsWith("/") && !path.includes("\uFFFD"));
  if (succeeded(run) && files.length === 0) return [];
  const input = files.slice(0, NEW_FILES_SHOWN).map((path) => `:(literal)${path}\0`);
  const add = ["add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (!succeeded(run) || !succeeded(await git.run(add, { input, withoutObjects: true }))) {
    return ['New files could not be included. "git-status" lists them'];
  }
  const left = files.length - input.length;
  return left > 0 ? [`${left} more new files are left out. To see them, give their folder as a path`] : [];
}

async function changesOf(words: string[], request: GitRequest): Promise<GitOutput> {
  const { git, paths, options, action } = request;
  const command = [...words, ...COMPARING, ...(git.folder ? [`--relative=${git.folder}/`] : [])];
  const { records, run } = await git.list([...command, "--raw", "--no-abbrev", "-z", ...git.within(paths)]);
  if (!succeeded(run)) return run;

  // Two records for each file: ":100644 100644 OLD NEW M", then its path. A hash of zeros stands for none.
  const files = records.flatMap((path, at): Version[] =>
    at % 2 === 1 ? [{ path, blobs: records[at - 1]?.match(/\b(?!0+ )[\da-f]{40,}/g) ?? [] }] : [],
  );
  const shown = new Set(await visibleAmong(files, request));
  let total: ProcessResult = { ...run, stderr: Buffer.alloc(0) };
  for (const batch of inBatches(shown)) {
    const maxOutputBytes = action.maxOutputBytes - total.stdout.length - total.stderr.length;
    const flags = options.map((option) => (option === "--stat" ? "--stat=1000,900" : option));
    const width = options.includes("--stat") ? ["--stat-graph-width=40"] : [];
    const part = await git.run([...command, ...flags, ...width, ...git.within(batch)], { maxOutputBytes });
    const joined = (stream: "stdout" | "stderr") => Buffer.concat([total[stream], part[stream]]);
    total = { ...part, stdout: joined("stdout"), stderr: joined("stderr") };
    if (!succeeded(part)) break;
  }
  // As Latin-1, every byte survives, whatever the files' encoding.
  const text = total.stdout.toString("latin1");
  const stdout = Buffer.from(options.includes("--stat") ? withOneTotal(text) : withSafeHeadings(text), "latin1");
  return { ...total, stdout, withheld: new Set(files.map(({ path }) => path)).size - shown.size };
}

/**
 * git repeats an earlier line of the file after each "@@". Drop that heading if it may be a token that git cut short, or
 * one line of a private key, since the masker would recognise neither.
 */
function withSafeHeadings(patch: string): string {
  return patch.replace(/^(@@ [^@\n]+ @@) (.*)$/gm, (line, range, heading) =>
    heading.length > WHOLE_HEADING_BYTES || /^[A-Za-z\d+/]+=*$/.test(heading) ? range : line,
  );
}

/** git prints a total after each batch of files. Add them up into one. */
function withOneTotal(stat: string): string {
  const TOTAL = /^ \d+ files? changed[^|\n]*\n/gm;
  const totals = stat.match(TOTAL) ?? [];
  if (totals.length < 2) return stat;
  const sum = (of: string) => totals.reduce((all, line) => all + Number(line.match(`(\\d+) ${of}`)?.[1] ?? 0), 0);
  return `${stat.replace(TOTAL, "")} ${sum("file")} files changed, ${sum("ins")} insertions(+), ${sum("del")} deletions(-)\n`;
}
