// The log on disk. 磁盘上的日志。
import * as fs from "node:fs";
import { HEADER } from "./format.ts";
import type { Message } from "./messages.ts";
import { encodeMessage, parseLog } from "./records.ts";
import { closeOpenCalls } from "./repair.ts";

export interface Session {
  /** What the log held when it was opened, with open calls closed. 打开时日志里的对话，缺结果的调用已经补齐。 */
  messages: Message[];
  /** Adds one line to the end of the file before it returns. 在返回之前，往文件末尾添加一行。 */
  append(message: Message): void;
}

/**
 * Starts or resumes the log at `path`, in a folder that exists. A new file is for its owner only (mode 0o600).
 * Once this returns, the file is HEADER and whole lines: a torn last line is cut off, and no whole line is ever changed.
 * The results that `closeOpenCalls` makes up are not written. If `parseLog` throws, so does this, and the file is left as
 * it was. `append` masks `secrets`.
 *
 * 新建或恢复 `path` 处的日志（所在目录已经存在）。新文件只有所有者能读写（权限 0o600）。
 * 返回时，文件里只有 HEADER 和完整的行：写了一半的最后一行被截掉，完整的行永远不改。
 * `closeOpenCalls` 补出的结果不写入文件。`parseLog` 抛出异常时照常向外抛，文件保持原样。`append` 会遮盖 `secrets`。
 */
export function openSession(path: string, secrets: readonly string[] = []): Session {
  // TODO 4: read and check first, and only then cut or write.
  // TODO 4：先读取、校验，之后才能截断或写入。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现会话日志与恢复");
}
