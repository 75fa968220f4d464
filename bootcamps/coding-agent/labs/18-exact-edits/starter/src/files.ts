// Lessons 08 and 11, in short. 第 08 课和第 11 课的精简版。
import { randomUUID } from "node:crypto";
import * as fs from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";

/** A file's text, with its BOM if it has one. 读出文件的文本；有 BOM 的话也保留。 */
export async function readText(root: string, path: string): Promise<string> {
  const bytes = await fs.readFile(await locate(root, path));
  const text = bytes.toString("utf8");
  // Bytes that are not UTF-8 would be written back as "�". 不是 UTF-8 的字节，写回去就成了“�”。
  if (!bytes.equals(Buffer.from(text))) throw new Error(`${JSON.stringify(path)} is not UTF-8 (文本编码不符)`);
  return text;
}

/** Replaces an existing file in one step, and keeps its mode. 一步替换已有的文件，并保留它的权限。 */
export async function replaceText(root: string, path: string, text: string): Promise<void> {
  const target = await locate(root, path);
  const temporary = `${target}.${randomUUID()}.tmp`;
  try {
    await fs.writeFile(temporary, text, { flag: "wx", mode: 0o600 });
    await fs.chmod(temporary, (await fs.stat(target)).mode);
    await fs.rename(temporary, target);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

async function locate(root: string, path: string): Promise<string> {
  const target = await fs.realpath(resolve(root, path));
  const route = relative(await fs.realpath(root), target);
  if (route.split(sep)[0] === ".." || isAbsolute(route)) {
    throw new Error(`${JSON.stringify(path)} resolves outside the workspace (解析后路径超出工作区)`);
  }
  return target;
}
