// Starts ripgrep and reads its output.

import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { rgPath } from "@vscode/ripgrep";
import { Queue } from "../core/async.ts";
import { addTo } from "../core/collections.ts";
import { abortedError, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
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

/** With a second regular expression that a file may match instead. */
type WideQuery = Query & { orPattern?: string };

/** Where a line matched first. */
export interface Hit {
  line: number;
  /** In the line, as UTF-8. */
  byte: number;
}

type Folder = { path: string; fileCount: number };
type Run = Pick<ProcessRequest, "cwd" | "signal">;

/** The file names of one run. Windows takes 32,767 characters in all, and macOS 1 MiB with a pointer for each. */
const ARGUMENT_BYTES = process.platform === "win32" ? 14_000 : 200_000;
const roomFor = (name: string) => Buffer.byteLength(name) + 12;
/** A small first batch gets ripgrep started early. Later ones are larger, since each start costs milliseconds. */
const FIRST_BATCH_FILES = 1_000;
const BATCH_GROWTH = 5;
const COMPLAINT = /^rg: \.\/(.+): [^:]+ \(os error \d+\)$/;

/**
 * Finds which of the files that it is given match, or could not be read. It starts ripgrep as soon as it has a batch.
 * ripgrep opens files by name and could be led outside by a link, so we take only names from it, never text.
 */
export class Candidates {
  readonly #query: WideQuery;
  readonly #run: Run;
  readonly #batches: Promise<string[]>[] = [];
  /** Two at a time, so that one ripgrep searches while the next one starts. */
  readonly #queue = new Queue<"all">(2);
  #paths: string[] = [];
  /** The files of the next batch. Where all the files of a folder are wanted, naming the folder is quicker. */
  #byFolder = new Map<Folder | undefined, string[]>();
  #room = ARGUMENT_BYTES;
  #batchFiles = FIRST_BATCH_FILES;

  constructor(query: WideQuery, run: Run) {
    this.#query = query;
    this.#run = run;
  }

  add(path: string, folder?: Folder): void {
    if (roomFor(path) > this.#room || this.#paths.length >= this.#batchFiles) this.#startBatch();
    this.#room -= roomFor(path);
    this.#paths.push(path);
    addTo(this.#byFolder, folder, path);
    const files = this.#byFolder.get(folder) ?? [];
    if (files.length !== folder?.fileCount) return;
    this.#room += files.reduce((sum, file) => sum + roomFor(file), -roomFor(folder.path));
    this.#byFolder.set(folder, [folder.path]);
  }

  /** In the order in which they were added. ripgrep runs even with no file, so that a bad pattern is always an error. */
  async finish(): Promise<string[]> {
    this.#startBatch();
    await Promise.allSettled(this.#batches);
    return (await Promise.all(this.#batches)).flat();
  }

  #startBatch(): void {
    const paths = this.#paths;
    const names = [...this.#byFolder.values()].flat();
    this.#batchFiles *= BATCH_GROWTH;
    [this.#paths, this.#byFolder, this.#room] = [[], new Map(), ARGUMENT_BYTES];
    const batch = this.#queue.run("all", this.#run.signal, () => matchingAmong(paths, names, this.#query, this.#run));
    // `finish` reports a failure.
    batch.catch(() => {});
    this.#batches.push(batch);
  }
}

async function matchingAmong(paths: string[], names: string[], query: WideQuery, run: Run): Promise<string[]> {
  // Given an encoding, ripgrep applies it even to a file that is marked as UTF-8. So it also looks without.
  const readings = query.encoding ? [[], [`--encoding=${normalizeEncoding(query.encoding)}`]] : [[]];
  const flags = ["--files-with-matches", "--null", "--max-depth=1", "--hidden", "--no-ignore", "--path-separator=/"];
  const operands = names.map((name) => `./${name}`);
  const found = new Set<string>();
  for (const reading of readings) {
    const result = await ripgrep(query, [...flags, ...reading], operands, run).catch((error) => {
      if (error?.code !== "TOOL_FAILED") throw error;
    });
    // ripgrep can crash if a folder is replaced while it walks it. The second run then has to read every file.
    if (!result) return paths;
    const { stdout, stderr } = result;
    for (const name of stdout.toString().split("\0")) found.add(name.slice("./".length));
    for (const complaint of stderr.toString().split(/\r?\n/).slice(0, -1)) {
      // A complaint that names none of the files could be about any of them.
      const named = COMPLAINT.exec(complaint)?.[1] ?? "";
      for (const path of paths.includes(named) ? [named] : paths) found.add(path);
    }
  }
  return paths.filter((path) => found.has(path));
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
  query: WideQuery,
  flags: string[],
  paths: string[],
  run: Run & Pick<ProcessRequest, "input" | "onStdout">,
): Promise<ProcessResult> {
  const files = paths.length > 0 ? paths : ["-"];
  const result = await runProcess({
    ...run,
    argv: [rgPath, "--no-config", "--no-mmap", "--crlf", "--text", ...flags, ...patternFlags(query), "--", ...files],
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

function patternFlags({ pattern, literal, ignoreCase, multiline, orPattern }: WideQuery): string[] {
  const flags = [...(ignoreCase ? ["--ignore-case"] : []), ...(orPattern ? ["--regexp", orPattern] : [])];
  if (!multiline) return [...flags, ...(literal ? ["--fixed-strings"] : []), "--regexp", pattern];
  const expression = literal ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&") : pattern;
  // A line end in the pattern matches either kind in a file. Other escapes and classes stay as they are.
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
