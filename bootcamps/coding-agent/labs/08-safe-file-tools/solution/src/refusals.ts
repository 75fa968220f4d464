// The tests look for the Chinese labels. @coding-agent/tools uses the same ones.
// 测试匹配的是其中的中文标签，@coding-agent/tools 用的也是这些标签。
export const ABSOLUTE_PATH = "is not relative to the workspace (只允许工作区相对路径)";
export const PARENT_SEGMENT = "has a .. segment (路径不得包含上跳段)";
export const OUTSIDE_WORKSPACE = "resolves outside the workspace (解析后路径超出工作区)";
export const NOT_A_FILE = "is not a regular file (目标不是普通文件)";
export const FILE_TOO_LARGE = "is larger than the limit (文件过大)";

// For the homework. 供作业使用。
export const EXTENSION_NOT_ALLOWED = "has an extension that is not allowed (文件扩展名不在白名单)";
export const BINARY_FILE = "is not text (不支持二进制内容)";

/**
 * Quotes the path as the caller wrote it, never where it really leads.
 * 只引用调用方写的路径，绝不透露它实际通向哪里。
 */
export function refusal(input: string, reason: string): Error {
  return new Error(`${JSON.stringify(input)} ${reason}`);
}
