import { readText, replaceText } from "../../solution/src/files.ts";
import * as lab from "../../solution/src/index.ts";
import { lineAt, lineEndOf, withLineEnd } from "../../solution/src/lines.ts";
import { ambiguous, emptyOldText, noMatch, overlap } from "../../solution/src/refusals.ts";

export { findPlaces } from "../../solution/src/index.ts";

export interface Edit extends lab.Edit {
  replaceAll?: boolean;
}

/** As in the lab, except that one edit may now give several spans. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const spans = edits.flatMap((edit, index) => spansOf(text, edit, index + 1)).sort((a, b) => a.start - b.start);
  let result = "";
  let previous = { number: 0, end: 0 };
  for (const span of spans) {
    if (span.start < previous.end) throw overlap(previous.number, span.number);
    result += text.slice(previous.end, span.start) + span.newText;
    previous = span;
  }
  return result + text.slice(previous.end);
}

function spansOf(text: string, edit: Edit, number: number) {
  const oldText = withLineEnd(edit.oldText, lineEndOf(text));
  const newText = withLineEnd(edit.newText, lineEndOf(text));
  if (oldText === "") throw emptyOldText(number);
  const places = lab.findPlaces(text, oldText);
  if (places.length === 0) throw noMatch(number);
  if (places.length > 1 && !edit.replaceAll) {
    const lines = places.map((place) => lineAt(text, place));
    throw ambiguous(number, lines);
  }
  let end = 0;
  return places.flatMap((start) => {
    if (start < end) return [];
    end = start + oldText.length;
    return { number, start, end, newText };
  });
}

export async function editFile(root: string, path: string, edits: readonly Edit[]): Promise<void> {
  await replaceText(root, path, applyEdits(await readText(root, path), edits));
}

export function nearMiss(text: string, oldText: string): number | undefined {
  const trimmedLines = (value: string) => value.split("\n").map((line) => line.trim());
  const lines = trimmedLines(text);
  const wanted = trimmedLines(oldText.replace(/\n$/, ""));
  const index = lines.findIndex((_, start) => wanted.every((line, offset) => lines[start + offset] === line));
  return index === -1 ? undefined : index + 1;
}
