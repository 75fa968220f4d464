// Joins the candidate files into one stream for ripgrep, and maps its line numbers back.

import { checkListable, notAFile, OpenFile } from "../boundary/open-file.ts";
import { canBeAskedFor, comparePaths, joinPath } from "../boundary/path-syntax.ts";
import { countLineFeeds } from "../core/cut.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { pacer } from "../core/pace.ts";
import { skipperTo } from "../read/line-window.ts";
import type { Skipped } from "../read/results.ts";
import { type ResolvedPath, type Workspace, withPath } from "../workspace-path.ts";
import { pickLines } from "./excerpts.ts";
import type { Match } from "./results.ts";
import type { Hit } from "./ripgrep.ts";

interface LineOfFile {
  path: string;
  line: number;
}

/** A file's stretch of the corpus. */
interface Part {
  path: string;
  firstLine: number;
  /** Add this to a line number of the corpus to get that of the file. */
  shift: number;
  identity: OpenFile["identity"];
}

// Any other failure means that ripgrep's name is not, or no longer, a file inside. It may even be a name from outside.
const WORTH_REPORTING = ["BAD_ENCODING", "BINARY_FILE", "PERMISSION_DENIED", "STALE_CONTENT", "IO_ERROR"];

/** The candidate files as one text, read through the boundary, and the way back from its lines to theirs. */
export class Corpus {
  readonly skipped: Skipped[] = [];
  readonly #parts: Part[] = [];
  readonly #workspace: Workspace;
  readonly #top: ResolvedPath;
  readonly #after: LineOfFile | undefined;

  constructor(workspace: Workspace, top: ResolvedPath, after: LineOfFile | undefined) {
    const { last } = top.walk;
    if (!last.stats.isDirectory() && !last.stats.isFile()) throw notAFile(top.path, last);
    this.#workspace = workspace;
    this.#top = top;
    this.#after = after;
  }

  async *feed(paths: string[]): AsyncGenerator<string> {
    const { signal } = this.#workspace;
    const pace = pacer(signal);
    let nextLine = 1;
    for (const path of paths) {
      if (this.#after && comparePaths(path, this.#after.path) < 0) continue;
      await pace();
      const file = await this.#openText(path);
      if (!file) continue;
      try {
        const startLine = path === this.#after?.path ? this.#after.line + 1 : 1;
        const skip = skipperTo({ line: startLine, column: 1 });
        this.#parts.push({ path, firstLine: nextLine, shift: startLine - nextLine, identity: file.identity });
        let endsInLine = false;
        for await (const chunk of file.text(undefined, signal)) {
          const text = skip(chunk);
          if (text === "") continue;
          nextLine += countLineFeeds(text);
          endsInLine = !text.endsWith("\n");
          yield text;
        }
        nextLine += Number(endsInLine);
        if (endsInLine) yield "\n";
      } finally {
        file.close();
      }
    }
  }

  positionOf(corpusLine: number): LineOfFile {
    const { path, shift } = this.#partOf(corpusLine);
    return { path, line: corpusLine + shift };
  }

  async matchesAt(hits: Hit[], context: number): Promise<Match[]> {
    const byPart = new Map<Part, Hit[]>();
    for (const { line, byte } of hits) {
      const part = this.#partOf(line);
      if (!byPart.has(part)) byPart.set(part, []);
      byPart.get(part)?.push({ line: line + part.shift, byte });
    }
    const matches: Match[][] = [];
    const pace = pacer(this.#workspace.signal);
    for (const [part, own] of byPart) {
      await pace();
      matches.push(await this.#matchesIn(part, own, context).catch((error) => this.#skip(part.path, error) ?? []));
    }
    return matches.flat();
  }

  async #matchesIn({ path, identity }: Part, hits: Hit[], context: number): Promise<Match[]> {
    const span = (first: number) =>
      Array.from({ length: context }, (_, index) => first + index).filter((line) => line > 0);
    const around = hits.flatMap(({ line }) => [...span(line - context), ...span(line + 1)]);
    const wanted = new Map([
      ...around.map((line) => [line, 0] as const),
      ...hits.map(({ line, byte }) => [line, byte] as const),
    ]);
    const file = this.#open(path);
    try {
      const now = file.identity;
      // A log that has only grown still holds its lines.
      const isSame = now.ino === identity.ino && (now.mtimeMs === identity.mtimeMs || now.size > identity.size);
      if (!isSame) throw new ToolError("STALE_CONTENT", "The file changed during the search");
      const picked = await pickLines(file.text(undefined, this.#workspace.signal), wanted);
      const textsFrom = (first: number) => span(first).flatMap((line) => picked.get(line) ?? []);
      return hits.flatMap(({ line }) => {
        const text = picked.get(line);
        const neighbours = context > 0 && { before: textsFrom(line - context), after: textsFrom(line + 1) };
        return text === undefined ? [] : [{ path, line, text, ...neighbours }];
      });
    } finally {
      file.close();
    }
  }

  #partOf(corpusLine: number): Part {
    return this.#parts.findLast(({ firstLine }) => firstLine <= corpusLine) as Part;
  }

  /** Opens a file only if all of it decodes, so that no match has to be taken back. */
  async #openText(path: string): Promise<OpenFile | undefined> {
    let file: OpenFile | undefined;
    try {
      file = this.#open(path);
      for await (const _ of file.text(undefined, this.#workspace.signal));
      return file;
    } catch (error) {
      file?.close();
      return this.#skip(path, error);
    }
  }

  #open(path: string): OpenFile {
    const top = this.#top;
    if (path === top.path) return new OpenFile(top.walk.last, path);
    const expected = joinPath(top.walk.realPath, top.path === "" ? path : path.slice(top.path.length + 1));
    if (!canBeAskedFor(path)) throw new ToolError("INVALID_INPUT", "No request could name this file");
    return withPath(this.#workspace, path, "file", ({ walk }) => {
      if (walk.missing.length > 0 || walk.realPath !== expected)
        throw new ToolError("NOT_FOUND", "It is gone, or is a link");
      if (walk.last.stats.isDirectory()) checkListable(walk.last);
      return new OpenFile(walk.last, path);
    });
  }

  #skip(path: string, error: unknown): undefined {
    const failure = toToolError(error, path);
    if (failure.code === "ABORTED") throw failure;
    if (WORTH_REPORTING.includes(failure.code)) this.skipped.push({ path, code: failure.code });
  }
}
