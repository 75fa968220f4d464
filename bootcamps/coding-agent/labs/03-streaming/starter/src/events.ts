// From bytes to server-sent events. 从字节到服务器推送事件（SSE）。

/** Takes the next bytes, and gives the data of each event that they complete. 接收下一批字节，返回因此凑齐的各个事件的数据。 */
export type EventParser = (bytes: Uint8Array) => string[];

/**
 * A parser for one stream of UTF-8, which may be split anywhere, even inside a character.
 * - A line ends in "\n" or "\r\n". An empty line ends an event, and only then is the event given out.
 * - A line that starts with "data:" holds data: the rest of the line, less one leading space if there is one.
 * - Several data lines in an event are joined with "\n". Other lines are ignored, and so is an event with no data line.
 *
 * 一条 UTF-8 字节流的解析器。字节流可能在任何位置被切开，包括一个字符的中间。
 * - 行以 "\n" 或 "\r\n" 结束。空行表示事件结束，到这时才交出这个事件。
 * - 以 "data:" 开头的行携带数据，即该行余下的部分；如果它以空格开头，去掉一个空格。
 * - 同一事件里的多个 data 行用 "\n" 连接。其他行一律忽略，没有 data 行的事件也忽略。
 */
export function createEventParser(): EventParser {
  // TODO 1: return a function that remembers the unfinished character, line and event between calls.
  // TODO 1：返回一个函数，它要在两次调用之间记住没收完的字符、行和事件。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：把字节流还原成回复");
}

/** The data of each event in `body`, for `for await`. 逐个给出 `body` 里各事件的数据，供 `for await` 使用。 */
export async function* readEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const parse = createEventParser();
  for await (const bytes of body) yield* parse(bytes);
}
