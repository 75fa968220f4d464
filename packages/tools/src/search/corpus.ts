// Joins the candidate files into one text for ripgrep, and turns its line numbers back into the files' lines.

import { notAFile, OpenFile } from "../boundary/open-file.ts";
import { pacer } from "../core/async.ts";
import { groupBy } from "../core/collections.ts";
import { characterBoundary, countLineFeeds } from "../core/cut.ts";
import { codeOf, ToolError } from "../core/errors.ts";
import { joinPath } from "../core/paths.ts";
import { skipperTo } from "../read/line-window.ts";
import type { Match, Skipped } from "../read/results.ts";
import type { Masker } from "../secrets/masker.ts";
import type { Access } from "../workspace/workspace.ts";
import type { ResolvedPath } from "../workspace-path.ts";
import { openPath } from "../workspace-path.ts";
import type { Hit } from "./ripgrep.ts";

export interface LineOfFile {
  path: string;
  line: number;
}

/** Where one file lies in the joined text. */
interface Part {
  path: string;
  firstLine: number;
  /** Add this to a line number of the joined text to get that of the file. */
  shift: number;
}

// Any other failure means that the name is no longer a file inside, or that a rule refuses it.
const WORTH_REPORTING = ["BINARY_FILE", "PERMISSION_DENIED", "STALE_CONTENT", "IO_ERROR"];

/** The candidate files as one text, read through the boundary, and the way back from its lines to theirs. */
export class Corpus {
  readonly skipped: Skipped[] = [];
  /** The files in the text that ripgrep is being fed now. */
  #parts: Part[] = [];
  readonly #identities = new Map<string, OpenFile["identity"]>();
  readonly #access: Access;
  readonly #top: ResolvedPath;
  readonly #encoding: string | undefined;
  readonly #masker: Masker | undefined;

  constructor(access: Access, top: ResolvedPath, encoding: string | undefined, masker?: Masker) {
    const { last } = top.walk;
    if (!last.stats.isDirectory() && !last.stats.isFile()) throw notAFile(top.path, last);
    this.#access = access;
    this.#top = top;
    this.#encoding = encoding;
    this.#masker = masker;
  }

