export type LineEnd = "\n" | "\r\n";

/** The text's first line end, or "\n" if it has none. 文本里的第一个换行符；没有换行时返回 "\n"。 */
export function lineEndOf(text: string): LineEnd {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** Writes every line end of `text` as `lineEnd`. 把 `text` 里的每个换行都写成 `lineEnd`。 */
export function withLineEnd(text: string, lineEnd: LineEnd): string {
  return text.replace(/\r?\n/g, lineEnd);
}

/** The number of the line that holds `text[index]`, counted from 1. `text[index]` 所在的行号，从 1 数起。 */
export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split("\n").length;
}
