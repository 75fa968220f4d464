import { randomUUID } from "node:crypto";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { refusal } from "./refusals.ts";
import { resolveForWrite, type Target } from "./target.ts";

/**
 * Text, whole or in parts as a model streams it. A stream can fail half way. `fs.writeFile` takes either.
 * 完整的文本，或模型流式给出的一段段文本。流可能中途失败。`fs.writeFile` 两种都接受。
 */
export type Content = string | AsyncIterable<string>;

export interface WriteOptions {
  overwrite?: boolean;
}

/**
 * Writes `content` to a new file in the target's folder, flushes it to the disk, and gives its absolute path.
 * The file has exactly `target.mode`, or without one whatever the umask gives, and its content is never more open than
 * that. On failure no file is left. Either way, no handle stays open.
 *
 * 把 `content` 写入目标所在目录里的一个新文件，确保落盘，再返回它的绝对路径。
 * 文件的权限恰好是 `target.mode`，没有 mode 时由 umask 决定；内容在任何时刻都不能比这更公开。
 * 失败时不留下文件。无论成败，都不留下打开的句柄。
 */
export async function stageFile(target: Target, content: Content): Promise<string> {
  // #region exercise
  // TODO 2: get the new content ready, without touching the target.
  // TODO 2：把新内容准备好，先不要碰目标文件。
  const staged = join(dirname(target.file), `.${randomUUID()}.tmp`);
  // "wx" opens nothing that exists, not even a link. With the mode given here, a private file is never public.
  const handle = await fs.open(staged, "wx", target.mode);
  try {
    await fs.writeFile(handle, content);
    // The umask has taken bits away from the mode that open was given.
    if (target.mode !== undefined) await handle.chmod(target.mode);
    await handle.sync();
    await handle.close();
    return staged;
  } catch (error) {
    await handle.close();
    await fs.rm(staged, { force: true });
    throw error;
  }
  // #endregion
}

/**
 * Creates a file or, with `overwrite`, replaces one. At every moment the name holds what it held before, or all of
 * `content`. However it ends, no staged file is left.
 *
 * Without `overwrite`, throws `refusal(path, "ALREADY_EXISTS")` if the name is taken, or gets taken during the write.
 * Any other error passes through.
 *
 * 新建文件；带 `overwrite` 时也可以替换。任何时刻，这个名字对应的要么是原来的内容，要么是完整的 `content`。
 * 无论怎样结束，都不留下暂存文件。
 *
 * 不带 `overwrite` 时，名字已被占用，或在写入期间被占用，就抛出 `refusal(path, "ALREADY_EXISTS")`。其他错误原样抛出。
 */
export async function writeWorkspaceFile(
  root: string,
  path: string,
  content: Content,
  options: WriteOptions = {},
): Promise<void> {
  const target = await resolveForWrite(root, path);
  // #region exercise
  // TODO 3: stage the content, then give it the target's name in one step.
  // TODO 3：先暂存内容，再一步换上目标文件的名字。
  const staged = await stageFile(target, content);
  try {
    if (options.overwrite) await fs.rename(staged, target.file);
    else await fs.link(staged, target.file);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "EEXIST" ? refusal(path, "ALREADY_EXISTS") : error;
  } finally {
    await fs.rm(staged, { force: true });
  }
  // #endregion
}
