// Takes a window of lines from text that arrives in chunks.

import { countLineFeeds, cutText, type TextLimits } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";

/** Both from 1. Columns count code points, so no position lies inside a character. */
export interface Position {
  line: number;
  column: number;
}

export interface TextWindow {
  content: string;
  /** Whether text follows the window. */
  truncated: boolean;
  nextLine?: number;
  /** Given when the window ends inside a line. */
  nextColumn?: number;
}

/** Takes one window from text that arrives in chunks, holding no more than the window and one chunk. */
export async function takeWindow(
  chunks: AsyncIterable<string>,
  start: Position,
  limits: TextLimits,
): Promise<TextWindow> {
  const skip = skipperTo(start);
  let held = "";
  let lineFeeds = 0;
  for await (const chunk of chunks) {
    const text = skip(chunk);
    const hadAllLines = lineFeeds >= limits.lines;
    held += text;
    lineFeeds += countLineFeeds(text);
    // Stop only once some text lies past the window: that is how we know it is not the end.
    if (held.length > limits.bytes || lineFeeds > limits.lines || (hadAllLines && text !== "")) break;
  }
  return cutWindow(held, start, limits);
}

/** Takes one window from text that is all at hand. */
export function windowOf(text: string, start: Position, limits: TextLimits): TextWindow {
  return cutWindow(skipperTo(start)(text), start, limits);
}

function cutWindow(held: string, start: Position, limits: TextLimits): TextWindow {
  const content = cutText(held, limits);
  if (content.length === held.length) return { content, truncated: false };
  if (content === "") throw new ToolError("INVALID_INPUT", '"maxBytes" is too small for the next character');
  if (content.endsWith("\n")) return { content, truncated: true, nextLine: start.line + countLineFeeds(content) };
  const columns = content.replace(/./gsu, ".").length;
  return { content, truncated: true, nextLine: start.line, nextColumn: start.column + columns };
}

/** Gives a function that drops from successive chunks whatever lies before `start`. */
export function skipperTo(start: Position): (chunk: string) => string {
  let linesLeft = start.line - 1;
  let columnsLeft = start.column - 1;
  return (chunk) => {
    let at = 0;
    for (; linesLeft > 0; linesLeft--) {
      at = chunk.indexOf("\n", at) + 1;
      if (at === 0) return "";
    }
    while (columnsLeft > 0 && at < chunk.length) {
      if (chunk[at] === "\n") columnsLeft = 0;
      else {
        at += (chunk.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
        columnsLeft--;
      }
    }
    return chunk.slice(at);
  };
}
