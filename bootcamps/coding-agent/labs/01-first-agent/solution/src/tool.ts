// What a tool is, and the first one. 工具是什么，以及第一个工具。
import { readdir } from "node:fs/promises";

export interface Tool {
  /** The model reads these three, to decide whether and how to call. 模型根据这三项决定是否调用、怎样调用。 */
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** Your program runs this. `args` is the call's JSON text. 由你的程序运行；`args` 是调用里的 JSON 原文。 */
  run(args: string): Promise<string>;
}

export const EMPTY_FOLDER = "(the folder is empty)";

/**
 * A tool that gives the names in `folder` as it is now: one on each line, in any order, with "/" after a subfolder's.
 * It does not look into subfolders. With no names it gives EMPTY_FOLDER. It ignores its arguments, so a model cannot
 * point it anywhere else.
 *
 * 这个工具给出 `folder` 里此刻的名字：每行一个，顺序不限，子目录的名字后面加 "/"，但不进入子目录。
 * 目录为空时给出 EMPTY_FOLDER。它不理会参数，所以模型没法让它去看别的地方。
 */
export function listFolderTool(folder: string): Tool {
  return {
    name: "list_folder",
    description: "Lists the names in the user's folder, one on each line. A subfolder's name ends in /.",
    inputSchema: { type: "object", properties: {} },
    async run() {
      // #region exercise
      // TODO 1: read the folder, and return its names as text.
      // TODO 1：读取目录，把其中的名字拼成文本返回。
      const entries = await readdir(folder, { withFileTypes: true });
      const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
      return names.length > 0 ? names.join("\n") : EMPTY_FOLDER;
      // #endregion
    },
  };
}
