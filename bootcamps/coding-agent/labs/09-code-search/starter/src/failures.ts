// The tests look for the Chinese labels. 测试匹配的是其中的中文标签。
export const SEARCH_ERROR = "ripgrep reported an error (搜索出错)";
export const SEARCH_CRASHED = "ripgrep did not run to its end (搜索进程异常)";
export const SEARCH_TIMEOUT = "The search took too long (操作超时)";

export function failure(reason: string, detail: string): Error {
  return new Error(`${reason}: ${detail}`);
}
