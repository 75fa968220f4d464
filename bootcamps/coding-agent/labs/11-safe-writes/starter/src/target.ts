import * as fs from "node:fs/promises";
import { join } from "node:path";
import { resolveWorkspacePath } from "@coding-agent/tools";
import { refusal } from "./refusals.ts";

export interface Target {
  /**
   * Absolute.
   * 绝对路径。
   */
  file: string;
  /**
   * The permission bits, such as 0o755, of the file that is there. Absent if the name is free.
   * 现有文件的权限位，比如 0o755。名字还空着时没有这个字段。
   */
  mode?: number;
}

/**
 * Where a model's `input` may be written. Its folder must exist inside `root`; the package's refusals pass through.
 *
 * Throws `refusal(input, code)`, where the code is:
 * - TARGET_IS_LINK if the last name is a link, wherever it leads, even nowhere;
 * - NOT_A_FILE if it is anything else but a regular file.
 *
 * 模型给的 `input` 可以写到哪里。它所在的目录必须存在于 `root` 之内；产品包的拒绝原样抛出。
 *
 * 拒绝时抛出 `refusal(input, code)`，错误码是：
 * - TARGET_IS_LINK：最后一段名字是链接，不管它通向哪里，悬空的也算；
 * - NOT_A_FILE：是普通文件之外的其他任何东西。
 */
export async function resolveForWrite(root: string, input: string): Promise<Target> {
  const { folder, name } = splitPath(input);
  // TODO 1: check the folder and the last name, each in its own way.
  // TODO 1：目录和最后一段名字，各用各的办法检查。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现安全写入");
}

/**
 * "src/a.ts" gives "src/" and "a.ts"; "a.ts" gives "" (the root) and "a.ts". The folder has not been checked.
 * "src/a.ts" 得到 "src/" 和 "a.ts"；"a.ts" 得到 ""（根目录）和 "a.ts"。目录还没有经过检查。
 */
function splitPath(input: string): { folder: string; name: string } {
  const path = input.replaceAll("\\", "/");
  const name = path.slice(path.lastIndexOf("/") + 1);
  // On Windows a colon names a drive, or a hidden stream of another file.
  // 在 Windows 上，冒号表示盘符，或者另一个文件的隐藏数据流。
  if (/^\.{0,2}$|[:\0]/.test(name)) throw refusal(input, "INVALID_INPUT");
  return { folder: path.slice(0, -name.length), name };
}

/**
 * For `.catch(ifMissing)`: nothing being there gives undefined, and any other error is still thrown.
 * 配合 `.catch(ifMissing)` 使用：目标不存在时得到 undefined，其他错误照常抛出。
 */
function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
