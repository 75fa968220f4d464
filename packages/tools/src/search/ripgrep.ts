// Starts ripgrep and reads its output.

import { rgPath } from "@vscode/ripgrep";
import { abortedError, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { type ProcessRequest, runProcess } from "../system/run-process.ts";

export interface Query {
  pattern: string;
  literal?: boolean;
  ignoreCase?: boolean;
}

/** Where a line matched first. */
export interface Hit {
  line: number;
  /** In the line, as UTF-8. */
  byte: number;
}

type Run = Pick<ProcessRequest, "cwd" | "signal">;

const FILE_SET_FLAGS = [
  ...["--hidden", "--no-require-git", "--glob=!.git", "--glob=!node_modules", "--path-separator=/"],
  ...["parent", "global", "dot", "exclude", "messages"].map((source) => `--no-ignore-${source}`),
];

/**
 * The files under `cwd` that match, and the things that could not be read, in no order. Both are mere names: ripgrep
 * opens by name and has its own idea of what is ignored, so nothing that it read here is shown to anyone.
 */
export async function findCandidates(query: Query, gitignore: boolean, run: Run): Promise<string[]> {
  const names: string[] = [];
  const decoder = new TextDecoder();
  let unfinished = "";
  const flags = ["--files-with-matches", "--null", ...FILE_SET_FLAGS, ...(gitignore ? [] : ["--no-ignore"])];
  const complaints = await ripgrep(query, flags, ".", {
    ...run,
    onStdout(chunk) {
      const parts = (unfinished + decoder.decode(chunk, { stream: true })).split("\0");
      unfinished = parts.pop() as string;
      for (const part of parts) names.push(part.slice("./".length));
    },
  });
  const unreadable = [...complaints.matchAll(/^rg: \.[/\\](.+): [^:]+ \(os error \d+\)$/gm)];
  return names.concat(unreadable.map(([, name = ""]) => name));
}

// `--json` puts a whole line, and each match in it, into one record of any size. So records are not parsed: these two
// fields are picked from the stream. Inside a JSON string every quote has a backslash, so no text can imitate them.
const FIELDS = /,"(line_number|start)":(\d+)(?=,)/g;
const FIELD_CHARACTERS = 40;

/** The first `limit` lines of `text` that match. */
export async function findHits(query: Query, text: AsyncIterable<string>, limit: number, run: Run): Promise<Hit[]> {
  const hits: Hit[] = [];
  let awaitsStart = false;
  let tail = "";
  await ripgrep(query, ["--json", "--text", "--encoding=none", `--max-count=${limit}`], "-", {
    ...run,
    input: text,
    onStdout(chunk) {
      const stretch = tail + chunk.toString("latin1");
      let used = 0;
      for (const { 0: field, 1: name, 2: digits, index } of stretch.matchAll(FIELDS)) {
        if (name === "line_number") hits.push({ line: Number(digits), byte: 0 });
        else if (awaitsStart) (hits.at(-1) as Hit).byte = Number(digits);
        awaitsStart = name === "line_number";
        used = index + field.length;
      }
      tail = stretch.slice(Math.max(used, stretch.length - FIELD_CHARACTERS));
    },
  });
  return hits;
}

/** Gives what ripgrep said about files that it could not read. Every other trouble is an error of its own kind. */
async function ripgrep(
  { pattern, literal, ignoreCase }: Query,
  flags: string[],
  path: string,
  run: Run & Pick<ProcessRequest, "input" | "onStdout">,
): Promise<string> {
  const matching = [...(literal ? ["--fixed-strings"] : []), ...(ignoreCase ? ["--ignore-case"] : [])];
  const { ending, exitCode, signal, stderr } = await runProcess({
    ...run,
    argv: [rgPath, "--no-config", "--crlf", ...flags, ...matching, "--regexp", pattern, "--", path],
    env: {},
    // The search as a whole has a deadline, which arrives through the signal.
    timeoutMs: 2 ** 31 - 1,
    maxOutputBytes: 16 * LIMITS.maxBytes,
  });
  if (ending === "abort") throw abortedError();
  // 1 is no match. 2 is a bad pattern, or a file that could not be read.
  if (ending !== "exit" || exitCode === null || exitCode > 2) {
    throw new ToolError("TOOL_FAILED", `ripgrep crashed (${signal ?? `exit code ${exitCode}`})`);
  }
  const said = stderr.toString();
  if (exitCode === 2 && !/^rg: (?:\.[/\\:]|No files were searched)/.test(said)) throw badPattern(said);
  return said;
}

function badPattern(said: string): ToolError {
  const reason = /^error: (.+)$/m.exec(said)?.[1] ?? said.replace(/^rg: /, "").split("\n")[0];
  return new ToolError("INVALID_INPUT", `The pattern is not a valid regular expression: ${reason}`, {
    hint: 'Set "literal" to true to search for it as plain text. A match cannot span lines.',
  });
}
