// Starts ripgrep and reads its output.

import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { rgPath } from "@vscode/ripgrep";
import { abortedError, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { comparePaths } from "../core/paths.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";

export interface Query {
  pattern: string;
  literal?: boolean;
  ignoreCase?: boolean;
  /** A match may span lines, and "." matches a line end too. */
  multiline?: boolean;
  /** Of the files that have no byte-order mark. */
  encoding?: string;
}

/** Where a line matched first. */
export interface Hit {
  line: number;
  /** In the line, as UTF-8. */
  byte: number;
}

type Run = Pick<ProcessRequest, "cwd" | "signal">;

/** The file names of one run. Windows takes 32,767 characters in all, and macOS 1 MiB with a pointer for each. */
const ARGUMENT_BYTES = process.platform === "win32" ? 14_000 : 400_000;
const BYTES_BESIDE_A_NAME = 12;
const COMPLAINT = /^rg: \.\/(.+): [^:]+ \(os error \d+\)$/;

/** What ripgrep found on a walk of its own. */
export interface Survey {
  matching: readonly string[];
  /** Those of `paths`, which are in listing order, that it did not come to. */
  unseen(paths: string[]): string[];
}

export const NO_SURVEY: Survey = { matching: [], unseen: (paths) => paths };

/**
 * ripgrep's walk can run while ours does, and is quicker than naming each file to it. Its ignore rules are not git's,
 * so it also tells which files it saw, and `findCandidates` is asked about the rest. After any trouble, that is all.
 */
export async function surveyFolder(query: Query, folder: string, run: Run): Promise<Survey> {
  const walking = ["--hidden", "--no-require-git", "--glob=!.git", "--glob=!node_modules", "--path-separator=/"];
  const walk = (flags: string[], pattern?: Query) =>
    ripgrep(pattern, [...flags, "--null", ...walking], [`./${folder}`], run).then(
      ({ stdout, exitCode }) => (exitCode === 2 ? undefined : stdout.toString()),
      () => undefined,
    );
  const [seen, matching] = await Promise.all([walk(["--files", "--sort=path"]), walk(["--files-with-matches"], query)]);
  if (seen === undefined || matching === undefined) return NO_SURVEY;
  return { matching: [...namesIn(matching)], unseen: (paths) => notAmong(paths, namesIn(seen)) };
}

function* namesIn(output: string): Generator<string, undefined> {
  for (let start = 0, end = output.indexOf("\0"); end !== -1; start = end + 1, end = output.indexOf("\0", start)) {
    yield output.slice(start + "./".length, end);
  }
}

/** Both are sorted, so no set of all the names is needed. A name out of order only counts as missing, which is safe. */
function notAmong(paths: string[], names: Iterator<string, undefined>): string[] {
  let name = names.next().value;
  return paths.filter((path) => {
    while (name !== undefined && name !== path && comparePaths(name, path) < 0) name = names.next().value;
    if (name !== path) return true;
    name = names.next().value;
    return false;
  });
}

/**
 * Those of `paths` that match or could not be read, in the same order. They are mere names: ripgrep opens files by
 * name, so nothing that it read here is shown to anyone.
 */
export async function findCandidates(query: Query, paths: readonly string[], run: Run): Promise<string[]> {
  // Given an encoding, ripgrep applies it even to a file that is marked as UTF-8. So it also looks without.
  const readings = query.encoding ? [[], [`--encoding=${normalizeEncoding(query.encoding)}`]] : [[]];
  const found = new Set<string>();
  for (const batch of batchesOf(paths)) {
    const names = batch.map((path) => `./${path}`);
    for (const reading of readings) {
      const { stdout, stderr } = await ripgrep(query, ["--files-with-matches", "--null", ...reading], names, run);
      for (const name of stdout.toString().split("\0")) found.add(name.slice("./".length));
      for (const complaint of stderr.toString().split(/\r?\n/).slice(0, -1)) {
        // A complaint that names no file could be about any of them.
        for (const path of COMPLAINT.exec(complaint)?.slice(1) ?? batch) found.add(path);
      }
    }
  }
  return paths.filter((path) => found.has(path));
}

/** There is always one, so that a bad pattern is an error in an empty folder too. */
function batchesOf(paths: readonly string[]): string[][] {
  const batches: string[][] = [[]];
  let room = ARGUMENT_BYTES;
  for (const path of paths) {
    const bytes = Buffer.byteLength(path) + BYTES_BESIDE_A_NAME;
    if (bytes > room) {
      batches.push([]);
      room = ARGUMENT_BYTES;
    }
    room -= bytes;
    batches.at(-1)?.push(path);
  }
  return batches;
}

/** Calls `onHit` for each line of `text` that a match touches, up to `limit` of them. */
export async function findHits(
  query: Query,
  text: AsyncIterable<string>,
  run: Run & { limit?: number; onHit(hit: Hit): void },
): Promise<void> {
  const { limit, onHit, ...rest } = run;
  // With --max-columns=1 ripgrep prints "line:column:" and none of the text, however long the line is.
  const flags = ["--line-number", "--column", "--max-columns=1", "--encoding=none"];
  let unfinished = "";
  await ripgrep(query, limit === undefined ? flags : [...flags, `--max-count=${limit}`], ["-"], {
    ...rest,
    input: text,
    onStdout(chunk) {
      const records = (unfinished + chunk.toString("latin1")).split("\n");
      unfinished = records.pop() as string;
      for (const record of records) {
        const [, line, column = 1] = /^(\d+):(?:(\d+):)?/.exec(record) ?? [];
        if (line) onHit({ line: Number(line), byte: Number(column) - 1 });
      }
    },
  });
}

/** A file that could not be read is left in `stderr`. Every other trouble is an error of its own kind. */
async function ripgrep(
  query: Query | undefined,
  flags: string[],
  paths: string[],
  run: Run & Pick<ProcessRequest, "input" | "onStdout">,
): Promise<ProcessResult> {
  const result = await runProcess({
    ...run,
    argv: [
      rgPath,
      "--no-config",
      "--crlf",
      "--text",
      ...flags,
      ...(query ? patternFlags(query) : []),
      "--",
      ...(paths.length > 0 ? paths : ["-"]),
    ],
    env: {},
    // The search as a whole has a deadline, which arrives through the signal.
    timeoutMs: 2 ** 31 - 1,
    maxOutputBytes: 16 * LIMITS.maxBytes,
  });
  const { ending, exitCode, signal, stderr } = result;
  if (ending === "abort") throw abortedError();
  // 1 is no match. 2 is a bad pattern, or a file that could not be read.
  if (ending !== "exit" || exitCode === null || exitCode > 2) {
    throw new ToolError("TOOL_FAILED", `ripgrep crashed (${signal ?? `exit code ${exitCode}`})`);
  }
  if (exitCode === 2 && !stderr.toString().startsWith("rg: ./")) throw badPattern(stderr.toString());
  return result;
}

function patternFlags({ pattern, literal, ignoreCase, multiline }: Query): string[] {
  const flags = ignoreCase ? ["--ignore-case"] : [];
  if (!multiline) return [...flags, ...(literal ? ["--fixed-strings"] : []), "--regexp", pattern];
  const expression = literal ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&") : pattern;
  // A line end in the pattern matches either kind in a file. Other escapes, and classes, are passed over.
  const anyLineEnd = expression.replace(/\r?\n|\\.|\[(?:\\.|[^\]\\])*\]/gs, (token) =>
    token === "\\n" || token.endsWith("\n") ? "(?:\\r?\\n)" : token,
  );
  return [...flags, "--multiline", "--multiline-dotall", "--regexp", anyLineEnd];
}

function badPattern(said: string): ToolError {
  if (said.includes("--multiline")) {
    return new ToolError("INVALID_INPUT", "The pattern holds a line end", { hint: 'Set "multiline" to true.' });
  }
  const reason = /^error: (.+)$/m.exec(said)?.[1] ?? said.replace(/^rg: /, "").split("\n")[0];
  return new ToolError("INVALID_INPUT", `The pattern is not a valid regular expression: ${reason}`, {
    hint: 'Set "literal" to true to search for it as plain text.',
  });
}
