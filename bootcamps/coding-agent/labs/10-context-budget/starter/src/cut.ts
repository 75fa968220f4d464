import { budgetTooSmall, cutNote, NOTE_ROOM, withNote } from "./notes.ts";

/**
 * A character is a Unicode code point: "a", "中" and "😀" are one each.
 * 一个字符就是一个 Unicode 码点："a"、"中" 和 "😀" 各算一个。
 */
export function countCharacters(text: string): number {
  // TODO 1: count characters.
  // TODO 1：统计字符数。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现上下文预算");
}

/**
 * `text` itself if it has at most `budget` characters. Otherwise its start and a `cutNote`, joined by `withNote`.
 *
 * The start has at most `budget - NOTE_ROOM` characters: as many whole lines as fit, each with its LF, or else as much
 * of the first line as fits. `firstLine` is the number that the text's first line has in its file.
 *
 * Throws `budgetTooSmall()` if the text must be cut and not one character of it could be shown.
 *
 * `text` 不超过 `budget` 个字符时原样返回；否则返回它的开头和一条 `cutNote`，两者用 `withNote` 连接。
 *
 * 开头部分至多 `budget - NOTE_ROOM` 个字符：放得下几个整行（各带 LF）就放几行；一行都放不下，就尽量多放第一行的内容。
 * `firstLine` 是这段文本的第一行在文件里的行号。
 *
 * 必须截断却连一个字符都放不下时，抛出 `budgetTooSmall()`。
 */
export function cutToFit(text: string, budget: number, firstLine = 1): string {
  // TODO 2: cut the text, and say where to go on.
  // TODO 2：截断文本，并说明从哪里接着读。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现上下文预算");
}
