// Finds private keys, line by line. A key may stand in a diff, a string or a log, and the text may start inside it.

import type { Span } from "./masks.ts";

/** A line of a key is 64 characters wide, or 70 from OpenSSH. */
const WIDTHS = [64, 70];
const FULL_LINE = /[A-Za-z\d+/]{64}/;
/** A marker, or the end of a line: a real one, or a "\n" in a string. */
const BREAK = /-----(BEGIN|END) ([A-Z\d ]{1,40})-----|\n|(?:\\{1,4}r)?\\{1,4}n|$/g;
/** What may stand before a line of a key: "path:12:", a line number or a hunk's header; then diff, comment and quote marks. */
const LEAD = /^(?:.*[:-]\d+[:-]| *\d+[\t:|→]|@@.*@@)?[-+\s>#*/"'`]*$/;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): /;
const LEAD_CHARACTERS = 300;
const LONG_RUN = /(?<!^(?=\+))[A-Za-z\d+/]{40,}=*/g;

interface Line extends Span {
  /** Whether nothing but marks stands before its base64. */
  standsAlone: boolean;
}

/**
 * @param mayStartInside The text may be cut from the middle of a key, so lines of a key's width count without a marker.
 */
export function findPrivateKeys(text: string, mayStartInside: boolean): Span[] {
  const spans = text.includes("PuTTY-User-Key-File") ? puttyKeys(text) : [];
  if (!text.includes("PRIVATE KEY") && !(mayStartInside && FULL_LINE.test(text))) return spans;

  let block: "private" | "public" | undefined;
  // `row` collects consecutive lines of base64, and `previous` is the last line that did not join it. Both are held
  // back, because an END marker further on may show that they belong to a key, or to a certificate.
  let row: Span[] = [];
  let previous: Line | undefined;
  const endRow = (isKey: boolean) => {
    if (isKey) for (const line of row) spans.push(line);
    row = [];
  };
  let start = 0;
  for (const { 0: found, 1: edge, 2: label = "", index } of text.matchAll(BREAK)) {
    const content = text.slice(start, index);
    if (content === "" && !edge) {
      start = index + found.length;
      continue;
    }
    const line = base64AtEnd(content, start);
    // The shell's `echo $KEY` turns line feeds into spaces, and a test runner may cut a line short.
    if (block === "private") for (const run of content.matchAll(LONG_RUN)) spans.push(spanOf(run, start));
    if (block !== "public" && continues(row.at(-1), line, text, block === "private")) {
      row.push(line);
      previous = undefined;
    } else if (!(content.length < LEAD_CHARACTERS && LEAD.test(content)) && !HEADER.test(content)) {
      endRow(block === "private" || mayStartInside);
      previous = line;
      if (block === "private" && !line.standsAlone) block = undefined;
    }
    if (edge) {
      const isPrivate = label.includes("PRIVATE KEY");
      if (edge === "END" && isPrivate && previous?.standsAlone) row.push(previous);
      endRow(block === "private" || (edge === "END" ? isPrivate : mayStartInside));
      previous = undefined;
      block = edge === "END" ? undefined : isPrivate ? "private" : "public";
    }
    start = index + found.length;
  }
  endRow(block === "private" || mayStartInside);
  return spans;
}

/** Whether `line` can be a line of a key, after the line `above`. */
function continues(above: Span | undefined, line: Line, text: string, isInKey: boolean): boolean {
  const body = text.slice(line.start, line.end);
  // The last line of a key is shorter than the others.
  const canBeLast = above !== undefined && body !== "" && body.length % 2 === 0 && above.end - above.start >= 60;
  if (isInKey) {
    const followsFullLine = FULL_LINE.test(text.slice(Math.max(line.start - 65, 0), line.start));
    return (
      canBeLast ||
      (followsFullLine && body !== "") ||
      body.length >= 40 ||
      (line.standsAlone && (above !== undefined || body.length >= 16))
    );
  }
  return line.standsAlone && (canBeLast || (WIDTHS.includes(body.length) && /[a-z]/.test(body) && /[G-Z]/.test(body)));
}

function spanOf({ 0: found, index }: RegExpExecArray, offset: number): Span {
  return { start: offset + index, end: offset + index + found.length, what: "private key" };
}

/** The base64 that ends a line, before any closing quote. It is empty if there is none. */
function base64AtEnd(line: string, offset: number): Line {
  let end = line.length;
  // A "+" after a quote or a space joins strings; any other is base64.
  while (end > 0 && (/[\s"'`,;)\\]/.test(line.charAt(end - 1)) || /^[\s"'`]\+$/.test(line.slice(end - 2, end)))) end--;
  let start = end;
  while (start > 0 && line[start - 1] === "=") start--;
  while (start > 0 && /[A-Za-z\d+/]/.test(line.charAt(start - 1))) start--;
  // PGP ends in a checksum such as "=AbCd", and a diff puts a "+" before each line.
  if (line[start - 1] === "=" && end - start === 4) start--;
  if (start === 0 && line[0] === "+" && ((end - start) % 2 === 1 || line[1] === "=")) start++;
  const standsAlone = end > start && start < LEAD_CHARACTERS && LEAD.test(line.slice(0, start));
  return { start: offset + start, end: offset + end, what: "private key", standsAlone };
}

function puttyKeys(text: string): Span[] {
  return [...text.matchAll(/(?<=Private-Lines: \d+\s)[A-Za-z\d+/=\s]+(?=Private-MAC)/g)].flatMap((body) =>
    [...body[0].matchAll(/\S+/g)].map((line) => spanOf(line, body.index)),
  );
}
