import { sep } from "node:path";
import type { Readable } from "node:stream";

export interface Match {
  /**
   * Relative to the root, with / and without a leading "./". On Windows ripgrep sends ".\a\b.ts": see `sep`.
   * 相对于根目录，用 / 分隔，不带开头的 "./"。在 Windows 上 ripgrep 给出的是 ".\a\b.ts"，可以用 `sep` 转换。
   */
  path: string;
  /**
   * From 1.
   * 从 1 开始。
   */
  line: number;
  /**
   * The line without its LF or CRLF. Indentation and trailing spaces stay.
   * 去掉行尾 LF 或 CRLF 的那一行。缩进和行尾空格都保留。
   */
  text: string;
}

/**
 * ripgrep sends base64 `bytes` in place of `text` for whatever is not UTF-8.
 * 不是 UTF-8 的内容，ripgrep 会用 base64 的 `bytes` 代替 `text`。
 */
interface Data {
  text?: string;
  bytes?: string;
}

/** One line of `rg --json`, as far as we need it. `rg --json` 输出的一行，只列出用得到的字段。 */
export type RipgrepRecord =
  | { type: "match"; data: { path: Data; line_number: number; lines: Data } }
  | { type: "begin" | "end" | "context" | "summary" };

/**
 * The text of a match whose line is not UTF-8.
 * 匹配行不是 UTF-8 时，用它作为 text。
 */
export const NOT_UTF8 = "[this line is not UTF-8]";

/**
 * The match in one line of ripgrep's output. Other records, and files whose name is not UTF-8, give undefined.
 * 取出 ripgrep 一行输出里的匹配。其他类型的记录，以及文件名不是 UTF-8 的文件，返回 undefined。
 */
export function parseMatch(json: string): Match | undefined {
  // #region exercise
  // TODO 1: turn one record into a Match.
  // TODO 1：把一条记录转换成 Match。
  const record: RipgrepRecord = JSON.parse(json);
  if (record.type !== "match") return undefined;
  const { path, line_number, lines } = record.data;
  if (path.text === undefined) return undefined;
  return {
    path: path.text.replaceAll(sep, "/").replace(/^\.\//, ""),
    line: line_number,
    text: lines.text?.replace(/\r?\n$/, "") ?? NOT_UTF8,
  };
  // #endregion
}

/**
 * The stream's complete lines, as they arrive. A last line with no LF was cut off by a crash, so it is dropped.
 * 逐个给出流里已到达的完整行。末尾没有 LF 的那一行是崩溃留下的残片，会被丢弃。
 */
export async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let unfinished = "";
  // A chunk can end anywhere, even inside a character. setEncoding mends characters, and we mend lines.
  // 数据块可能断在任何位置，甚至字符中间。setEncoding 负责拼好字符，我们负责拼好行。
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
