// What `read_file` gives, as a model should read it.

import { countLineFeeds, RESULT_ROOM, type TextLimits, withNote } from "../core/cut.ts";
import type { ReadPage } from "./results.ts";

interface Shown {
  startLine?: number;
  startColumn?: number;
  lineCount?: number;
  lineNumbers?: boolean;
}

const NUMBERED_LINES = 1_000;

/** What the file's own text may fill. A line's number and its tab take room too. */
export function roomFor({ startLine = 1, lineNumbers }: Shown): TextLimits {
  if (!lineNumbers) return RESULT_ROOM;
  const prefixBytes = String(startLine + NUMBERED_LINES).length + 1;
  return { lines: NUMBERED_LINES, bytes: RESULT_ROOM.bytes - NUMBERED_LINES * prefixBytes };
}

export function showPage(page: ReadPage, { startLine = 1, startColumn = 1, lineCount, lineNumbers }: Shown): string {
  const { content, bytes, image, totalLines, nextLine, nextColumn } = page;
  if (image) {
    const facts = `${image.mediaType}, ${image.width}x${image.height} pixels, ${bytes} bytes`;
    return `[An image: ${facts}. If you do not see it, this client passes on only text]`;
  }
  if (bytes === 0) return "[The file is empty]";
  if (content === "") return `[There is no text from here on${totalLines ? `: the last line is ${totalLines}` : ""}]`;

  let number = startLine;
  const text = lineNumbers ? content.replace(/[^\n]*\n|[^\n]+/g, (line) => `${number++}\t${line}`) : content;
  if (startLine === 1 && startColumn === 1 && lineCount === undefined && nextLine === undefined) return text;

  const lastLine = startLine + countLines(content) - 1;
  // A window that reaches the end tells the total, however large the file.
  const total = nextLine === undefined ? lastLine : totalLines;
  const range = `Lines ${startLine}-${lastLine}${total ? ` of ${total}` : ""}${nextColumn ? ", cut inside a line" : ""}`;
  if (nextLine === undefined) return withNote(text, range);
  const next = JSON.stringify({ startLine: nextLine, startColumn: nextColumn });
  return withNote(text, `${range}. To go on, read again with ${next}`);
}

export function countLines(text: string): number {
  return countLineFeeds(text) + Number(text !== "" && !text.endsWith("\n"));
}
