/**
 * The characters to keep free for one note. Every note fits, with the line feed before it.
 * 为一条标记预留的字符数。任何标记连同它前面的换行符都放得下。
 */
export const NOTE_ROOM = 60;

/**
 * Says where the first character that was not shown stands. Both count from 1.
 * 指出第一个未显示的字符在哪里。行和列都从 1 开始。
 */
export function cutNote(line: number, column: number): string {
  return `[cut: go on at line ${line}, column ${column}]`;
}

export function leftOutNote(count: number): string {
  return `[left out: ${count} more]`;
}

/**
 * Puts `note` on a line of its own after `text`.
 * 把 `note` 放在 `text` 之后，单独占一行。
 */
export function withNote(text: string, note: string): string {
  return text === "" || text.endsWith("\n") ? text + note : `${text}\n${note}`;
}

export function budgetTooSmall(): Error {
  return new Error("The budget leaves no room for any text beside its notes (预算过小)");
}
