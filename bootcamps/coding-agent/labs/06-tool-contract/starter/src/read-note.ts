import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type Tool, ToolError } from "./contract.ts";
import { defineTool } from "./define-tool.ts";

export interface Note {
  text: string;
  /**
   * Whether the note goes on after `text`.
   * `text` 之后是否还有内容。
   */
  truncated: boolean;
}

/**
 * The tool "read_note", which reads the start of `<folder>/<name>.md`. Its input:
 * - `name`: only a-z, 0-9 and "-", so that it cannot spell a path;
 * - `maxLines`: a whole number from 1 to 200; 20 if it is left out.
 *
 * Its description states the limit of 200. A note that does not exist is "NOT_FOUND", with a hint that names the
 * notes that do.
 *
 * 工具 "read_note"，读取 `<folder>/<name>.md` 的开头。输入：
 * - `name`：只含 a-z、0-9 和 "-"，这样它就拼不出路径；
 * - `maxLines`：1 到 200 的整数，省略时为 20。
 *
 * 工具的描述里要写明 200 这个上限。笔记不存在时报 "NOT_FOUND"，提示里列出现有的笔记。
 */
export function createReadNote(folder: string): Tool<Note> {
  // TODO: write the tool with defineTool. The two helpers below do the file work.
  // TODO: 用 defineTool 写出这个工具。文件操作交给下面两个辅助函数。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现工具契约");
}

async function noteNames(folder: string): Promise<string[]> {
  const files = await readdir(folder);
  return files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -".md".length));
}

async function readStart(file: string, maxLines: number): Promise<Note> {
  // Splits after each line end, so that the text keeps them. 在每个换行符之后切开，这样换行符就留在了文本里。
  const lines = new TextDecoder().decode(await readFile(file)).split(/(?<=\n)/);
  return { text: lines.slice(0, maxLines).join(""), truncated: lines.length > maxLines };
}
