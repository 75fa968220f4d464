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
import { refusal } from "./arguments.ts";
import { type GitOutput, type GitRequest, withOutput } from "./request.ts";
import { readersOf, visibleAmong } from "./visible.ts";

/** A run whose output is the file as it was in `revisions[0]`. */
export async function showFile(request: GitRequest): Promise<ProcessResult> {
  const {
    git,
    action,
    revisions: [commit = ""],
    paths: [path = ""],
  } = request;
  for (const access of readersOf(request.context)) lookUp(access, path, "either");
  const { records, run } = await git.list(["ls-tree", "-z", commit, ...git.within([path])]);
  if (!succeeded(run)) return run;
  const [, type, blob = "", found] = /^\d+ (\w+) (\w+)\t(.*)/s.exec(records[0] ?? "") ?? [];
  if (!type) throw new ToolError("NOT_FOUND", `${quote(path)} does not exist in that commit`);
  if (type !== "blob" || found !== joinPath(git.folder, path)) {
    throw new ToolError("NOT_A_FILE", `${quote(path || ".")} is a folder in that commit`);
  }
  if ((await visibleAmong([{ path, blobs: [blob] }], request)).length === 0) {
    throw new ToolError("PROTECTED_PATH", `${quote(path)} held in that commit what the rules do not show`);
  }
  const file = await git.run(["cat-file", "blob", blob], { maxOutputBytes: action.maxOutputBytes });
  if (file.stdout.includes(0) && !action.encoding)
    throw new ToolError("BINARY_FILE", `${quote(path)} is not UTF-8 text`);
  return file;
}

/** git names each line's commit. The text comes from the whole file, masked, since a range can start inside a key. */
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

/** The name, and the date where the author was. */
function authorOf(hash: string, details: string): string {
  if (/^0+$/.test(hash)) return "Not committed yet";
  const [, name] = /^author (.*)/m.exec(details) ?? [];
  const [, seconds, sign, hours, minutes] = /^author-time (\d+)\nauthor-tz ([+-])(\d\d)(\d\d)/m.exec(details) ?? [];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60;
  return `${name} ${new Date((Number(seconds) + offset) * 1000).toJSON()?.slice(0, 10)}`;
}
