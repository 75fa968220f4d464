// The actions on one file: `git-show revision:path` and `git-blame`.

import { readBytes } from "../../boundary/open-file.ts";
import { decodeText } from "../../core/decode.ts";
import { ToolError } from "../../core/errors.ts";
import { quote } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";
import { joinPath } from "../../core/paths.ts";
import { succeeded } from "../../git/git.ts";
import type { ProcessResult } from "../../system/run-process.ts";
import { accessOf } from "../../tool-parts.ts";
import { lookUp, withExisting } from "../../workspace-path.ts";
import { type GitOutput, type GitRequest, refusal, withOutput } from "./request.ts";
import { readersOf, visibleAmong } from "./visible.ts";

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
  if (old && !succeeded(old)) return { ...old, stdout: Buffer.alloc(0) };
  const bytes = old?.stdout ?? (await readNow(request, path));
  const { text } = decodeText(bytes, quote(path), action.encoding);
  const lines = ((await context.masker?.maskFile(text)) ?? text).split("\n");

  const source = old ? revisions : ["--contents", "-"];
  const run = await git.run(["blame", "--porcelain", ...options, ...source, "--", joinPath(git.folder, path)], {
    input: old ? undefined : [bytes],
  });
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
