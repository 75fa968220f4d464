// Puts values in one column of a CSV file and keeps every other byte: its encoding, quotes and line ends.
// A CSV library would write the whole file afresh, and importers are strict about what they themselves exported.
import type { Table } from "../input/roster.ts";

/** `values` are ASCII, by the line on which their row ends. */
export function fillColumn({ bytes, delimiter, heading }: Table, column: number, values: Map<number, string>): Buffer {
  const isBigEndian = bytes[0] === 0xfe && bytes[1] === 0xff;
  // Latin-1 maps each byte to one character. Quotes, commas, tabs and line ends are never part of a GBK or UTF-8 character.
  const encoding = isBigEndian || (bytes[0] === 0xff && bytes[1] === 0xfe) ? "utf16le" : "latin1";
  const inOrder = (buffer: Buffer) => (isBigEndian ? Buffer.from(buffer).swap16() : buffer);
  const lines = inOrder(bytes)
    .toString(encoding)
    .split(/(?<=\n|\r(?!\n))/);
  const cellPattern = new RegExp(` *"(?:[^"]|"")*"[^${delimiter}\\r\\n]*|[^${delimiter}\\r\\n]*`, "y");

  const body = lines.slice(heading.line).join("");
  const output = lines.slice(0, heading.line);
  for (let [at, line] = [0, heading.line + 1]; at < body.length; line++) {
    const cells: string[] = [];
    do {
      cellPattern.lastIndex = at;
      const cell = cellPattern.exec(body)?.[0] ?? "";
      cells.push(cell);
      at += cell.length + 1;
    } while (body[at - 1] === delimiter);
    const ending = body.startsWith("\r\n", at - 1) ? "\r\n" : (body[at - 1] ?? "");
    at += Math.max(0, ending.length - 1);
    line += cells.join(delimiter).match(/\r\n|\r|\n/g)?.length ?? 0;
    const value = values.get(line);
    if (value !== undefined)
      cells[column] = cells[column]?.startsWith('"') || value.includes(delimiter) ? `"${value}"` : value;
    output.push(cells.join(delimiter), ending);
  }
  return inOrder(Buffer.from(output.join(""), encoding));
}