  /** The text of `paths`, leaving out the lines of one file up to `after`. */
  async *feed(paths: string[], after?: LineOfFile): AsyncGenerator<string> {
    const pace = pacer(this.#access.signal);
    this.#parts = [];
    let nextLine = 1;
    for (const path of paths) {
      await pace();
      using file = await this.#openText(path);
      if (!file) continue;
      const startLine = path === after?.path ? after.line + 1 : 1;
      const skip = skipperTo({ line: startLine, column: 1 });
      this.#parts.push({ path, firstLine: nextLine, shift: startLine - nextLine });
      this.#identities.set(path, file.identity);
      let endsInLine = false;
      for await (const chunk of this.#shownText(file)) {
        const text = skip(chunk);
        if (text === "") continue;
        nextLine += countLineFeeds(text);
        endsInLine = !text.endsWith("\n");
        yield text;
      }
      nextLine += Number(endsInLine);
      if (endsInLine) yield "\n";
    }
  }

  positionOf(corpusLine: number): LineOfFile {
    const { path, shift } = this.#parts.findLast(({ firstLine }) => firstLine <= corpusLine) as Part;
    return { path, line: corpusLine + shift };
  }

  async matchesAt(hits: (Hit & LineOfFile)[], context: number): Promise<Match[]> {
    const matches: Match[][] = [];
    const pace = pacer(this.#access.signal);
    for (const [path, own] of groupBy(hits, (hit) => hit.path)) {
      await pace();
      matches.push(await this.#matchesIn(path, own, context).catch((error) => this.#skip(path, error) ?? []));
    }
    return matches.flat();
  }

  async #matchesIn(path: string, hits: Hit[], context: number): Promise<Match[]> {
    const span = (first: number) =>
      Array.from({ length: context }, (_, index) => first + index).filter((line) => line > 0);
    const around = hits.flatMap(({ line }) => [...span(line - context), ...span(line + 1)]);
    const wanted = new Map([
      ...around.map((line) => [line, 0] as const),
      ...hits.map(({ line, byte }) => [line, byte] as const),
    ]);
    using file = this.#open(path);
    const [now, identity = now] = [file.identity, this.#identities.get(path)];
    // A log that has only grown still holds its lines.
    const isSame = now.ino === identity.ino && (now.mtimeMs === identity.mtimeMs || now.size > identity.size);
    if (!isSame) throw new ToolError("STALE_CONTENT", "The file changed during the search");
    const picked = await pickLines(this.#shownText(file), wanted);
    const textsFrom = (first: number) => span(first).flatMap((line) => picked.get(line) ?? []);
    return hits.flatMap(({ line }) => {
      const text = picked.get(line);
      const neighbours = context > 0 && { before: textsFrom(line - context), after: textsFrom(line + 1) };
      return text === undefined ? [] : [{ path, line, text, ...neighbours }];
    });
  }

  /** One stray byte must not hide a file's other text, so it is shown as U+FFFD. */
  #textOf(file: OpenFile): AsyncGenerator<string> {
    return file.text(this.#encoding, this.#access.signal, false);
  }

  #shownText(file: OpenFile): AsyncGenerator<string> {
    return this.#masker?.maskChunks(this.#textOf(file)) ?? this.#textOf(file);
  }

  /** Opens a file only if none of it is binary, so that no match has to be taken back. */
  async #openText(path: string): Promise<OpenFile | undefined> {
    let file: OpenFile | undefined;
    try {
      file = this.#open(path);
      for await (const _ of this.#textOf(file));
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
    using found = openPath(this.#access, path, "file");
    const { missing, realPath, last } = found.walk;
    if (missing.length > 0 || realPath !== expected) throw new ToolError("NOT_FOUND", "It is gone, or is a link");
    return new OpenFile(last, path);
  }

  #skip(path: string, error: unknown): undefined {
    const code = codeOf(error);
    if (WORTH_REPORTING.includes(code)) this.skipped.push({ path, code });
  }
}

/** The most that is shown of one line. */
const LINE_CHARACTERS = 400;
/** How much of a long line is shown before its match, as UTF-8. */
const LEAD_BYTES = 120;

/**
 * Picks lines from text that arrives in chunks, without holding a long line whole. `wanted` gives, for each line
 * number, the byte to keep in view if the line has to be cut. A cut end is marked "…".
 */
async function pickLines(
  chunks: AsyncIterable<string>,
  wanted: ReadonlyMap<number, number>,
): Promise<Map<number, string>> {
  const picked = new Map<number, string>();
  let line = 1;
  let excerpt: Excerpt | undefined;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const lineFeed = chunk.indexOf("\n", at);
      const focus = wanted.get(line);
      if (focus !== undefined)
        (excerpt ??= new Excerpt(focus)).add(chunk.slice(at, lineFeed === -1 ? undefined : lineFeed));
      if (lineFeed === -1) break;
      if (excerpt) picked.set(line, excerpt.text);
      if (picked.size === wanted.size) return picked;
      excerpt = undefined;
      line++;
      at = lineFeed + 1;
    }
  }
  if (excerpt) picked.set(line, excerpt.text);
  return picked;
}

class Excerpt {
  /** The line's start, and its part from just before the focus: each a little more than can be shown. */
  #start = "";
  #part = "";
  #bytesToSkip: number;
  readonly #skipsAny: boolean;

  constructor(focus: number) {
    this.#bytesToSkip = focus - LEAD_BYTES;
    this.#skipsAny = this.#bytesToSkip > 0;
  }

  add(piece: string): void {
    const topUp = (held: string, more: string) => held + more.slice(0, LINE_CHARACTERS + 2 - held.length);
    this.#start = topUp(this.#start, piece);
    let skipped = 0;
    if (this.#bytesToSkip > 0) {
      const bytes = Buffer.byteLength(piece);
      skipped = new TextEncoder().encodeInto(piece, new Uint8Array(Math.min(bytes, this.#bytesToSkip))).read;
      this.#bytesToSkip -= bytes;
    }
    this.#part = topUp(this.#part, piece.slice(skipped));
  }

  get text(): string {
    const whole = this.#start.replace(/\r$/, "");
    if (whole.length <= LINE_CHARACTERS) return whole;
    const part = this.#part.replace(/\r$/, "");
    const shown = part.slice(0, characterBoundary(part, LINE_CHARACTERS));
    return `${this.#skipsAny ? "…" : ""}${shown}${shown.length < part.length ? "…" : ""}`;
  }
}
