// The git actions that show content: `git-diff`, `git-show` and `git-blame`. They show only what `read_file` may read.
// A pathspec cannot express the file rules, so we first ask git which files changed, and then for the allowed ones.

import { readBytes } from "../../boundary/open-file.ts";
import { pacer } from "../../core/async.ts";
import { inBatches } from "../../core/collections.ts";
import { decodeText } from "../../core/decode.ts";
import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { canBeAskedFor, joinPath, levelsOf } from "../../core/paths.ts";
import { succeeded } from "../../git/git.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import { accessOf, type BuiltInContext, requireGrant } from "../../tool-parts.ts";
import type { Access } from "../../workspace/workspace.ts";
import { lookUp, withExisting } from "../../workspace-path.ts";
import { refusal } from "../actions.ts";
import { type GitOutput, type GitRequest, withOutput } from "./request.ts";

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
  const words = ["show", "--format=", "-m", "--first-parent", commit];
  const changes = await changesOf(words, { ...request, revisions: [commit] });
  const gap = Buffer.from(changes.stdout.length > 0 ? "\n" : "");
  return withOutput(changes, Buffer.concat([header.stdout, gap, changes.stdout]), action);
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
  const files = records.flatMap((path, at): FileBlobs[] =>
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

/** Prints a file as it is in the commit `revisions[0]`, or else in the index. In a conflict, `stage` picks the side. */
export async function showFile(request: GitRequest, stage = "0"): Promise<ProcessResult> {
  const { git, action } = request;
  const [commit] = request.revisions;
  const [path = ""] = request.paths;
  const place = commit ? "that commit" : `stage ${stage} of the index`;
  for (const access of readersOf(request.context)) lookUp(access, path, "either");
  const listing = commit ? ["ls-tree", "-z", commit] : ["ls-files", "-z", "--stage"];
  const { records, run } = await git.list([...listing, ...git.within([path])]);
  if (!succeeded(run)) return run;
  // A record is "MODE TYPE HASH" from a commit, or "MODE HASH STAGE" from the index; then a tab and the path.
  const record = records.find((each) => commit || each.split(/[ \t]/)[2] === stage) ?? "";
  const [, mode, blob = "", found] = /^(\d+) (?:\w+ )?(\w{40,})[ \d]*\t(.*)/s.exec(record) ?? [];
  if (!mode) {
    const hint = commit
      ? undefined
      : 'In a conflict, ":1:path" is the common ancestor, ":2:path" ours and ":3:path" theirs.';
    throw new ToolError("NOT_FOUND", `${quote(path)} does not exist in ${place}`, { hint });
  }
  if (!/^1[02]/.test(mode) || found !== joinPath(git.folder, path)) {
    throw new ToolError("NOT_A_FILE", `${quote(path || ".")} is a folder in ${place}`);
  }
  if ((await visibleAmong([{ path, blobs: [blob] }], request)).length === 0) {
    throw new ToolError("PROTECTED_PATH", `${quote(path)} holds the content of a protected file in ${place}`);
  }
  const file = await git.run(["cat-file", "blob", blob], { maxOutputBytes: action.maxOutputBytes });
  if (file.stdout.includes(0) && !action.encoding)
    throw new ToolError("BINARY_FILE", `${quote(path)} is not UTF-8 text`);
  return file;
}

/** git gives each line's commit. We take the text from the whole file, masked first, since a range can start inside a key. */
export async function blame(request: GitRequest): Promise<GitOutput> {
  const { git, action, options, context, revisions, paths } = request;
  const [path = ""] = paths;
  if (paths.length !== 1 || revisions.length > 1 || revisions[0]?.includes("..")) {
    throw refusal(action, '"git-blame" takes one file, and at most one commit');
  }
  const old = revisions.length > 0 ? await showFile(request) : undefined;
  if (old && !succeeded(old)) return withOutput(old, "", action);
  const bytes = old?.stdout ?? (await readNow(request, path));
  const { text } = decodeText(bytes, quote(path), action.encoding);
  const lines = ((await context.masker?.maskFile(text)) ?? text).split("\n");

  const source = old ? revisions : ["--contents", "-"];
  const args = ["blame", "--porcelain", ...options, ...source, "--", joinPath(git.folder, path)];
  const run = await git.run(args, { input: old ? undefined : [bytes] });
  if (!succeeded(run)) return withOutput(run, "", action);

  // For each line: "HASH OLD-NUMBER NUMBER", the commit's details if this is its first line, then a tab and the text.
  const authors = new Map<string, string>();
  const entries = run.stdout.toString().matchAll(/(?<=^|\n)([\da-f]{40,}) \d+ (\d+)[^\n]*\n((?:[^\t][^\n]*\n)*)\t/g);
  const rows = [...entries].map(([, hash = "", number, details = ""]) => {
    if (!authors.has(hash)) authors.set(hash, authorOf(hash, details));
    return `${hash.slice(0, 8)} (${authors.get(hash)} ${number}) ${lines[Number(number) - 1] ?? ""}\n`;
  });
  return { ...withOutput(run, rows.join(""), action), encoding: "utf-8" };
}

function readNow({ context }: GitRequest, path: string): Promise<Buffer> {
  for (const access of readersOf(context)) lookUp(access, path, "file");
  return withExisting(accessOf(context), path, "file", ({ walk }) => {
    const bytes = readBytes(walk.last, path, LIMITS.changedFileBytes);
    if (bytes) return bytes;
    throw new ToolError("FILE_TOO_LARGE", `${quote(path)} is larger than ${LIMITS.changedFileBytes} bytes`);
  });
}

/** The author's name, and the commit's date in the author's time zone. */
function authorOf(hash: string, details: string): string {
  if (/^0+$/.test(hash)) return "Not committed yet";
  const [, name] = /^author (.*)/m.exec(details) ?? [];
  const [, seconds, sign, hours, minutes] = /^author-time (\d+)\nauthor-tz ([+-])(\d\d)(\d\d)/m.exec(details) ?? [];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60;
  return `${name} ${new Date((Number(seconds) + offset) * 1000).toJSON()?.slice(0, 10)}`;
}

/** A file in a diff or a revision, with the hashes of its contents there. */
interface FileBlobs {
  path: string;
  blobs: string[];
}

/**
 * The rules of this tool and those of `read_file`, which must both allow a file. A .pem that holds only certificates
 * gets no exception here, because an older version may have held a key.
 */
function readersOf(context: BuiltInContext): Access[] {
  return [context, requireGrant(context, "read_file")].map((grant) => {
    const access = accessOf(context, grant.rules);
    return { ...access, rules: access.rules.withHarmless(() => false) };
  });
}

async function visibleAmong(files: readonly FileBlobs[], request: GitRequest): Promise<string[]> {
  const readers = readersOf(request.context);
  const pace = pacer(request.context.signal);
  const unreadable = new Set<FileBlobs>();
  for (const file of files) {
    if (!readers.every((access) => mayRead(access, file.path))) unreadable.add(file);
    await pace();
  }
  const secret = await secretBlobs(files, unreadable, readers, request);
  const hidden = files.filter((file) => unreadable.has(file) || file.blobs.some((blob) => secret.has(blob)));
  // If a file has replaced a folder, git takes its name to mean the folder's old files too. Leave it out if one is hidden.
  const refused = new Set(hidden.flatMap(({ path }) => levelsOf(path)));
  return files.map(({ path }) => path).filter((path) => !refused.has(path));
}

/**
 * The hashes of protected files' contents. After `git mv notes.txt .env`, the old notes.txt must stay hidden as well.
 * Content that an ordinary tracked file also has is no secret.
 */
async function secretBlobs(
  files: readonly FileBlobs[],
  unreadable: ReadonlySet<FileBlobs>,
  readers: Access[],
  { git, action, revisions }: GitRequest,
): Promise<Set<string>> {
  const isProtected = (path: string) => readers.some(({ rules }) => rules.protection.covers(path));
  const secret = new Set([...unreadable].flatMap(({ path, blobs }) => (isProtected(path) ? blobs : [])));
  if (secret.size === 0 && revisions.length === 0 && action.name !== "git-show") return secret;

  const wanted = new Set(files.flatMap(({ blobs }) => blobs));
  const ordinary: string[] = [];
  for (const { blob, path } of await git.index()) {
    if (!wanted.has(blob)) continue;
    if (isProtected(git.fromRoot(path))) secret.add(blob);
    else ordinary.push(blob);
  }
  for (const blob of ordinary) secret.delete(blob);
  return secret;
}

/** The check of `read_file`, except that the file may have been deleted. */
function mayRead(access: Access, path: string): boolean {
  if (!canBeAskedFor(path) || path.includes("\uFFFD")) return false;
  try {
    lookUp(access, path, "file");
    return true;
  } catch (error) {
    // The file was deleted together with its folder, and another file has taken the folder's name.
    return error instanceof ToolError && error.code === "NOT_A_DIRECTORY";
  }
}
