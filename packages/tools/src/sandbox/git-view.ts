// Shows a repository inside the sandbox: its history and index, read-only. Its settings, hooks and logs can hold
// credentials, so they stay out. Also answers what the repository knows of the files that a command may not see.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { PathTest } from "../boundary/globs.ts";
import { groupBy, inBatches } from "../core/collections.ts";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { levelsOf, pathInside } from "../core/paths.ts";
import { ASK_GIT, type Git, succeeded, type Version, withGit } from "../git/git.ts";
import { findRepository, gitFoldersOf } from "../git/repository.ts";
import { inConfigHome, smallText } from "../system/files.ts";
import type { SandboxJob } from "./sandbox.ts";
import { isFreeOfSecrets, isSettingsFile, readSmallFile, type SmallFile, withoutUrlUsers } from "./settings.ts";

export const GIT_VIEW = "/run/repository";

const OWN_PARTS = /^(?:(?!FETCH)\w*HEAD|MERGE_MSG|rebase-merge|index|sharedindex\.\w+)$/;
const COMMON_PARTS = /^(?:objects|refs|reftable|packed-refs|shallow|info)$/;
/** "git stash list" reads this log. The others can name a remote's address. */
const STASH_LOG = "logs/refs/stash";
/** `init` searches the whole history. That can take seconds, so later only the newest commits are searched. */
const NEWEST_COMMITS = 100;

/** The files of the view that are not the repository's own, by name. */
type GitFiles = { config: string; excludes: string; index?: Buffer };

/** The files of the view, or else the withheld files that the repository stores. */
export type ShownGit = { git?: GitFiles; storedInGit?: string[] };

type Secrecy = Pick<SandboxJob, "isProtected" | "isHiddenByDefault">;

function inRepository<T>(root: string, signal: AbortSignal | undefined, use: (git: Git) => Promise<T>) {
  return withGit(root, { timeoutMs: LIMITS.shellTimeoutMs, signal }, use);
}

async function outputOf(git: Git, args: string[], input?: string[]): Promise<Buffer> {
  const run = await git.run(args, { input });
  if (succeeded(run)) return run.stdout;
  throw new ToolError("IO_ERROR", `git ${args[0]} could not read the repository`, { hint: ASK_GIT });
}

