import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
// #region solution-only
import { text } from "node:stream/consumers";
// #endregion
import { rgPath } from "@vscode/ripgrep";
import { failure, SEARCH_CRASHED, SEARCH_ERROR, SEARCH_TIMEOUT } from "./failures.ts";
import { linesOf, type Match, parseMatch } from "./records.ts";

export interface SearchOptions {
  maxMatches?: number;
  timeoutMs?: number;
  /**
   * The program and its first arguments. Tests put a stand-in here. It never comes from a model.
   * 程序及其开头的参数。测试会在这里放一个替身。它绝不来自模型。
   */
  command?: [program: string, ...leading: string[]];
}

export interface SearchResult {
  matches: Match[];
  /**
   * True only if a further match exists.
   * 只有确实还有更多匹配时才为 true。
   */
  truncated: boolean;
}

/**
 * Records as JSON, none of the user's own settings, one order on every run, and $ before CRLF too.
 * 以 JSON 输出记录，不读用户自己的配置，每次运行顺序相同，$ 也能匹配 CRLF 之前的位置。
 */
const FLAGS = ["--json", "--no-config", "--sort=path", "--crlf"];

/**
 * Finds the lines under `root` that match the regular expression `pattern`.
 * 在 `root` 之下查找匹配正则表达式 `pattern` 的行。
 */
export async function searchCode(root: string, pattern: string, options: SearchOptions = {}): Promise<SearchResult> {
  return runRipgrep(root, ripgrepArguments(pattern, "."), options);
}

/**
 * FLAGS, then whatever makes ripgrep search `path` for `pattern`, whichever characters the two hold.
 * 先是 FLAGS，再加上让 ripgrep 在 `path` 里搜索 `pattern` 的参数；两者含有什么字符都不能出错。
 */
export function ripgrepArguments(pattern: string, path: string): string[] {
  // #region exercise
  // TODO 2: build the argument array.
  // TODO 2：构造参数数组。
  return [...FLAGS, "--regexp", pattern, "--", path];
  // #endregion
}

/**
 * Runs `command` with `args` in the folder `root`, and gives the first `maxMatches` matches. No match is a result too.
 * However it ends, the process is gone when the promise settles, even if it ignores SIGTERM, and no timer is left.
 *
 * Throws `failure(reason, detail)`, where the reason is:
 * - SEARCH_ERROR if ripgrep itself reports an error, with its standard error as the detail;
 * - SEARCH_TIMEOUT if it is still running after `timeoutMs`;
 * - SEARCH_CRASHED if it cannot be started, or ends in any other way, whatever it has printed.
 *
 * 在目录 `root` 里用 `args` 运行 `command`，返回前 `maxMatches` 条匹配。没有匹配也是一种结果。
 * 无论怎样结束，Promise 落定时进程都必须已经消失（即使它不理会 SIGTERM），也不能留下定时器。
 *
 * 失败时抛出 `failure(reason, detail)`，原因是：
 * - SEARCH_ERROR：ripgrep 自己报告了错误，detail 是它的标准错误输出；
 * - SEARCH_TIMEOUT：过了 `timeoutMs` 它还在运行；
 * - SEARCH_CRASHED：它没能启动，或以其他任何方式结束，不管已经输出了什么。
 */
export async function runRipgrep(root: string, args: string[], options: SearchOptions = {}): Promise<SearchResult> {
  const { maxMatches = 100, timeoutMs = 10_000, command = [rgPath] } = options;
  const [program, ...leading] = command;
  // #region exercise
  // TODO 3: start the process, read its matches as they come, and judge how it ended.
  // TODO 3：启动进程，边输出边读取匹配，再判断它是怎样结束的。
  const child = spawn(program, [...leading, ...args], { cwd: root });
  const ending = endingOf(child);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    child.kill("SIGKILL");
  }, timeoutMs);

  try {
    const matches: Match[] = [];
    for await (const line of linesOf(child.stdout)) {
      const match = parseMatch(line);
      if (!match) continue;
      // Only a match beyond the cap proves that something was left out.
      if (matches.length === maxMatches) return { matches, truncated: true };
      matches.push(match);
    }
    const { status, stderr } = await ending;
    if (timedOut) throw failure(SEARCH_TIMEOUT, `${timeoutMs} ms`);
    if (status === 0 || status === 1) return { matches, truncated: false };
    throw status === 2 ? failure(SEARCH_ERROR, stderr) : failure(SEARCH_CRASHED, `it ended with ${status}`);
  } finally {
    clearTimeout(timer);
    child.kill("SIGKILL");
    await ending;
  }
  // #endregion
}

// #region solution-only
/** The status is an exit code, a signal's name, or the reason why the program could not be started. */
async function endingOf(child: Child): Promise<{ status: unknown; stderr: string }> {
  const status = new Promise((resolve) => {
    child.on("error", (error: NodeJS.ErrnoException) => resolve(error.code));
    child.on("close", (exitCode, signal) => resolve(exitCode ?? signal));
  });
  // Read from the start: a full pipe would block the child.
  const stderr = await text(child.stderr);
  return { status: await status, stderr };
}
// #endregion
