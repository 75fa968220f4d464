// `replaceAll` for a text with millions of matches, for each of which the built-in one takes a hundred bytes.

const PIECE = 64 * 1024;

/** `old` must not be able to overlap itself. */
export function replaceEvery(text: string, old: string, next: string): string {
  if (!text.includes(old)) return text;
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf(old, start + PIECE);
    if (end === -1) end = text.length;
    pieces.push(text.slice(start, end).split(old).join(next));
  }
  return pieces.join("");
}
