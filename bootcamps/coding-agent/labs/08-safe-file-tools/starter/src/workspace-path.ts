import { realpath } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { ABSOLUTE_PATH, OUTSIDE_WORKSPACE, PARENT_SEGMENT, refusal } from "./refusals.ts";

/**
 * Turns a model's `input` into the absolute path of something that exists inside `root`.
 * The result is built from `root` as the caller spelled it. If nothing is there, it rejects.
 *
 * Throws `refusal(input, reason)`, where the reason is:
 * - ABSOLUTE_PATH if the input is absolute, or starts with a drive such as C:\ or C:/;
 * - PARENT_SEGMENT if any segment, between slashes of either kind, is "..";
 * - OUTSIDE_WORKSPACE if, with every link followed, it leads out of the root. The error never says where to.
 *
 * For the homework: \ is a separator on every platform, and \x, c:x and \\host\share are ABSOLUTE_PATH too.
 *
 * 把模型给的 `input` 变成 `root` 之内某个已存在对象的绝对路径。
 * 返回值沿用调用方给出的 `root` 写法。目标不存在时 reject。
 *
 * 拒绝时抛出 `refusal(input, reason)`，原因是：
 * - ABSOLUTE_PATH：输入是绝对路径，或以 C:\、C:/ 这样的盘符开头；
 * - PARENT_SEGMENT：按两种斜杠切分后，有一段是 ".."；
 * - OUTSIDE_WORKSPACE：跟随所有链接之后，落在根目录之外。错误里绝不透露落在哪里。
 *
 * 作业：在任何平台上 \ 都是分隔符；\x、c:x 和 \\host\share 也报 ABSOLUTE_PATH。
 */
export async function resolveWorkspacePath(root: string, input: string): Promise<string> {
  // TODO: refuse what the text alone gives away, then check where the path really leads.
  // TODO: 先拒绝只看文本就能判定的路径，再检查它实际指向哪里。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 realpath 工作区边界");
}
