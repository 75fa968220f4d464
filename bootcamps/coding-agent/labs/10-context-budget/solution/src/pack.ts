import { countCharacters, cutToFit } from "./cut.ts";
import { leftOutNote, NOTE_ROOM, withNote } from "./notes.ts";

/**
 * Some lines of a file that may help with the task.
 * 文件里可能对任务有用的几行。
 */
export interface Evidence {
  path: string;
  /**
   * The number of the first line of `text`.
   * `text` 第一行的行号。
   */
  line: number;
  text: string;
  /**
   * Higher is better.
   * 越高越好。
   */
  score: number;
}

/**
 * A piece as the model sees it: where it comes from, then its text, ending in a line feed.
 * 模型看到的一条证据：先是出处，再是正文，以换行符结尾。
 */
export function render({ path, line, text }: Evidence): string {
  return `## ${path}:${line}\n${text}${text.endsWith("\n") ? "" : "\n"}`;
}

/**
 * A new array: highest score first, then by path as `<` orders it, then by line.
 * 返回新数组：分数高的在前，同分按路径（以 `<` 为准），再按行号。
 */
export function rank(evidence: readonly Evidence[]): Evidence[] {
  // #region exercise
  // TODO 3: order the evidence.
  // TODO 3：给证据排序。
  // Not localeCompare: its order depends on the machine's language.
  const byPath = (a: Evidence, b: Evidence) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1);
  return evidence.toSorted((a, b) => b.score - a.score || byPath(a, b) || a.line - b.line);
  // #endregion
}

/**
 * The best of `evidence` in at most `budget` characters: rendered pieces in rank order, with nothing between them.
 *
 * If all fit, that is all. Otherwise the pieces share `budget - NOTE_ROOM`:
 * - if the best piece alone is too large, it is the only one shown, its text cut with `cutToFit` to the room that its
 *   heading and a final line feed leave;
 * - else each piece in turn is shown whole if it still fits, and skipped if not.
 * If any piece is not shown, a `leftOutNote` ends the result. An error from `cutToFit` is left to the caller.
 *
 * 在 `budget` 个字符以内给出 `evidence` 里最好的部分：按排名依次 render，中间不加任何东西。
 *
 * 全部放得下就到此为止。否则各条证据共用 `budget - NOTE_ROOM` 个字符：
 * - 最好的一条单独就放不下时，只显示它：扣掉标题和末尾换行符，把正文用 `cutToFit` 截到剩下的空间；
 * - 否则逐条尝试，还放得下就完整显示，放不下就跳过。
 * 只要有证据没显示，结果就以一条 `leftOutNote` 结尾。`cutToFit` 抛出的错误留给调用方处理。
 */
export function packEvidence(evidence: readonly Evidence[], budget: number): string {
  // #region exercise
  // TODO 4: choose what fits, and say what was left out.
  // TODO 4：挑出放得下的证据，并说明省略了多少。
  const ranked = rank(evidence);
  const everything = ranked.map(render).join("");
  if (countCharacters(everything) <= budget) return everything;

  const shown = choose(ranked, budget - NOTE_ROOM);
  const text = shown.map(render).join("");
  const leftOut = ranked.length - shown.length;
  return leftOut > 0 ? withNote(text, leftOutNote(leftOut)) : text;
  // #endregion
}

// #region solution-only
function choose(ranked: Evidence[], room: number): Evidence[] {
  const size = (piece: Evidence) => countCharacters(render(piece));
  const [best] = ranked;
  if (best && size(best) > room) {
    const frame = size({ ...best, text: "" });
    return [{ ...best, text: cutToFit(best.text, room - frame, best.line) }];
  }

  const chosen: Evidence[] = [];
  let left = room;
  for (const piece of ranked) {
    if (size(piece) > left) continue;
    chosen.push(piece);
    left -= size(piece);
  }
  return chosen;
}
// #endregion