/** The names that git would give these bytes, in each of its two hash formats, with either kind of line ending. */
function objectNamesOf(bytes: Buffer): string[] {
  const forms = [bytes, Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")];
  return ["sha1", "sha256"].flatMap((hash) =>
    forms.map((form) => createHash(hash).update(`blob ${form.length}\0`).update(form).digest("hex")),
  );
}

/** Those of `files` whose bytes are the ones in HEAD, of the workspace's repository or of a submodule. */
export async function committedAmong(
  root: string,
  files: ReadonlyMap<string, SmallFile>,
  signal?: AbortSignal,
): Promise<Set<string>> {
  const committed = new Set<string>();
  for (const [top, paths] of groupBy(files.keys(), (path) => findRepository(dirname(join(root, path))).top)) {
    const fromTop = (path: string) => pathInside(top, join(root, path)) as string;
    await inRepository(pathInside(root, top) ? top : root, signal, async (git) => {
      const inHead = new Set<string>();
      for (const wanted of inBatches(paths.map((path) => `./${fromTop(path)}`))) {
        const { records } = await git.list(["ls-tree", "-z", "HEAD", "--", ...wanted]);
        for (const record of records) inHead.add(record.replace(/^\d+ blob /, ""));
      }
      for (const path of paths) {
        const names = objectNamesOf(files.get(path)?.bytes as Buffer);
        if (names.some((name) => inHead.has(`${name}\t${fromTop(path)}`))) committed.add(path);
      }
      // If git cannot read the repository, no file counts as committed, and the command still runs.
    }).catch(() => {});
  }
  return committed;
}

/**
 * Prepares the view of the repository whose top folder is `root`. A command does not see the `altered` paths as they
 * are. `secret` is the part of them that holds secrets: with "auto", there is no view while git stores any.
 */
export function prepareView(
  root: string,
  altered: string[],
  secret: string[],
  job: SandboxJob,
): Promise<ShownGit | undefined> {
  return inRepository(root, job.process.signal, async (git) => {
    const index = altered.length > 0 ? await git.index() : [];
    const storedInGit = job.git === "auto" ? await storedSecrets(git, index, secret, job) : [];
    return storedInGit.length > 0 ? { storedInGit } : { git: await gitFilesOf(git, within(altered, index)) };
  });
}

async function gitFilesOf(git: Git, altered: Version[]): Promise<GitFiles> {
  const [folders, setting] = await Promise.all([
    outputOf(git, ["rev-parse", "--absolute-git-dir", "--git-common-dir"]),
    git.run(["config", "--path", "core.excludesFile"]),
  ]);
  // These are the private folders of `withGit`: a copy of the index, and only the settings that describe the data.
  const [own = "", common = ""] = folders.toString().split("\n");
  // After "git push -u https://user:token@host/…", the branch's upstream is that whole address.
  const kept = withoutUrlUsers(fs.readFileSync(resolve(git.top, common, "config"), "utf8"));
  // An overlay changes the inode numbers by which git tells that a file is as it was.
  const config = `${kept}[core]\ncheckStat = minimal\nexcludesFile = ${GIT_VIEW}/excludes\n`;
  const excludesFile = resolve(git.top, setting.stdout.toString().trim() || inConfigHome("git/ignore"));
  // The command can read this copy, so the setting must not be a way to show it just any file.
  const excludes = /ignore|exclude/i.test(basename(excludesFile)) ? smallText(excludesFile) : "";

  // Marked "skip-worktree", a file that is absent or altered does not count as changed.
  const markable = altered.filter(({ path, stage }) => stage === "0" && !path.includes("\uFFFD"));
  if (markable.length === 0) return { config, excludes };
  const names = markable.map(({ path }) => `${path}\0`);
  await outputOf(git, ["update-index", "--no-split-index", "--skip-worktree", "-z", "--stdin"], names);
  return { config, excludes, index: fs.readFileSync(join(own, "index")) };
}

/** The secret files that git could show a command: those of `withheld` that it stores, and any of the newest commits. */
async function storedSecrets(git: Git, index: Version[], withheld: string[], secrecy: Secrecy): Promise<string[]> {
  const history = await historyOf(git, secrecy, `-n${NEWEST_COMMITS}`);
  const tracked = new Set(within(withheld, index));
  // An .env is often a plain copy of a committed example.
  const ordinary = new Set(index.flatMap((entry) => (tracked.has(entry) ? [] : entry.blob)));
  // A file that was once staged stays among git's objects, where it has no name but can still be read.
  const pathOf = new Map<string, string>();
  for (const path of withheld) {
    const bytes = readSmallFile(join(git.top, path))?.bytes;
    const names = bytes?.toString().trim() ? objectNamesOf(bytes) : [];
    if (!names.some((name) => ordinary.has(name))) for (const name of names) pathOf.set(name, path);
  }
  const asked = [...pathOf.keys()].map((name) => `${name}\n`);
  const answers = asked.length > 0 ? await outputOf(git, ["cat-file", "--batch-check=%(objectname)"], asked) : "";
  const unnamed = `${answers}`.split("\n").flatMap((name) => pathOf.get(name) ?? []);
  if (unnamed.length > 0) return [...new Set(unnamed)];
  const secret = await firstSecret(git, [...tracked, ...history], secrecy);
  return secret ? [secret] : [];
}

/** The first file of any commit or stash that a command would not be shown. */
export function secretInHistory(root: string, isProtected: PathTest): Promise<string | undefined> {
  const secrecy = { isProtected, isHiddenByDefault: () => true };
  return inRepository(root, undefined, async (git) => firstSecret(git, await historyOf(git, secrecy), secrecy));
}

/** The protected files that commits and stashes added or changed, newest first. A hash of zeros is a deletion. */
async function historyOf(git: Git, { isProtected }: Secrecy, ...options: string[]): Promise<Version[]> {
  const log = ["log", "--all", "--reflog", "--format=", "--raw", "-c", "--no-renames", "--no-abbrev", "-z", ...options];
  const records = (await outputOf(git, log)).toString().matchAll(/(\w+) [A-Z]+\0([^\0]+)\0/g);
  return [...records].flatMap(([, blob = "", path = ""]) =>
    /^0+$/.test(blob) || !isProtected(path) ? [] : { path, blob },
  );
}

function within(paths: readonly string[], files: readonly Version[]): Version[] {
  const all = new Set(paths);
  return files.filter(({ path }) => levelsOf(path).some((level) => all.has(level)));
}

/** The first of these protected files that is neither settings without a secret nor a certificate. */
async function firstSecret(git: Git, files: readonly Version[], { isHiddenByDefault }: Secrecy) {
  for (const { path, blob } of files) {
    if (!isHiddenByDefault(path) || !(isSettingsFile(path) || path.endsWith(".pem"))) return path;
    const bytes = await outputOf(git, ["cat-file", "blob", blob]);
    if (!(isSettingsFile(path) || bytes.includes("CERTIFICATE-----")) || !(await isFreeOfSecrets(bytes))) return path;
  }
  return undefined;
}

/** Fills the new `folder`, and gives what to mount read-only, as pairs of a host path and a path inside. */
export function gitView(root: string, folder: string, files: GitFiles): [source: string, inside: string][] {
  const { own, common } = gitFoldersOf(root);
  fs.mkdirSync(join(folder, dirname(STASH_LOG)), { recursive: true });
  fs.writeFileSync(join(folder, STASH_LOG), smallText(join(common, STASH_LOG)));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(folder, name), content);
  if (files.index) {
    // git rereads the files that are as new as the index. With a later time it would miss an edit made in that second.
    const { mtime } = fs.statSync(join(own, "index"));
    fs.utimesSync(join(folder, "index"), mtime, mtime);
  }
  const mounts: [string, string][] = [[folder, GIT_VIEW]];
  const partsOf = (from: string, wanted: RegExp) =>
    fs.readdirSync(from).flatMap((name) => (wanted.test(name) ? join(from, name) : []));
  for (const part of [...partsOf(own, OWN_PARTS), ...partsOf(common, COMMON_PARTS)]) {
    const name = basename(part);
    if (name in files) continue;
    // A mount point must exist, and be of the same kind as what is mounted on it.
    if (fs.statSync(part).isDirectory()) fs.mkdirSync(join(folder, name));
    else fs.writeFileSync(join(folder, name), "");
    mounts.push([part, join(GIT_VIEW, name)]);
  }
  // A clone made with --reference borrows another repository's objects.
  const borrowed = smallText(join(common, "objects/info/alternates")).match(/^\/.+\/objects$/gm) ?? [];
  return [...mounts, ...borrowed.filter(fs.existsSync).map((path): [string, string] => [path, path])];
}
