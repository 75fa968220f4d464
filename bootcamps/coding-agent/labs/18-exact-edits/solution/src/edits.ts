import { readText, replaceText } from "./files.ts";
import { lineAt, lineEndOf, withLineEnd } from "./lines.ts";
import { ambiguous, emptyOldText, noMatch, overlap } from "./refusals.ts";

export interface Edit {
  oldText: string;
  newText: string;
}

/**
 * Every index at which `wanted` starts in `text`, in rising order. The match is literal: letter case and white space
 * count, and no character is special. Places may overlap, so "aa" is in "aaa" at 0 and at 1. `wanted` is never empty.
 *
 * 返回 `wanted` 在 `text` 里每一次出现的起始下标，从小到大排列。按字面匹配：区分大小写和空白，没有特殊字符。
 * 各次出现可以重叠，所以 "aa" 在 "aaa" 里的位置是 0 和 1。`wanted` 不会是空串。
 */
export function findPlaces(text: string, wanted: string): number[] {
  // #region exercise
  // TODO 1: search again after each place that you find.
  // TODO 1：每找到一处，就接着往后找。
  const places: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + 1)) places.push(at);
  return places;
  // #endregion
}

/**
 * Gives `text` with each edit's `oldText` replaced by its `newText`.
 *
 * - Every `oldText` is looked for in `text` as it was given. No edit sees another's result, so the edits may come in any order.
 * - The line ends of `oldText` and `newText` are first written as `lineEndOf(text)`. Apart from that, `newText` goes in
 *   exactly as it is, and may be empty.
 * - Every character outside the replaced places stays as it was. `edits` and its items are not changed.
 *
 * For the first edit in the list that does not have exactly one place, it throws:
 * - `emptyOldText(number)` if its `oldText` is "";
 * - `noMatch(number)` if it has no place;
 * - `ambiguous(number, lines)` if it has several. `lines` has, for each place, the line on which it starts.
 *
 * If each has one place, but two places share a character, it throws `overlap` with the numbers of two such edits.
 * Places that only touch are fine. Edits and lines are numbered from 1.
 *
 * 把 `text` 里每处修改的 `oldText` 换成 `newText`，返回结果。
 *
 * - 每个 `oldText` 都在传入的原文里查找。各处修改看不到彼此的结果，所以顺序可以任意。
 * - 先把 `oldText` 和 `newText` 里的换行统一成 `lineEndOf(text)`。除此之外，`newText` 原样写入，也可以是空串。
 * - 被替换的位置之外，每个字符都保持原样。不改动 `edits` 和其中的元素。
 *
 * 对列表里第一处“不是恰好匹配一次”的修改，抛出：
 * - `emptyOldText(序号)`：它的 `oldText` 是 ""；
 * - `noMatch(序号)`：找不到；
 * - `ambiguous(序号, lines)`：找到多处。每一处在 `lines` 里占一项，是它开头所在的行号。
 *
 * 如果都恰好匹配一次，但有两处共用了字符，就用这两处修改的序号抛出 `overlap`。只是首尾相接不算重叠。序号和行号都从 1 数起。
 */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  // #region exercise
  // TODO 2: first find where every edit starts and ends. Only then build the new text.
  // TODO 2：先找出每处修改的起点和终点，全部找完再拼出新文本。
  const lineEnd = lineEndOf(text);
  const spans = edits.map((edit, index) => {
    const number = index + 1;
    const oldText = withLineEnd(edit.oldText, lineEnd);
    if (oldText === "") throw emptyOldText(number);
    const places = findPlaces(text, oldText);
    const [start] = places;
    if (start === undefined) throw noMatch(number);
    const lines = places.map((place) => lineAt(text, place));
    if (lines.length > 1) throw ambiguous(number, lines);
    return { number, start, end: start + oldText.length, newText: withLineEnd(edit.newText, lineEnd) };
  });

  // In the order of the text, an edit overlaps another only if it starts before the previous one ends.
  spans.sort((a, b) => a.start - b.start);
  let result = "";
  let previous = { number: 0, end: 0 };
  for (const span of spans) {
    if (span.start < previous.end) throw overlap(previous.number, span.number);
    result += text.slice(previous.end, span.start) + span.newText;
    previous = span;
  }
  return result + text.slice(previous.end);
  // #endregion
}

/**
 * Makes the edits in the file `path` under `root`, through `readText` and `replaceText`.
 * If anything is refused, it rejects with that error, and the file is as it was.
 *
 * 借助 `readText` 和 `replaceText`，修改 `root` 之下的文件 `path`。
 * 只要有任何一步被拒绝，就以那个错误 reject，文件保持原样。
 */
export async function editFile(root: string, path: string, edits: readonly Edit[]): Promise<void> {
  // #region exercise
  // TODO 3: all of the edits reach the disk, or none.
  // TODO 3：这些修改要么全部落盘，要么一处也不落。
  const text = await readText(root, path);
  await replaceText(root, path, applyEdits(text, edits));
  // #endregion
}
